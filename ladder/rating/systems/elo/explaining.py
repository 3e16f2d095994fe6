"""Elo's sums for one match, in words."""

from dataclasses import dataclass
from itertools import combinations

from ladder.rating.events import Sides
from ladder.rating.lines import mean
from ladder.rating.results import Result
from ladder.rating.rules import Rules
from ladder.rating.systems.elo.formulas import LOWEST_WINNING_GAP
from ladder.rating.systems.elo.pairings import pairings
from ladder.rating.systems.interface import Lines, Names
from ladder.text import number


@dataclass
class Explanation:
    rules: Rules
    sides: Sides
    result: Result
    names: Names
    before: Lines
    after: Lines

    def __post_init__(self) -> None:
        self.ratings = [mean([self.before[each].rating for each in side]) for side in self.sides]
        self.pairings = [
            pairings(self.rules, self.ratings, self.result, side) for side in range(len(self.sides))
        ]

    def sentences(self) -> list[str]:
        count = len(self.sides)
        said = [
            f"{label} play at the mean of their ratings, {rating:.2f}."
            for label, rating, side in zip(self.names.sides, self.ratings, self.sides, strict=True)
            if len(side) > 1
        ]
        if count > 2:
            said.append(f"With {count} sides, each pair counts as a game at K / {count - 1}.")
        for side, other in combinations(range(count), 2):
            said += self._pair(side, other)
        if self.rules.margin != "none" and (self.result.ending or not self.result.scores):
            said.append("No margin counts, as there is no completed score.")
        elif self.rules.margin != "none" and (
            self.result.notation == "time" or self.result.has_dnf
        ):
            said.append("No margin counts between times, or against a side that did not finish.")
        if self.result.weight == 0:
            return [*said, "The weight is 0: the result is in the record, and moves no rating."]
        return said + [
            sentence
            for side, players in enumerate(self.sides)
            for player in players
            for sentence in self._change(side, player)
        ]

    def _pair(self, side: int, other: int) -> list[str]:
        rules, result, label = self.rules, self.result, self.names.sides[side]
        difference = self.ratings[side] - self.ratings[other]
        game = self.pairings[side][other]
        sums = f"{self.ratings[side]:.2f} − {self.ratings[other]:.2f}"
        if rules.home_advantage and result.home in (side, other):
            sign = 1 if result.home == side else -1
            difference += sign * rules.home_advantage
            where = self.names.at_home if sign > 0 else self.names.away
            sums += f" {'+' if sign > 0 else '−'} {number(rules.home_advantage)} {where}"
        capped = f", capped at {number(game.gap)}" if game.gap != difference else ""
        power = f"10^({-game.gap:z.2f} / {number(rules.scale)})"
        said = [
            f"Gap, {label} to {self.names.sides[other]}: {sums} = {difference:z.2f}{capped}",
            f"Expected score of {label}: 1 / (1 + {power}) = {game.expected:.3f}",
        ]
        if rules.margin != "none" and (scores := result.margin_scores(side, other)):
            own, theirs = scores
            if rules.margin == "share" and min(own, theirs) < 0:
                said.append("A score is below zero, so there are no shares, and the result counts.")
            elif rules.margin == "share":
                total = number(own + theirs)
                if result.lowest_won:
                    said.append("The lowest won, so each side takes the other's share.")
                said.append(
                    f"Score of {label}: {number(own)} of {total} points = {game.actual:.3f}"
                )
            else:
                said.append(self._margin(own - theirs, game.gap, game.factor))
        return said

    def _margin(self, lead: float, gap: float, factor: float) -> str:
        margin = number(abs(lead))
        if self.rules.margin == "goals":
            return f"A margin of {margin} multiplies K by {number(factor)}"
        if not lead:
            return f"A draw multiplies K by 2.2 × ln 2 = {factor:.3f}"
        held = max(gap if lead > 0 else -gap, LOWEST_WINNING_GAP)
        damping = f"(2.2 {'−' if held < 0 else '+'} {abs(held):.2f} / 1000)"
        return f"The margin multiplies K by ln({margin} + 1) × 2.2 / {damping} = {factor:.3f}"

    def _change(self, side: int, player: int) -> list[str]:
        name, line, result = self.names.players[player], self.before[player], self.result
        said, k = [], self.rules.k
        if tier := self.rules.tier(line.experience, line.peak):
            k, threshold = tier.k, number(tier.threshold)
            why = "fewer than {} matches" if tier.rule == "k_until" else "reached {}"
            said.append(f"{name} has {why.format(threshold)}, so their K is {number(k)}.")
        terms = [f"K {number(k)}"] + (
            [f"weight {number(result.weight)}"] if result.weight != 1 else []
        )
        games = [
            (f"{game.factor:.3f} × " if game.factor != 1 else "")
            + f"({game.actual:.3g} − {game.expected:.3f})"
            for game in self.pairings[side].values()
        ]
        if len(games) > 1:
            name = f"{name} ({self.names.places[side]})"
        terms.append(games[0] if len(games) == 1 else f"[{' + '.join(games)}] / {len(games)}")
        change = self.after[player].rating - line.rating
        return [*said, f"{name}: {' × '.join(terms)} = {change:+z.2f}"]
