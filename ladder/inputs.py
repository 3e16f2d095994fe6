"""What an action takes is declared once, as a TypedDict whose fields are `Described`.

Python takes it as keywords, the command line makes its options from it, and the web checks its
forms and JSON against it.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, get_args, get_type_hints

from typing_extensions import TypedDict

Side = str | Sequence[str]
"""A name, a team as `"A+B"`, a tie as `"B=C"`, or a list of names that are taken as they are."""

When = date | datetime | str
"""A day, or a day and time. As text: `2026-03-01`, `2026-03-01 19:30`, `yesterday` or `monday`."""

if TYPE_CHECKING:
    GivenScore = str | Iterable[Any]
else:
    # Commands, forms and the API take text. Python's (2, 1) is made text as it enters `Club`.
    GivenScore = str

Role = Literal["player", "organiser"]


class Described(NamedTuple):
    """What a person is told of a field, and who may give it."""

    help: str
    placeholder: str = "TEXT"
    option: str | None = None
    """Its name in a command, if that is not the field's."""
    who: Role = "player"
    aliases: tuple[str, ...] = ()
    """Its other names in a command."""


class Field(NamedTuple):
    name: str
    type: Any
    described: Described


def fields_of(declaration: type) -> list[Field]:
    """Return the fields of a declaration, in order."""
    hints = get_type_hints(declaration, include_extras=True)
    return [Field(name, *get_args(hint)[:2]) for name, hint in hints.items()]


def check_keywords(given: Mapping[str, object], declaration: type) -> None:
    """Refuse a keyword that is not declared, as Python would. A misspelt dry_run would write."""
    if unknown := given.keys() - declaration.__annotations__:
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")


class ActionOptions(TypedDict, total=False):
    """What every action takes."""

    reason: Annotated[str | None, Described("Why, for the audit.")]
    dry_run: Annotated[bool, Described("Show what would happen, and write nothing.")]
