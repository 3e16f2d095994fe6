"""What a Python caller passes, held against the annotations of the method that takes it.

So the code behind `Club` meets only Python's own values, of the kinds that it declares. Ranges, and
whether a name or a day exists, are still for that code to check.
"""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from functools import cache, wraps
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, Unpack, get_args, get_origin
from zoneinfo import ZoneInfo

from typing_extensions import get_type_hints, is_typeddict

from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.text import listed, printable, quoted
from ladder.values import is_nan, is_several, plain, score_as_text

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_LISTS = (Sequence, Collection, Iterable, list, tuple)
_WORDS: dict[Any, str] = {
    date: "a day",
    os.PathLike: "a path",
    str: "text",
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    Mapping: "a dictionary",
    **dict.fromkeys(_LISTS, "a list"),
}
_UNFIT = object()


def checking(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Return the function, with its arguments made plain or refused."""

    @wraps(function)
    def checked(*values: Any, **keywords: Any) -> Answer:
        places, rest, hints = _declared(function)
        names = [*places, *[rest] * len(values)]
        given = (_checked(*each, hints) for each in zip(names, values, strict=False))
        return function(*given, **{key: _checked(key, keywords[key], hints) for key in keywords})

    return checked


def checked_fields(given: Any, declaration: type, name: str) -> Any:
    """Return a dictionary, with the fields of its declaration made plain or refused."""
    if not isinstance(given, Mapping):
        raise _refusal(name, given, Mapping)
    return {key: _checked(key, each, _fields(declaration)) for key, each in given.items()}


@cache
def _declared(function: Callable[..., Any]) -> tuple[list[str], str, dict[str, Any]]:
    """Return the names of the positional parameters, the name of any more, and all annotations."""
    places, rest = [], ""
    hints: dict[str, Any] = {}
    for name, each in inspect.signature(function).parameters.items():
        if get_origin(each.annotation) is Unpack:
            hints |= _fields(*get_args(each.annotation))
            continue
        hints[name] = each.annotation
        if each.kind is each.VAR_POSITIONAL:
            rest = name
        elif each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            places.append(name)
    return places, rest, hints


@cache
def _fields(declaration: type) -> dict[str, Any]:
    return get_type_hints(declaration)


def _checked(name: str, value: Any, hints: Mapping[str, Any]) -> Any:
    hint = hints.get(name, Any)
    if is_typeddict(hint):
        return checked_fields(value, hint, name)
    if name == "score" and is_several(value):
        return _score(value)
    if (found := _fitted(value, hint, name)) is _UNFIT:
        raise _refusal(name, value, hint)
    return found


def _score(given: Iterable[Any]) -> str:
    text = score_as_text(given)
    if not text or "?" in text or isinstance(given, set | frozenset):
        raise LadderError(
            f"score must have a number for each side in order, as in (2, 1), not {_shown(given)}.",
            "Where there is no score, pass None.",
            code="wrong_type",
            field="score",
        )
    return text


def _choices(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _kind(choice: Any) -> Any:
    kind = get_origin(choice) or choice
    return type(get_args(choice)[0]) if kind is Literal else kind


def _fitted(given: Any, hint: Any, name: str) -> Any:
    """Return a value as the first kind in an annotation that it fits."""
    value, choices = plain(given), _choices(hint)
    for choice in choices:
        kind = _kind(choice)
        if kind in _LISTS or kind is Mapping:
            found = _fitted_parts(value, choice, name)
        elif kind in _WORDS or kind is NoneType:
            found = _fitted_one(value, kind)
        elif isinstance(kind, type) and issubclass(kind, date):
            continue
        else:
            return given  # A stream, a function or one of the club's own types.
        if found is not _UNFIT:
            return found
    return _UNFIT


def _fitted_one(value: Any, kind: Any) -> Any:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if kind is int:
        return int(value) if is_number and value % 1 == 0 else _UNFIT
    if kind is float:
        return value if is_number else _UNFIT  # Its range refuses `nan`, and says what would do.
    if kind is bool:
        if value is None:
            return None  # Not said, which for some flags differs from False.
        return bool(value) if isinstance(value, int | float) and value in (0, 1) else _UNFIT
    if kind is str and isinstance(value, ZoneInfo):
        return str(value)
    return value if isinstance(value, kind) else _UNFIT


def _fitted_parts(value: Any, hint: Any, name: str) -> Any:
    kind, inner = get_origin(hint) or hint, get_args(hint) or (Any, Any)
    if kind is Mapping:
        if not hasattr(value, "items"):
            return _UNFIT
        return dict(_part(pair, tuple[inner], name) for pair in value.items())  # type: ignore[valid-type]
    if not is_several(value) and not isinstance(value, str):
        return _UNFIT
    items = list(value)
    if kind is not tuple or inner[-1] is ...:
        inner = inner[:1] * len(items)
    if len(inner) != len(items):
        return _UNFIT
    parts = [_part(item, each, name) for item, each in zip(items, inner, strict=True)]
    return tuple(parts) if kind is tuple else parts


def _part(value: Any, hint: Any, name: str) -> Any:
    if (found := _fitted(value, hint, name)) is _UNFIT:
        raise _refusal(f"Each part of {name}", value, hint, name)
    return found


def _refusal(what: str, given: Any, hint: Any, field: str | None = None) -> LadderError:
    kinds, value = [_kind(choice) for choice in _choices(hint)], plain(given)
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


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return f"the text {quoted(value)}"
    is_short = not isinstance(value, bytes) and len(text := repr(value)) <= 40 and "\n" not in text
    return printable(text) if is_short else f"this {type(value).__name__}"
