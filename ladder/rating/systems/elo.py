"""Elo, with K tiers, home advantage and margins. docs/rules.md gives the formulas.

The NumPy fold shares the functions that take a `Real`, which there is an array with one value for
each candidate set of rules. They therefore use operators only, and never branch on a `Real`.
"""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations
from typing import NamedTuple

from ladder.rating.events import Sides, Start, players_in
from ladder.rating.lines import Line, Real, mean, side_rating
from ladder.rating.results import DRAW, Result, actual_score
from ladder.rating.rules import Rules
from ladder.rating.systems.interface import Lines, Move, Names
from ladder.text import number

# At -2200 the log margin's damping would divide by zero.
_LOWEST_WINNING_GAP = -2000


def expected_score(gap: Real, scale: Real | float) -> Real:
    """Return the expected score of a side that is `gap` points ahead.

    This is 1 / (1 + 10^(-gap / scale)), worked out for the favourite and mirrored. No gap can
    overflow, and listing the sides the other way round gives the same ratings to the last bit.
    """
    favourite = 1.0 / (1.0 + 10.0 ** (-abs(gap) / scale))
    expected: Real = 0.5 + (favourite - 0.5) * (2.0 * (gap > 0.0) - 1.0)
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
    clamped = winning_gap + (winning_gap < _LOWEST_WINNING_GAP) * (
        _LOWEST_WINNING_GAP - winning_gap
    )
    factor: Real = math.log(abs(lead) + 1) * 2.2 / (2.2 + clamped / 1000)
    return factor


def share(own: float, other: float) -> float:
    """Return a side's share of the points, which is its score under `--margin share`.

    Where a score is below zero there are no shares, and the winner takes all.
    """
    if min(own, other) < 0:
        return 0.5 if own == other else float(own > other)
    return own / (own + other) if own + other else 0.5


class Pairing(NamedTuple):
    """One side against another, as the first sees it. Every change is made from pairings."""

    gap: float
    expected: float
    actual: float
    factor: float
    """What the margin multiplies K by."""
    gain: float
    """The change of rating for each point of K."""


PairingAt = Callable[[float], tuple[float, float, float, float, float]]
"""Takes how many points one side is above the other, and returns the fields of a `Pairing`."""


def pairing_at(rules: Rules, result: Result, side: int, other: int) -> PairingAt:
    """Return how `side` fares against `other` in a result, at any difference of rating."""
    advantage = {side: rules.home_advantage, other: -rules.home_advantage}.get(
        -1 if result.home is None else result.home, 0.0
    )
    cap, scale = rules.gap_cap, rules.scale
    actual, fixed_factor, lead = actual_score(result, side, other), 1.0, None
    if rules.margin != "none" and (scores := result.margin_scores(side, other)):
        if rules.margin == "goals":
            fixed_factor = goals_factor(abs(scores[0] - scores[1]))
        elif rules.margin == "log":
            lead = scores[0] - scores[1]
        else:
            actual = share(*scores)

    def pairing(difference: float) -> tuple[float, float, float, float, float]:
        gap = difference + advantage
        if cap is not None:
            gap = max(-cap, min(gap, cap))
        expected = expected_score(gap, scale)
        factor = fixed_factor if lead is None else log_factor(lead, gap)
        return gap, expected, actual, factor, factor * (actual - expected)

    return pairing


def pairings(
    rules: Rules, ratings: Sequence[float], result: Result, side: int
) -> dict[int, Pairing]:
    """Return a side's pairing with each of the other sides."""
    return {
        other: Pairing._make(pairing_at(rules, result, side, other)(ratings[side] - rating))
        for other, rating in enumerate(ratings)
        if other != side
    }


