"""Importing a file through the API."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from flask import Blueprint, Response, jsonify, request

from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.text import listed, quoted
from ladder.web.access import allow
from ladder.web.context import visit
from ladder.web.routes.api_actions import DRY_RUN
from ladder.web.tasks.fields import Field
from ladder.web.tasks.task import REASON
from ladder.web.uploads.fields import OF_ANY_FILE, OF_RESULTS
from ladder.web.uploads.keeping import sent_file
from ladder.web.wording import for_api

blueprint = Blueprint("api_imports", __name__, url_prefix="/api")

_HEADER = Field("header", "Header", "flag", "False if the first row is data.")
_CREATE = Field("create", "Create", "flag", "Start the competition from the file.")
PLAYER_OPTIONS = [_HEADER, *OF_ANY_FILE, REASON, DRY_RUN]
RESULT_OPTIONS = [*PLAYER_OPTIONS, *OF_RESULTS, _CREATE]
# The options that no kind of field describes.
_FITS: dict[str, Callable[[Any], bool]] = {
    "columns": lambda value: type(value) is dict and all(type(e) is str for e in value.values()),
    "new": lambda value: type(value) is list and all(type(each) is int for each in value),
}


@blueprint.post("/import")
@allow("organiser")
def results() -> Response:
    options = _options(RESULT_OPTIONS, "columns", "new")
    imported = visit().club.import_results(sent_file(), **options)._asdict()
    return _answer(imported.pop("receipt"), **imported)


@blueprint.post("/import-players")
@allow("organiser")
def players() -> Response:
    options = _options(PLAYER_OPTIONS, "columns")
    return _answer(visit().club.import_players(sent_file(), **options))


def _options(declared: Sequence[Field], *others: str) -> dict[str, Any]:
    fields = {each.name: each for each in declared}
    known = visit().fields = [*fields, *others]
    try:
        sent = json.loads(request.form.get("options", "{}"))
    except (ValueError, RecursionError):
        sent = None
    # An option that went unread, such as dry_run, must not let an import through.
    parts = {*request.form} - {"options"}, {*request.args} - {"league"}
    if not isinstance(sent, dict) or any(parts) or list(request.files) != ["file"]:
        raise LadderError(
            'Send a multipart form with a "file", and any "options" as one JSON object, as in '
            '{"dry_run": true}.'
        )
    options = {name: value for name, value in sent.items() if value is not None}
    for name, value in options.items():
        if name not in known:
            raise LadderError(f"There is no option {quoted(name)}. This takes {listed(known)}.")
        if name in fields:
            options[name], choices = fields[name].from_json(value), fields[name].choices
            if choices and name != "encoding" and value not in choices:
                raise LadderError(Words("{} must be {}.", Option(name), listed(choices, "or")))
        elif not _FITS[name](value):
            raise LadderError(Words("{} has a value of the wrong kind.", Option(name)))
    return options


def _answer(receipt: Any, **counts: Any) -> Response:
    notices = [for_api(each, visit().fields) for each in receipt.notices]
    moves = [each._asdict() for each in receipt.moves]
    return jsonify([{**receipt._asdict(), **counts, "moves": moves, "notices": notices}])
