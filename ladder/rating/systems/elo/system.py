"""Elo as a `System`. Its update is written here, and nowhere else but in the NumPy fold."""

from collections.abc import Callable, Sequence
from copy import copy

from ladder.rating.events import Sides, Start, players_in
from ladder.rating.lines import Line, mean, side_rating
from ladder.rating.results import DRAW, Result
from ladder.rating.rules import Rules
from ladder.rating.systems.elo.explanation import Explanation
from ladder.rating.systems.elo.pairings import pairing_terms, pairings
from ladder.rating.systems.interface import Lines, Move, Names


class Elo:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.idle: Callable[[Line, int], None] | None = None
        self._has_tiers = bool(rules.k_until or rules.k_above)

    def newcomer(self, start: Start | None) -> Line:
        start = start or Start()
        rating = self.rules.start if start.rating is None else start.rating
        return Line(rating, peak=rating, experience=start.games)

    def expected(
        self, first: Sequence[Line], second: Sequence[Line], home: int | None = None
    ) -> float:
        difference = side_rating(first) - side_rating(second)
        _, expected, *_ = pairing_terms(self.rules, difference, DRAW._replace(home=home), 0, 1)
        return expected

    def update(self, sides: Sides, result: Result, lines: Lines) -> Sequence[Move]:
        weight = result.weight
        if len(sides) == 2 and len(sides[0]) == 1 == len(sides[1]):
            # For speed alone: nearly every match is singles, whose second side mirrors the first.
            # Without this shortcut, the fold takes several times as long.
            (first,), (second,) = sides
            one, two = lines[first], lines[second]
            difference = one.rating - two.rating
            _, expected, _, factor, gain = pairing_terms(self.rules, difference, result, 0, 1)
            return (
                self._move(first, 0, one, weight, expected, factor, gain),
                self._move(second, 1, two, weight, 1.0 - expected, factor, -gain),
            )
        ratings = [mean([lines[player].rating for player in side]) for side in sides]
        moves = []
        for side, players in enumerate(sides):
            # Taking means makes each pair of sides count as a game at K / (n - 1).
            games = pairings(self.rules, ratings, result, side).values()
            expected = mean([game.expected for game in games])
            factor = mean([game.factor for game in games])
            gain = mean([game.gain for game in games])
            for player in players:
                line = lines[player]
                moves.append(self._move(player, side, line, weight, expected, factor, gain))
        return moves

    def _move(
        self,
        player: int,
        side: int,
        line: Line,
        weight: float,
        expected: float,
        factor: float,
        gain: float,
    ) -> Move:
        tier = self.rules.tier(line.experience, line.peak) if self._has_tiers else None
        k = (tier.k if tier else self.rules.k) * weight
        before = line.rating
        line.rating = before + k * gain
        return player, side, line, before, expected, k * factor, tier

    def explain(self, sides: Sides, result: Result, lines: Lines, names: Names) -> list[str]:
        after = {player: copy(lines[player]) for player in players_in(sides)}
        self.update(sides, result, after)
        return Explanation(self.rules, sides, result, names, lines, after).sentences()
