"""Importing a file through the API."""

import json
from collections.abc import Sequence
from typing import Any

from flask import Blueprint, Response, jsonify, request

from ladder.club.core.action import Receipt
from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.text import listed, quoted
from ladder.web.api.operations import Operation, described, receipt_fields
from ladder.web.context import visit
from ladder.web.organise.tasks.fields import Field
from ladder.web.organise.tasks.task import DRY_RUN, REASON
from ladder.web.organise.uploads.fields import OF_ANY_FILE, OF_RESULTS
from ladder.web.organise.uploads.keeping import sent_file
from ladder.web.server.access import allow

blueprint = Blueprint("api_imports", __name__, url_prefix="/api")

_HEADER = Field("header", "Header", "flag", "False if the first row is data.")
_CREATE = Field("create", "Create", "flag", "Start the competition from the file.")
_COLUMNS = Field("columns", "Columns", "pairs", "The header of each field's column.")
_NEW = Field("new", "New lines", "wholes", "Lines that are new, though they look like others.")
_OF_PLAYERS = [_HEADER, _COLUMNS, *OF_ANY_FILE, REASON, DRY_RUN]
_OF_RESULTS = [*_OF_PLAYERS, *OF_RESULTS, _NEW, _CREATE]


@blueprint.post("/import")
@allow("organiser")
@described(Operation("Import results or fixtures.", [Receipt], upload=_OF_RESULTS))
def results() -> Response:
    options = _options(_OF_RESULTS)
    imported = visit().club.import_results(sent_file(), **options)._asdict()
    return jsonify([receipt_fields(imported.pop("receipt")) | imported])


@blueprint.post("/import-players")
@allow("organiser")
@described(Operation("Import a list of players.", [Receipt], upload=_OF_PLAYERS))
def players() -> Response:
    options = _options(_OF_PLAYERS)
    return jsonify([receipt_fields(visit().club.import_players(sent_file(), **options))])


def _options(declared: Sequence[Field]) -> dict[str, Any]:
    fields = {each.name: each for each in declared}
    known = visit().fields = list(fields)
    try:
        sent = json.loads(request.form.get("options", "{}"))
    except (ValueError, RecursionError):
        sent = None
    # An option that went unread, such as dry_run, must not let an import through.
    has_more = {*request.form} - {"options"} or list(request.files) != ["file"]
    if not isinstance(sent, dict) or has_more:
        raise LadderError(
            'Send a multipart form with a "file", and any "options" as one JSON object, as in '
            '{"dry_run": true}.',
            code="missing",
        )
    options = {name: value for name, value in sent.items() if value is not None}
    for name, value in options.items():
        if name not in known:
            raise LadderError(
                f"There is no option {quoted(name)}. This takes {listed(known)}.",
                code="unknown_field",
            )
        options[name], choices = fields[name].from_json(value), fields[name].choices
        if choices and name != "encoding" and value not in choices:
            raise LadderError(
                Words("{} must be {}.", Option(name), listed(choices, "or")), code="wrong_type"
            )
    return options
