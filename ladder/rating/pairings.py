"""One side against another: the terms from which every change of rating is made."""

from collections.abc import Sequence
from math import fsum

from ladder.rating.formulas import expected_score, goals_factor, log_factor, share
from ladder.rating.results import DRAW, Result
from ladder.rating.rules import Rules


def pairing(
    rules: Rules, difference: float, result: Result, side: int, other: int
) -> tuple[float, float, float, float]:
    """Return the gap, the expected score, the actual score and the margin's factor on K.

    All are as `side` sees them, whose rating is `difference` points above that of `other`.
    """
    gap = difference
    if rules.home_advantage and result.home in (side, other):
        gap += rules.home_advantage if result.home == side else -rules.home_advantage
    if rules.gap_cap is not None:
        gap = max(-rules.gap_cap, min(gap, rules.gap_cap))

    actual = actual_score(result, side, other)
    factor = 1.0
    if rules.margin != "none" and (scores := result.scores) and not result.ending:
        lead = scores[side] - scores[other]
        if rules.margin == "goals":
            factor = goals_factor(abs(lead))
        elif rules.margin == "log":
            factor = log_factor(lead, gap)
        else:
            actual = share(scores[side], scores[other])
    return gap, expected_score(gap, rules.scale), actual, factor


def actual_score(result: Result, side: int, other: int) -> float:
    """Return 1, ½ or 0 as a side finished ahead of another, level with it, or behind."""
    places = result.places
    ahead = places[other] - places[side]
    return 1.0 if ahead > 0 else 0.0 if ahead else 0.5


def expected_between(rules: Rules, first: float, second: float, home: int | None = None) -> float:
    """Return the expected score of the first of two ratings."""
    return pairing(rules, first - second, DRAW._replace(home=home), 0, 1)[1]


def against_all(
    rules: Rules, ratings: Sequence[float], result: Result, side: int
) -> tuple[float, float, float]:
    """Return a side's expected score, factor on K and change for each point of K.

    Each is the mean over the other sides, so that each pair counts as a game at K / (n - 1).
    """
    terms = [
        pairing(rules, ratings[side] - rating, result, side, other)[1:]
        for other, rating in enumerate(ratings)
        if other != side
    ]
    return (
        mean([expected for expected, _, _ in terms]),
        mean([factor for _, _, factor in terms]),
        mean([factor * (actual - expected) for expected, actual, factor in terms]),
    )


def mean(values: Sequence[float]) -> float:
    """Return a mean that does not depend on the order of the values, even in its last bit."""
    return fsum(values) / len(values)
