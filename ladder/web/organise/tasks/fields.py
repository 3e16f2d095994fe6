"""The fields of a task, and reading them from a form or from JSON."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from types import NoneType
from typing import Any, Literal, NamedTuple, get_args, get_origin

from ladder.errors import LadderError, about_field
from ladder.inputs import fields_of
from ladder.messages import Option, Words
from ladder.rating.rule_kinds import Choice, KTiers, Number, tier_texts
from ladder.rating.rules import KINDS, PRESETS, SYSTEM_NAMES, Rules
from ladder.text import number
from ladder.web.forms import decimal

Kind = Literal[
    "text",
    "secret",  # Never shown again.
    "lines",  # A list, with an item on each line.
    "number",
    "whole",
    "flag",
    "yes_no",  # A flag that can be left unsaid.
    "day",
    "when",  # A day, perhaps with a time.
    "choice",
    "player",
    "side",  # A player, or a pair as A+B.
    "wholes",  # A list of them. Only the API takes this kind and the next.
    "pairs",  # A text for each of some names.
]
JSON_TYPES: dict[Kind, tuple[type, ...]] = {
    "lines": (list,),
    "number": (int, float),
    "whole": (int,),
    "flag": (bool,),
    "wholes": (list,),
    "pairs": (dict,),
    "yes_no": (bool,),
}
"""What the API takes for each kind that is not text."""

# A declared input that is not named here is labelled with its own name.
_LABELS = {
    "k": "K",
    "start": "Starting rating",
    "k_until": "K for newcomers",
    "k_above": "K for high ratings",
    "gap_cap": "Largest gap",
    "regress": "Pull back each season",
    "regress_to": "Pull back to",
    "to": "Points in a game",
    "system": "Rating system",
    "deviation": "Newcomers' deviation",
    "decay": "Decay each idle week",
    "decay_after": "Days before decay",
    "timezone": "Time zone",
    "readers": "Who can read it",
    "min_games": "Fewest matches",
    "active_days": "Hide the idle after",
    "confirm_days": "Days to confirm",
    "reply_days": "Days to reply",
    "play_days": "Days to play",
    "rematch_days": "Days before a rematch",
    "idle_days": "Days until a drop",
    "idle_drop": "Places dropped",
    "group_size": "Size of a box",
    "groups": "Divisions",
    "every": "Days between rounds",
    "ends": "Last day",
    "up": "Going up",
    "down": "Going down",
    "tiebreaks": "Tie-breaks",
}


class Field(NamedTuple):
    """One input of a task. Its name is the keyword that Python and the API take."""

    name: str
    label: str
    kind: Kind = "text"
    help: str = ""
    required: bool = False
    choices: Mapping[str, str] = {}
    """Each value of a menu, with its words."""
    is_folded: bool = False
    """Whether a form keeps it among the settings that few need."""
    parse: Callable[[Any], Any] | None = None
    """Reads what was typed, where the kind is not enough."""
    option: str | None = None
    """What messages call it, if that is not its name."""
    system: str | None = None
    """The one rating system that has a use for it. A form hides it while another is chosen."""

    def from_text(self, text: str) -> Any:
        """Return the value that a form's text stands for."""
        with about_field(self.name):
            value: Any = text.strip()
            if self.kind == "flag":
                value = bool(value)
            elif self.kind == "yes_no":
                value = value == "yes"
            elif self.kind == "lines":
                value = [line.strip() for line in text.splitlines() if line.strip()]
            elif self.kind in ("number", "whole"):
                value = decimal(text, self.label, example=10)
            return self._read(value)

    def from_json(self, value: Any) -> Any:
        """Return the value that a request's JSON stands for."""
        with about_field(self.name):
            if self.parse and type(value) in (int, float) and self.kind == "text":
                value = str(value)
            items = value.values() if type(value) is dict else value if type(value) is list else ()
            item_type = int if self.kind == "wholes" else str
            is_fitting = type(value) in JSON_TYPES.get(self.kind, (str,))
            if not is_fitting or any(type(each) is not item_type for each in items):
                raise LadderError(
                    Words("{} has a value of the wrong kind.", Option(self.name)), code="wrong_type"
                )
            return self._read(value)

    def _read(self, value: Any) -> Any:
        if self.kind in ("number", "whole") and not abs(value) < 10**15:
            raise LadderError(Words("{} is too large.", Option(self.name)), code="out_of_range")
        if self.kind == "whole":
            if value % 1:
                raise LadderError(
                    Words("{} must be a whole number.", Option(self.name)), code="wrong_type"
                )
            value = int(value)
        return self.parse(value) if self.parse else value


def as_text(value: object) -> str:
    """Write a value as its field shows it."""
    if isinstance(value, list):
        return "\n".join(value)
    if isinstance(value, bool):
        return "yes" * value
    if isinstance(value, int | float):
        return number(value)
    return value.isoformat() if isinstance(value, date) else str(value or "")


def label_for(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " ").capitalize())


def menu(*values: str) -> dict[str, str]:
    """Return choices that are their own words."""
    return {each: each for each in values}


def declared_fields(declaration: type, folded: tuple[str, ...] = ()) -> list[Field]:
    """Return the fields of an input that the commands take too."""
    kinds: dict[Any, Kind] = {int: "whole", float: "number", bool: "flag", list[str]: "lines"}
    found = []
    for name, hint, said in fields_of(declaration):
        taken = next(each for each in get_args(hint) or [hint] if each is not NoneType)
        choices = menu(*get_args(taken)) if get_origin(taken) is Literal else {}
        kind = "choice" if choices else "day" if taken is date else kinds.get(taken, "text")
        field = Field(name, label_for(name), kind, said.help, choices=choices, option=said.option)
        found.append(field._replace(is_folded=name in folded))
    return found


def rule_fields(*unfolded: str) -> list[Field]:
    """Return a field for the preset, and one for each rule."""
    said = "A set of rules. Whatever you change below overrides it."
    fields = [Field("preset", "Preset", "choice", said, choices=menu(*PRESETS))]
    for name, rule in {"system": KINDS["system"], **KINDS}.items():
        users = [each for each in SYSTEM_NAMES if Rules(system=each).uses(name)]
        field = Field(name, label_for(name), help=rule.help, is_folded=name not in unfolded)
        field = field._replace(system=None if users[1:] else users[0])
        if name == "system":
            names: dict[str, str] = dict(SYSTEM_NAMES.items())
            fields.append(field._replace(kind="choice", choices=names))
        elif isinstance(rule, Choice):
            fields.append(field._replace(kind="choice", choices=menu(*rule.says)))
        elif isinstance(rule, KTiers):
            said = f"One on each line, as in {rule.example}."
            fields.append(
                field._replace(kind="lines", help=said, parse=partial(rule.parse, Option(name)))
            )
        else:
            fields.append(field._replace(parse=partial(_rule_number, rule, name)))
    return fields


def _rule_number(rule: Number, name: str, text: str) -> float | None:
    if text and "/" not in text and text.lower() != "none":
        return decimal(text, label_for(name), example=20)
    return rule.parse(Option(name), text or "none")


def rule_texts(values: Mapping[str, Any]) -> dict[str, str]:
    """Write rules as their fields show them."""
    texts = {}
    for name, value in values.items():
        rule = KINDS[name]
        if isinstance(value, tuple):
            value = tier_texts(value)
        elif isinstance(rule, Number) and value is not None:
            value = rule.write(value)
        texts[name] = as_text(value)
    return texts
