"""How a function becomes a command.

A parameter that is `Described` becomes an option or an argument, and one whose type is a TypedDict
becomes an option for each of its `Described` fields. One that is `Shared` is built from a group of
options that several commands take. Any other is Typer's to read.
"""

import inspect
import sys
from collections.abc import Callable, Mapping
from contextvars import copy_context
from functools import cache
from inspect import Parameter, Signature
from typing import Annotated, NamedTuple, TypeVar

import typer
from typing_extensions import is_typeddict

from ladder.cli.help import Command, Group
from ladder.cli.output.terminal import print_notice
from ladder.errors import LadderError
from ladder.inputs import Field, fields_of, parameter_fields

Function = TypeVar("Function", bound=Callable[..., None])

COMMON = "Options that most commands take"


class Shared(NamedTuple):
    """Marks a parameter whose value `build` makes, from the options that are its own parameters."""

    build: Callable[..., object]
    heading: str | None = None
    """What `--help` lists those options under, if not with the command's own."""


@cache
def options_of(declaration: type, heading: str | None = None) -> Shared:
    """Make options of a TypedDict's fields. The value that is built has those that were given."""
    fields = [field for field in fields_of(declaration) if field.described.help]
    defaults = {field.name: _default(field) for field in fields}

    def given(**values: object) -> dict[str, object]:
        return {name: value for name, value in values.items() if value is not defaults[name]}

    parameters = [_for_typer(field, defaults[field.name]) for field in fields]
    vars(given)["__signature__"] = Signature(parameters)
    return Shared(given, heading)


def _default(field: Field) -> object:
    if field.is_required:
        return Parameter.empty
    return False if field.typed_as is bool and not field.described.has_negative else None


def _for_typer(field: Field, default: object) -> Parameter:
    """Return a declared input as Typer takes it."""
    described, kind = field.described, field.typed_as
    # For a flag or a choice, Typer's own placeholder says more.
    placeholder = described.placeholder if kind in (str, int, float, list[str]) else None
    if described.is_argument:
        mark = typer.Argument(help=described.help, metavar=placeholder, show_default=False)
    else:
        names = [
            name.replace("_", "-") for name in (described.option or field.name, *described.aliases)
        ]
        flags = [f"--{name}" if name[1:] else f"-{name}" for name in names]
        if described.has_negative:
            flags[0] += f"/--no-{names[0]}"
        mark = typer.Option(*flags, help=described.help, metavar=placeholder)
    kind = kind | None if default is None else kind
    annotation: object = Annotated[kind, mark]
    return Parameter(field.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def subcommands(app: typer.Typer, name: str, help_text: str) -> typer.Typer:
    """Add a command that has commands of its own."""
    added = typer.Typer(help=help_text, cls=Group, no_args_is_help=True, rich_markup_mode=None)
    app.add_typer(added, name=name)
    return added


def command(
    app: typer.Typer, name: str | None = None, *, takes_negatives: bool = False
) -> Callable[[Function], Function]:
    """Register a command, with its shared options spelt out and its refusals printed plainly.

    With `takes_negatives`, -0.2 is an argument and not an unknown option.
    """

    def register(function: Function) -> Function:
        def run(**values: object) -> None:
            try:
                copy_context().run(_call, function, values)  # What a command sets ends with it.
                sys.stdout.flush()
            except LadderError as error:
                print_notice(f"Error: {error}")
                raise typer.Exit(1) from None

        parameters, shared_headings = _spelt_out(function)
        vars(run)["__signature__"] = Signature(list(parameters.values()))
        run.__annotations__ = {name: parameters[name].annotation for name in parameters}

        class WithHeadings(Command):
            headings = shared_headings

        app.command(
            name or function.__name__,
            cls=WithHeadings,
            help=inspect.getdoc(function),
            context_settings={"ignore_unknown_options": takes_negatives},
        )(run)
        return function

    return register


def _shared(parameter: Parameter) -> Shared | None:
    if is_typeddict(parameter.annotation):
        return options_of(parameter.annotation)
    marks = getattr(parameter.annotation, "__metadata__", ())
    return next((mark for mark in marks if isinstance(mark, Shared)), None)


@cache
def _spelt_out(function: Callable[..., object]) -> tuple[dict[str, Parameter], dict[str, str]]:
    """Return a function's parameters for Typer, its own first, and the headings of the others."""
    own: dict[str, Parameter] = {}
    grouped: dict[str, Parameter] = {}
    headings: dict[str, str] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if shared := _shared(parameter):
            members, _ = _spelt_out(shared.build)
            if shared.heading:
                grouped |= members
                headings |= dict.fromkeys(members, shared.heading)
            else:
                own |= members
        elif (field := parameter_fields(parameter)[0]).described.help:
            own[name] = _for_typer(field, parameter.default)
        else:
            own[name] = parameter.replace(kind=parameter.KEYWORD_ONLY)
    # An action's own input has `reason` and `dry_run`, which are listed with the common options.
    return {name: own[name] for name in own if name not in grouped} | grouped, headings


def _call(function: Callable[..., object], values: Mapping[str, object]) -> object:
    arguments = {
        name: _call(shared.build, values) if (shared := _shared(parameter)) else values[name]
        for name, parameter in inspect.signature(function).parameters.items()
    }
    return function(**arguments)
