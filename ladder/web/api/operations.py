"""What each request of the API takes and answers. Reading it and describing it both go by that."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Required, TypeVar

from flask import Response, abort, current_app, request
from typing_extensions import TypedDict

from ladder.club.core.action import Receipt
from ladder.errors import LadderError
from ladder.files.write.reports import write_json
from ladder.inputs import fields_of
from ladder.refusal_codes import Code
from ladder.text import listed, quoted
from ladder.web.context import visit
from ladder.web.forms import checked
from ladder.web.organise.tasks.fields import Field
from ladder.web.server.parameters import query_number
from ladder.web.server.security import View
from ladder.web.wording import for_api

Shape = TypeVar("Shape")

# What programs send as a body when they have nothing to say.
_NO_INPUT = (b"", b"{}", b"[]", b"null")


class Problem(TypedDict):
    """Why one of several results was refused. `result` is 1 for the first.

    For `same_match`, `matches` has those on file that it may be. Where it must say which fixture
    it fills, `fixtures` has those that it could.
    """

    result: int
    error: str
    code: Code
    field: str | None
    matches: list[int]
    fixtures: list[int]


class Refusal(TypedDict, total=False):
    """An error. `match` and `version` go with `same_match`, and `problems` with `bad_results`.

    `fixtures` are those that a result could fill, where it must say which.
    """

    error: Required[str]
    code: Required[Code]
    field: str
    match: int
    version: str
    fixtures: list[int]
    problems: list[Problem]


@dataclass(frozen=True)
class Operation:
    """What one request of the API takes and answers. It decorates the request's route."""

    summary: str
    answers: Sequence[type | tuple[type, ...]] | str
    """The types of row that its list may hold, or the media type of a file.

    A tuple stands for a row that has the fields of all its types.
    """
    query: Sequence[type] = ()
    """The TypedDicts that declare the parameters of its address."""
    body: type | Sequence[Field] | None = None
    """The TypedDict or the fields of its JSON object."""
    upload: Sequence[Field] = ()
    """The options that go with a file, if it takes one."""

    def __call__(self, view: View) -> View:
        vars(view)["operation"] = self
        return view


def operation_of(endpoint: str | None) -> Operation:
    """Return the description of a route of the current application."""
    operation: Operation = vars(current_app.view_functions[endpoint or ""])["operation"]
    return operation


def check_request() -> None:
    """Refuse whatever a route of the API would ignore, such as a `dry_run` that it lacks."""
    if not (visit().is_api and request.endpoint):
        return
    takes = operation_of(request.endpoint)
    known = [*(field.name for shape in takes.query for field in fields_of(shape)), "league"]
    visit().fields = known
    for name, values in request.args.lists():
        if name not in known:
            raise LadderError(
                f"There is no parameter {quoted(name)}. This takes {listed(known)}.",
                code="unknown_field",
            )
        if len(set(values)) > 1:
            raise LadderError(
                f"The address gives {quoted(name)} twice. Keep one.", code="repeated", field=name
            )
    if not (takes.body or takes.upload) and request.get_data().strip() not in _NO_INPUT:
        raise LadderError(
            f"This request takes no body. Its address takes {listed(known)}.", code="unknown_field"
        )


def read_query(shape: type[Shape]) -> Shape:
    """Return the parameters of the address that a TypedDict declares. An empty one is left out."""
    given: dict[str, object] = {}
    declaration: type = shape
    for field in fields_of(declaration):
        if text := request.args.get(field.name):
            given[field.name] = _parameter_value(field.name, field.typed_as, text)
    return checked(shape, without_nulls(given))


def _parameter_value(name: str, kind: object, text: str) -> object:
    """Read a count as the pages do, and a flag more strictly than Pydantic would."""
    if kind is int:
        return query_number(name)
    if kind is bool and text not in ("true", "false"):
        raise LadderError(f"{name} must be true or false.", code="wrong_type", field=name)
    return text


def json_object(example: str) -> dict[str, object]:
    """Return the request's object, without its nulls."""
    if not request.is_json:
        abort(415, f"Send JSON, as in {example}, with the Content-Type application/json.")
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise LadderError(f"Send an object, as in {example}.", code="wrong_type")
    return without_nulls(body)


def without_nulls(values: Mapping[str, object]) -> dict[str, object]:
    """Leave out the fields that are null, which means the same as not sending them."""
    return {name: value for name, value in values.items() if value is not None}


def read_body(shape: type[Shape], example: str) -> Shape:
    """Return the request's checked object. A request without a body sends an empty one."""
    visit().fields = shape.__annotations__.keys()
    has_input = request.get_data().strip() not in _NO_INPUT
    return checked(shape, json_object(example) if has_input else {})


def json_rows(rows: "Iterable[NamedTuple | dict[str, object]]", status: int = 200) -> Response:
    """Answer with a list of rows."""
    text = io.StringIO()
    write_json(text, rows)
    return Response(text.getvalue(), status, mimetype="application/json")


def receipt_fields(receipt: Receipt) -> dict[str, object]:
    """Return a receipt as an object."""
    return receipt._asdict() | {
        "moves": [move._asdict() for move in receipt.moves],
        "notices": [for_api(notice, visit().fields) for notice in receipt.notices],
    }
