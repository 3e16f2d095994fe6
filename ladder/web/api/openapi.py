"""The API's description of itself, in OpenAPI 3.1."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, get_args, get_origin, get_type_hints

from flask import current_app, request
from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaValue as Schema
from typing_extensions import TypedDict
from werkzeug.routing import Rule

import ladder
from ladder.club import public
from ladder.inputs import fields_of, union_members
from ladder.web.api.operations import Operation, Refusal, operation_of
from ladder.web.organise.tasks.catalogue import TASKS
from ladder.web.organise.tasks.fields import Field, json_model
from ladder.web.organise.tasks.task import API_FIELDS, Task
from ladder.web.server.security import who_may_use
from ladder.web.wording import for_api

_REFERENCE = "#/components/schemas/{model}"
_WHO = {
    "anyone": "Anyone may ask.",
    "reader": "It needs a token only if the club is for members only.",
    "player": "It needs a token.",
    "organiser": "It needs an organiser's token.",
}


class _Links(TypedDict):
    links: list[public.LinkRow]


class _Invitation(TypedDict):
    link: str | None


def document() -> Schema:
    """Describe every route of the current application that is under /api."""
    paths: dict[str, Schema] = {}
    schemas: Schema = {}
    schemas["Refusal"] = _pydantic_schema(Refusal, schemas)
    for rule in current_app.url_map.iter_rules():
        if rule.rule.startswith("/api/"):
            method = "post" if "POST" in (rule.methods or ()) else "get"
            for path, operation in _paths(rule, schemas):
                name = "_".join([method, *re.findall("[a-z]+", path)[1:]])
                paths.setdefault(path, {})[method] = {**operation, "operationId": name}
    token = {"type": "http", "scheme": "bearer", "description": "What follows the # in a link."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "ladder", "version": ladder.__version__},
        "servers": [{"url": request.script_root or "/"}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": token}},
    }


def _paths(rule: Rule, schemas: Schema) -> Iterator[tuple[str, Schema]]:
    """Yield a path for each task, or for each word that a route takes."""
    path = re.sub(r"<int:(\w+)>", r"{\1}", rule.rule)
    operation = _operation(rule, schemas)
    if "<method>" in path:
        for name, task in TASKS.items():
            yield path.replace("<method>", name), _for_task(operation, task, schemas)
        return
    parts = re.split(r"<any\((.*?)\):\w+>", path)
    for words in product(*(part.split(", ") for part in parts)):
        yield "".join(words), operation


def _for_task(operation: Schema, task: Task, schemas: Schema) -> Schema:
    own = {
        "summary": f"{task.title}. {task.help}".strip(),
        "requestBody": _request_body(
            _fields_schema([*task.fields, *API_FIELDS], schemas), is_required=True
        ),
    }
    further = {public.Issued: _Links, public.Invited: _Invitation}
    if fields := further.get(get_type_hints(task.method)["return"]):
        own["responses"] = _responses([(public.Receipt, fields)], schemas)
    return operation | own


def _operation(rule: Rule, schemas: Schema) -> Schema:
    operation, who = operation_of(rule.endpoint), who_may_use(rule.endpoint) or "organiser"
    query = [
        _parameter(field.name, "query", field.typed_as, field.is_required)
        for shape in operation.query
        for field in fields_of(shape)
    ]
    ids = [_parameter(name, "path", int, True) for name in re.findall(r"<int:(\w+)>", rule.rule)]
    return {
        "summary": operation.summary,
        "description": _WHO[who],
        "security": [{"token": []}, *[{}] * (who in ("anyone", "reader"))],
        "parameters": [*query, _parameter("league", "query", str, False), *ids],
        **_request(operation, schemas),
        "responses": _responses(operation.answers, schemas),
    }


def _parameter(name: str, place: str, kind: object, is_required: bool) -> Schema:
    schema = _pydantic_schema(kind, {})
    return {"name": name, "in": place, "required": is_required, "schema": schema}


def _request(operation: Operation, schemas: Schema) -> Schema:
    if operation.upload:
        file = {"type": "string", "contentMediaType": "application/octet-stream"}
        parts = {"file": file, "options": _fields_schema(operation.upload, schemas)}
        form = {"type": "object", "required": ["file"], "properties": parts}
        return {"requestBody": _request_body(form, True, "multipart/form-data")}
    if operation.body is None:
        return {}
    if isinstance(operation.body, type):
        schema = _pydantic_schema(operation.body, schemas)
    else:
        schema = _fields_schema(operation.body, schemas)
    return {"requestBody": _request_body(schema, is_required="required" in schema)}


def _request_body(schema: Schema, is_required: bool, media: str = "application/json") -> Schema:
    return {"required": is_required, "content": {media: {"schema": schema}}}


def _fields_schema(fields: Sequence[Field], schemas: Schema) -> Schema:
    """Describe the model that checks these fields, with their labels and their help."""
    schema, names = _pydantic_schema(json_model(fields), schemas), [field.name for field in fields]
    for field in fields:
        schema["properties"][field.name]["title"] = field.label
        if field.help:
            schema["properties"][field.name]["description"] = for_api(field.help, names)
    del schema["title"]
    return schema


def _responses(answers: Sequence[type | tuple[type, ...]] | str, schemas: Schema) -> Schema:
    content: Schema
    if isinstance(answers, str):
        content = {answers: {}}
    else:
        rows = [
            _object_schema(row, schemas) if isinstance(row, tuple) else _schema(row, schemas)
            for row in answers
        ]
        items = {"anyOf": rows} if rows[1:] else rows[0]
        content = {"application/json": {"schema": {"type": "array", "items": items}}}
    refusal = {"application/json": {"schema": {"$ref": _REFERENCE.format(model="Refusal")}}}
    return {
        "2XX": {"description": "The answer.", "content": content},
        "default": {"description": "A refusal. Nothing was written.", "content": refusal},
    }


def _schema(hint: object, schemas: Schema, owner: type | None = None) -> Schema:
    """Describe a value of an answer. A named tuple is an object, where Pydantic would give a list.

    `owner` is the type that has it as a field.
    """
    if hint is public.FixtureRow and owner not in (None, public.TournamentOverview):
        return {"type": "integer"}  # An overview has each fixture in full only once.
    if isinstance(hint, type) and hasattr(hint, "_fields"):
        if hint.__name__ not in schemas:
            description = (hint.__doc__ or "").split("\n")[0]
            schemas[hint.__name__] = _object_schema([hint], schemas) | {"description": description}
        return {"$ref": _REFERENCE.format(model=hint.__name__)}
    if (members := union_members(hint))[1:]:
        return {"anyOf": [_schema(member, schemas, owner) for member in members]}
    if get_origin(hint) in (list, tuple):
        return {"type": "array", "items": _schema(get_args(hint)[0], schemas, owner)}
    if get_origin(hint) is dict:
        values = _schema(get_args(hint)[1], schemas, owner)
        return {"type": "object", "additionalProperties": values}
    schema = _pydantic_schema(hint, schemas)
    if schema.get("format") == "time":
        del schema["format"]  # It is the league's own time, and JSON Schema's needs an offset.
    return schema


def _object_schema(types: Sequence[type], schemas: Schema) -> Schema:
    """Describe an object that has the fields of all these types."""
    properties = {
        name: _schema(hint, schemas, owner)
        for owner in types
        for name, hint in get_type_hints(owner).items()
    }
    return {"type": "object", "required": list(properties), "properties": properties}


def _pydantic_schema(hint: Any, schemas: Schema) -> Schema:
    """Return Pydantic's schema of a type, and add those that it refers to to `schemas`."""
    schema = TypeAdapter(hint).json_schema(ref_template=_REFERENCE)
    schemas |= schema.pop("$defs", {})
    return schema