class Elo:
    """Its update is written here, and nowhere else but in the NumPy fold."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.idle: Callable[[Line, int], None] | None = None
        self._has_tiers = bool(rules.k_until or rules.k_above)
        self._pairing_at = lru_cache(maxsize=4096)(partial(pairing_at, rules))

    def newcomer(self, start: Start | None) -> Line:
        start = start or Start()
        rating = self.rules.start if start.rating is None else start.rating
        return Line(rating, peak=rating, experience=start.games)

    def expected(
        self, first: Sequence[Line], second: Sequence[Line], home: int | None = None
    ) -> float:
        difference = side_rating(first) - side_rating(second)
        _, expected, *_ = self._pairing_at(DRAW._replace(home=home), 0, 1)(difference)
        return expected

    def update(self, sides: Sides, result: Result, lines: Lines) -> Sequence[Move]:
        weight = result.weight
        if len(sides) == 2 and len(sides[0]) == 1 == len(sides[1]):
            # For speed alone: nearly every match is singles, whose second side mirrors the first.
            # Without this shortcut, the fold takes several times as long.
            (first,), (second,) = sides
            one, two = lines[first], lines[second]
            difference = one.rating - two.rating
            _, expected, _, factor, gain = self._pairing_at(result, 0, 1)(difference)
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
        return _Explanation(self.rules, sides, result, names, lines, after).sentences()


@dataclass
class _Explanation:
    """Explains one match, given its players' lines before and after it."""

    rules: Rules
    sides: Sides
    result: Result
    names: Names
    before: Lines
    after: Lines

    def __post_init__(self) -> None:
        self.ratings = [
            side_rating([self.before[player] for player in side]) for side in self.sides
        ]
        self.pairings = [
            pairings(self.rules, self.ratings, self.result, side) for side in range(len(self.sides))
        ]

    def sentences(self) -> list[str]:
        result, count, has_margin = self.result, len(self.sides), self.rules.margin != "none"
        sentences = [
            f"{label} play at the mean of their ratings, {rating:.2f}."
            for label, rating, side in zip(self.names.sides, self.ratings, self.sides, strict=True)
            if len(side) > 1
        ]
        if count > 2:
            sentences.append(f"With {count} sides, each pair counts as a game at K / {count - 1}.")
        for side, other in combinations(range(count), 2):
            sentences += self._pair(side, other)
        if has_margin and (result.ending or not result.scores):
            sentences.append("No margin counts, as there is no completed score.")
        elif has_margin and (result.notation == "time" or result.has_dnf):
            sentences.append(
                "No margin counts between times, or against a side that did not finish."
            )
        if result.weight == 0:
            return [
                *sentences,
                "The weight is 0: the result is in the record, and moves no rating.",
            ]
        return sentences + [
            sentence
            for side, players in enumerate(self.sides)
            for player in players
            for sentence in self._change(side, player)
        ]

    def _pair(self, side: int, other: int) -> list[str]:
        rules, result, label = self.rules, self.result, self.names.sides[side]
        difference = self.ratings[side] - self.ratings[other]
        game = self.pairings[side][other]
        arithmetic = f"{self.ratings[side]:.2f} − {self.ratings[other]:.2f}"
        if rules.home_advantage and result.home in (side, other):
            sign = 1 if result.home == side else -1
            difference += sign * rules.home_advantage
            where = self.names.at_home if sign > 0 else self.names.away
            arithmetic += f" {'+' if sign > 0 else '−'} {number(rules.home_advantage)} {where}"
        capped = f", capped at {number(game.gap)}" if game.gap != difference else ""
        power = f"10^({-game.gap:z.2f} / {number(rules.scale)})"
        sentences = [
            f"Gap, {label} to {self.names.sides[other]}: {arithmetic} = {difference:z.2f}{capped}",
            f"Expected score of {label}: 1 / (1 + {power}) = {game.expected:.3f}",
        ]
        if rules.margin != "none" and (scores := result.margin_scores(side, other)):
            own, theirs = scores
            if rules.margin == "share" and min(own, theirs) < 0:
                sentences.append(
                    "A score is below zero, so there are no shares, and the result counts."
                )
            elif rules.margin == "share":
                total = number(own + theirs)
                if result.lowest_won:
                    sentences.append("The lowest won, so each side takes the other's share.")
                sentences.append(
                    f"Score of {label}: {number(own)} of {total} points = {game.actual:.3f}"
                )
            else:
                sentences.append(self._margin(own - theirs, game.gap, game.factor))
        return sentences

    def _margin(self, lead: float, gap: float, factor: float) -> str:
        margin = number(abs(lead))
        if self.rules.margin == "goals":
            return f"A margin of {margin} multiplies K by {number(factor)}"
        if not lead:
            return f"A draw multiplies K by 2.2 × ln 2 = {factor:.3f}"
        clamped = max(gap if lead > 0 else -gap, _LOWEST_WINNING_GAP)
        damping = f"(2.2 {'−' if clamped < 0 else '+'} {abs(clamped):.2f} / 1000)"
        return f"The margin multiplies K by ln({margin} + 1) × 2.2 / {damping} = {factor:.3f}"

    def _change(self, side: int, player: int) -> list[str]:
        name, line, result = self.names.players[player], self.before[player], self.result
        sentences, k = [], self.rules.k
        if tier := self.rules.tier(line.experience, line.peak):
            k, threshold = tier.k, number(tier.threshold)
            why = "fewer than {} matches" if tier.rule == "k_until" else "reached {}"
            sentences.append(f"{name} has {why.format(threshold)}, so their K is {number(k)}.")
        terms = [f"K {number(k)}"]
        if result.weight != 1:
            terms.append(f"weight {number(result.weight)}")
        games = [
            (f"{game.factor:.3f} × " if game.factor != 1 else "")
            + f"({game.actual:.3g} − {game.expected:.3f})"
            for game in self.pairings[side].values()
        ]
        if len(games) > 1:
            name = f"{name} ({self.names.places[side]})"
        terms.append(games[0] if len(games) == 1 else f"[{' + '.join(games)}] / {len(games)}")
        change = self.after[player].rating - line.rating
        return [*sentences, f"{name}: {' × '.join(terms)} = {change:+z.2f}"]
