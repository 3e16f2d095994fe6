"""What the stand-ins for Slack and Discord share: a server on loopback, and what people see."""

import asyncio
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from threading import Thread

from aiohttp import web


def until(attempt, seconds=30):
    """Return the first true value that an attempt gives."""
    end = time.monotonic() + seconds
    while not (value := attempt()):
        assert time.monotonic() < end, "It did not happen in time."
        time.sleep(0.002)
    return value


@dataclass
class Shown:
    """A message as a chat shows it. `only_for` is None if the whole channel sees it."""

    id: str
    channel: str
    only_for: str | None
    text: str = ""
    buttons: dict = field(default_factory=dict)
    """The value of each button, by its label."""
    notified: list = field(default_factory=list)
    raw: dict = field(default_factory=dict)


@dataclass
class Sent:
    """An event that the bot was sent, and the messages that it then posted or changed."""

    id: str
    user: str
    channel: str
    pressed: Shown | None
    frame: dict = field(default_factory=dict)
    is_acknowledged: bool = False
    answers: list = field(default_factory=list)

    def answer(self, only_for):
        return until(lambda: next((m for m in self.answers if m.only_for == only_for), None))

    @property
    def private(self):
        return self.answer(self.user)

    @property
    def public(self):
        return self.answer(None)


class Service:
    """A chat service with one workspace that has the bot. Users are known by their ids."""

    def __init__(self):
        self.messages, self.sent, self.sockets, self.faults = [], {}, [], []
        self.connections = self.answers_to_limit = self.limited = 0
        self.is_revoked = False
        self._numbers = count(10**17)

    def new_id(self):
        return str(next(self._numbers))

    def new_message(self, sent, is_private):
        return Shown(self.new_id(), sent.channel, sent.user if is_private else None)

    def show(self, sent, message):
        if message not in self.messages:
            self.messages.append(message)
        sent.answers.append(message)

    def check(self, holds, fault):
        """Refuse a request that the service's documentation does not allow."""
        if not holds:
            self.faults.append(fault)
            raise web.HTTPBadRequest(text=fault)

    def takes_a_429(self):
        if is_limited := self.answers_to_limit > 0:
            self.answers_to_limit -= 1
            self.limited += 1
        return is_limited

    def in_channel(self):
        return [message.text for message in self.messages if message.only_for is None]

    def say(self, user, text, channel=None, workspace=None):
        """Type `/ladder TEXT`. A mention is `<@ID>`."""
        sent = Sent(self.new_id(), user, channel or self.CHANNEL, None)
        sent.frame = self.command_frame(sent, text, workspace or self.WORKSPACE)
        return self.deliver(sent)

    def press(self, user, message, label):
        sent = Sent(self.new_id(), user, message.channel, message)
        sent.frame = self.button_frame(sent, message.buttons[label])
        return self.deliver(sent)

    def deliver(self, sent):
        """Send an event, or send it again."""
        self.sent[sent.id] = sent
        socket = until(lambda: self.sockets[-1:])[0]
        self.call(socket.send_json(self.framed(sent)))
        return sent

    def call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(20)

    def drop(self):
        """Cut the connection without a word, as a network does."""

        async def cut():
            self.sockets.pop()._req.transport.abort()

        until(lambda: self.sockets)
        self.call(cut())

    @contextmanager
    def running(self, port=0):
        self._loop = asyncio.new_event_loop()
        thread = Thread(target=self._loop.run_forever, daemon=True)
        thread.start()
        app = web.Application()
        app.add_routes(self.routes())
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        self.call(runner.setup())
        self.call(web.TCPSite(runner, "127.0.0.1", port).start())
        self.address = f"127.0.0.1:{runner.addresses[0][1]}"
        try:
            yield self
        finally:
            self.call(runner.cleanup())
            self._loop.call_soon_threadsafe(self._loop.stop)
            thread.join()
            self._loop.close()
        assert self.faults == []
