"""Performance ratings: the rating at which a player's expected scores sum to what they scored."""

from array import array
from typing import NamedTuple

import numpy as np

from ladder.rating.events import Match
from ladder.rating.lines import mean
from ladder.rating.results import actual_score
from ladder.rating.systems.elo import expected_score

# No rating expects 100%. FIDE's table stops at 800 points, which is two scales and 99.01%.
_WIDEST_GAP = 2.0
_HALVINGS = 40


class Performance(NamedTuple):
    games: int
    score: float
    mean_opponent: float
    rating: float


class PerformanceSolver:
    """Gathers games, with an entry for each player against each opposing side."""

    def __init__(self) -> None:
        self._entries = array("d")

    def add(self, match: Match, ratings: dict[int, float]) -> None:
        """Add a match, with the ratings that its players brought to it."""
        sides = [mean([ratings[player] for player in side]) for side in match.sides]
        share = 1 / (len(sides) - 1)
        for side, players in enumerate(match.sides):
            for other, opponent in enumerate(sides):
                score = actual_score(match.result, side, other)
                for player in players if other != side else ():
                    # Partners perform above or below their own ratings by the same amount.
                    par = opponent + ratings[player] - sides[side]
                    self._entries.extend((player, share, score, opponent, par))

    def performances(self, scale: float) -> dict[int, Performance]:
        """Solve for all players at once, by bisection."""
        if not self._entries:
            return {}
        ids, shares, scores, opponents, pars = np.array(self._entries).reshape(-1, 5).T
        players, player_of = np.unique(ids.astype(int), return_inverse=True)
        games, scored, opponents_total = (
            np.bincount(player_of, shares * values) for values in (1, scores, opponents)
        )
        most = expected_score(_WIDEST_GAP, 1.0)
        target = np.clip(scored, games * (1 - most), games * most)
        low = np.full(len(players), pars.min() - _WIDEST_GAP * scale)
        high = np.full(len(players), pars.max() + _WIDEST_GAP * scale)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            expected = expected_score(middle[player_of] - pars, scale)
            is_low = np.bincount(player_of, shares * expected) < target
            low, high = np.where(is_low, middle, low), np.where(is_low, high, middle)
        # The last digits are noise, and would differ with who else is in the list.
        figures = np.column_stack([scored, opponents_total / games, (low + high) / 2]).round(6)
        return {
            int(player): Performance(round(count), *values)
            for player, count, values in zip(players, games.tolist(), figures.tolist(), strict=True)
        }
