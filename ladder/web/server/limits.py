"""How large a request may be."""

from typing import NamedTuple

from flask import Flask, request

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
LARGEST_BACKUP = 100 * MEGABYTE
BACKUP_TOO_LARGE = (
    f"The backup is past the limit of {LARGEST_BACKUP // MEGABYTE} MB for an upload. Whoever runs "
    "the server can put it in place."
)


class Limit(NamedTuple):
    """The most bytes and fields in a request, and the message that refuses a larger one."""

    size: int
    fields: int
    refusal: str


_DEFAULT = Limit(LARGEST_REQUEST, 50, "That is past the limit of 32 kB. Go back and shorten it.")
_FORM = Limit(MEGABYTE, 2000, "That is past the limit of 1 MB. Go back and send it in parts.")
UPLOAD = Limit(LARGEST_FILE + LARGEST_REQUEST, 50, FILE_TOO_LARGE)
BACKUP = Limit(LARGEST_BACKUP + LARGEST_REQUEST, 50, BACKUP_TOO_LARGE)
_FOR_FILES = {
    "uploads.start": UPLOAD,
    "api_actions.import_results": UPLOAD,
    "api_actions.import_players": UPLOAD,
    "restoring.start": BACKUP,
}


def request_limit() -> Limit:
    """Return the limit of the current request, without reading its body."""
    endpoint = request.endpoint
    if request.method != "POST" or not endpoint or who_may_use(endpoint) != "organiser":
        return _DEFAULT
    visitor = visit().visitor
    if not (visitor and visitor.organiser):
        return _DEFAULT
    return _FOR_FILES.get(endpoint, _FORM)


def install(app: Flask) -> None:
    """Limit an application's requests. This must come before anything that reads a form."""

    @app.before_request
    def apply_limit() -> None:
        size, request.max_form_parts, _ = request_limit()
        request.max_content_length = size
        request.max_form_memory_size = _FORM.size
