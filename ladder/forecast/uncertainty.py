"""How far an Elo rating may be from a player's true strength. docs/forecasts.md gives the model.

Strengths and ratings are in units of luck here: a side that is x ahead wins with a chance of Φ(x).
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from math import asin, exp, log, pi, sqrt
from statistics import NormalDist, fmean

_COVERAGE = 0.9
"""How often the range holds the true strength in the model. A real league may differ."""
_DEVIATIONS = NormalDist().inv_cdf((1 + _COVERAGE) / 2)

Record = tuple[int, int, int]
"""A player's wins, draws and losses."""
_Steps = tuple[tuple[float, int], ...]
"""The K of each match in units of luck, and the size of the player's team."""

_LOGISTIC_TO_NORMAL = 1.702  # Elo's curve is then within 0.01 of Φ everywhere.
# One-sided records fit any spread, however large. Nine tenths is one of about 600 points.
_SKILL_SHARES = [(at + 0.5) / 100 for at in range(90)]
_QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)


def half_range(
    matches: Sequence[tuple[float, int]], moved: float, league: Sequence[Record], scale: float
) -> float:
    """Return the ± of an Elo rating that has `moved` so far in these matches.

    Each match is given as its K and the size of the player's team.
    """
    unit = _LOGISTIC_TO_NORMAL * scale / log(10)
    team = round(fmean(size for _, size in matches)) if matches else 1
    steps = tuple((k / unit, size) for k, size in matches)
    errors = [_error(steps, moved / unit, spread) for spread in _spreads(tuple(league), team)]
    low, high = 0.0, max(abs(error.mean) + _DEVIATIONS * error.stdev for error in errors)
    for _ in range(20):
        width = (low + high) / 2
        covered = fmean([error.cdf(width) - error.cdf(-width) for error in errors])
        low, high = (width, high) if covered < _COVERAGE else (low, width)
    return high * unit


@lru_cache(maxsize=8)  # Every player of a league asks the same.
def _spreads(league: tuple[Record, ...], team: int) -> list[float]:
    """Return equally likely variances of strength, given how much the players' records differ.

    The prior is that skill makes up any share of a result with equal chance, up to nine tenths.
    """
    scores = [(won + drawn / 2, won + drawn + lost) for won, drawn, lost in league]
    scores = [(score, games) for score, games in scores if games]
    fits = [0.0] * len(_SKILL_SHARES)
    if len(scores) > 1:
        players, results = len(scores), sum(games for _, games in scores)
        mean = sum(score for score, _ in scores) / results
        decisive = mean * (1 - mean)
        result_variance = decisive - sum(drawn for _, drawn, _ in league) / results / 4
        observed = sum((score - mean * games) ** 2 / games for score, games in scores)
        for index, share in enumerate(_SKILL_SHARES):
            own_skill, pair_skill = (decisive * 2 / pi * asin(x) for x in (share / 2 / team, share))
            # Few opponents do not average out.
            skill = own_skill + (pair_skill / team - own_skill) / (players - 1)
            luck = max(result_variance - skill, 1 / results)
            variance = 4 * skill * luck * results + 2 * luck**2 * players
            residual = observed - skill * results - luck * players
            fits[index] = -(residual**2 / variance + log(variance)) / 2
    best = max(fits)
    cumulative = list(accumulate(exp(fit - best) for fit in fits))
    total = cumulative[-1]
    shares = [_SKILL_SHARES[bisect_left(cumulative, quantile * total)] for quantile in _QUANTILES]
    return [team / 2 * share / (1 - share) for share in shares]


def _error(steps: _Steps, moved: float, spread: float) -> NormalDist:
    """Return strength less rating, where strengths have the variance `spread`."""
    variance, covariance = _moments(steps, spread)
    slope = covariance / variance if variance > 0 else 1.0
    return NormalDist((slope - 1) * moved, sqrt(max(spread - slope * covariance, 1e-12)))


@lru_cache(maxsize=512)  # Players with as many matches usually have the same steps.
def _moments(steps: _Steps, spread: float) -> tuple[float, float]:
    """Return the variance of such players' ratings, and their covariance with strength."""
    variance = covariance = 0.0
    for k, team in steps:
        true, rated = 1 + 2 * spread / team, 1 + 2 * variance / team
        # What a unit of strength adds to a result, and a unit of rating to its expectation.
        gain, pull = k / team / sqrt(2 * pi * true), k / team / sqrt(2 * pi * rated)
        correlation = min(1.0, 2 * covariance / team / sqrt(true * rated))
        surprise = 1 / 4 + (asin(1 - 1 / rated) - 2 * asin(correlation)) / (2 * pi)
        variance += 2 * (gain * covariance - pull * variance) + k * k * surprise
        covariance += gain * spread - pull * covariance
        # A K that dwarfs the scale overshoots.
        variance = max(variance, 0.0)
        covariance = max(0.0, min(covariance, sqrt(spread * variance)))
    return variance, covariance
