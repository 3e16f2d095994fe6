"""The columns of a report. A row type lists them in `columns()`, for terminals and pages alike.

Files and the API do not use columns: they give the row type's fields.
"""

from collections.abc import Callable, Sequence
from enum import Flag, auto
from functools import cache
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Protocol

from ladder.terms import Terms
from ladder.text import number

Value = str | Callable[[Any], object]
"""The name of a row's field, or a function of the row. None is an empty cell."""

Kind = Literal[
    "text",
    "words",  # Text that may wrap. So may the next three, which are their row's heading.
    "name",
    "player",  # A page links it to the player.
    "match",  # A page links it to the row's `match`.
    "day",
    "form",  # Recent outcomes: W, D and L, or places.
    "outcome",  # One outcome.
    "number",
    "rating",  # Marked if the row is `provisional`.
    "chance",  # As a percentage.
    "change",  # With its sign.
    "movement",  # A change as a whole number, and nothing for 0.
    "rank",  # A page gives medals to the first three.
    "place",  # In a match, where only the winner gets one.
]

_FORMATS = {"number": "z.{}f", "rating": "z.{}f", "chance": ".{}%", "change": "+z.{}f"}
_SCORE_HEADINGS = ("For", "Against", "Diff")


class Hide(Flag):
    """Where a column is left out. An empty column is left out everywhere."""

    NOWHERE = 0
    TERMINAL = auto()
    NARROW_TERMINAL = auto()
    PAGE = auto()
    PHONE = auto()


class OnPage(NamedTuple):
    """How a column differs on a page from the same column in a terminal."""

    heading: str | None = None
    value: Value | None = None
    places: int | None = None
    title: str | None = None
    """What a short or empty heading stands for."""
    style: Literal["figure", "quiet", "long"] | None = None
    """Bold cells, grey cells, or a heading that may be broken over lines."""
    note: Callable[[Any], Sequence[object]] | None = None
    """Returns the parts of a cell's small print."""
    note_is_for_phones: bool = False


class Column(NamedTuple):
    """One column of a report. `places` are the decimals of a number."""

    heading: str
    value: Value
    kind: Kind = "number"
    places: int | None = None
    hide: Hide = Hide.NOWHERE
    page: OnPage = OnPage()

    def values(self, rows: Sequence[object]) -> list[object]:
        read = attrgetter(self.value) if isinstance(self.value, str) else self.value
        return list(map(read, rows))

    def text(self, value: object) -> str:
        """Format a value, without the colours and marks that a terminal or a page adds."""
        if not isinstance(value, int | float):
            return "" if value is None else str(value)
        if self.kind == "number" and self.places is None:
            return number(value)
        return format(value, _format_spec(self.kind, self.places))

    def for_page(self) -> "Column":
        """Return the column with the heading, value and places that a page gives it."""
        page = self.page
        return self._replace(
            heading=self.heading if page.heading is None else page.heading,
            value=page.value or self.value,
            places=self.places if page.places is None else page.places,
        )


@cache  # A long table asks for each of its cells.
def _format_spec(kind: Kind, places: int | None) -> str:
    return _FORMATS.get(kind, "").format(places or 0)


def in_terms(terms: Terms, columns: Sequence[Column], rows: Sequence[object]) -> list[Column]:
    """Translate the headings into a league's terms. For chess, drop score columns of all zeros."""
    scores = (column.values(rows) for column in columns if column.heading in _SCORE_HEADINGS)
    if terms.is_chess and all(set(values) <= {0, "0"} for values in scores):
        columns = [column for column in columns if column.heading not in _SCORE_HEADINGS]
    return [
        # A heading may be a player's name, but then it stands over changes of rating.
        column
        if column.kind == "change"
        else column._replace(heading=terms.heading(column.heading))
        for column in columns
    ]


class Rated(Protocol):
    """A row with a rating before and after, unless it was not rated."""

    @property
    def rating_before(self) -> float | None: ...
    @property
    def rating_after(self) -> float | None: ...


def rating_change(row: Rated) -> float | None:
    """Return a row's change of rating, or None if it was not rated."""
    before, after = row.rating_before, row.rating_after
    return None if before is None or after is None else after - before


PLAYER = Column("Player", "player", "player")
BEFORE = Column("Before", "rating_before", places=2, page=OnPage(places=1))
AFTER = Column("After", "rating_after", places=2, page=OnPage(places=1, style="figure"))
CHANGE = Column("Change", rating_change, "change", 2, page=OnPage(places=1))
