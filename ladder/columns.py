"""How a report is shown: its row type has a `columns()`, which a terminal and a page both draw.

Files and the API give the same type's fields, under their own names.
"""

from collections.abc import Callable, Sequence
from enum import Flag, auto
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from ladder.terms import Terms
from ladder.text import number

Value = str | Callable[[Any], Any]
"""The name of a row's field, or a function of the row. None is an empty cell."""

Kind = Literal[
    "text",
    "words",  # Text that may be broken over lines. So may the next three, which head their row.
    "name",
    "player",  # A page links it to the player.
    "match",  # A page links it to the row's `match`.
    "day",
    "form",  # Some of W, D and L, and places.
    "outcome",  # One of them.
    "number",
    "rating",  # Marked if the row is `provisional`.
    "chance",  # As a percentage.
    "change",  # With its sign.
    "movement",  # A change as a whole number, and nothing for 0.
    "rank",  # A page gives medals to the first three.
    "place",  # In a match, where only the winner gets one.
]

_FORMATS = {"number": "z.{}f", "rating": "z.{}f", "chance": ".{}%", "change": "+z.{}f"}
_OF_SCORES = ("For", "Against", "Diff")


class Hide(Flag):
    """Where a column is left out. So is one that has nothing in it, anywhere."""

    NOWHERE = 0
    TERMINAL = auto()
    NARROW_TERMINAL = auto()
    PAGE = auto()
    PHONE = auto()


class OnPage(NamedTuple):
    """What a page shows otherwise than a terminal does, or adds."""

    heading: str | None = None
    value: Value | None = None
    places: int | None = None
    title: str | None = None
    """What a short or empty heading stands for."""
    style: Literal["figure", "quiet", "long"] | None = None
    """Bold cells, grey cells, or a heading that may be broken over lines."""
    note: Callable[[Any], Sequence[object]] | None = None
    """Gives a cell's small print, in parts."""
    note_is_for_phones: bool = False


class Column(NamedTuple):
    """One column of a report. `places` are the decimals of a number."""

    heading: str
    value: Value
    kind: Kind = "number"
    places: int | None = None
    hide: Hide = Hide.NOWHERE
    page: OnPage = OnPage()

    def values(self, rows: Sequence[Any]) -> list[Any]:
        return list(
            map(attrgetter(self.value) if isinstance(self.value, str) else self.value, rows)
        )

    def text(self, value: object) -> str:
        """Write a value, without the marks that each face adds in its own way."""
        if not isinstance(value, int | float):
            return "" if value is None else str(value)
        if self.kind == "number" and self.places is None:
            return number(value)
        return format(value, _FORMATS.get(self.kind, "").format(self.places or 0))

    def for_page(self) -> "Column":
        """Return the column with the heading, value and places that a page gives it."""
        own = {name: getattr(self.page, name) for name in ("heading", "value", "places")}
        return self._replace(**{name: each for name, each in own.items() if each is not None})


def in_terms(terms: Terms, columns: Sequence[Column], rows: Sequence[Any]) -> list[Column]:
    """Give columns a league's own headings. Chess shows none for scores, unless it has scores."""
    scores = (column.values(rows) for column in columns if column.heading in _OF_SCORES)
    if terms.is_chess and all(set(values) <= {0, "0"} for values in scores):
        columns = [column for column in columns if column.heading not in _OF_SCORES]
    return [
        # A heading may be a player's name, but then it stands over changes of rating.
        column
        if column.kind == "change"
        else column._replace(heading=terms.heading(column.heading))
        for column in columns
    ]


def rating_change(row: Any) -> float | None:
    """Return what a row did to a rating, if it was rated."""
    return None if row.rating_after is None else row.rating_after - row.rating_before


PLAYER = Column("Player", "player", "player")
BEFORE = Column("Before", "rating_before", places=2, page=OnPage(places=1))
AFTER = Column("After", "rating_after", places=2, page=OnPage(places=1, style="figure"))
CHANGE = Column("Change", rating_change, "change", 2, page=OnPage(places=1))
