"""A club as one worker of another's WSGI server, such as gunicorn, serves it."""

import atexit
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import partial
from threading import Lock
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from werkzeug.wsgi import ClosingIterator

from ladder.club.notifications.delivery import FEW_MAILS
from ladder.errors import LadderError
from ladder.web.hosting import jobs, set_up
from ladder.web.hosting.club_server import ClubServer
from ladder.web.server.settings import Settings


class Worker:
    """A WSGI application that also does the club's jobs, unless it may have no threads."""

    def __init__(self, settings: Settings, has_threads: bool = True) -> None:
        self._server, self._has_threads = ClubServer(settings), has_threads
        self._prefix, self._first_request = urlsplit(settings.address or "").path, Lock()
        try:
            if self._server.is_vacant():
                link = f"{settings.address}{set_up.PATH}#{set_up.link_token(settings.db)}"
                print(f"To set the club up, open {link}", file=sys.stderr, flush=True)
        except LadderError as error:  # A database server may be up by the first request.
            print(error, file=sys.stderr, flush=True)

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        # No sooner, because a server may fork after loading this, and SQLite cannot follow a fork.
        if self._has_threads and self._first_request.acquire(blocking=False):
            running = ExitStack()
            running.enter_context(jobs.in_background(partial(jobs.keep_up, self._server)))
            atexit.register(running.close)
        if self._prefix and not environ.get("SCRIPT_NAME"):
            path = environ.get("PATH_INFO", "")
            rest = (
                path.removeprefix(self._prefix)
                if f"{path}/".startswith(f"{self._prefix}/")
                else path
            )
            environ = environ | {"SCRIPT_NAME": self._prefix, "PATH_INFO": rest}
        answer = self._server(environ, start)
        if self._has_threads or environ["REQUEST_METHOD"] != "POST":
            return answer
        return ClosingIterator(answer, self._send_after_the_answer)

    def _send_after_the_answer(self) -> None:
        """A link to sign in cannot wait for the scheduled command."""
        with suppress(LadderError):  # That command reports it.
            self._server.site().club.send_messages(most_mails=FEW_MAILS)
