"""Keeping a club's bots connected, and following changes to their tokens."""

import asyncio
import logging
import time
from importlib.util import find_spec
from threading import Event

from ladder.chat.services.responder import CannotConnectError, Responder, TokenRefusedError
from ladder.chat_services import ChatService
from ladder.club.api import Club
from ladder.club.notifications.bots import BotLogin
from ladder.errors import LadderError, StorageError

_POLL_SECONDS = 2.0
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1.0, 120.0
"""Discord resets the token of a bot that connects over 1,000 times in a day."""
_LIBRARIES: dict[ChatService, dict[str, str]] = {
    "slack": {"slack_sdk": "slack-sdk", "aiohttp": "aiohttp"},
    "discord": {"discord": "discord.py"},
}
"""The package of each module that a service needs."""
_log = logging.getLogger(__name__)


def run_bots(club: Club, stop: Event) -> None:
    """Run the club's bots until `stop` is set, the club has none, or it can no longer be read."""
    asyncio.run(_run_bots(club.in_league(None).as_it_stands(), stop))


async def _run_bots(club: Club, stop: Event) -> None:
    running: dict[BotLogin, tuple[Responder, asyncio.Task[None]]] = {}
    try:
        while wanted := await _logins(club, otherwise=set(running)):
            for login in running.keys() - wanted:
                await _end(*running.pop(login))
            for login in wanted - running.keys():
                responder = Responder(club, login)
                running[login] = responder, asyncio.create_task(_keep_connected(responder))
            if await asyncio.to_thread(stop.wait, _POLL_SECONDS):
                return
    finally:
        for bot in running.values():
            await _end(*bot)


async def _logins(club: Club, otherwise: set[BotLogin]) -> set[BotLogin]:
    try:
        return set(await asyncio.to_thread(club.bot_logins))
    except StorageError as error:
        if error.code != "locked":
            raise
        return otherwise


async def _end(responder: Responder, connection: asyncio.Task[None]) -> None:
    await responder.finish()
    connection.cancel()
    await asyncio.wait([connection])
    await responder.finish()  # Something may have come in as the connection closed.


async def _keep_connected(responder: Responder) -> None:
    """Connect again whenever the connection ends, with longer pauses while that keeps happening."""
    service, pause, last_problem = responder.login.service, _FIRST_PAUSE_SECONDS, None
    while True:
        started, problem, needs_organiser = time.monotonic(), None, False
        try:
            await _serve(service, responder)
        except (CannotConnectError, LadderError) as error:
            problem, needs_organiser = str(error), isinstance(error, TokenRefusedError)
        except Exception as error:  # Its words may hold a token.
            problem = f"It stopped with {type(error).__name__}."
        if problem:
            if problem != last_problem:
                _log.warning("The %s bot does not work. %s", service.title(), problem)
            responder.failed(problem, tell=needs_organiser)
        if time.monotonic() - started > _LONGEST_PAUSE_SECONDS:
            pause = _FIRST_PAUSE_SECONDS
        await asyncio.sleep(_LONGEST_PAUSE_SECONDS if needs_organiser else pause)
        pause, last_problem = min(2 * pause, _LONGEST_PAUSE_SECONDS), problem


async def _serve(service: ChatService, responder: Responder) -> None:
    require_libraries(service)
    if service == "slack":
        from ladder.chat.services.slack_bot import serve
    else:
        from ladder.chat.services.discord_bot import serve
    await serve(responder)


def require_libraries(service: ChatService) -> None:
    """Refuse a service whose extra is not installed."""
    libraries = _LIBRARIES[service]
    if not all(map(find_spec, libraries)):
        raise LadderError(
            f"The libraries for a {service.title()} bot are not installed.",
            f'Install ladder with its "{service}" extra, or run:',
            f"pipx inject league-ladder {' '.join(libraries.values())}",
            code="not_installed",
        )
