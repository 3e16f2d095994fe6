"""Glicko-2, after Glickman's "Example of the Glicko-2 system".

The formulas are in its own units: μ and φ are points times ln 10 / scale. A match tells two things
of a player. Its information, I, is the paper's 1 / v, and its surprise, D, is the paper's Δ / v.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import combinations
from math import asinh, exp, fsum, log, pi, sqrt
from typing import NamedTuple

from ladder.rating.events import Sides, Start, players_in
from ladder.rating.lines import Line, Real, mean, side_rating
from ladder.rating.moments import day_of
from ladder.rating.results import Result, actual_score
from ladder.rating.rules import Rules
from ladder.rating.systems.interface import Lines, Move, Names
from ladder.text import number

_LEAD_SLOPE = 0.6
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


def evidence_of_lead(gap: Real, variance: Real, lead: Real) -> tuple[Real, Real]:
    """Return the information and the surprise of a lead in spreads."""
    noise = variance * _LEAD_SLOPE**2 + 1.0
    return _LEAD_SLOPE**2 / noise, _LEAD_SLOPE * (lead - _LEAD_SLOPE * gap) / noise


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


class _Strength(NamedTuple):
    """A side's μ and its variance."""

    mean: float
    variance: float


class Glicko2:
    """Its update is written here, and nowhere else but in the NumPy fold."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._q = log(10) / rules.scale
        """Glicko's units for each point of rating."""
        self._spread = rules.lead_spread if rules.margin == "lead" else None
        self.idle: Callable[[Line, int], None] | None = self._grow_deviation

    def newcomer(self, start: Start | None) -> Line:
        start, rules = start or Start(), self.rules
        rating = rules.start if start.rating is None else start.rating
        line = Line(rating, peak=rating, experience=start.games)
        line.deviation, line.volatility = rules.deviation, rules.volatility
        return line

    def _grow_deviation(self, line: Line, moment: int) -> None:
        most = self.rules.deviation
        deviation = line.deviation or most
        if line.last_played and (days := (day_of(moment) - day_of(line.last_played)).days) > 0:
            weekly = (line.volatility or self.rules.volatility) / self._q
            deviation = sqrt(deviation * deviation + weekly * weekly * days / 7)
        line.deviation = deviation if deviation < most else most

    def expected(
        self, first: Sequence[Line], second: Sequence[Line], home: int | None = None
    ) -> float:
        return self._expected([*map(self._strength, (first, second))], home, 0, 1)

    def _expected(
        self, strengths: Sequence[_Strength], home: int | None, side: int, other: int
    ) -> float:
        own, theirs = strengths[side], strengths[other]
        gap = self._gap(own.mean - theirs.mean, home, side, other)
        return expected_score(gap, own.variance + theirs.variance)

    def update(self, sides: Sides, result: Result, lines: Lines) -> Sequence[Move]:
        q, weight = self._q, result.weight
        if len(sides) == 2 and len(sides[0]) == 1 == len(sides[1]):
            # For speed alone: nearly every match is singles, which needs no sums over sides.
            (first,), (second,) = sides
            one, two = lines[first], lines[second]
            own, theirs = self._variance(one), self._variance(two)
            gap = self._gap(q * one.rating - q * two.rating, result.home, 0, 1)
            expected = expected_score(gap, own + theirs)
            moves = (
                (first, 0, one, one.rating, expected, None, None),
                (second, 1, two, two.rating, 1.0 - expected, None, None),
            )
            self._apply(one, own, weight, *self._pair_evidence(gap, theirs, result, 0, 1))
            self._apply(two, theirs, weight, *self._pair_evidence(-gap, own, result, 1, 0))
            return moves
        strengths = [self._strength([lines[player] for player in side]) for side in sides]
        all_moves: list[Move] = []
        for side, players in enumerate(sides):
            others = (other for other in range(len(sides)) if other != side)
            expected = mean(
                [self._expected(strengths, result.home, side, other) for other in others]
            )
            for player in players:
                line = lines[player]
                all_moves.append((player, side, line, line.rating, expected, None, None))
                unweighted = self._player_evidence(line, len(players), side, strengths, result)
                self._apply(line, self._variance(line), weight, *unweighted)
        return all_moves

    def _variance(self, line: Line) -> float:
        return (self._q * (line.deviation or self.rules.deviation)) ** 2

    def _strength(self, side: Sequence[Line]) -> _Strength:
        return _Strength(
            self._q * side_rating(side), fsum(map(self._variance, side)) / len(side) ** 2
        )

    def _gap(self, difference: float, home: int | None, side: int, other: int) -> float:
        """Add the home advantage to a difference in μ."""
        if home == side:
            return difference + self._q * self.rules.home_advantage
        return difference - self._q * self.rules.home_advantage if home == other else difference

    def _lead(self, result: Result, side: int, other: int) -> float | None:
        """Return a side's lead in spreads, or None if the match goes by its result."""
        if self._spread and (scores := result.margin_scores(side, other)):
            # A very large lead is damped, so that no match counts too much.
            return 2.0 * asinh((scores[0] - scores[1]) / (2.0 * self._spread))
        return None

    def _pair_evidence(
        self, gap: float, variance: float, result: Result, side: int, other: int
    ) -> tuple[float, float]:
        """Return the information and the surprise of one pair of sides, as the first sees it."""
        lead = self._lead(result, side, other) if self._spread else None
        if lead is None:
            return evidence_of_result(gap, variance, actual_score(result, side, other))
        return evidence_of_lead(gap, variance, lead)

    def _player_evidence(
        self, line: Line, size: int, side: int, strengths: Sequence[_Strength], result: Result
    ) -> tuple[float, float]:
        """Return the information and surprise for a player in a side of `size`, at weight 1."""
        own, pairs = strengths[side], []
        for other, theirs in enumerate(strengths):
            if other != side:
                gap = self._gap(own.mean - theirs.mean, result.home, side, other)
                variance = own.variance + theirs.variance - self._variance(line) / size**2
                pairs.append(self._pair_evidence(gap, max(variance, 0.0), result, side, other))
        information, surprise = (fsum(values) / len(pairs) for values in zip(*pairs, strict=True))
        return information / size**2, surprise / size

    def _apply(
        self, line: Line, variance: float, weight: float, information: float, surprise: float
    ) -> None:
        information, surprise = weight * information, weight * surprise
        if not information:
            return
        rules, q = self.rules, self._q
        if rules.tau:
            # No deviation passes a newcomer's, so a volatility above that would mean nothing.
            before, most = line.volatility or rules.volatility, q * rules.deviation
            line.volatility = new_volatility(
                before, variance, information, surprise, rules.tau, most
            )
        variance = new_variance(variance, information)
        line.rating += variance * surprise / q
        line.deviation = sqrt(variance) / q

    def explain(self, sides: Sides, result: Result, lines: Lines, names: Names) -> list[str]:
        after = {player: copy(lines[player]) for player in players_in(sides)}
        self.update(sides, result, after)
        return list(self._sentences(sides, result, names, lines, after))

    def _sentences(
        self, sides: Sides, result: Result, names: Names, before: Lines, after: Lines
    ) -> Iterator[str]:
        """Yield the sentences that lead from the lines before a match to those after it."""
        q, rules, weight = self._q, self.rules, result.weight
        strengths = [self._strength([before[player] for player in side]) for side in sides]
        for label, players, strength in zip(names.sides, sides, strengths, strict=True):
            verb = "play at the mean of their ratings," if len(players) > 1 else "is rated"
            deviation = sqrt(strength.variance) / q
            yield f"{label} {verb} {strength.mean / q:.2f}, with a deviation of {deviation:.2f}."
        if len(sides) > 2:
            yield f"With {len(sides)} sides, each pair counts as 1 / {len(sides) - 1} of a game."
        for side, other in combinations(range(len(sides)), 2):
            yield from self._pair_sentences(strengths, result, names, side, other)
        if weight == 0:
            yield "The weight is 0: the result is in the record, and moves no rating."
            return
        if weight != 1:
            yield f"The weight multiplies the information and the surprise by {number(weight)}."
        for side, players in enumerate(sides):
            for player in players:
                old, new = before[player], after[player]
                unweighted = self._player_evidence(old, len(players), side, strengths, result)
                information, surprise = (weight * value for value in unweighted)
                was, now = (line.deviation or rules.deviation for line in (old, new))
                yield (
                    f"{names.players[player]}: information {information:.4f} takes the deviation "
                    f"from {was:.2f} to {now:.2f}, and surprise {surprise:z.4f} × {now:.2f}² × "
                    f"ln 10 / {number(rules.scale)} = {new.rating - old.rating:+z.2f}"
                )

    def _pair_sentences(
        self, strengths: Sequence[_Strength], result: Result, names: Names, side: int, other: int
    ) -> Iterator[str]:
        q, rules, label = self._q, self.rules, names.sides[side]
        own, theirs = strengths[side], strengths[other]
        gap = self._gap(own.mean - theirs.mean, result.home, side, other)
        variance = own.variance + theirs.variance
        arithmetic = f"{own.mean / q:.2f} − {theirs.mean / q:.2f}"
        if rules.home_advantage and result.home in (side, other):
            sign, where = ("+", names.at_home) if result.home == side else ("−", names.away)
            arithmetic += f" {sign} {number(rules.home_advantage)} {where}"
        yield f"Gap, {label} to {names.sides[other]}: {arithmetic} = {gap / q:z.2f}"
        yield (
            f"Expected score of {label}, with the gap cut to {g(variance):.3f} of itself for "
            f"doubt: 1 / (1 + 10^({-g(variance) * gap / q:z.2f} / {number(rules.scale)})) = "
            f"{expected_score(gap, variance):.3f}"
        )
        scores, lead = result.margin_scores(side, other), self._lead(result, side, other)
        if scores and lead is not None:
            yield (
                f"A lead of {number(scores[0] - scores[1])} for {label} counts as {lead:z.3f} "
                f"spreads, where {_LEAD_SLOPE * gap:z.3f} was expected."
            )
        elif self._spread:
            yield "There is no completed score to give a lead, so the result counts."
