"""The rule options, as the commands take them."""

from inspect import Parameter, Signature
from typing import Annotated, Literal

import typer

from ladder.cli.registration import Shared
from ladder.messages import Option, terminal_text
from ladder.rating.rule_kinds import Choice, KTiers, Number
from ladder.rating.rules import KINDS, Preset, RuleOptions


def _parameter(
    name: str, kind: object, help_text: str, placeholder: str | None = None
) -> Parameter:
    option = typer.Option(terminal_text(Option(name)), help=help_text, metavar=placeholder)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option])


def _rule_parameter(name: str) -> Parameter:
    rule = KINDS[name]
    if isinstance(rule, Choice):
        return _parameter(name, Literal[tuple(rule.says)] | None, rule.help)
    if isinstance(rule, KTiers):
        return _parameter(name, list[str] | None, rule.help, rule.placeholder)
    kind = str | None if rule.typed_as else float | None
    return _parameter(name, kind, rule.help, rule.placeholder)


def _given_rules(**values: object) -> dict[str, object]:
    return {name: _parsed(name, value) for name, value in values.items() if value is not None}


def _parsed(name: str, value: object) -> object:
    rule = KINDS.get(name)
    if isinstance(rule, Number) and isinstance(value, str):
        return rule.parse(Option(name), value)
    if isinstance(rule, KTiers) and isinstance(value, list):
        return rule.parse(Option(name), value)
    return value


_PRESET = _parameter("preset", Preset | None, "A set of rules. Other options override it.")
vars(_given_rules)["__signature__"] = Signature([_PRESET, *map(_rule_parameter, KINDS)])
Rules = Annotated[RuleOptions, Shared(_given_rules, "Rating rules")]
