"""The API for running the club: the organiser's tasks and imports, and the lists that they need."""

import json
from typing import Required

from flask import Blueprint, Response, abort, jsonify, request
from flask.typing import ResponseReturnValue
from pydantic import with_config
from typing_extensions import TypedDict

from ladder.club import public
from ladder.club.api import Club
from ladder.club.core.action import Receipt
from ladder.club.matches.batches import BadResult, BadResultsError
from ladder.club.matches.details import GivenResult, MatchDetails
from ladder.errors import LadderError
from ladder.rating.rules import SystemChoice
from ladder.web.api.openapi import document
from ladder.web.api.operations import (
    Operation,
    Problem,
    json_object,
    json_rows,
    read_query,
    receipt_fields,
    without_nulls,
)
from ladder.web.context import visit
from ladder.web.forms import checked
from ladder.web.organise.receipts import receipt_of
from ladder.web.organise.records import backup_download
from ladder.web.organise.tasks.catalogue import TASKS
from ladder.web.organise.tasks.fields import Field, method_fields, read_json
from ladder.web.organise.tasks.task import API_FIELDS
from ladder.web.organise.uploads.storage import sent_file
from ladder.web.server.security import allow
from ladder.web.wording import for_api

blueprint = Blueprint("api_actions", __name__, url_prefix="/api")

_EXAMPLE = '{"reason": "…"}'
_RESULTS = Field("results", "Results", type=list[dict[str, object]], required=True)
_BATCH_OPTIONS = [*method_fields(Club.record_many), *API_FIELDS]
_RESULTS_OPTIONS = [*method_fields(Club.import_results), *API_FIELDS]
_PLAYERS_OPTIONS = [*method_fields(Club.import_players), *API_FIELDS]


@with_config(extra="forbid", strict=True)
class GivenBody(MatchDetails, total=False):
    """One of several results."""

    sides: Required[list[str | list[str]]]
    another: bool
    same_as: int | None


class _RecordedMatches(TypedDict):
    matches: list[int]


class _TuneQuery(TypedDict, total=False):
    system: SystemChoice
    until: str


class _ChannelQuery(TypedDict, total=False):
    channel_id: int


class _SendQuery(TypedDict, total=False):
    again: bool


@blueprint.post("/actions/<method>")
@allow("organiser")
@Operation("Do one of the organiser's tasks.", [public.Receipt], body=API_FIELDS)
def act(method: str) -> Response:
    task = TASKS.get(method) or abort(404)
    fields = [*task.fields, *API_FIELDS]
    visit().fields = [field.name for field in fields]
    values = read_json(fields, json_object(_EXAMPLE))
    dry_run = values.pop("dry_run", False)
    result = task.run(visit().club, values, dry_run)
    answer = receipt_fields(receipt_of(result))
    if isinstance(result, public.Issued):
        answer["links"] = [row._asdict() for row in result.rows]
    if isinstance(result, public.Invited):
        answer["link"] = result.link
    response = jsonify([answer])
    response.cache_control.no_store = True
    return response


@blueprint.post("/actions/record_many")
@allow("organiser")
@Operation(
    "Record several results in one action.",
    [(public.Receipt, _RecordedMatches)],
    body=[_RESULTS._replace(type=list[GivenBody]), *_BATCH_OPTIONS],
)
def record_many() -> ResponseReturnValue:
    fields = [_RESULTS, *_BATCH_OPTIONS]
    visit().fields = [*(field.name for field in fields), *GivenBody.__annotations__]
    options = read_json(fields, json_object(_EXAMPLE))
    results: list[GivenResult] = []
    problems = []
    # Each result is checked by itself, so that every bad one is listed.
    for number, result in enumerate(options.pop("results"), 1):
        try:
            results.append({**checked(GivenBody, without_nulls(result))})
        except LadderError as error:
            problems.append(BadResult(number, error.message, error.field, [], error.code))
    if problems:
        return _refuse_results(BadResultsError(problems))
    try:
        matches, receipt = visit().club.record_many(results, **options)
    except BadResultsError as error:
        return _refuse_results(error)
    return jsonify([receipt_fields(receipt) | {"matches": matches}])


