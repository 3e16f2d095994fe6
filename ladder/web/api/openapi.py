"""The API's description of itself, in OpenAPI 3.1."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, get_args, get_origin, get_type_hints

from flask import current_app, request
from pydantic import TypeAdapter
from werkzeug.routing import Rule

import ladder
from ladder.web.api.operations import Operation, operation_of
from ladder.web.organise.tasks.catalogue import TASKS
from ladder.web.organise.tasks.fields import Field
from ladder.web.organise.tasks.task import OF_THE_API
from ladder.web.server.access import who_may_use
from ladder.web.wording import for_api

Json = dict[str, Any]

_TYPES: dict[str, Json] = {
    "lines": {"type": "array", "items": {"type": "string"}},
    "number": {"type": "number"},
    "whole": {"type": "integer"},
    "flag": {"type": "boolean"},
    "yes_no": {"type": "boolean"},
    "wholes": {"type": "array", "items": {"type": "integer"}},
    "pairs": {"type": "object", "additionalProperties": {"type": "string"}},
}
_REFUSAL = {
    "type": "object",
    "required": ["error"],
    "properties": {"error": {"type": "string"}, "field": {"type": "string"}},
}
_WHO = {
    "anyone": "Anyone may ask.",
    "reader": "It needs a token only if the club is for members only.",
    "player": "It needs a token.",
    "organiser": "It needs an organiser's token.",
}


def document() -> Json:
    """Describe every route of the current application that is under /api."""
    paths: dict[str, Json] = {}
    schemas: Json = {"Refusal": _REFUSAL}
    for rule in current_app.url_map.iter_rules():
        if rule.rule.startswith("/api/"):
            method = "post" if "POST" in (rule.methods or ()) else "get"
            for path, described in _paths(rule, _operation(rule, schemas)):
                name = "_".join([method, *re.findall("[a-z]+", path)[1:]])
                paths.setdefault(path, {})[method] = {**described, "operationId": name}
    token = {"type": "http", "scheme": "bearer", "description": "What follows the # in a link."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "ladder", "version": ladder.__version__},
        "servers": [{"url": request.script_root or "/"}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": token}},
    }


def _paths(rule: Rule, described: Json) -> Iterator[tuple[str, Json]]:
    """Yield a path for each task, or for each word that a route takes."""
    path = re.sub(r"<int:(\w+)>", r"{\1}", rule.rule)
    if "<method>" in path:
        for name, task in TASKS.items():
            body = _body(_of_fields([*task.fields, *OF_THE_API]))
            summary = f"{task.title}. {task.help}".strip()
            yield path.replace("<method>", name), {**described, "summary": summary, **body}
        return
    parts = re.split(r"<any\((.*?)\):\w+>", path)
    for words in product(*(part.split(", ") for part in parts)):
        yield "".join(words), described


def _operation(rule: Rule, schemas: Json) -> Json:
    operation, who = operation_of(rule.endpoint), who_may_use(rule.endpoint) or "organiser"
    kinds = {"string": [*operation.texts, "league"], "integer": operation.numbers}
    parameters: list[Json] = [
        {"name": name, "in": "query", "schema": {"type": kind}}
        for kind, names in {**kinds, "boolean": operation.flags}.items()
        for name in names
    ]
    parameters += [
        {"name": name, "in": "path", "required": True, "schema": {"type": "integer"}}
        for name in re.findall(r"<int:(\w+)>", rule.rule)
    ]
    refusal = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    return {
        "summary": operation.summary,
        "description": _WHO[who],
        "security": [{"token": []}, *[{}] * (who in ("anyone", "reader"))],
        "parameters": parameters,
        **_request(operation, schemas),
        "responses": {
            "2XX": {"description": "The answer.", "content": _answer(operation, schemas)},
            "default": {"description": "A refusal. Nothing was written.", "content": refusal},
        },
    }


def _request(operation: Operation, schemas: Json) -> Json:
    if operation.upload:
        file = {"type": "string", "contentMediaType": "application/octet-stream"}
        parts = {"file": file, "options": _of_fields(operation.upload)}
        form = {"type": "object", "required": ["file"], "properties": parts}
        return {"requestBody": {"content": {"multipart/form-data": {"schema": form}}}}
    if operation.body is None:
        return {}
    schema = TypeAdapter(operation.body).json_schema(ref_template="#/components/schemas/{model}")
    schemas |= schema.pop("$defs", {})
    return _body(schema)


def _answer(operation: Operation, schemas: Json) -> Json:
    if isinstance(operation.answers, str):
        return {operation.answers: {}}
    rows = [_schema(each, schemas) for each in operation.answers] or [{"type": "object"}]
    items = {"anyOf": rows} if rows[1:] else rows[0]
    return {"application/json": {"schema": {"type": "array", "items": items}}}


def _schema(hint: Any, schemas: Json) -> Json:
    """Describe a value. A row is sent as an object, where Pydantic would make a list of it."""
    if get_origin(hint) is list:
        return {"type": "array", "items": _schema(get_args(hint)[0], schemas)}
    if not hasattr(hint, "_fields"):
        schema = TypeAdapter(hint).json_schema()
        # A time of day is the league's own, and JSON Schema's would need an offset.
        for part in (schema, *schema.get("anyOf", ())):
            if part.get("format") == "time":
                del part["format"]
        return schema
    properties = {name: _schema(each, schemas) for name, each in get_type_hints(hint).items()}
    schemas[hint.__name__] = {
        "type": "object",
        "description": (hint.__doc__ or "").split("\n")[0],
        "required": list(properties),
        "properties": properties,
    }
    return {"$ref": f"#/components/schemas/{hint.__name__}"}


def _of_fields(fields: Iterable[Field]) -> Json:
    fields = list(fields)
    names, properties = [each.name for each in fields], {}
    for field in fields:
        takes_numbers = field.parse and field.kind == "text"
        kind = _TYPES.get(field.kind, {"type": ["number", "string"] if takes_numbers else "string"})
        choices = {"enum": list(field.choices)} if field.choices else {}
        properties[field.name] = {**kind, **choices, "title": field.label}
        if field.help:
            properties[field.name]["description"] = for_api(field.help, names)
    return {
        "type": "object",
        "required": [each.name for each in fields if each.required],
        "properties": properties,
        "additionalProperties": False,
    }


def _body(schema: Json) -> Json:
    return {"requestBody": {"content": {"application/json": {"schema": schema}}}}
