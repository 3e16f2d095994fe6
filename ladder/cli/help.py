"""Typer's commands and groups, with our layout of `--help` and plainer usage errors."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar, Literal, get_args, get_origin

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from ladder.text import listed, quoted

if TYPE_CHECKING:
    from typer._click import Context, HelpFormatter

# By the type of Pydantic's error.
_FAULTS = {
    "int_parsing": "is not a whole number",
    "int_parsing_size": "is too large",
    "float_parsing": "is not a number. Write it as in 24 or 0.5",
    "greater_than_equal": "is less than {ge}",
    "less_than_equal": "is more than {le}",
}


class UsageError(typer.BadParameter):
    """Options that do not go together, or one that is missing. No value is invalid."""

    def format_message(self) -> str:
        return self.message


class Command(TyperCommand):
    """Lists a command's own options first, and each group that it shares under a heading."""

    headings: ClassVar[Mapping[str, str]] = {}
    """The heading of each parameter that has one, by its name."""

    def parse_args(self, ctx: "Context", args: list[str]) -> list[str]:
        for parameter in self.get_params(ctx):
            vars(parameter)["_runtime_param"] = _PlainValues()
        return super().parse_args(ctx, args)

    def format_options(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if not (record := parameter.get_help_record(ctx)):
                continue
            if parameter.param_type_name == "argument":
                sections["Arguments"].append((parameter.metavar or record[0], record[1]))
            else:
                heading = self.headings.get(parameter.name or "", "Options")
                sections.setdefault(heading, []).append(record)
        _write_sections(formatter, sections)


class Group(TyperGroup):
    """Lists its commands with their whole first sentence, under headings if it has any."""

    def parse_args(self, ctx: "Context", args: list[str]) -> list[str]:
        for parameter in self.get_params(ctx):
            vars(parameter)["_runtime_param"] = _PlainValues()
        return super().parse_args(ctx, args)

    def sections(self) -> Mapping[str, Iterable[str]]:
        """Return the names of the commands under each heading."""
        return {"Commands": self.commands}

    def format_commands(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        summaries = {
            name: command.get_short_help_str(limit=200) for name, command in self.commands.items()
        }
        sections = {
            heading: [(name, summaries[name]) for name in names]
            for heading, names in self.sections().items()
        }
        _write_sections(formatter, sections)


def _write_sections(
    formatter: "HelpFormatter", sections: Mapping[str, list[tuple[str, str]]]
) -> None:
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl(rows)


def in_plain_words(error: typer.TyperException) -> str:
    """Return a usage error's message. One about a value says what was typed, and what is wrong."""
    if not (isinstance(error, typer.BadParameter) and error.param and error.__cause__):
        return error.message
    from pydantic import ValidationError

    if not isinstance(error.__cause__, ValidationError):
        return error.message
    fault = error.__cause__.errors()[0]
    typed = quoted(str(fault["input"]))
    if choices := error.param.type_descriptor.choices:
        return f"{typed} is not {listed(map(str, choices), 'or')}."
    if words := _FAULTS.get(fault["type"]):
        return f"{typed} {words.format_map(fault.get('ctx', {}))}."
    return error.message


class _PlainValues:
    """Passes on the values that need no checking, and leaves the others to Typer.

    Typer checks every value with Pydantic, even one that was left out, and that import is a tenth
    of a quick command's time. It has no setting for this, so a private attribute is replaced. If
    Typer drops it, commands only become slower, and a test of what they import fails.
    """

    def coerce(self, value: object, param: TyperArgument | TyperOption, ctx: "Context") -> object:
        kind: object = param.type_descriptor.validation_annotation
        if value is None or (get_origin(kind) is Literal and value in get_args(kind)):
            return value
        if kind is str and _is_text(value):
            return value
        if kind == list[str] and isinstance(value, list | tuple) and all(map(_is_text, value)):
            return list(value)
        if kind is int and _is_count(value) and not param.type_descriptor.is_ranged:
            return int(str(value))
        if kind is float and _is_decimal(value) and not param.type_descriptor.is_ranged:
            return float(str(value))
        vars(param)["_runtime_param"] = None
        return param.get_runtime_param().coerce(value, param=param, ctx=ctx)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value.isprintable()


def _is_count(value: object) -> bool:
    return re.fullmatch("[0-9]{1,9}", str(value)) is not None


def _is_decimal(value: object) -> bool:
    return re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", str(value)) is not None
