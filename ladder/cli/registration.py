"""How a function becomes a command, and how commands share a group of options."""

import inspect
import sys
from collections.abc import Callable
from contextvars import copy_context
from types import NoneType
from typing import Annotated, Any, NamedTuple, TypeVar, get_args

import typer

from ladder.cli.help import Command, Group
from ladder.cli.output.terminal import say
from ladder.errors import LadderError
from ladder.inputs import Field, fields_of

Function = TypeVar("Function", bound=Callable[..., None])


class Shared(NamedTuple):
    """Marks a parameter whose value `build` makes, from the options that are its own parameters."""

    build: Callable[..., Any]
    heading: str | None = None
    """What `--help` lists those options under, if not with the command's own."""


COMMON = "Options that most commands take"


def options_of(declaration: type, heading: str | None = None) -> Shared:
    """Make an option of each field of a declared input. Their value holds those that are given."""

    def given(**values: Any) -> dict[str, Any]:
        return {
            name: each for name, each in values.items() if each is not None and each is not False
        }

    vars(given)["__signature__"] = inspect.Signature(list(map(_option, fields_of(declaration))))
    return Shared(given, heading)


def _option(field: Field) -> inspect.Parameter:
    said = field.described
    names = ["--" + each.replace("_", "-") for each in (said.option or field.name, *said.aliases)]
    kinds = [each for each in get_args(field.type) or [field.type] if each is not NoneType]
    # What Python takes in several forms, such as a day, is typed as text.
    kind = kinds[0] if len(kinds) == 1 else str
    is_plain = kind in (str, int, float, list[str])
    option = typer.Option(
        *names, help=said.help, metavar=said.placeholder if is_plain else None, show_default=False
    )
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if kind is bool else None,
        annotation=Annotated[kind if kind is bool else kind | None, option],
    )


def group(help_text: str, cls: type[Group] = Group, **settings: Any) -> typer.Typer:
    """Return a group of commands. Plain help keeps [words], and starts faster than Rich's."""
    return typer.Typer(
        help=help_text, cls=cls, no_args_is_help=True, rich_markup_mode=None, **settings
    )


def subcommands(app: typer.Typer, name: str, help_text: str) -> typer.Typer:
    """Add a command that has commands of its own."""
    added = group(help_text)
    app.add_typer(added, name=name)
    return added


def command(
    app: typer.Typer, name: str | None = None, *, takes_negatives: bool = False
) -> Callable[[Function], Function]:
    """Register a command, with its shared options spelt out and its refusals printed plainly.

    With `takes_negatives`, -0.2 is an argument and not an unknown option.
    """
    settings = {"ignore_unknown_options": takes_negatives}

    def register(function: Function) -> Function:
        def run(**values: Any) -> None:
            try:
                copy_context().run(_call, function, values)  # What a command sets ends with it.
                sys.stdout.flush()
            except LadderError as error:
                say(f"Error: {error}")
                raise typer.Exit(1) from None

        parameters = _spelt_out(function)
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {each.name: each.annotation for each in parameters}

        class WithHeadings(Command):
            def headings(self) -> dict[str, str]:
                return _headings(function)

        app.command(
            name or function.__name__,
            cls=WithHeadings,
            help=inspect.getdoc(function),
            context_settings=settings,
        )(run)
        return function

    return register


def _shared(parameter: inspect.Parameter) -> Shared | None:
    marks = getattr(parameter.annotation, "__metadata__", ())
    return next((mark for mark in marks if isinstance(mark, Shared)), None)


def _spelt_out(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """Return a function's own parameters, and then those of the groups that it shares."""
    own, shared = [], []
    for parameter in inspect.signature(function).parameters.values():
        if mark := _shared(parameter):
            shared += _spelt_out(mark.build)
        else:
            own.append(parameter.replace(kind=parameter.KEYWORD_ONLY))
    return own + shared


def _headings(function: Callable[..., Any]) -> dict[str, str]:
    """Return the heading of each shared option that has one."""
    marks = filter(None, map(_shared, inspect.signature(function).parameters.values()))
    return {
        option.name: mark.heading
        for mark in marks
        if mark.heading
        for option in _spelt_out(mark.build)
    }


def _call(function: Callable[..., Any], values: dict[str, Any]) -> Any:
    arguments = {
        name: _call(mark.build, values) if (mark := _shared(parameter)) else values[name]
        for name, parameter in inspect.signature(function).parameters.items()
    }
    return function(**arguments)
