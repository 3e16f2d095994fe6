"""One server for the clubs in a folder. Each NAME.db is served at /NAME/.

Nothing of a club stays in memory: it is opened for each request. So a file that is added, replaced
or removed counts at once, and an idle club costs nothing, unless it has a bot.
"""

import logging
import math
import os
import re
import stat
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock, Thread
from wsgiref.types import StartResponse, WSGIEnvironment

from ladder.club.access.addresses import clean_address
from ladder.club.notifications.delivery import FEW_MAILS
from ladder.club.set_up import is_vacant
from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.text import quoted
from ladder.web.hosting import jobs, set_up
from ladder.web.hosting.club_server import ClubServer, short_page
from ladder.web.hosting.listener import THREADS
from ladder.web.server.limits import LARGEST_REQUEST
from ladder.web.server.settings import Settings

HOST_THREADS = 4 * THREADS
"""A club gets as many as it would have alone, so that a stuck one leaves some for the others."""
_NAME = re.compile(r"(?!health$)[A-Za-z0-9][A-Za-z0-9_-]{0,62}")
_ADDRESS_FILE = "address.txt"
_POLL_SECONDS, _IDLE_SECONDS, _STOP_SECONDS = 2, 300, 20
_CLUBS_AT_ONCE = 8
_log = logging.getLogger(__name__)


def folder_address(folder: Path, given: str | None = None) -> str | None:
    """Return the address of a folder's clubs. One that is given is kept for next time."""
    path = folder / _ADDRESS_FILE
    try:
        folder.mkdir(0o700, exist_ok=True)
        if given:
            path.write_text(f"{clean_address(given)}\n", "utf-8")
        return clean_address(path.read_text("utf-8", "replace")) if path.exists() else None
    except OSError as error:
        raise LadderError(f"Cannot use {folder}: {error.strerror}.", code="cannot_write") from None


def invite(folder: Path, name: str) -> str:
    """Let an organiser set a club up, in place of any earlier link. Return that link's path."""
    if not _NAME.fullmatch(name):
        raise LadderError(
            f"A club cannot be at {quoted(name)}. Give up to 63 of a-z, 0-9, - and _, as in "
            "oak-lane.",
            code="bad_text",
        )
    path = folder / f"{name}.db"
    taken = {file.name.partition(".")[0] for file in folder.glob("*.db*")} - {name}
    if name.lower() in map(str.lower, taken) or path.is_symlink() or not is_vacant(path):
        remedy = Words("Give another name to {}.", Option("invite"))
        raise LadderError(f"There is a club called {name} already.", remedy, code="club_exists")
    return f"/{name}{set_up.PATH}#{set_up.link_token(path, renew=True)}"


def _is_served(path: Path) -> bool:
    with suppress(FileNotFoundError):
        status = path.lstat()
        return bool(_NAME.fullmatch(path.stem) and stat.S_ISREG(status.st_mode) and status.st_size)
    return False


