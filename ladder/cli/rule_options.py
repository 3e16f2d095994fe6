"""The rule options, as the commands take them."""

from inspect import Parameter, Signature
from typing import Annotated, Any, Literal

import typer

from ladder.cli.registration import Shared
from ladder.messages import Option, in_a_terminal
from ladder.rating.rule_kinds import Choice, KTiers
from ladder.rating.rules import KINDS, Preset, RuleOptions


def _parameter(name: str, typed: Any, help_text: str, placeholder: str | None = None) -> Parameter:
    option = typer.Option(in_a_terminal(Option(name)), help=help_text, metavar=placeholder)
    annotation = Annotated[typed | None, option]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _rule(name: str) -> Parameter:
    kind = KINDS[name]
    if isinstance(kind, Choice):
        return _parameter(name, Literal[tuple(kind.says)], kind.help)
    typed = list[str] if isinstance(kind, KTiers) else str if kind.typed_as else float
    return _parameter(name, typed, kind.help, kind.placeholder)


def _given(**values: Any) -> dict[str, Any]:
    given = {name: value for name, value in values.items() if value is not None}
    for name, kind in KINDS.items():
        if not isinstance(kind, Choice) and isinstance(given.get(name), str | list):
            given[name] = kind.parse(Option(name), given[name])
    return given


_PRESET = _parameter("preset", Preset, "A set of rules. Other options override it.")
vars(_given)["__signature__"] = Signature([_PRESET, *map(_rule, KINDS)])
Rules = Annotated[RuleOptions, Shared(_given, "Rating rules")]
