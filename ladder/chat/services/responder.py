"""Doing a bot's work in the club, one piece at a time, while its connection stays free."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from functools import partial
from typing import TypeVar

from ladder.chat.answering import answer_event
from ladder.chat.posts import Answer, Event, privately
from ladder.club.api import Club
from ladder.club.notifications.bots import BotLogin
from ladder.errors import StorageError

Result = TypeVar("Result")

_PATIENCE_SECONDS = 600
"""How long a command waits for a locked club. Discord takes its answer for 15 minutes."""
_log = logging.getLogger(__name__)


class CannotConnectError(Exception):
    """A service cannot be reached, or refuses the bot. The words are for the organiser."""


class TokenRefusedError(CannotConnectError):
    """Only new tokens can help."""


class Responder:
    """What a service's `serve` is given. It outlasts each connection."""

    def __init__(self, club: Club, login: BotLogin) -> None:
        self.login, self._club = login, club
        self._turn, self._under_way = asyncio.Lock(), set[asyncio.Task[object]]()
        self._is_finishing = self._has_given_up = False

    def connected(self, workspace: str) -> None:
        """Have it stored that the bot is connected, ahead of any event that follows."""
        self.start(self._when_free(partial(self._club.note_bot_connected, self.login, workspace)))

    def failed(self, problem: str, *, tell: bool) -> None:
        """Have it stored why the bot cannot connect, and perhaps `tell` the organiser."""
        self.start(
            self._when_free(partial(self._club.note_bot_failure, self.login, problem, tell=tell))
        )

    def start(self, work: Coroutine[object, object, object]) -> None:
        """Do some work, even if the connection that brought it is lost meanwhile."""
        task = asyncio.create_task(work)
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)

    async def finish(self) -> None:
        """Wait until all the work that was started is done."""
        self._is_finishing = True
        while self._under_way:
            await asyncio.wait(self._under_way)

    async def answer(self, event: Event) -> Answer:
        """Carry out an event that has been acknowledged."""
        try:
            answer = await self._when_free(partial(answer_event, self._club, event))
        except Exception:
            _log.exception("A command in %s failed.", self.login.service.title())
            return privately("That went wrong. The server's log says how.")
        return answer or privately("The club's records cannot be reached just now. Try again soon.")

    async def _when_free(self, work: Callable[[], Result]) -> Result | None:
        """Do work in its turn, and wait for any import. An event's key makes a second try safe."""
        deadline, problem = time.monotonic() + _PATIENCE_SECONDS, "It stayed locked."
        async with self._turn:
            while time.monotonic() < deadline and not self._has_given_up:
                try:
                    return await asyncio.to_thread(work)
                except StorageError as error:
                    if error.code != "locked":
                        problem = str(error)
                        break
                    self._has_given_up = self._is_finishing
        _log.warning("The %s bot cannot use the club. %s", self.login.service.title(), problem)
        return None
