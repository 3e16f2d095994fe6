"""How far a rating may be from a player's true strength. docs/forecasts.md gives the method."""

from collections.abc import Iterable
from math import log, sqrt

COVERAGE = 0.9
_Z = 1.645
_NEWCOMERS_SPREAD = 0.5
"""The standard deviation of a newcomer's strength, as a share of the scale."""


def half_range(matches: Iterable[tuple[float, float, int]], scale: float) -> float:
    """Return the ± after these matches, each given as its expected score, K and size of team.

    Each match takes back a share of the error so far, and adds the luck of its own result.
    """
    variance = (_NEWCOMERS_SPREAD * scale) ** 2
    for expected, k, team in matches:
        luck = expected * (1 - expected)
        taken_back = min(1.0, k * luck * log(10) / scale / team)
        variance = (1 - taken_back) ** 2 * variance + k**2 * luck
    return _Z * sqrt(variance)
