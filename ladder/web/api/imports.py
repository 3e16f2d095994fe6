"""Importing a file through the API."""

import json

from flask import Blueprint, Response, jsonify, request
from typing_extensions import TypedDict

from ladder.club.api import Club
from ladder.club.core.action import Receipt
from ladder.errors import LadderError
from ladder.web.api.operations import Operation, receipt_fields, without_nulls
from ladder.web.context import visit
from ladder.web.organise.tasks.fields import DRY_RUN, REASON, Field, method_fields, read_json
from ladder.web.organise.uploads.storage import sent_file
from ladder.web.server.access import allow

blueprint = Blueprint("api_imports", __name__, url_prefix="/api")

_RESULTS_OPTIONS = [*method_fields(Club.import_results), REASON, DRY_RUN]
_PLAYERS_OPTIONS = [*method_fields(Club.import_players), REASON, DRY_RUN]


class _ImportCounts(TypedDict):
    added: int
    already_on_file: int
    unplayed: int
    new_players: list[str]
    first_rows: list[str]


@blueprint.post("/import")
@allow("organiser")
@Operation("Import results or fixtures.", [(Receipt, _ImportCounts)], upload=_RESULTS_OPTIONS)
def results() -> Response:
    options = read_json(_RESULTS_OPTIONS, _sent_options(_RESULTS_OPTIONS))
    imported = visit().club.import_results(sent_file(), **options)._asdict()
    return jsonify([receipt_fields(imported.pop("receipt")) | imported])


@blueprint.post("/import-players")
@allow("organiser")
@Operation("Import a list of players.", [Receipt], upload=_PLAYERS_OPTIONS)
def players() -> Response:
    options = read_json(_PLAYERS_OPTIONS, _sent_options(_PLAYERS_OPTIONS))
    return jsonify([receipt_fields(visit().club.import_players(sent_file(), **options))])


def _sent_options(fields: list[Field]) -> dict[str, object]:
    """Return the form's JSON object of options."""
    visit().fields = [field.name for field in fields]
    try:
        options = json.loads(request.form.get("options", "{}"))
    except (ValueError, RecursionError):
        options = None
    # An option that went unread, such as dry_run, must not let an import through.
    has_more = {*request.form} - {"options"} or list(request.files) != ["file"]
    if not isinstance(options, dict) or has_more:
        raise LadderError(
            'Send a multipart form with a "file", and any "options" as one JSON object, as in '
            '{"dry_run": true}.',
            code="missing",
        )
    return without_nulls(options)
