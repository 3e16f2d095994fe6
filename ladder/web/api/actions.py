"""The API for running the club: the organiser's tasks, and the lists that they need."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Required

from flask import Blueprint, Response, abort, jsonify
from flask.typing import ResponseReturnValue
from pydantic import with_config
from typing_extensions import TypedDict

from ladder.club import public
from ladder.club.api import Club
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
from ladder.web.organise.previews import done_before, request_key
from ladder.web.organise.receipts import ActionResult, Done, done_of, receipt_of
from ladder.web.organise.records import backup_download
from ladder.web.organise.tasks.catalogue import TASKS
from ladder.web.organise.tasks.fields import Field, method_fields, read_json
from ladder.web.organise.tasks.task import API_FIELDS
from ladder.web.server.access import allow
from ladder.web.wording import for_api

blueprint = Blueprint("api_actions", __name__, url_prefix="/api")

_EXAMPLE = '{"reason": "…"}'
_RESULTS = Field("results", "Results", type=list[dict[str, object]], required=True)
_BATCH_OPTIONS = [*method_fields(Club.record_many), *API_FIELDS]


@with_config(extra="forbid", strict=True)
class GivenBody(MatchDetails, total=False):
    """One of several results."""

    sides: Required[list[str | list[str]]]
    another: bool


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
    body = json_object(_EXAMPLE)
    values = read_json(fields, body)
    dry_run, _ = values.pop("dry_run", False), values.pop("request_key", None)
    done = _once(body, lambda: task.run(visit().club, values, dry_run))
    answer = receipt_fields(done.receipt)
    if isinstance(done.result, public.Issued):
        answer["links"] = [row._asdict() for row in done.result.rows]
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
    body = json_object(_EXAMPLE)
    options = read_json(fields, body)
    options.pop("request_key", None)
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
        done = _once(body, lambda: visit().club.record_many(results, **options))
    except BadResultsError as error:
        return _refuse_results(error)
    assert isinstance(done.result, public.RecordedMany)
    return jsonify([receipt_fields(done.receipt) | {"matches": done.result.matches}])


def _refuse_results(error: BadResultsError) -> ResponseReturnValue:
    fields = visit().fields
    problems = [
        Problem(
            result=bad.number, error=for_api(bad.message, fields), code=bad.code, field=bad.field
        )
        for bad in error.problems
    ]
    sentence = for_api(error.message, fields)
    return jsonify(error=sentence, code=error.code, field=error.field, problems=problems), 400


def _once(body: Mapping[str, object], run: Callable[[], ActionResult]) -> Done:
    """Run an action, unless a request with the same body and `request_key` has been answered."""
    receipts = visit().site.receipts
    key = request_key(sorted(body.items())) if "request_key" in body else None
    with receipts.lock_for(key) if key else nullcontext():
        if key and (done := done_before(key)):
            return done
        result = run()
        done = done_of(result)._replace(receipt=receipt_of(result))
        if key:
            receipts.keep(key, done)
        return done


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
    with visit().long_job():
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
