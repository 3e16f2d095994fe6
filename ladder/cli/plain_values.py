"""Keeps Typer from importing Pydantic for a command whose values are all plain text.

Typer checks every value with Pydantic, even one that was left out, and that import is a tenth of a
quick command's time. It has no setting for this, so a private attribute is replaced. If Typer drops
the attribute, commands only become slower, and a test of what they import fails.
"""

from collections.abc import Iterable
from typing import Literal, get_args, get_origin

from typer import Context
from typer.core import TyperArgument, TyperOption


class _PlainValues:
    """Passes on the values that need no checking, and leaves the others to Typer."""

    def coerce(self, value: object, param: TyperArgument | TyperOption, ctx: Context) -> object:
        kind: object = param.type_descriptor.validation_annotation
        if value is None or (get_origin(kind) is Literal and value in get_args(kind)):
            return value
        if kind is str and _is_text(value):
            return value
        if kind == list[str] and isinstance(value, list | tuple) and all(map(_is_text, value)):
            return list(value)
        vars(param)["_runtime_param"] = None
        return param.get_runtime_param().coerce(value, param=param, ctx=ctx)


def skip_checks_of_plain_values(parameters: Iterable[object]) -> None:
    """Have these parameters of a command load Pydantic only for a value that needs it."""
    for parameter in parameters:
        vars(parameter)["_runtime_param"] = _PlainValues()


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value.isprintable()
