"""Elo for many candidate rules at once, and the candidates worth trying."""

from collections.abc import Sequence
from itertools import combinations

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
from ladder.rating.events import Match
from ladder.rating.results import Result, actual_score
from ladder.rating.rule_kinds import Tiers
from ladder.rating.rules import Margin, Rules
from ladder.rating.systems.elo import expected_score, goals_factor, log_factor, share

_KS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 36, 40, 44, 48, 52, 56,
       60, 64, 72, 80, 90, 100, 120, 150, 200)  # fmt: skip
_NEWCOMERS = [(games, times) for games in (5, 10, 20, 30, 50) for times in (1.5, 2, 3, 4)]


class BatchElo:
    def __init__(self, rules: Sequence[Rules]) -> None:
        self._k, self._scale = column(rules, "k"), column(rules, "scale")
        self._home_advantage = column(rules, "home_advantage")
        is_capped = any(candidate.gap_cap for candidate in rules)
        self._gap_cap = column(rules, "gap_cap", np.inf) if is_capped else None
        self._margins = {
            margin: np.array([candidate.margin == margin for candidate in rules])
            for margin in {candidate.margin for candidate in rules} - {"none"}
        }
        # Later tiers overrule earlier ones. Padding applies to nobody.
        self._above = _tiers([candidate.k_above for candidate in rules], np.inf)
        self._until = _tiers([candidate.k_until[::-1] for candidate in rules], 0)
        self._newcomer_below = max((games.max() for games, _ in self._until), default=0)

    @staticmethod
    def space(sample: Sample) -> Space:
        options: Options = {"k_until": [None, *_NEWCOMERS], **shared_options(sample)}
        margins: list[Margin | None] = [None]
        if any(match.result.scores for match in sample.matches):
            margins += ["none", "goals", "log", "share"]
        return Space("k", _KS, 20, dict.fromkeys(margins, options))

    def newcomer(self, rating: Values, games: int) -> BatchLine:
        return BatchLine(rating, rating, games)

    def play(
        self, sides: Sequence[Sequence[BatchLine]], match: Match, weight: Values | float
    ) -> Forecast:
        result, ratings = match.result, [side_rating(side) for side in sides]
        gains: list[Values | float] = [0.0] * len(sides)
        forecast = []
        for side, other in combinations(range(len(sides)), 2):
            expected, gain = self._pairing(ratings[side] - ratings[other], result, side, other)
            gains[side], gains[other] = gains[side] + gain, gains[other] - gain
            forecast.append((expected, actual_score(result, side, other)))
        weight = weight / (len(sides) - 1)
        for lines, total in zip(sides, gains, strict=True):
            for line in lines:
                line.move_to(line.rating + self._k_of(line) * (total * weight))
        return forecast

    def _k_of(self, line: BatchLine) -> Values:
        k = self._k
        for rating, tier_k in self._above:
            k = np.where(line.peak >= rating, tier_k, k)
        for games, tier_k in self._until if line.experience < self._newcomer_below else ():
            k = np.where(line.experience < games, tier_k, k)
        return k

    def _pairing(self, gap: Values, result: Result, side: int, other: int) -> tuple[Values, Values]:
        gap = with_home(gap, self._home_advantage, result, side, other)
        if self._gap_cap is not None:
            gap = np.clip(gap, -self._gap_cap, self._gap_cap)
        expected = expected_score(gap, self._scale)
        gain = actual_score(result, side, other) - expected
        if self._margins and (scores := result.margin_scores(side, other)):
            own, theirs = scores
            for margin, chosen in self._margins.items():
                if margin == "share":
                    gain = np.where(chosen, share(own, theirs) - expected, gain)
                elif margin == "log":
                    gain = np.where(chosen, gain * log_factor(own - theirs, gap), gain)
                else:
                    gain = np.where(chosen, gain * goals_factor(abs(own - theirs)), gain)
        return expected, gain


def _tiers(candidates: Sequence[Tiers], padding: float) -> list[tuple[Values, Values]]:
    """Return the thresholds and the Ks of each tier, with a value for each candidate."""
    depth = max(map(len, candidates))
    padded = np.array(
        [[*tiers, *[(padding, 0)] * (depth - len(tiers))] for tiers in candidates], dtype=float
    )
    return [(padded[:, tier, 0].copy(), padded[:, tier, 1].copy()) for tier in range(depth)]
