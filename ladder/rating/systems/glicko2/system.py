"""Glicko-2 as a `System`. Its update is written here, and nowhere else but in the NumPy fold."""

from collections.abc import Callable, Sequence
from copy import copy
from math import sqrt

from ladder.rating.events import Sides, Start, players_in
from ladder.rating.lines import Line, mean
from ladder.rating.moments import day_of
from ladder.rating.results import Result
from ladder.rating.rules import Rules
from ladder.rating.systems.glicko2.evidence import Evidence, Strength
from ladder.rating.systems.glicko2.explanation import explanation
from ladder.rating.systems.glicko2.formulas import expected_score, new_variance, new_volatility
from ladder.rating.systems.interface import Lines, Move, Names


class Glicko2:
    def __init__(self, rules: Rules) -> None:
        self.rules, self._evidence = rules, Evidence(rules)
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
            weekly = (line.volatility or self.rules.volatility) / self._evidence.q
            deviation = sqrt(deviation * deviation + weekly * weekly * days / 7)
        line.deviation = deviation if deviation < most else most

    def expected(
        self, first: Sequence[Line], second: Sequence[Line], home: int | None = None
    ) -> float:
        return self._expected([*map(self._evidence.strength, (first, second))], home, 0, 1)

    def _expected(
        self, strengths: Sequence[Strength], home: int | None, side: int, other: int
    ) -> float:
        own, theirs = strengths[side], strengths[other]
        gap = self._evidence.gap(own.mean - theirs.mean, home, side, other)
        return expected_score(gap, own.variance + theirs.variance)

    def update(self, sides: Sides, result: Result, lines: Lines) -> Sequence[Move]:
        evidence, weight = self._evidence, result.weight
        if len(sides) == 2 and len(sides[0]) == 1 == len(sides[1]):
            # For speed alone: nearly every match is singles, which needs no sums over sides.
            (first,), (second,) = sides
            one, two = lines[first], lines[second]
            own, theirs = evidence.variance(one), evidence.variance(two)
            gap = evidence.gap(evidence.q * one.rating - evidence.q * two.rating, result.home, 0, 1)
            expected = expected_score(gap, own + theirs)
            moves = (
                (first, 0, one, one.rating, expected, None, None),
                (second, 1, two, two.rating, 1.0 - expected, None, None),
            )
            self._apply_evidence(one, own, weight, *evidence.for_pair(gap, theirs, result, 0, 1))
            self._apply_evidence(two, theirs, weight, *evidence.for_pair(-gap, own, result, 1, 0))
            return moves
        strengths = [evidence.strength([lines[player] for player in side]) for side in sides]
        all_moves: list[Move] = []
        for side, players in enumerate(sides):
            others = (other for other in range(len(sides)) if other != side)
            expected = mean(
                [self._expected(strengths, result.home, side, other) for other in others]
            )
            for player in players:
                line = lines[player]
                all_moves.append((player, side, line, line.rating, expected, None, None))
                unweighted = evidence.for_player(line, len(players), side, strengths, result)
                self._apply_evidence(line, evidence.variance(line), weight, *unweighted)
        return all_moves

    def _apply_evidence(
        self, line: Line, variance: float, weight: float, information: float, surprise: float
    ) -> None:
        information, surprise = weight * information, weight * surprise
        if not information:
            return
        rules, q = self.rules, self._evidence.q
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
        return list(explanation(self._evidence, sides, result, names, lines, after))
