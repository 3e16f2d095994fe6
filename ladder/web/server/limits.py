"""How many connections the server keeps open, and how large a request may be."""

import select
import sys
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple

from flask import Flask, request
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.receiver import FixedStreamReceiver
from waitress.server import BaseWSGIServer, MultiSocketServer
from waitress.task import WSGITask

from ladder.errors import LadderError
from ladder.web.context import visit
from ladder.web.server.security import who_may_use

MEGABYTE = 2**20
LARGEST_REQUEST = 32 * 1024
LARGEST_FILE = 10 * MEGABYTE
FILE_LIMIT = f"{LARGEST_FILE // MEGABYTE} MB"
FILE_TOO_LARGE = (
    f"The file is past the limit of {FILE_LIMIT}. Check that it is the right one. If it is, save "
    "only its results as CSV, or split it by season."
)
# A browser shows no answer until it has sent everything, so this much is read and discarded.
_LARGEST_DISCARDED = 20 * LARGEST_FILE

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


class Limit(NamedTuple):
    """The most bytes and fields in a request, and the message that refuses a larger one."""

    size: int
    fields: int
    refusal: str


_DEFAULT = Limit(LARGEST_REQUEST, 50, "That is past the limit of 32 kB. Go back and shorten it.")
_FORM = Limit(MEGABYTE, 2000, "That is past the limit of 1 MB. Go back and send it in parts.")
_UPLOAD = Limit(LARGEST_FILE + LARGEST_REQUEST, 50, FILE_TOO_LARGE)
_UPLOAD_ENDPOINTS = ("uploads.start", "api_actions.import_results", "api_actions.import_players")


def request_limit() -> Limit:
    """Return the limit of the current request, without reading its body."""
    endpoint = request.endpoint
    if request.method != "POST" or not endpoint or who_may_use(endpoint) != "organiser":
        return _DEFAULT
    visitor = visit().visitor
    if not (visitor and visitor.organiser):
        return _DEFAULT
    return _UPLOAD if endpoint in _UPLOAD_ENDPOINTS else _FORM


def install(app: Flask) -> None:
    """Limit an application's requests. This must come before anything that reads a form."""

    @app.before_request
    def apply_limit() -> None:
        size, request.max_form_parts, _ = request_limit()
        request.max_content_length = size
        request.max_form_memory_size = _FORM.size


def limit_stored_bodies(
    server: MultiSocketServer | BaseWSGIServer, current_app: Callable[[], Flask | None]
) -> None:
    """Apply the same limits in waitress, which stores a whole body before it calls Flask."""

    class Channel(HTTPChannel):
        def parser_class(self, _adjustments: object) -> _LimitedParser:  # type: ignore[override]
            return _LimitedParser(self, current_app())

    sockets = (server.map or {}).values() if isinstance(server, MultiSocketServer) else [server]
    for listener in sockets:
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = Channel


class _DiscardingBuffer(OverflowableBuffer):
    def append(self, s: bytes) -> None:
        """Keep nothing."""


class _LimitedParser(HTTPRequestParser):
    """A parser that stores no body past its limit. Flask sees the stated length, and refuses."""

    def __init__(self, channel: HTTPChannel, app: Flask | None) -> None:
        super().__init__(copy(channel.adj))
        self._channel, self._app = channel, app

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if not self.chunked and self.content_length <= LARGEST_REQUEST:
            return
        allowed = self._allowed_size()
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

    def _allowed_size(self) -> int:
        if self._app is None:
            return _DEFAULT.size
        task = WSGITask(self._channel, self)  # type: ignore[arg-type]
        with self._app.request_context(task.get_environment()):
            try:
                return request_limit().size
            except LadderError:
                return _DEFAULT.size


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
