"""A pairing is one side against another. Every change of an Elo rating is made from pairings."""

from collections.abc import Sequence
from typing import NamedTuple

from ladder.rating.results import Result, actual_score
from ladder.rating.rules import Rules
from ladder.rating.systems.elo.formulas import expected_score, goals_factor, log_factor, share


class Pairing(NamedTuple):
    """The numbers of a pairing, as one of its two sides sees them."""

    gap: float
    expected: float
    actual: float
    factor: float
    """What the margin multiplies K by."""
    gain: float
    """The change of rating for each point of K."""


def pairing_terms(
    rules: Rules, difference: float, result: Result, side: int, other: int
) -> tuple[float, float, float, float, float]:
    """Return the fields of a `Pairing` for `side`, which is `difference` points above `other`."""
    gap = difference
    if rules.home_advantage and result.home in (side, other):
        gap += rules.home_advantage if result.home == side else -rules.home_advantage
    if rules.gap_cap is not None:
        gap = max(-rules.gap_cap, min(gap, rules.gap_cap))

    actual = actual_score(result, side, other)
    factor = 1.0
    if rules.margin != "none" and (scores := result.margin_scores(side, other)):
        lead = scores[0] - scores[1]
        if rules.margin == "goals":
            factor = goals_factor(abs(lead))
        elif rules.margin == "log":
            factor = log_factor(lead, gap)
        else:
            actual = share(*scores)
    expected = expected_score(gap, rules.scale)
    return gap, expected, actual, factor, factor * (actual - expected)


def pairings(
    rules: Rules, ratings: Sequence[float], result: Result, side: int
) -> dict[int, Pairing]:
    """Return a side's pairing with each of the other sides."""
    return {
        other: Pairing._make(pairing_terms(rules, ratings[side] - rating, result, side, other))
        for other, rating in enumerate(ratings)
        if other != side
    }
