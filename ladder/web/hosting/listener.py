"""Waitress, set up for many phones, and to store no more of a request than its sender may send."""

import logging
import select
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from typing import Any, Protocol
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.receiver import FixedStreamReceiver
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server
from waitress.task import WSGITask

from ladder.club.access.addresses import is_this_computer
from ladder.errors import LadderError
from ladder.messages import Command, Option, Words
from ladder.web.server.limits import LARGEST_BACKUP, LARGEST_REQUEST

THREADS = 64
"""A result holds its thread while it waits for an import, and pages need others meanwhile."""
# A browser shows no answer until it has sent everything, so this much is read and discarded.
_LARGEST_DISCARDED = 2 * LARGEST_BACKUP

# A browser keeps up to six open, so this is enough for over 300 phones.
_CONNECTIONS = 2000
# Windows has no poll(), and its select() takes 512 sockets. Elsewhere that takes 1,024 files.
_CONNECTIONS_WITHOUT_POLL = 500
# For the database, and for large requests and answers, which wait in files.
_SPARE_FILES = 200
# Closing an idle connection makes room, and the browser silently opens another.
_IDLE_SECONDS = 30
# Caddy reuses a connection for up to two minutes. If the server closed it just as a result came,
# Caddy would answer 502, because it does not send a POST again. So the proxy must close first.
_IDLE_SECONDS_BEHIND_A_PROXY = 150


class Application(Protocol):
    """A WSGI application that can tell from a request's headers how large its body may be."""

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]: ...

    def largest_body(self, environ: WSGIEnvironment) -> int: ...


class Listener:
    """A port that is taken at once, since a club's address may depend on it, and served later."""

    def __init__(self, host: str, port: int, address: str | None, threads: int = THREADS) -> None:
        # A short queue is nothing to warn of.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        # Phones can reach this computer's loopback, or an HTTPS address, only through a proxy.
        behind_a_proxy = is_this_computer(host) or urlsplit(address or "").scheme == "https"
        try:
            self._server = create_server(
                lambda environ, start: self._app(environ, start),
                host=host,
                port=port,
                threads=threads,
                max_request_body_size=4 * LARGEST_REQUEST,
                max_request_header_size=LARGEST_REQUEST,
                url_prefix=urlsplit(address or "").path,
                ident="ladder",
                **connection_options(behind_a_proxy),
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise LadderError(
                f"Cannot listen on {host} port {port}: {cause}.",
                Words(
                    "If {} is not running already, choose another with {} or {}.",
                    Command("serve"),
                    Option("host"),
                    Option("port"),
                ),
                code="cannot_listen",
            ) from None
        self.port = int(getattr(self._server, "effective_port", port))

    def serve(self, app: Application) -> None:
        """Serve until interrupted."""
        self._app: Application = app

        # Waitress stores a whole body before it calls the application, so it needs the limits too.
        class Channel(HTTPChannel):
            def parser_class(self, _adjustments: object) -> _LimitedParser:  # type: ignore[override]
                return _LimitedParser(self, app.largest_body)

        server = self._server
        is_many = isinstance(server, MultiSocketServer)
        for listener in (getattr(server, "map", None) or {}).values() if is_many else [server]:
            if isinstance(listener, BaseWSGIServer):
                listener.channel_class = Channel
        server.run()


class _DiscardingBuffer(OverflowableBuffer):
    def append(self, s: bytes) -> None:
        """Keep nothing."""


class _LimitedParser(HTTPRequestParser):
    """A parser that stores no body past its limit. Flask sees the stated length, and refuses."""

    def __init__(
        self, channel: HTTPChannel, largest_body: Callable[[WSGIEnvironment], int]
    ) -> None:
        super().__init__(copy(channel.adj))
        self._channel, self._largest_body = channel, largest_body

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if not self.chunked and self.content_length <= LARGEST_REQUEST:
            return
        task = WSGITask(self._channel, self)  # type: ignore[arg-type]
        allowed = self._largest_body(task.get_environment())
        if self.chunked:
            self.adj.max_request_body_size = allowed + LARGEST_REQUEST
            return
        self.adj.max_request_body_size = self.content_length + 1
        if self.content_length <= allowed:
            return
        if self.expect_continue or self.content_length > _LARGEST_DISCARDED:
            self.body_rcv, self.expect_continue = None, False
            self.headers = {**self.headers, "CONNECTION": "close"}
        else:
            self.body_rcv = FixedStreamReceiver(self.content_length, _DiscardingBuffer(0))


def connection_options(behind_a_proxy: bool = False) -> dict[str, Any]:
    """Return waitress's options for as many connections as this system allows. Others wait."""
    has_poll = hasattr(select, "poll")
    connections = _CONNECTIONS if has_poll else _CONNECTIONS_WITHOUT_POLL
    files = _raise_file_limit(connections + _SPARE_FILES)
    return {
        "connection_limit": max(files - _SPARE_FILES, files // 2),
        "asyncore_use_poll": has_poll,
        "channel_timeout": _IDLE_SECONDS_BEHIND_A_PROXY if behind_a_proxy else _IDLE_SECONDS,
        "cleanup_interval": 5,
    }


def _raise_file_limit(wanted: int) -> int:
    """Raise the limit on open files, which macOS sets at 256, and return how many are allowed."""
    if sys.platform == "win32":
        return wanted
    import resource

    def capped(limit: int) -> int:
        return wanted if limit == resource.RLIM_INFINITY else min(wanted, limit)

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if capped(soft) < capped(hard):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (capped(hard), hard))
    return capped(resource.getrlimit(resource.RLIMIT_NOFILE)[0])
