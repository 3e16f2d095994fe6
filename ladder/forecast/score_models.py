"""How a fixture may end. A model of a sport's scores is any function that returns `Odds`."""

from collections.abc import Mapping
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from ladder.forecast.simulation import outcome_chances
from ladder.rating.results import DRAW, LOSS, WIN, Result, places_by
from ladder.scores.chances import series_scores
from ladder.scores.sports.football import Football

Odds = Mapping[Result, float]
"""The chance of each result, with the sides in the fixture's order. They add up to 1."""

_GAME_CHANCES = np.linspace(0.001, 0.999, 999)
_TILTS = np.linspace(0, 1, 101) ** 2  # Most fixtures are close, so the steps are finest there.
_TOO_RARE = 1e-6


def outcome_odds(expected: float, draws_between_equals: float) -> Odds:
    """Return the odds of a win, a draw and a loss."""
    win, draw = outcome_chances(expected, draws_between_equals)
    return {WIN: win, DRAW: draw, LOSS: max(0.0, 1 - win - draw)}


def game_score_odds(expected: float, draws_between_equals: float, best_of: int) -> Odds:
    """Share the odds of a win and of a loss among the scores. A draw stops before the decider."""
    outcomes = outcome_odds(expected, draws_between_equals)
    decisive = outcomes[WIN] + outcomes[LOSS]
    scores = series_scores(
        game_chance(outcomes[WIN] / decisive if decisive else 0.5, best_of), best_of
    )
    odds = {DRAW._replace(scores=(best_of // 2, best_of // 2)): outcomes[DRAW]}
    for result in (WIN, LOSS):
        fitting = {
            score: p for score, p in scores.items() if (score[0] > score[1]) == (result == WIN)
        }
        total = sum(fitting.values())
        odds |= {
            result._replace(scores=score): outcomes[result] * p / total
            for score, p in fitting.items()
        }
    return odds


def goal_score_odds(expected: float, football: Football) -> Odds:
    """Return the odds of each score in goals."""
    scores = football.odds(expected_goals(expected, football)).scores
    likely = {score: chance for score, chance in scores.items() if chance > _TOO_RARE}
    total = sum(likely.values())
    return {Result(places_by(score), score): chance / total for score, chance in likely.items()}


def expected_goals(expected: float, football: Football) -> tuple[float, float]:
    """Return the two sides' expected goals that give this expected score."""
    tilt = float(np.interp(max(expected, 1 - expected), _expected_scores(football), _TILTS))
    return football.inputs_at(tilt if expected >= 0.5 else -tilt)


@lru_cache(maxsize=8)
def _expected_scores(football: Football) -> NDArray[np.float64]:
    expected = [football.odds(football.inputs_at(float(tilt))).expected for tilt in _TILTS]
    return np.maximum.accumulate(expected)


def game_chance(match_chance: float, best_of: int) -> float:
    """Return the chance in each game that gives this chance of the match."""
    return float(np.interp(match_chance, _match_chances(best_of), _GAME_CHANCES))


@cache
def _match_chances(best_of: int) -> NDArray[np.float64]:
    series = (series_scores(float(chance), best_of) for chance in _GAME_CHANCES)
    won = [sum(p for (own, other), p in scores.items() if own > other) for scores in series]
    return np.maximum.accumulate(won)  # Rounding must not let it fall.
