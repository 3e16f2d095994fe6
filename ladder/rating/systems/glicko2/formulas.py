"""Glicko-2's formulas, after Glickman's "Example of the Glicko-2 system".

Ratings are in its own units here: μ and φ are points times ln 10 / scale. A match tells two things
of a player. Its information, I, is the paper's 1 / v, and its surprise, D, is the paper's Δ / v.
"""

from math import asinh, exp, log, pi, sqrt

from ladder.rating.lines import Real

LEAD_SLOPE = 0.6
"""How far a lead is expected to move, in spreads, for each unit of gap."""

FLATTENING = 3 / pi**2
_TOLERANCE = 1e-6


def g(variance: float) -> float:
    """Return the factor by which a variance flattens the curve of expected scores."""
    return 1.0 / sqrt(1.0 + FLATTENING * variance)


def expected_score(gap: float, variance: float) -> float:
    """Return the expected score of a side that is `gap` ahead. No gap can overflow."""
    odds = exp(-abs(gap) * g(variance))
    lead = 1.0 / (1.0 + odds) - 0.5
    return 0.5 + lead if gap > 0 else 0.5 - lead


def evidence_of_result(gap: float, variance: float, score: float) -> tuple[float, float]:
    """Return the information and the surprise of a score of 1, ½ or 0."""
    flattening = g(variance)
    odds = exp(-abs(gap) * flattening)
    upset = odds / (1.0 + odds)
    surprise = score - 1.0 + upset if gap > 0 else score - upset
    return flattening * flattening * upset * (1.0 - upset), flattening * surprise


def standard_lead(lead: float, spread: float) -> float:
    """Return a lead in spreads. A very large one is damped, so that no match counts too much."""
    return 2.0 * asinh(lead / (2.0 * spread))


def evidence_of_lead(gap: Real, variance: Real, lead: Real) -> tuple[Real, Real]:
    """Return the information and the surprise of a standard lead."""
    noise = variance * LEAD_SLOPE**2 + 1.0
    return LEAD_SLOPE**2 / noise, LEAD_SLOPE * (lead - LEAD_SLOPE * gap) / noise


def new_volatility(
    volatility: float, variance: float, information: float, surprise: float, tau: float, most: float
) -> float:
    """Return the volatility after a match, by the paper's step 5, but no more than `most`.

    Its f is written in I and D, which stay finite where v and Δ would not.
    """
    if tau < _TOLERANCE:  # Steps of that size would be lost in rounding.
        return volatility
    start, pull = 2.0 * log(volatility), 1.0 / (tau * tau)
    excess = surprise * surprise - information * (1.0 + information * variance)

    def f(x: float) -> float:
        step = exp(x)
        spread = 1.0 + information * (variance + step)
        rise = step * (excess - information * information * step) / (2.0 * spread * spread)
        return rise - (x - start) * pull

    a, f_a = start, f(start)
    if f_a > 0:
        b = min(log(excess) - 2.0 * log(information), 2.0 * log(max(most, volatility)))
        if (f_b := f(b)) >= 0:
            return exp(b / 2.0)
    else:
        b = start - tau
        while (f_b := f(b)) < 0:
            b -= tau
    while abs(b - a) > _TOLERANCE and f_b:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        if f_c * f_b <= 0:
            a, f_a = b, f_b
        else:
            f_a /= 2.0
        b, f_b = c, f_c
        if abs(f_c) < _TOLERANCE * pull:  # Nearly always at once, since f is nearly straight.
            break
    return exp(b / 2.0)


def new_variance(variance: Real, information: Real) -> Real:
    """Return φ² after a match. μ then moves by this times the surprise."""
    after: Real = variance / (1.0 + variance * information)
    return after
