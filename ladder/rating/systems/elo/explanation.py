"""Explaining how Elo rated one match."""

from dataclasses import dataclass
from itertools import combinations

from ladder.rating.events import Sides
from ladder.rating.lines import side_rating
from ladder.rating.results import Result
from ladder.rating.rules import Rules
from ladder.rating.systems.elo.formulas import LOWEST_WINNING_GAP
from ladder.rating.systems.elo.pairings import pairings
from ladder.rating.systems.interface import Lines, Names
from ladder.text import number


@dataclass
class Explanation:
    """One match, with its players' lines before and after it."""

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
        clamped = max(gap if lead > 0 else -gap, LOWEST_WINNING_GAP)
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