def _refuse_results(error: BadResultsError) -> ResponseReturnValue:
    fields = visit().fields
    problems = [
        Problem(
            result=bad.number,
            error=for_api(bad.message, fields),
            code=bad.code,
            field=bad.field,
            matches=list(bad.matches),
            fixtures=list(bad.fixtures),
        )
        for bad in error.problems
    ]
    sentence = for_api(error.message, fields)
    return jsonify(error=sentence, code=error.code, field=error.field, problems=problems), 400


@blueprint.get("/openapi.json")
@allow("anyone")
@Operation("This description.", "application/json")
def openapi() -> Response:
    return jsonify(document())


@blueprint.get("/leagues")
@allow("reader")
@Operation("The club's leagues, with their settings.", [public.League])
def leagues() -> Response:
    return json_rows(visit().club.leagues())


@blueprint.get("/seasons")
@allow("reader")
@Operation("The league's seasons.", [public.SeasonRow])
def seasons() -> Response:
    return json_rows(visit().club.seasons())


@blueprint.get("/rules")
@allow("reader")
@Operation("The league's rules, and each change to them.", [public.RulesRow])
def rules() -> Response:
    return json_rows(visit().club.rules())


@blueprint.get("/tune")
@allow("organiser")
@Operation(
    "How well the present rules and the best others predict. `system` is elo, glicko2 or all.",
    [public.TuneRow],
    [_TuneQuery],
)
def tune() -> Response:
    return json_rows(visit().club.tune(**read_query(_TuneQuery)).rows)


@blueprint.get("/verify")
@allow("organiser")
@Operation("Check every stored rating against a replay.", [public.Check])
def verify() -> Response:
    return json_rows(visit().club.verify())


@blueprint.get("/backup")
@allow("organiser")
@Operation("A copy of the whole club.", "application/vnd.sqlite3")
def backup() -> Response:
    return backup_download()


@blueprint.get("/channels")
@allow("organiser")
@Operation("The channels for notifications, without their URLs.", [public.ChannelRow])
def channels() -> Response:
    return json_rows(visit().club.channels())


@blueprint.get("/bots")
@allow("organiser")
@Operation("The bots in Slack and Discord and their channels, without tokens.", [public.BotRow])
def bots() -> Response:
    return json_rows(visit().club.bots())


@blueprint.post("/channels/test")
@allow("organiser")
@Operation("Send a test message to one channel, or to all.", [public.DeliveryRow], [_ChannelQuery])
def try_channels() -> Response:
    return json_rows(visit().club.try_channels(**read_query(_ChannelQuery)))


@blueprint.post("/channels/send")
@allow("organiser")
@Operation("Send reminders and waiting messages.", [public.DeliveryRow], [_SendQuery])
def send_messages() -> Response:
    return json_rows(visit().club.send_messages(**read_query(_SendQuery)))


class _ImportCounts(TypedDict):
    added: int
    already_on_file: int
    unplayed: int
    new_players: list[str]
    first_rows: list[str]


@blueprint.post("/import")
@allow("organiser")
@Operation("Import results or fixtures.", [(Receipt, _ImportCounts)], upload=_RESULTS_OPTIONS)
def import_results() -> Response:
    options = read_json(_RESULTS_OPTIONS, _sent_options(_RESULTS_OPTIONS))
    imported = visit().club.import_results(sent_file(), **options)._asdict()
    return jsonify([receipt_fields(imported.pop("receipt")) | imported])


@blueprint.post("/import-players")
@allow("organiser")
@Operation("Import a list of players.", [Receipt], upload=_PLAYERS_OPTIONS)
def import_players() -> Response:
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
            code="missing" if "file" not in request.files else "wrong_type",
        )
    return without_nulls(options)
