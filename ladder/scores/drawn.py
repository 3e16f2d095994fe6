"""How likely a draw is in a league that has no model of its scores.

This is Davidson's model, in which the chance of a draw is in proportion to √(win × loss). So draws
get rarer as the sides get less equal, and the weaker side always keeps a chance of winning.
"""

from collections.abc import Sequence
from math import sqrt

from ladder.scores.sports.interface import solve

_PRIOR_DECISIVE_MATCHES = 2
"""These are added to every league's, so that one drawn match does not make draws certain."""


def draw_chance(expected: float, between_equals: float) -> float:
    """Return the chance of a draw at an expected score."""
    level, spread = between_equals, 4 * expected * (1 - expected)
    if not level * spread:
        return 0.0
    return level * spread / (level + sqrt(max(0.0, level**2 + (1 - 2 * level) * spread)))


def draws_between_equals(expected: Sequence[float], draws: int) -> float:
    """Fit the model, so that matches with these expected scores would have this many draws."""
    matches = [*expected, *[0.5] * _PRIOR_DECISIVE_MATCHES]
    return solve(draws, lambda level: sum(draw_chance(score, level) for score in matches), 0, 1)
