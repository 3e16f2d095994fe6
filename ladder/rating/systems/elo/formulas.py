"""Elo's formulas, which the fold and the NumPy fold share.

A `Real` is a float, or a NumPy array that holds one value for each candidate set of rules. These
functions therefore use operators only, and never branch on a `Real`.
"""

import math

from ladder.rating.lines import Real

# At -2200 the log margin's damping would divide by zero.
LOWEST_WINNING_GAP = -2000


def expected_score(gap: Real, scale: Real | float) -> Real:
    """Return the expected score of a side that is `gap` points ahead.

    This is 1 / (1 + 10^(-gap / scale)), worked out for the favourite and mirrored. No gap can
    overflow, and listing the sides the other way round gives the same ratings to the last bit.
    """
    favourite = 1.0 / (1.0 + 10.0 ** (-abs(gap) / scale))
    expected: Real = 0.5 + (favourite - 0.5) * ((gap > 0.0) * 2.0 - 1.0)
    return expected


def goals_factor(margin: float) -> float:
    """Return what multiplies K under `--margin goals`, as in the World Football Elo Ratings."""
    return 1.0 if margin <= 1 else 1.5 if margin <= 2 else (11 + margin) / 8


def log_factor(lead: float, gap: Real) -> Real | float:
    """Return what multiplies K under `--margin log`, as in FiveThirtyEight's NFL ratings.

    `lead` and `gap` are one side's lead in the score and in rating. Favourites win by more, so
    their margins are damped.
    """
    if lead == 0:
        return 2.2 * math.log(2)
    winning_gap = gap if lead > 0 else -gap
    clamped = winning_gap + (winning_gap < LOWEST_WINNING_GAP) * (LOWEST_WINNING_GAP - winning_gap)
    factor: Real = math.log(abs(lead) + 1) * 2.2 / (2.2 + clamped / 1000)
    return factor


def share(own: float, other: float) -> float:
    """Return a side's share of the points, which is its score under `--margin share`.

    Where a score is below zero there are no shares, and the winner takes all.
    """
    if min(own, other) < 0:
        return 0.5 if own == other else float(own > other)
    return own / (own + other) if own + other else 0.5
