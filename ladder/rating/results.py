"""How a match ended, whoever played it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Ending = Literal["ret", "pens", "w/o"]
Outcome = Literal["W", "D", "L"]
Notation = Literal["time", "par"]


class Result(NamedTuple):
    """Places and scores have one value for each side, in the order in which the sides are listed.

    A league has few distinct results, so readers of many matches share these values.
    """

    places: tuple[int, ...]
    """1 is first. Tied sides share a place, as in 1, 1, 3."""
    scores: tuple[float, ...] | None = None
    """Goals or points, or games won where the score was given game by game.

    A time is its seconds. A side that did not finish has 0, so check `finished` first.
    """
    home: int | None = None
    """The index of the side that was at home. Being listed first never means home."""
    weight: float = 1.0
    ending: Ending | None = None
    """With an ending, the places stand whatever the score, and no margin rule applies."""
    detail: str | None = None
    """The score as written, where that says more than `scores`: "11-9 9-11 11-7"."""
    notation: Notation | None = None
    """How the scores are written, if not as plain numbers."""
    has_dnf: bool = False
    """Whether the sides in the last place did not finish."""

    def finished(self, side: int) -> bool:
        """Return False for a DNF."""
        return not self.has_dnf or self.places[side] < max(self.places)

    @property
    def finishers_scores(self) -> list[float]:
        """The scores of those who finished, winner first."""
        scores, finishers = self.scores, filter(self.finished, self.finishing_order)
        return [scores[side] for side in finishers] if scores else []

    @property
    def is_won_on_scores(self) -> bool:
        """Whether its scores show if the highest or the lowest wins."""
        return not self.ending and len(set(self.finishers_scores)) > 1

    @property
    def lowest_won(self) -> bool:
        """Whether the lowest score won this match, whatever the league's setting is now."""
        scores = [] if self.ending else self.finishers_scores
        return bool(self.notation or (scores and scores[0] < scores[-1]))

    def margin_scores(self, side: int, other: int) -> tuple[float, float] | None:
        """Return two sides' scores for a margin rule, with the higher for whoever was ahead.

        Seconds are not goals: a minute's lead would multiply K by nine. So times give no margin.
        """
        if not self.scores or self.ending or self.notation == "time":
            return None
        if self.has_dnf and not (self.finished(side) and self.finished(other)):
            return None
        own, theirs = self.scores[side], self.scores[other]
        is_ahead = self.places[side] < self.places[other]
        return (own, theirs) if is_ahead == (own > theirs) else (theirs, own)

    def weighted(self, factor: float) -> "Result":
        """Return it with its weight multiplied."""
        return self if factor == 1 else self._replace(weight=self.weight * factor)

    @property
    def finishing_order(self) -> list[int]:
        """The indexes of the sides, winner first."""
        return sorted(range(len(self.places)), key=self.places.__getitem__)

    def outcome(self, side: int) -> Outcome:
        """Return a side's entry in the record: a win alone in first place, a draw sharing it."""
        if self.places[side] != 1:
            return "L"
        return "W" if self.places.count(1) == 1 else "D"


WIN = Result((1, 2))
DRAW = Result((1, 1))
LOSS = Result((2, 1))


def actual_score(result: Result, side: int, other: int) -> float:
    """Return 1, ½ or 0 as a side finished ahead of another, level with it, or behind."""
    places = result.places
    ahead = places[other] - places[side]
    return 1.0 if ahead > 0 else 0.0 if ahead else 0.5


def places_by(values: Sequence[float]) -> tuple[int, ...]:
    """Return the place of each value, highest first."""
    return tuple(1 + sum(other > value for other in values) for value in values)
