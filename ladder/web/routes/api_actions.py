"""The API for running the club: the organiser's tasks, and the lists that they need."""

from typing import Any

from flask import Blueprint, Response, abort, jsonify

from ladder.club import public
from ladder.web.access import allow
from ladder.web.context import visit
from ladder.web.deciding import done_before, request_key
from ladder.web.json_api import Operation, described, json_object, json_rows, query
from ladder.web.openapi import document
from ladder.web.receipts import done_of
from ladder.web.routes.records import backup_download
from ladder.web.tasks.catalogue import TASKS
from ladder.web.tasks.task import DRY_RUN, OF_THE_API, REQUEST_KEY
from ladder.web.wording import for_api

blueprint = Blueprint("api_actions", __name__, url_prefix="/api")


@blueprint.post("/actions/<method>")
@allow("organiser")
@described(Operation("Do one of the organiser's tasks.", [public.Receipt]))
def act(method: str) -> Response:
    task, receipts = TASKS.get(method) or abort(404), visit().site.receipts
    query()
    visit().fields = [each.name for each in (*task.fields, *OF_THE_API)]
    body = json_object('{"reason": "…"}')
    key = request_key(sorted(body.items())) if "request_key" in body else None
    REQUEST_KEY.from_json(body.pop("request_key", ""))
    dry_run = DRY_RUN.from_json(body.pop("dry_run", False))
    values = task.from_json(body)
    with receipts.lock:
        if not (done := key and done_before(key)):
            result = task.run(visit().club, values, dry_run)
            done = done_of(result)._replace(receipt=getattr(result, "receipt", result))
            if key:
                receipts.keep(key, done)
    receipt = done.receipt
    answer: dict[str, Any] = {
        **receipt._asdict(),
        "moves": [each._asdict() for each in receipt.moves],
        "notices": [for_api(each, visit().fields) for each in receipt.notices],
    }
    return jsonify([answer])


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
        "How well the present rules and the best others predict.", [public.TuneRow], ["until"]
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
    query()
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
