"""How large a request may be, which depends on who sends it and where."""

from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple

from flask import Flask, request
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.receiver import FixedStreamReceiver
from waitress.server import BaseWSGIServer
from waitress.task import WSGITask

from ladder.errors import LadderError
from ladder.web.context import visit
from ladder.web.server.access import who_may_use

MEGABYTE = 2**20
LARGEST_REQUEST = 32 * 1024
LARGEST_FILE = 10 * MEGABYTE
FILE_LIMIT = f"{LARGEST_FILE // MEGABYTE} MB"
FILE_TOO_LARGE = (
    f"The file is past the limit of {FILE_LIMIT}. Check that it is the right one. If it is, save "
    "only its results as CSV, or split it by season."
)
# A browser shows no answer until it has sent everything, so this much is heard out and dropped.
_MOST_DROPPED = 20 * LARGEST_FILE


class Limit(NamedTuple):
    """The most bytes and fields in a request, and what to say of one that has more."""

    size: int
    fields: int
    refusal: str


_USUAL = Limit(LARGEST_REQUEST, 50, "That is past the limit of 32 kB. Go back and shorten it.")
_FORM = Limit(MEGABYTE, 2000, "That is past the limit of 1 MB. Go back and send it in parts.")
_UPLOAD = Limit(LARGEST_FILE + LARGEST_REQUEST, 50, FILE_TOO_LARGE)
_TAKE_FILES = ("uploads.start", "api_imports.results", "api_imports.players")


def limit() -> Limit:
    """Return the limit of the current request, without reading its body."""
    endpoint = request.endpoint
    if request.method != "POST" or not endpoint or who_may_use(endpoint) != "organiser":
        return _USUAL
    visitor = visit().visitor
    if not (visitor and visitor.organiser):
        return _USUAL
    return _UPLOAD if endpoint in _TAKE_FILES else _FORM


def install(app: Flask) -> None:
    """Limit an application's requests. This must come before anything that reads a form."""

    @app.before_request
    def apply() -> None:
        size, request.max_form_parts, _ = limit()
        request.max_content_length = size
        request.max_form_memory_size = _FORM.size


def guard(server: Any, site: Callable[[], Flask | None]) -> None:
    """Make waitress, which stores a whole body before Flask is asked, keep to the same limits."""

    class Channel(HTTPChannel):
        def parser_class(self, _adjustments: object) -> _Parser:  # type: ignore[override]
            return _Parser(self, site())

    for each in server.map.values() if hasattr(server, "map") else [server]:
        if isinstance(each, BaseWSGIServer):
            each.channel_class = Channel


class _Nowhere(OverflowableBuffer):
    def append(self, s: bytes) -> None:
        """Keep nothing."""


class _Parser(HTTPRequestParser):
    """Stores no body past its limit. Flask still sees the stated length, and refuses in words."""

    def __init__(self, channel: HTTPChannel, app: Flask | None) -> None:
        super().__init__(copy(channel.adj))
        self._channel, self._app = channel, app

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if not self.chunked and self.content_length <= LARGEST_REQUEST:
            return
        allowed = self._allowed()
        if self.chunked:
            self.adj.max_request_body_size = allowed + LARGEST_REQUEST
            return
        self.adj.max_request_body_size = self.content_length + 1
        if self.content_length <= allowed:
            return
        if self.expect_continue or self.content_length > _MOST_DROPPED:
            self.body_rcv, self.expect_continue = None, False
            self.headers = {**self.headers, "CONNECTION": "close"}
        else:
            self.body_rcv = FixedStreamReceiver(self.content_length, _Nowhere(0))

    def _allowed(self) -> int:
        if self._app is None:
            return _USUAL.size
        task = WSGITask(self._channel, self)  # type: ignore[arg-type]
        with self._app.request_context(task.get_environment()):
            try:
                return limit().size
            except LadderError:
                return _USUAL.size
