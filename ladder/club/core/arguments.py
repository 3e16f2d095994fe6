"""Checking a Python caller's arguments against the annotations of the method that takes them.

So the code behind `Club` meets only Python's own values, of the kinds that it declares. Ranges, and
whether a name or a day exists, are still for that code to check. Every command passes through
here, which is why it does not use Pydantic: building a validator would slow each one.
"""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from functools import cache, wraps
from types import NoneType
from typing import Any, Literal, ParamSpec, TypeVar, get_args, get_origin
from zoneinfo import ZoneInfo

from typing_extensions import is_typeddict

from ladder.errors import LadderError
from ladder.inputs import fields_of, parameter_fields, union_members
from ladder.messages import Option, Words
from ladder.text import listed, printable, quoted
from ladder.values import is_nan, is_several, plain, score_as_text

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_LISTS = (Sequence, Collection, Iterable, list, tuple)
_WORDS: dict[object, str] = {
    date: "a day",
    os.PathLike: "a path",
    str: "text",
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    Mapping: "a dictionary",
    **dict.fromkeys(_LISTS, "a list"),
}
_MISMATCH = object()


def checking(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Return the function, with its arguments made plain or refused."""
    call: Callable[..., Answer] = function

    @wraps(function)
    def checked(*values: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
        positional, variadic, hints = _parameters(function)
        names = [*positional, *[variadic] * len(values)]
        given = (_checked(name, value, hints) for name, value in zip(names, values, strict=False))
        return call(*given, **{name: _checked(name, keywords[name], hints) for name in keywords})

    return checked


def checked_fields(given: object, declaration: type, name: str) -> Any:
    """Return a dictionary, with the fields of its declaration made plain or refused."""
    if not isinstance(given, Mapping):
        raise _refusal(name, given, Mapping)
    hints = {field.name: field.type for field in fields_of(declaration)}
    return {key: _checked(key, value, hints) for key, value in given.items()}


@cache
def _parameters(function: Callable[..., object]) -> tuple[list[str], str, dict[str, object]]:
    """Return the names of the positional parameters, that of `*args`, and every input's type."""
    positional, variadic = [], ""
    hints: dict[str, object] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        hints |= {field.name: field.type for field in parameter_fields(parameter)}
        if parameter.kind is parameter.VAR_POSITIONAL:
            variadic = name
        elif parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            positional.append(name)
    return positional, variadic, hints


def _checked(name: str, value: object, hints: Mapping[str, object]) -> object:
    hint = hints.get(name, object)
    if isinstance(hint, type) and is_typeddict(hint):
        return checked_fields(value, hint, name)
    if name == "score" and is_several(value):
        return _score(value)
    if (converted := _converted(value, hint, name)) is _MISMATCH:
        raise _refusal(name, value, hint)
    return converted


def _score(given: Iterable[object]) -> str:
    text = score_as_text(given)
    if not text or "?" in text or isinstance(given, set | frozenset):
        raise LadderError(
            f"score must have a number for each side in order, as in (2, 1), not {_shown(given)}.",
            "Where there is no score, pass None.",
            code="wrong_type",
            field="score",
        )
    return text


def _kind(choice: object) -> object:
    kind = get_origin(choice) or choice
    return type(get_args(choice)[0]) if kind is Literal else kind


def _converted(given: object, hint: object, name: str) -> object:
    """Return a value as the first kind in an annotation that it fits."""
    value, choices = plain(given), union_members(hint)
    for choice in choices:
        kind = _kind(choice)
        if kind in _LISTS or kind is Mapping:
            converted = _converted_parts(value, choice, name)
        elif kind in _WORDS or kind is NoneType:
            converted = _converted_one(value, kind)
        elif isinstance(kind, type) and issubclass(kind, date):
            continue
        else:
            return given  # A stream, a function or one of the club's own types.
        if converted is not _MISMATCH:
            return converted
    return _MISMATCH


def _converted_one(value: object, kind: object) -> object:
    if kind in (int, float):
        if isinstance(value, bool) or not isinstance(value, int | float):
            return _MISMATCH
        if kind is float:
            return value  # Its range refuses `nan`, and says what would do.
        return int(value) if value % 1 == 0 else _MISMATCH
    if kind is bool:
        if value is None:
            return None  # Not given, which for some flags differs from False.
        return bool(value) if isinstance(value, int | float) and value in (0, 1) else _MISMATCH
    if kind is str and isinstance(value, ZoneInfo):
        return str(value)
    return value if isinstance(kind, type) and isinstance(value, kind) else _MISMATCH


def _converted_parts(value: object, hint: object, name: str) -> object:
    kind, inner = get_origin(hint) or hint, get_args(hint) or (object, object)
    if kind is Mapping:
        if not hasattr(value, "items"):
            return _MISMATCH
        key_hint, item_hint = inner
        return {
            _part(key, key_hint, name): _part(item, item_hint, name) for key, item in value.items()
        }
    if not is_several(value):
        return _MISMATCH
    items = list(value)
    if kind is not tuple or inner[-1] is ...:
        inner = inner[:1] * len(items)
    if len(inner) != len(items):
        return _MISMATCH
    parts = [_part(item, item_hint, name) for item, item_hint in zip(items, inner, strict=True)]
    return tuple(parts) if kind is tuple else parts


def _part(value: object, hint: object, name: str) -> object:
    if (converted := _converted(value, hint, name)) is _MISMATCH:
        raise _refusal(f"Each part of {name}", value, hint, name)
    return converted


def _refusal(what: str, given: object, hint: object, field: str | None = None) -> LadderError:
    kinds, value = [_kind(choice) for choice in union_members(hint)], plain(given)
    wanted = [date] if date in kinds else [kind for kind in kinds if kind in _WORDS]
    words = listed(dict.fromkeys(_WORDS[kind] for kind in wanted), "or")
    if what == "score":
        words = 'text such as "2-1", or numbers such as (2, 1)'
    remedy = ""
    if is_nan(value):
        remedy = "Where there is none, pass None." if NoneType in kinds else "Fill it in first."
    elif wanted == [date]:
        remedy = 'Pass a date, a datetime, or text such as "2026-03-01".'
    elif str in wanted and is_several(value) and what in ("names", "players"):
        remedy = "To pass a list's items one by one, put * before it."
    elif str in wanted and type(value) is int and what != "score":
        remedy = f'If that is a name, pass "{value}".'
    # A fraction can also come from a form, which has its own name for the field.
    is_fraction = wanted == [int] and isinstance(value, float) and not (field or is_nan(value))
    subject = Option(what) if is_fraction else what
    problem = Words("{} must be {}, not {}.", subject, words, _shown(given))
    return LadderError(problem, *filter(None, [remedy]), code="wrong_type", field=field or what)


def _shown(value: object) -> str:
    if isinstance(value, str):
        return f"the text {quoted(value)}"
    is_short = not isinstance(value, bytes) and len(text := repr(value)) <= 40 and "\n" not in text
    return printable(text) if is_short else f"this {type(value).__name__}"
