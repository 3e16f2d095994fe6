"""A match between squads: the rubbers that it is made of, and the score that they give."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ladder.formats.facts import Entrant
from ladder.rating.results import Result, actual_score, places_by
from ladder.text import listed

Scorecard = tuple[int, ...]
"""How many play on a side in each rubber. An empty one takes any rubbers."""
_NAMES = {1: "singles", 2: "doubles", 3: "triples"}
LETTERS = {name[0]: size for size, name in _NAMES.items()}


class Rubber(NamedTuple):
    """One game of a card, with the first squad's side first."""

    number: int
    sides: tuple[Entrant, Entrant] = ((), ())
    """They are empty if it was forfeited or not played."""
    result: Result | None = None
    """None if nobody gets it."""
    match: int | None = None

    @property
    def size(self) -> int:
        """How many play on a side."""
        return len(self.sides[0])

    @property
    def shares(self) -> tuple[float, float]:
        """What it adds to each squad's score: 1 for a win, and a half for a draw."""
        if self.result is None:
            return 0.0, 0.0
        return actual_score(self.result, 0, 1), actual_score(self.result, 1, 0)


def total_of(rubbers: Iterable[Rubber]) -> tuple[float, float]:
    """Return the score of a card."""
    shares = [rubber.shares for rubber in rubbers]
    return sum(first for first, _ in shares), sum(second for _, second in shares)


def card_result(total: tuple[float, float]) -> Result:
    """Return the result of a fixture whose card has this score."""
    return Result(places_by(total), total)


def rubber_kind(size: int) -> str:
    return _NAMES.get(size, f"{size} a side")


def _runs(scorecard: Scorecard) -> list[tuple[int, str]]:
    return [(len(list(run)), _NAMES[size]) for size, run in groupby(scorecard)]


def scorecard_text(scorecard: Scorecard) -> str:
    """Write a scorecard as it is typed, as in "2s,1d"."""
    return ",".join(f"{count}{name[0]}" for count, name in _runs(scorecard)) or "any"


def scorecard_words(scorecard: Scorecard) -> str:
    """Write a scorecard as in "2 singles and 1 doubles"."""
    return listed(f"{count} {name}" for count, name in _runs(scorecard)) or "any number of rubbers"


def scorecard_sentences(scorecard: Scorecard, needs_winner: bool) -> Iterator[str]:
    yield f"A fixture is {scorecard_words(scorecard)} between two squads."
    yield "Its score is the rubbers won, and a drawn rubber is a half to each."
    if needs_winner:
        yield "A tie that is level takes one more rubber."
