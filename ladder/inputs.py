"""How an action's input is declared: as a type, annotated with the words that people see.

`Described` has the words for a command, and `Labelled` those for a form. A method of `Club` takes
such inputs as parameters, or several as a TypedDict. The command line makes its options from the
same declarations, and the web its forms, its checks of JSON and its OpenAPI document.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from functools import cache
from inspect import Parameter
from types import NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Literal,
    NamedTuple,
    Required,
    Union,
    Unpack,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from typing_extensions import TypedDict

Side = str | Sequence[str]
"""A name, a team as `"A+B"`, a tie as `"B=C"`, or a list of names that are taken as they are."""

When = date | datetime | str
"""A day, or a day and time. As text: `2026-03-01`, `2026-03-01 19:30`, `yesterday` or `monday`."""

if TYPE_CHECKING:
    GivenScore = str | Iterable[object]
else:
    # Commands, forms and the API take text. Python's (2, 1) is made text as it enters `Club`.
    GivenScore = str

Role = Literal["player", "organiser"]

Control = Literal[
    "text",
    "secret",  # Never shown again.
    "lines",  # A list, with an item on each line.
    "prose",  # A text of several lines.
    "number",
    "whole",
    "flag",
    "yes_no",  # A flag that can be left unanswered.
    "day",
    "when",  # A day, perhaps with a time.
    "choice",
    "player",
    "side",  # A player, or a pair as A+B.
]
"""How a form asks for an input."""


class Described(NamedTuple):
    """How a command offers an input, and who may give it."""

    help: str
    placeholder: str = "TEXT"
    option: str | None = None
    """Its name in a command, if that is not the field's."""
    who: Role = "player"
    aliases: tuple[str, ...] = ()
    """Its other names in a command."""
    label: str | None = None
    """Its label on a form that shows the same help. Without one, its name is the label."""
    is_argument: bool = False
    """Whether a command takes it by position."""
    has_negative: bool = False
    """Whether a flag has a `--no-` form too."""


def argument(help_text: str, placeholder: str) -> Described:
    """Describe an input that a command takes by position."""
    return Described(help_text, placeholder, is_argument=True)


class Labelled(NamedTuple):
    """How a form and the OpenAPI document offer an input, if not in the command's words."""

    label: str
    help: str = ""
    control: Control | None = None
    """Without one, the input's type decides."""
    choices: Mapping[str, str] = {}
    """The words for each value of a menu."""


class Field(NamedTuple):
    """One declared input. It is in no command if `described` has no help."""

    name: str
    type: Any
    described: Described
    labelled: Labelled | None
    is_required: bool

    @property
    def typed_as(self) -> Any:
        """Its type in a command or a request. What Python takes in several forms is text there."""
        kinds = [kind for kind in union_members(self.type) if kind is not NoneType]
        return kinds[0] if len(kinds) == 1 else str


def union_members(hint: object) -> tuple[object, ...]:
    """Return the members of a union, or any other type by itself."""
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


@cache
def fields_of(declaration: type) -> Sequence[Field]:
    """Return the fields of a TypedDict that has `total=False`, in order."""
    return [
        _field(name, get_args(hint)[0], True)
        if get_origin(hint) is Required
        else _field(name, hint, False)
        for name, hint in get_type_hints(declaration, include_extras=True).items()
    ]


def parameter_fields(parameter: Parameter) -> Sequence[Field]:
    """Return the field that a parameter declares, or those of the TypedDict that it unpacks."""
    if get_origin(parameter.annotation) is Unpack:
        return fields_of(*get_args(parameter.annotation))
    may_be_empty = parameter.kind is parameter.VAR_POSITIONAL
    is_required = parameter.default is parameter.empty and not may_be_empty
    return [_field(parameter.name, parameter.annotation, is_required)]


def _field(name: str, hint: object, is_required: bool) -> Field:
    kind, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    described = next((mark for mark in marks if isinstance(mark, Described)), Described(""))
    labelled = next((mark for mark in marks if isinstance(mark, Labelled)), None)
    return Field(name, kind, described, labelled, is_required)


def check_keywords(given: Mapping[str, object], declaration: type) -> None:
    """Refuse a keyword that is not declared, as Python would. A misspelt dry_run would write."""
    if unknown := given.keys() - declaration.__annotations__:
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")


class ActionOptions(TypedDict, total=False):
    """What every action takes."""

    reason: Annotated[
        str | None, Described("Why, for the audit."), Labelled("Reason", "For the audit.")
    ]
    dry_run: Annotated[
        bool,
        Described("Show what would happen, and write nothing."),
        Labelled("Dry run", "Say what would happen, and write nothing."),
    ]
    request_key: Annotated[
        str | None,
        Described("For a script that retries: the same command with this key acts once.", "KEY"),
        Labelled("Request key", "The same body with this key acts once."),
    ]


def take_action_options(keywords: Mapping[str, object]) -> ActionOptions:
    """Take what every action takes out of a function's own dictionary of keywords."""
    rest = cast(dict[str, object], keywords)
    taken = {name: rest.pop(name) for name in ActionOptions.__annotations__ if name in rest}
    return cast(ActionOptions, taken)
