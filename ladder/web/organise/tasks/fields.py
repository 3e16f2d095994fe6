"""Declared inputs as the fields of a form or a request, and Pydantic's check of their values."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, Unpack, get_args, get_origin

import pydantic

from ladder import inputs
from ladder.errors import about_field
from ladder.inputs import ActionOptions, Control, Labelled
from ladder.messages import Option
from ladder.rating.rule_kinds import Choice, KTiers, LabelWeights, Number, pair_texts
from ladder.rating.rules import KINDS, PRESETS, SYSTEM_NAMES, Preset, RuleOptions, Rules
from ladder.text import number
from ladder.web.forms import Lines, decimal, refusal_for

# The labels of rules and of competitions' options, where the name would not do.
_LABELS = {
    "k": "K",
    "start": "Starting rating",
    "k_until": "K for newcomers",
    "k_above": "K for high ratings",
    "gap_cap": "Largest gap",
    "regress": "Pull back each season",
    "regress_to": "Pull back to",
    "system": "Rating system",
    "deviation": "Newcomers' deviation",
    "decay": "Decay each idle week",
    "decay_after": "Days before decay",
    "label_weight": "Weights of labels",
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
_CONTROLS: dict[object, Control] = {
    int: "whole",
    float: "number",
    bool: "flag",
    list[str]: "lines",
}
_JSON_TYPES: dict[object, object] = {
    Collection[int]: list[int],
    Collection[str]: list[str],
    Mapping[str, str]: dict[str, str],
}
_LARGEST = 10**15


class Field(NamedTuple):
    """One input on a form or in a request. Its name is the keyword that Python takes."""

    name: str
    label: str
    kind: Control = "text"
    help: str = ""
    type: object = str
    """Its type in JSON, which Pydantic checks."""
    required: bool = False
    choices: Mapping[str, str] = {}
    """Each value of a menu, with its words."""
    is_folded: bool = False
    """Whether a form keeps it among the settings that few need."""
    parse: Callable[..., object] | None = None
    """Reads a checked value further, as a rule's "1/3" needs."""
    option: str | None = None
    """What messages call it, if that is not its name."""
    system: str | None = None
    """The one rating system that has a use for it. A form hides it while another is chosen."""


def label_for(name: str) -> str:
    """Return the label of an input that declares none."""
    return _LABELS.get(name, name.replace("_", " ").capitalize())


def menu(*values: str) -> dict[str, str]:
    """Return choices that are their own words."""
    return {value: value for value in values}


def method_fields(method: Callable[..., object]) -> list[Field]:
    """Return a field for each input that a method of `Club` declares, but for `ActionOptions`."""
    fields = []
    for parameter in inspect.signature(method).parameters.values():
        if parameter.annotation == Unpack[RuleOptions]:
            fields += _rule_fields()
            continue
        for declared in inputs.parameter_fields(parameter):
            if declared.labelled or declared.described.help:
                fields.append(_field(declared, parameter.kind is parameter.VAR_POSITIONAL))
    return [field for field in fields if field.name not in ActionOptions.__annotations__]


def _field(declared: inputs.Field, is_list: bool = False) -> Field:
    name, described = declared.name, declared.described
    labelled = declared.labelled or Labelled(described.label or label_for(name), described.help)
    kind = list[str] if is_list else declared.typed_as
    choices = menu(*get_args(kind)) if get_origin(kind) is Literal else {}
    control = "choice" if choices else _CONTROLS.get(kind) or _text_control(declared.type)
    return Field(
        name,
        labelled.label,
        labelled.control or control,
        labelled.help,
        _JSON_TYPES.get(kind, kind),
        declared.is_required,
        labelled.choices or choices,
        option=described.option or next(iter(described.aliases), None),
    )


def _text_control(hint: object) -> Control:
    members = set(inputs.union_members(hint))
    return "day" if date in members else "side" if members >= {*get_args(inputs.Side)} else "text"


REASON, DRY_RUN, REQUEST_KEY = (_field(declared) for declared in inputs.fields_of(ActionOptions))
REASON = REASON._replace(is_folded=True)


