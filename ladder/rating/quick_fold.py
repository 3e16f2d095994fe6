"""A fold for the final ratings alone, under rules by which nothing else of a player matters."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import islice

from ladder.rating.blocks import SINGLES, Block, MatchKind
from ladder.rating.events import Adjustment, Event, Match, RuleChange, Start, players_in
from ladder.rating.fold import Fold
from ladder.rating.lines import mean
from ladder.rating.rules import Rules
from ladder.rating.systems.elo import PairingAt, pairing_at

_Step = tuple[PairingAt, float, MatchKind | None]
"""A kind's pairing and its K times its weight. The kind comes too, unless it is singles."""


def needs_ratings_alone(changes: Sequence[RuleChange]) -> bool:
    """Whether a league has always had Elo with one K for all, and no decay."""
    rules = Rules()
    for change in changes:
        rules = rules.changed(change.changes)
        if rules.system != "elo" or rules.k_until or rules.k_above or rules.decay:
            return False
    return True


class QuickFold:
    """Gives the ratings that `Fold` does, where `needs_ratings_alone`.

    It rates matches of two sides on a plain list, and hands every other event to a `Fold`.
    """

    def __init__(self, rules: Rules, starts: Mapping[int, Start], largest_id: int) -> None:
        self._fold, self._starts = Fold(rules, starts, ratings_only=True), starts
        self.ratings = [rules.start] * (largest_id + 1)
        """By player id."""
        self._unsettled: list[Block] = []
        """The blocks whose players have ratings that the `Fold` has not been given."""
        self._take_over()

    def run(self, events: Iterable[Block | Event]) -> "QuickFold":
        """Apply the events in order."""
        for event in events:
            if isinstance(event, Block):
                self._rate(event)
                self._unsettled += [event] if event else []
                continue
            self._settle()
            self._fold.run([event])
            if isinstance(event, Adjustment):
                self.ratings[event.player] = self._fold.lines[event.player].rating
            else:
                self._take_over()
        return self

    def _rate(self, block: Block) -> None:
        # A replay of a million matches spends nearly half of its time in this loop.
        steps = map(list(map(self._step_for, block.kinds)).__getitem__, block.kind_numbers)
        ratings, players = self.ratings, iter(block.players)
        for (pairing, k, kind), first, second in zip(steps, players, players, strict=True):
            if kind is None:
                one, two = ratings[first], ratings[second]
                change = k * pairing(one - two)[4]
                ratings[first] = one + change
                ratings[second] = two - change
                continue
            sides = kind.sides_of((first, second, *islice(players, sum(kind.sizes) - 2)))
            if len(sides) > 2:
                self._rate_in_fold(Match(block.moments[0], 0, 0, sides, kind.result, kind.label))
                continue
            one, two = (mean([ratings[player] for player in side]) for side in sides)
            change = k * pairing(one - two)[4]
            for player in sides[0]:
                ratings[player] += change
            for player in sides[1]:
                ratings[player] -= change

    def _rate_in_fold(self, match: Match) -> None:
        players = players_in(match.sides)
        self._hand_over(players, match.moment)
        lines = self._fold.run([match]).lines
        for player in players:
            self.ratings[player] = lines[player].rating

    def _settle(self) -> None:
        if blocks := self._unsettled:
            self._hand_over(
                set().union(*(block.players for block in blocks)), blocks[-1].moments[-1]
            )
            blocks.clear()

    def _hand_over(self, players: Iterable[int], moment: int) -> None:
        """Give the `Fold` some ratings. Of the moment, it matters only that they have played."""
        for player in players:
            line = self._fold.lines[player]
            line.rating, line.last_played = self.ratings[player], moment

    def _take_over(self) -> None:
        """Go on from the `Fold`'s rules and ratings. Others have what they would start with."""
        rules, ratings = self._fold.rules, self.ratings
        self._step_for = cache(partial(_step, rules.in_use()))
        ratings[:] = [rules.start] * len(ratings)
        for player, start in self._starts.items():
            ratings[player] = rules.start if start.rating is None else start.rating
        for player, line in self._fold.lines.items():
            ratings[player] = line.rating


def _step(rules: Rules, kind: MatchKind) -> _Step:
    sizes, result, label = kind
    weight = result.weighted(rules.weight_of(label)).weight
    return pairing_at(rules, result, 0, 1), rules.k * weight, None if sizes == SINGLES else kind
