"""How far a rating may be from a player's true strength. docs/forecasts.md gives the method."""

from collections.abc import Iterable
from math import log, pi, sqrt

_Z = 1.645  # Nine times in ten.
_DOUBT = 4
"""Two would stand for both sides. Four fits simulated leagues, whose ratings spread out slowly."""
_NEWCOMERS_SPREAD = 0.5
"""The standard deviation of a newcomer's strength, as a share of the scale."""


def half_range(matches: Iterable[tuple[float, float, int]], scale: float) -> float:
    """Return the ± after these matches, each given as its expected score, K and size of team.

    Each match takes back a share of the error so far, and adds the luck of its own result.
    """
    variance = (_NEWCOMERS_SPREAD * scale) ** 2
    slope = log(10) / scale
    for expected, k, team in matches:
        luck = expected * (1 - expected)
        # Doubt about both sides flattens the curve of expected scores, as Glicko's g has it.
        flattening = sqrt(1 + _DOUBT * 3 * slope**2 * variance / pi**2)
        taken_back = min(1.0, k * luck * slope / flattening / team)
        variance = (1 - taken_back) ** 2 * variance + k**2 * luck
    return _Z * sqrt(variance)
