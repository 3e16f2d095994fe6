"""The evidence that one match gives about each of its players: its information and its surprise."""

from collections.abc import Sequence
from math import fsum, log
from typing import NamedTuple

from ladder.rating.lines import Line, side_rating
from ladder.rating.results import Result, actual_score
from ladder.rating.rules import Rules
from ladder.rating.systems.glicko2 import formulas


class Strength(NamedTuple):
    """A side's μ and its variance."""

    mean: float
    variance: float


class Evidence:
    """Works out the evidence of matches under one set of rules."""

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
            return formulas.standard_lead(scores[0] - scores[1], self.spread)
        return None

    def for_pair(
        self, gap: float, variance: float, result: Result, side: int, other: int
    ) -> tuple[float, float]:
        """Return the information and the surprise of one pair of sides, as the first sees it."""
        lead = self.lead(result, side, other) if self.spread else None
        if lead is None:
            return formulas.evidence_of_result(gap, variance, actual_score(result, side, other))
        return formulas.evidence_of_lead(gap, variance, lead)

    def for_player(
        self, line: Line, size: int, side: int, strengths: Sequence[Strength], result: Result
    ) -> tuple[float, float]:
        """Return the information and surprise for a player in a side of `size`, at weight 1."""
        own, pairs = strengths[side], []
        for other, theirs in enumerate(strengths):
            if other != side:
                gap = self.gap(own.mean - theirs.mean, result.home, side, other)
                variance = own.variance + theirs.variance - self.variance(line) / size**2
                pairs.append(self.for_pair(gap, max(variance, 0.0), result, side, other))
        information, surprise = (fsum(values) / len(pairs) for values in zip(*pairs, strict=True))
        return information / size**2, surprise / size
