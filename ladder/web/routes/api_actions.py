"""The organiser's tasks in the API."""

from typing import Any

from flask import Blueprint, Response, abort, jsonify

from ladder.web.access import allow
from ladder.web.context import visit
from ladder.web.deciding import done_before, request_key
from ladder.web.receipts import done_of
from ladder.web.routes.api import _json
from ladder.web.tasks.catalogue import TASKS
from ladder.web.tasks.fields import Field
from ladder.web.wording import for_api

blueprint = Blueprint("api_actions", __name__, url_prefix="/api")

DRY_RUN = Field("dry_run", "Dry run", "flag", "Say what would happen, and write nothing.")
REQUEST_KEY = Field("request_key", "Request key", help="The same body with this key acts once.")


@blueprint.post("/actions/<method>")
@allow("organiser")
def act(method: str) -> Response:
    task, receipts = TASKS.get(method) or abort(404), visit().site.receipts
    visit().fields = [each.name for each in (*task.fields, DRY_RUN, REQUEST_KEY)]
    body = _json('{"reason": "…"}')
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
