"""What a service's `serve` is given, and how it says that it cannot go on."""

import asyncio
import logging
import time
from collections.abc import Coroutine

from ladder.chat.answering import answer_event
from ladder.chat.posts import Answer, Event, privately
from ladder.club.api import Club
from ladder.club.notifications.bots import BotLogin
from ladder.errors import StorageError

_PATIENCE_SECONDS = 600
"""How long a command waits for a locked club. Discord takes its answer for 15 minutes."""
_log = logging.getLogger(__name__)


class CannotConnectError(Exception):
    """A service cannot be reached, or refuses the bot. The words are for the organiser."""


class TokenRefusedError(CannotConnectError):
    """Only new tokens can help."""


class BotsClub:
    """The club as one bot uses it. Its work is done in a thread, so the connection never waits."""

    def __init__(self, club: Club, login: BotLogin) -> None:
        self.login, self._club = login, club
        self._turn, self._under_way = asyncio.Lock(), set[asyncio.Task[None]]()
        self._is_finishing = False

    async def connected(self, workspace: str) -> None:
        """Store that the service has accepted the tokens, and for which workspace."""
        await asyncio.to_thread(self._club.note_bot_connected, self.login, workspace)

    async def failed(self, problem: str, *, tell: bool) -> None:
        """Store why the bot cannot connect, and perhaps `tell` the organiser."""
        await asyncio.to_thread(self._club.note_bot_failure, self.login, problem, tell=tell)

    def start(self, work: Coroutine[object, object, None]) -> None:
        """Deal with an event, even if the connection that brought it is lost meanwhile."""
        task = asyncio.create_task(work)
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)

    async def finish(self) -> None:
        """Wait until every event that was started has been dealt with."""
        self._is_finishing = True
        while self._under_way:
            await asyncio.wait(self._under_way)

    async def answer(self, event: Event) -> Answer:
        """Carry out an event that has been acknowledged. They take turns, as they came."""
        service, deadline = self.login.service.title(), time.monotonic() + _PATIENCE_SECONDS
        async with self._turn:
            while True:
                try:
                    return await asyncio.to_thread(answer_event, self._club, event)
                except StorageError as error:
                    if error.code != "locked" or self._is_finishing or time.monotonic() > deadline:
                        _log.warning("A command in %s failed: %s", service, error)
                        return privately(
                            "The club's records cannot be reached just now. Try again soon."
                        )
                    # An import has the club. The event's key makes a second try safe.
                except Exception:
                    _log.exception("A command in %s failed.", service)
                    return privately("That went wrong. The server's log says how.")
