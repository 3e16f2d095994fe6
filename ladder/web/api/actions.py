"""The API for running the club: the organiser's tasks, and the lists that they need."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, Required

from flask import Blueprint, Response, abort, jsonify
from flask.typing import ResponseReturnValue

from ladder.club import public
from ladder.club.access.links import Issued
from ladder.club.matches.batches import BadResult, BadResultsError, RecordedMany
from ladder.errors import LadderError
from ladder.web.api.openapi import document
from ladder.web.api.operations import (
    Operation,
    described,
    json_object,
    json_rows,
    query,
    receipt_fields,
)
from ladder.web.context import visit
from ladder.web.forms import GivenBody, ResultsBody, checked
from ladder.web.organise.previews import done_before, request_key
from ladder.web.organise.receipts import Done, done_of
from ladder.web.organise.records import backup_download
from ladder.web.organise.tasks.catalogue import TASKS
from ladder.web.organise.tasks.task import DRY_RUN, OF_THE_API, REQUEST_KEY
from ladder.web.server.access import allow
from ladder.web.wording import for_api

blueprint = Blueprint("api_actions", __name__, url_prefix="/api")


class _RecordManyBody(ResultsBody, total=False):
    """The whole request, of which each result is checked by itself."""

    results: Required[list[GivenBody]]  # type: ignore[misc]
    dry_run: bool
    request_key: str


@blueprint.post("/actions/<method>")
@allow("organiser")
@described(Operation("Do one of the organiser's tasks.", [public.Receipt], body=dict))
def act(method: str) -> Response:
    task = TASKS.get(method) or abort(404)
    visit().fields = [each.name for each in (*task.fields, *OF_THE_API)]
    done = _once(lambda body, dry_run: task.run(visit().club, task.from_json(body), dry_run))
    answer = receipt_fields(done.receipt)
    if isinstance(done.result, Issued):
        answer["links"] = [row._asdict() for row in done.result.rows]
    response = jsonify([answer])
    response.cache_control.no_store = True
    return response


@blueprint.post("/actions/record_many")
@allow("organiser")
@described(
    Operation("Record several results in one action.", [public.Receipt], body=_RecordManyBody)
)
def record_many() -> ResponseReturnValue:
    fields = visit().fields = [*ResultsBody.__annotations__, *GivenBody.__annotations__]
    try:
        done = _once(_record_many)
    except BadResultsError as error:
        problems = [
            {
                "result": each.number,
                "error": for_api(each.message, fields),
                "code": "refused",
                "field": each.field,
            }
            for each in error.problems
        ]
        return jsonify(
            error=for_api(error.message, fields),
            code=error.code,
            field="results",
            problems=problems,
        ), 400
    return jsonify([receipt_fields(done.receipt) | {"matches": done.result.matches}])


def _record_many(body: dict[str, Any], dry_run: bool) -> RecordedMany:
    options: dict[str, Any] = dict(checked(ResultsBody, body))
    results: list[Any] = []
    problems = []
    for number, result in enumerate(options.pop("results"), 1):
        try:
            given = {name: value for name, value in result.items() if value is not None}
            results.append(checked(GivenBody, given))
        except LadderError as error:
            problems.append(BadResult(number, error.message, error.field, []))
    if problems:
        raise BadResultsError(problems)
    return visit().club.record_many(results, **options, dry_run=dry_run)


def _once(run: Callable[[dict[str, Any], bool], Any]) -> Done:
    """Run an action on the request's object, unless the same request has been answered before."""
    body, receipts = json_object('{"reason": "…"}'), visit().site.receipts
    key = request_key(sorted(body.items())) if "request_key" in body else None
    REQUEST_KEY.from_json(body.pop("request_key", ""))
    dry_run = DRY_RUN.from_json(body.pop("dry_run", False))
    with receipts.lock_for(key) if key else nullcontext():
        if key and (done := done_before(key)):
            return done
        result = run(body, dry_run)
        done = done_of(result)._replace(receipt=getattr(result, "receipt", result))
        if key:
            receipts.keep(key, done)
        return done


@blueprint.get("/openapi.json")
@allow("anyone")
@described(Operation("This description.", "application/json"))
def openapi() -> Response:
    return jsonify(document())


@blueprint.get("/leagues")
@allow("reader")
@described(Operation("The club's leagues, with their settings.", [public.League]))
def leagues() -> Response:
    return json_rows(visit().club.leagues(**query()))


@blueprint.get("/seasons")
@allow("reader")
@described(Operation("The league's seasons.", [public.SeasonRow]))
def seasons() -> Response:
    with visit().long_job():
        return json_rows(visit().club.seasons(**query()))


@blueprint.get("/rules")
@allow("reader")
@described(Operation("The league's rules, and each change to them.", [public.RulesRow]))
def rules() -> Response:
    return json_rows(visit().club.rules(**query()))


@blueprint.get("/tune")
@allow("organiser")
@described(
    Operation(
        "How well the present rules and the best others predict. `system` is elo, glicko2 or all.",
        [public.TuneRow],
        ["system", "until"],
    )
)
def tune() -> Response:
    return json_rows(visit().club.tune(**query()).rows)


@blueprint.get("/verify")
@allow("organiser")
@described(Operation("Check every stored rating against a replay.", [public.Check]))
def verify() -> Response:
    return json_rows(visit().club.verify(**query()))


@blueprint.get("/backup")
@allow("organiser")
@described(Operation("A copy of the whole club.", "application/vnd.sqlite3"))
def backup() -> Response:
    return backup_download()


@blueprint.get("/channels")
@allow("organiser")
@described(Operation("The channels for notifications, without their URLs.", [public.ChannelRow]))
def channels() -> Response:
    return json_rows(visit().club.channels(**query()))


@blueprint.post("/channels/test")
@allow("organiser")
@described(
    Operation(
        "Send a test message to one channel, or to all.",
        [public.DeliveryRow],
        numbers=["channel_id"],
    )
)
def try_channels() -> Response:
    return json_rows(visit().club.try_channels(**query()))


@blueprint.post("/channels/send")
@allow("organiser")
@described(Operation("Send reminders and waiting messages.", [public.DeliveryRow], flags=["again"]))
def send_messages() -> Response:
    return json_rows(visit().club.send_messages(**query()))
