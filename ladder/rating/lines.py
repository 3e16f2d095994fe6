"""A player's line, which is their state in the fold, and arithmetic that every system shares."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from math import fsum
from operator import attrgetter
from typing import Any, TypeVar

from ladder.rating.results import Result

# A float, or a NumPy array of them. The bound is open because this package cannot name NumPy.
Real = TypeVar("Real", bound=Any)
FORM_LENGTH = 5
_FORM_ENTRY = re.compile("[0-9]+|[WDL]")


@dataclass(slots=True)
class Line:
    """Where a player stands, and all that the fold needs to go on from there."""

    rating: float
    peak: float
    experience: int
    """Rated matches, here and elsewhere. A walkover does not count."""
    wins: int = 0
    draws: int = 0
    losses: int = 0
    form: str = ""
    """The latest results, newest last: W, D or L between two sides, and the place among more.

    Letters alone run together, as in "WWL". With a place among them they are spaced: "W 2 10".
    """
    last_played: int = 0
    """The moment of the latest match, or 0."""
    deviation: float | None = None
    volatility: float | None = None
    """The rating's uncertainty, and how fast that grows. Both are None under Elo."""
    decayed_to: int | None = None
    """The moment up to which decay has been taken, if that is after the latest match."""

    @property
    def games(self) -> int:
        """The matches in the record."""
        return self.wins + self.draws + self.losses


LINE_COLUMNS = tuple(field.name for field in fields(Line))
LineValues = tuple[
    float, float, int, int, int, int, str, int, float | None, float | None, int | None
]
line_values: Callable[[object], LineValues] = attrgetter(*LINE_COLUMNS)
"""Reads the fields of a `Line`, or of a stored row that has its columns."""


def mean(values: Sequence[float]) -> float:
    """Return a mean that does not depend on the order of the values, even in its last bit."""
    return fsum(values) / len(values)


def side_rating(lines: Sequence[Line]) -> float:
    """Return the rating at which a side plays."""
    return mean([line.rating for line in lines])


def regressed(rating: Real, fraction: Real | float, target: Real | float) -> Real:
    """Return a rating moved a fraction of the way to the target."""
    moved: Real = rating + (target - rating) * fraction
    return moved


def form_entry(result: Result, side: int) -> str:
    """Return what a result adds to the form of a side's players."""
    return result.outcome(side) if len(result.places) == 2 else str(result.places[side])


@lru_cache(maxsize=4096)  # Wins, draws and losses make only a few hundred forms.
def extended_form(form: str, entry: str) -> str:
    """Return a form after one more result."""
    return _join([*_FORM_ENTRY.findall(form), entry][-FORM_LENGTH:])


def latest_form(form: str, count: int) -> str:
    """Return the last few results of a form."""
    return _join(_FORM_ENTRY.findall(form)[-count:])


def _join(results: Sequence[str]) -> str:
    return ("" if all(map(str.isalpha, results)) else " ").join(results)
