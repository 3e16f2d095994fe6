"""What each request of the API takes and answers. Reading it and describing it both go by that."""

import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from flask import Response, abort, current_app, request

from ladder.club.core.action import Receipt
from ladder.errors import LadderError
from ladder.files.write.reports import write_json
from ladder.text import listed, quoted
from ladder.web.context import visit, whole_number
from ladder.web.forms import checked
from ladder.web.organise.tasks.fields import Field
from ladder.web.server.access import View
from ladder.web.wording import for_api

# What programs send as a body when they have nothing to say.
_NO_INPUT = (b"", b"{}", b"[]", b"null")


class Operation(NamedTuple):
    """One request of the API."""

    summary: str
    answers: Sequence[type] | str = ()
    """The types of row that its list may hold, or the media type of a file."""
    texts: Sequence[str] = ()
    numbers: Sequence[str] = ()
    flags: Sequence[str] = ()
    """The parameters of its query, by kind."""
    body: type | None = None
    upload: Sequence[Field] = ()
    """The options that go with a file, if it takes one."""


def described(operation: Operation) -> Callable[[View], View]:
    """Say what a route of the API takes and answers."""

    def mark(view: View) -> View:
        vars(view)["operation"] = operation
        return view

    return mark


def operation_of(endpoint: str | None) -> Operation:
    """Return what a route of the current application says."""
    operation: Operation = vars(current_app.view_functions[endpoint or ""])["operation"]
    return operation


def check_request() -> None:
    """Refuse whatever a route of the API would ignore, such as a `dry_run` that it lacks."""
    if not (visit().is_api and request.endpoint):
        return
    takes = operation_of(request.endpoint)
    known = visit().fields = [*takes.texts, *takes.numbers, *takes.flags, "league"]
    for name, values in request.args.lists():
        if name not in known:
            raise LadderError(
                f"There is no parameter {quoted(name)}. This takes {listed(known)}.",
                code="unknown_field",
            )
        if len(set(values)) > 1:
            raise LadderError(f"The address gives {quoted(name)} twice. Keep one.", code="repeated")
    if not (takes.body or takes.upload) and request.get_data().strip() not in _NO_INPUT:
        raise LadderError(
            f"This request takes no body. Its address takes {listed(known)}.", code="unknown_field"
        )


def query() -> dict[str, Any]:
    """Return the query's values."""
    takes = operation_of(request.endpoint)
    values: dict[str, Any] = {name: request.args.get(name) or None for name in takes.texts}
    for name in takes.flags:
        if request.args.get(name, "") not in ("", "true", "false"):
            raise LadderError(f"{name} must be true or false.", code="wrong_type")
        values[name] = request.args.get(name) == "true"
    return values | {name: whole_number(name) for name in takes.numbers}


def json_object(example: str) -> dict[str, Any]:
    """Return the request's object, without its nulls."""
    if not request.is_json:
        abort(415, f"Send JSON, as in {example}, with the Content-Type application/json.")
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise LadderError(f"Send an object, as in {example}.", code="wrong_type")
    return {name: value for name, value in body.items() if value is not None}


def json_body(example: str) -> dict[str, Any]:
    """Return the request's checked object. A request without a body sends an empty one."""
    shape = operation_of(request.endpoint).body
    assert shape
    visit().fields = shape.__annotations__.keys()
    has_input = request.get_data().strip() not in _NO_INPUT
    return dict(checked(shape, json_object(example) if has_input else {}))


def json_rows(rows: Iterable[Any], status: int = 200) -> Response:
    """Answer with a list of rows."""
    text = io.StringIO()
    write_json(text, rows)
    return Response(text.getvalue(), status, mimetype="application/json")


def receipt_fields(receipt: Receipt) -> dict[str, Any]:
    """Return a receipt as an object."""
    notices = [for_api(each, visit().fields) for each in receipt.notices]
    return receipt._asdict() | {
        "moves": [each._asdict() for each in receipt.moves],
        "notices": notices,
    }