def _rule_fields() -> list[Field]:
    """Return a field for the preset, and one for each rule."""
    help_text = "A set of rules. Whatever you change below overrides it."
    fields = [Field("preset", "Preset", "choice", help_text, Preset, choices=menu(*PRESETS))]
    for name, rule in {"system": KINDS["system"], **KINDS}.items():
        systems = [system for system in SYSTEM_NAMES if Rules(system=system).uses(name)]
        only_system = None if systems[1:] else systems[0]
        field = Field(name, label_for(name), help=rule.help, system=only_system)
        if isinstance(rule, Choice):
            choices: dict[str, str] = (
                dict(SYSTEM_NAMES.items()) if name == "system" else menu(*rule.says)
            )
            field = field._replace(kind="choice", type=Literal[tuple(choices)], choices=choices)
        elif isinstance(rule, KTiers | LabelWeights):
            help_text = f"One on each line, as in {rule.example}."
            parse = partial(rule.parse, Option(name))
            field = field._replace(kind="lines", help=help_text, type=list[str], parse=parse)
        else:
            field = field._replace(type=float | str, parse=partial(_rule_number, rule, name))
        fields.append(field)
    return fields


def _rule_number(rule: Number, name: str, given: float | str) -> float | None:
    if not isinstance(given, str):
        return given
    if given and "/" not in given and given.lower() != "none":
        return decimal(given, label_for(name), example=20)
    return rule.parse(Option(name), given or "none")


def json_model(fields: Iterable[Field]) -> type[pydantic.BaseModel]:
    """Return the model of a JSON object with these fields."""
    return _model({field.name: _annotation(field, field.type) for field in fields}, strict=True)


def read_json(fields: Iterable[Field], values: Mapping[str, object]) -> dict[str, Any]:
    """Return the values of a JSON object, or refuse the first that does not fit its field."""
    return _validated(json_model(fields), values)


def read_form(fields: Iterable[Field], texts: Mapping[str, str]) -> dict[str, Any]:
    """Return the values that a form's texts stand for, or refuse the first that does not fit."""
    annotations = {field.name: _annotation(field, _form_type(field)) for field in fields}
    return _validated(_model(annotations, strict=False), texts)


def _form_type(field: Field) -> object:
    if field.kind in ("number", "whole"):
        read = partial(decimal, what=field.label, example=10)
        return Annotated[field.type, pydantic.BeforeValidator(_about(field, read))]
    if field.kind == "flag":
        return Annotated[bool, pydantic.BeforeValidator(lambda text: bool(text))]
    return Lines if field.kind == "lines" else field.type


def _about(field: Field, read: Callable[..., object]) -> Callable[[object], object]:
    """Return a validator whose refusals name this field."""

    def validate(value: object) -> object:
        with about_field(field.name):
            return read(value)

    return validate


def _annotation(field: Field, kind: object) -> object:
    limits: list[object] = [
        pydantic.Field() if field.required else pydantic.Field(default_factory=lambda: None)
    ]
    if field.type in (int, float):
        limits.append(pydantic.Field(gt=-_LARGEST, lt=_LARGEST))
    elif field.required and field.type in (str, list[str]):
        limits.append(pydantic.Field(min_length=1))
    if field.parse:
        limits.append(pydantic.AfterValidator(_about(field, field.parse)))
    return Annotated[kind, *limits]


def _model(annotations: Mapping[str, Any], strict: bool) -> type[pydantic.BaseModel]:
    config = pydantic.ConfigDict(extra="forbid", strict=strict)
    return pydantic.create_model("Input", __config__=config, **annotations)


def _validated(model: type[pydantic.BaseModel], values: Mapping[str, object]) -> dict[str, object]:
    try:
        parsed = dict(model.model_validate(values))
    except pydantic.ValidationError as error:
        raise refusal_for(error, model.model_fields, if_missing="{} is needed.") from None
    return {name: parsed[name] for name in values}


def as_text(value: object) -> str:
    """Write a value as its field shows it."""
    if isinstance(value, list):
        return "\n".join(value)
    if isinstance(value, bool):
        return "yes" * value
    if isinstance(value, int | float):
        return number(value)
    return value.isoformat() if isinstance(value, date) else str(value or "")


def rule_texts(values: Mapping[str, object]) -> dict[str, str]:
    """Write rules as their fields show them."""
    texts = {}
    for name, value in values.items():
        rule = KINDS[name]
        if isinstance(value, tuple):
            value = pair_texts(value)
        elif isinstance(rule, Number) and isinstance(value, int | float):
            value = rule.write(value)
        texts[name] = as_text(value)
    return texts
