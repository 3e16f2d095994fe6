"""Glicko-2 for many candidate rules at once, and the candidates worth trying.

Each player's volatility stays fixed, as under a tau of 0. Moving it takes a search for a root in
every match, and barely changes a forecast.
"""

from collections.abc import Sequence
from itertools import combinations
from math import log
from statistics import fmean

import numpy as np

from ladder.forecast.systems.interface import (
    BatchLine,
    Forecast,
    Options,
    Sample,
    Space,
    Values,
    column,
    shared_options,
    side_rating,
    with_home,
)
from ladder.rating import limits
from ladder.rating.events import Match
from ladder.rating.moments import day_of
from ladder.rating.results import Result, actual_score
from ladder.rating.rules import Margin, Rules
from ladder.rating.systems.glicko2 import FLATTENING, evidence_of_lead, new_variance

_VOLATILITIES = (0.002, 0.005, 0.01, 0.015, 0.02, 0.025, 0.03, 0.035, 0.04, 0.045, 0.05, 0.055,
                 0.06, 0.07, 0.08, 0.09, 0.1, 0.12, 0.14, 0.17, 0.2, 0.25, 0.3, 0.4,
                 0.5)  # fmt: skip
_DEVIATIONS = (25, 50, 75, 100, 125, 150, 175, 200, 250, 300, 350, 400, 500, 600)


class BatchGlicko2:
    def __init__(self, rules: Sequence[Rules]) -> None:
        self._q = log(10) / column(rules, "scale")
        self._q_squared = self._q**2
        self._home_advantage = column(rules, "home_advantage")
        self._most_variance = column(rules, "deviation") ** 2
        self._volatility = column(rules, "volatility")
        self._by_lead = np.array(
            [candidate.margin == "lead" and bool(candidate.lead_spread) for candidate in rules]
        )
        self._spread = column(rules, "lead_spread", 1.0) if self._by_lead.any() else None

    @staticmethod
    def space(sample: Sample) -> Space:
        options: Options = {
            "deviation": [Rules().deviation, *map(float, _DEVIATIONS)],
            **shared_options(sample),
        }
        margins: dict[Margin | None, Options] = {None: options}
        if spreads := _spreads(sample.matches):
            margins["lead"] = {"lead_spread": spreads, **options}
        if any(rules.margin == "lead" for rules in sample.periods):
            margins["none"] = options
        space = Space(
            "volatility",
            _VOLATILITIES,
            Rules().volatility,
            margins,
            follower="lead_spread",
            is_refitted=True,
        )
        if (day_of(sample.matches[-1].moment) - day_of(sample.matches[0].moment)).days < 7:
            # Volatility acts over weeks, so results without dates say nothing of it.
            current = sample.periods[-1].volatility
            return space._replace(paces=[current], first_pace=current)
        return space

    def newcomer(self, rating: Values, games: int) -> BatchLine:
        return BatchLine(
            rating, rating, games, variance=self._most_variance, volatility=self._volatility
        )

    def play(
        self, sides: Sequence[Sequence[BatchLine]], match: Match, weight: Values | float
    ) -> Forecast:
        result, ratings = match.result, [side_rating(side) for side in sides]
        # From here on, gaps and variances are in Glicko's units.
        variances = [[self._variance_at(line, match.moment) for line in side] for side in sides]
        side_variances = [
            team[0] if len(team) == 1 else np.mean(team, 0) / len(team) for team in variances
        ]
        evidence: list[list[list[tuple[Values, Values]]]] = [[[] for _ in side] for side in sides]
        forecast = []
        for side, other in combinations(range(len(sides)), 2):
            points = ratings[side] - ratings[other]
            gap = self._q * with_home(points, self._home_advantage, result, side, other)
            pair_variance = side_variances[side] + side_variances[other]
            lead = self._lead(result, side, other)
            actual = actual_score(result, side, other)
            forecast.append((_logistic(_g(pair_variance) * gap), actual))
            for index, sign in ((side, 1), (other, -1)):
                for variance, pairs in zip(variances[index], evidence[index], strict=True):
                    others_variance = pair_variance - variance / len(sides[index]) ** 2
                    information, surprise = self._evidence(gap, others_variance, actual, lead)
                    pairs.append((information, sign * surprise))
        weight = weight / (len(sides) - 1)
        for lines, player_variances, side_evidence in zip(sides, variances, evidence, strict=True):
            size = len(lines)
            for line, variance, pairs in zip(lines, player_variances, side_evidence, strict=True):
                information, surprise = pairs[0] if len(pairs) == 1 else np.sum(pairs, axis=0)
                after = new_variance(variance, information * (weight / size**2))
                line.move_to(line.rating + after * surprise * (weight / size) / self._q)
                line.variance = after / self._q_squared
        return forecast

    def _variance_at(self, line: BatchLine, moment: int) -> Values:
        variance = line.variance * self._q_squared
        if line.last_played and (days := (day_of(moment) - day_of(line.last_played)).days) > 0:
            variance = variance + line.volatility**2 * (days / 7)
        return np.minimum(variance, self._most_variance * self._q_squared)

    def _lead(self, result: Result, side: int, other: int) -> Values | None:
        if self._spread is None or not (scores := result.margin_scores(side, other)):
            return None
        return 2.0 * np.arcsinh((scores[0] - scores[1]) / 2.0 / self._spread)

    def _evidence(
        self, gap: Values, variance: Values, actual: float, lead: Values | None
    ) -> tuple[Values, Values]:
        """Return the information and the surprise, as the first of two sides sees them."""
        flattening = _g(variance)
        expected = _logistic(flattening * gap)
        information = flattening * flattening * expected * (1.0 - expected)
        surprise = flattening * (actual - expected)
        if lead is None:
            return information, surprise
        lead_information, lead_surprise = evidence_of_lead(gap, variance, lead)
        return (
            np.where(self._by_lead, lead_information, information),
            np.where(self._by_lead, lead_surprise, surprise),
        )


def _g(variance: Values) -> Values:
    return 1.0 / np.sqrt(1.0 + FLATTENING * variance)


def _logistic(x: Values) -> Values:
    """Return 1 / (1 + e^-x), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def _spreads(matches: Sequence[Match]) -> list[float]:
    """Return the lead spreads to try: the mean lead, then from a quarter to four times that."""
    leads = [
        abs(scores[0] - scores[1])
        for match in matches
        for pair in combinations(range(len(match.sides)), 2)
        if (scores := match.result.margin_scores(*pair))
    ]
    usual = fmean(leads) if leads else 0.0
    spreads = (float(f"{usual * 2 ** (step / 8):.2g}") for step in (0, *range(-16, 17)))
    low, high, _ = limits.LEAD_SPREAD
    return [spread for spread in spreads if low <= spread <= high]