class Host:
    """A WSGI application for a folder. `shared` has the settings of all its clubs."""

    def __init__(self, folder: Path, shared: Settings) -> None:
        self._folder, self._shared = folder.absolute(), shared
        self._requests, self._lock = Counter[str](), Lock()

    def names(self) -> list[str]:
        """List the names of the clubs that are served."""
        return sorted(path.stem for path in self._folder.glob("*.db") if _is_served(path))

    def left_out(self) -> list[str]:
        """List the files that look like clubs, but are not served."""
        return sorted(path.name for path in self._folder.glob("*.db") if not _is_served(path))

    def _server(self, name: str) -> ClubServer | None:
        """Return the server of a club that is there, or that someone has been invited to set up."""
        if not _NAME.fullmatch(name) or (path := self._folder / f"{name}.db").is_symlink():
            return None
        # Some systems would open a file under other capitals too.
        if {path.name, f"{path.name}.work"}.isdisjoint(os.listdir(self._folder)):  # noqa: PTH208
            return None
        address = self._shared.address and f"{self._shared.address}/{name}"
        settings = self._shared._replace(db=path, address=address)
        return ClubServer(settings) if _is_served(path) or set_up.has_link(path) else None

    def _route(self, environ: WSGIEnvironment) -> tuple[str, WSGIEnvironment]:
        """Return the name that a request is for, and the request as that club sees it."""
        name, slash, rest = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        root = f"{environ.get('SCRIPT_NAME', '')}/{name}"
        return name, environ | {"SCRIPT_NAME": root, "PATH_INFO": slash + rest}

    def largest_body(self, environ: WSGIEnvironment) -> int:
        name, environ = self._route(environ)
        return server.largest_body(environ) if (server := self._server(name)) else LARGEST_REQUEST

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        name, environ = self._route(environ)
        if name in ("", "health"):
            return short_page("This server hosts clubs. Open your club's link.")(environ, start)
        if not (server := self._server(name)):
            return short_page("There is no club at this address.", 404)(environ, start)
        with self._lock:
            self._requests[name] += 1
            is_full = self._requests[name] > THREADS
        try:
            busy = short_page("This club is busy. Try again in a moment.", 503)
            return (busy if is_full else server)(environ, start)
        finally:
            with self._lock:
                self._requests -= Counter([name])

    def keep_up(self, stop: Event) -> None:
        """Do each club's jobs when its file has changed, and now and then, until `stop` is set."""
        turns: dict[str, _Turn] = {}
        while True:
            with suppress(OSError):  # A file may go at any moment.
                turns = {name: turns.get(name, _Turn()) for name in self.names()}
                self._start_turns(turns, stop)
            if stop.wait(_POLL_SECONDS):
                break
        end = time.monotonic() + _STOP_SECONDS
        threads = (thread for turn in turns.values() for thread in (turn.thread, turn.bots))
        for thread in filter(Thread.is_alive, threads):
            thread.join(max(0, end - time.monotonic()))

    def _start_turns(self, turns: dict[str, "_Turn"], stop: Event) -> None:
        """Start on a few clubs. One that is slow or locked delays no turn but its own next."""
        now, due = time.monotonic(), []
        for name, turn in turns.items():
            written = (self._folder / f"{name}.db").lstat().st_mtime_ns
            has_changed = turn.written not in (None, written)
            if (has_changed or now - turn.started > _IDLE_SECONDS) and not turn.thread.is_alive():
                due.append((not has_changed, turn.started, name, written))
        # Those that have changed come first, and then those that have waited longest.
        for *_, name, written in sorted(due)[:_CLUBS_AT_ONCE]:
            turn = turns[name]
            turn.started, turn.written = now, written
            turn.thread = Thread(target=self._upkeep, args=[name, turn, stop], daemon=True)
            turn.thread.start()

    def _upkeep(self, name: str, turn: "_Turn", stop: Event) -> None:
        problem = None
        try:
            if (server := self._server(name)) and not server.is_vacant():
                if not turn.bots.is_alive() and server.site().club.has_bot():
                    turn.bots = Thread(target=_run_bots, args=[server, stop], daemon=True)
                    turn.bots.start()
                jobs.upkeep(server.site(), FEW_MAILS)  # Sending changes the file, so more follow.
        except LadderError as error:
            problem = error.message.problem
        except Exception as error:  # Its words may hold a secret.
            problem = type(error).__name__
        if problem and problem != turn.problem:
            _log.warning("%s: %s", name, problem)
        turn.problem = problem


def _run_bots(server: ClubServer, stop: Event) -> None:
    # Another process may run them, or the club may have gone. Its next turn tries again.
    with suppress(LadderError, OSError):
        jobs.run_bots(server.site(), stop)


@dataclass
class _Turn:
    """The latest time that a club's jobs were done."""

    thread: Thread = field(default_factory=Thread)
    bots: Thread = field(default_factory=Thread)
    started: float = -math.inf
    written: int | None = None
    """When its file had last been written by then."""
    problem: str | None = None
