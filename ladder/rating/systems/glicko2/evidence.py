"""What one match tells of each of its players."""

from collections.abc import Sequence
from math import fsum, log
from typing import NamedTuple

from ladder.rating.lines import Line, side_rating
from ladder.rating.results import Result, actual_score
from ladder.rating.rules import Rules
from ladder.rating.systems.glicko2.formulas import by_lead, by_result, standard_lead


class Strength(NamedTuple):
    """A side's μ and its variance."""

    mean: float
    variance: float


class Judge:
    """Weighs matches under one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.q = log(10) / rules.scale
        """Glicko's units for each point of rating."""
        self.spread = rules.lead_spread if rules.margin == "lead" else None

    def deviation(self, line: Line) -> float:
        return line.deviation or self.rules.deviation

    def variance(self, line: Line) -> float:
        return (self.q * (line.deviation or self.rules.deviation)) ** 2

    def strength(self, side: Sequence[Line]) -> Strength:
        return Strength(self.q * side_rating(side), fsum(map(self.variance, side)) / len(side) ** 2)

    def gap(self, difference: float, home: int | None, side: int, other: int) -> float:
        """Add the home advantage to a difference in μ."""
        if home == side:
            return difference + self.q * self.rules.home_advantage
        return difference - self.q * self.rules.home_advantage if home == other else difference

    def lead(self, result: Result, side: int, other: int) -> float | None:
        """Return a side's standard lead, or None if the match goes by its result."""
        if self.spread and (scores := result.margin_scores(side, other)):
            return standard_lead(scores[0] - scores[1], self.spread)
        return None

    def evidence(
        self, gap: float, doubt: float, result: Result, side: int, other: int
    ) -> tuple[float, float]:
        """Return the information and the surprise of one pair of sides, as the first sees it."""
        lead = self.lead(result, side, other) if self.spread else None
        if lead is None:
            return by_result(gap, doubt, actual_score(result, side, other))
        return by_lead(gap, doubt, lead)

    def for_player(
        self, line: Line, size: int, side: int, strengths: Sequence[Strength], result: Result
    ) -> tuple[float, float]:
        """Return what a match of weight 1 tells of one player in a side of this size."""
        own, pairs = strengths[side], []
        for other, theirs in enumerate(strengths):
            if other != side:
                gap = self.gap(own.mean - theirs.mean, result.home, side, other)
                doubt = own.variance + theirs.variance - self.variance(line) / size**2
                pairs.append(self.evidence(gap, max(doubt, 0.0), result, side, other))
        information, surprise = (fsum(each) / len(pairs) for each in zip(*pairs, strict=True))
        return information / size**2, surprise / size
