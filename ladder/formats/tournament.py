"""A tournament as its facts leave it: who is in it, and how each fixture stands."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple

from ladder.formats.facts import Entrant, Fixture, Kind, Played, Step
from ladder.formats.groups import Way
from ladder.formats.knockout import is_for_third_place
from ladder.formats.tournament_rules import LeagueWays, TournamentRules, rules_for

GROUPED: tuple[Kind, ...] = ("boxes", "round-robin")
SEEDED: tuple[Kind, ...] = ("knockout", "swiss")

Status = Literal["pending", "open", "waiting", "played", "walkover", "both lost", "cancelled"]
Side = Entrant | None
"""None is not known yet. An empty entrant is nobody, as after a tie that both sides lost."""


@dataclass
class Seat:
    """An entrant's part in a tournament."""

    group: int | None
    """None for someone who waits for the next cycle."""
    first_step: Step
    left: int | None = None
    """The moment at which they withdrew."""
    is_expunged: bool = False
    away_until: date = date.min
    placed_by: int = 0
    """The number of the step that gave them their group."""

    @property
    def came(self) -> Way | None:
        """How they came from the cycle before."""
        way: Way | None = (self.first_step.options or {}).get("came")
        return way


class FixtureState(NamedTuple):
    """A fixture, with its sides as far as they are known."""

    fixture: Fixture
    sides: tuple[Side, Side]
    status: Status
    winner: Side = None
    played: Played | None = None
    is_awarded: bool = False
    follows: bool = True
    """False for a cup tie that was played by other sides than the earlier ties now give."""

    @property
    def loser(self) -> Side:
        if not self.winner:
            return self.winner
        return self.sides[self.sides[0] == self.winner]

    @property
    def is_settled(self) -> bool:
        return self.status not in ("pending", "open", "waiting")


@dataclass
class Tournament:
    """The facts of a tournament. `seats` are in order of seed."""

    kind: Kind
    league: LeagueWays
    fixtures: list[Fixture] = field(default_factory=list)
    results: list[Played] = field(default_factory=list)
    """Those that are not void. Of two for one fixture, the first holds it."""
    adjustments: dict[int, float] = field(default_factory=dict)
    """Points that were given or deducted, by player."""
    options: dict[str, Any] = field(default_factory=dict)
    closing: Step | None = None
    seats: dict[Entrant, Seat] = field(default_factory=dict)
    forfeits: dict[int | None, list[Step]] = field(default_factory=lambda: defaultdict(list))
    byes: list[Step] = field(default_factory=list)
    identity: int = 0
    """A random number that tells it from every other club's tournaments."""

    @property
    def rules(self) -> TournamentRules:
        kept = (self.closing and self.closing.options) or {}
        return rules_for(self.kind, {**self.options, **kept}, self.league)

    @property
    def active(self) -> list[Entrant]:
        """Those who are taking part, best seed first."""
        return [each for each, seat in self.seats.items() if seat.group and not seat.left]

    @property
    def waiting(self) -> list[Entrant]:
        """Those who have joined for the next cycle."""
        return [each for each, seat in self.seats.items() if not (seat.group or seat.left)]

    @property
    def drawn(self) -> list[Entrant]:
        """Those who are in the draw and the table, though they may have withdrawn since."""
        return [each for each, seat in self.seats.items() if seat.group and not seat.is_expunged]

    @property
    def everyone(self) -> set[Entrant]:
        """All who are named in it. As of an earlier day, some of them have no seat yet."""
        facts: list[Fixture | Played] = [*self.fixtures, *self.results]
        sides = {side for each in facts for side in each.sides if side}
        return {*self.seats, *sides, *(step.entrant for step in self.byes)}

    @property
    def group_count(self) -> int:
        return max((seat.group or 1 for seat in self.seats.values()), default=1)

    @property
    def last_round(self) -> int:
        return max((fixture.round or 0 for fixture in self.fixtures), default=0)

    @property
    def has_begun(self) -> bool:
        """Whether it has a result or a walkover."""
        return bool(self.results or any(self.forfeits.values()))

    @property
    def is_under_way(self) -> bool:
        """Whether it is too late for a new draw."""
        return self.has_begun or (self.kind == "swiss" and self.last_round > 1)

    @property
    def is_final(self) -> bool:
        """Whether it is closed, and no result waits that could still count in it."""
        return bool(self.closing) and all(played.counts for played in self.results)

    def take(self, steps: Iterable[Step]) -> None:
        """Apply steps, in order."""
        for step in steps:
            if step.kind == "rules":
                self.options |= step.options or {}
            elif step.kind == "close":
                self.closing = step
            elif step.kind == "forfeit":
                self.forfeits[step.fixture].append(step)
            elif step.kind == "identity":
                self.identity = int((step.options or {})["uuid"], 16)
            elif step.kind == "bye":
                self.byes.append(step)
            elif step.kind == "join" or step.entrant in self.seats:
                self._change_seat(step)

    def _change_seat(self, step: Step) -> None:
        seat = self.seats.setdefault(step.entrant, Seat(None if self.kind in GROUPED else 1, step))
        if step.kind == "withdraw":
            seat.left, seat.is_expunged = seat.left or step.moment, bool(step.options)
        elif step.kind == "away":
            seat.away_until = step.until or date.min
        else:
            seat.left, seat.is_expunged = None, False
            if self.kind in GROUPED:
                seat.group, seat.placed_by = step.place, step.id
            elif step.place:
                order = [each for each in self.drawn if each != step.entrant]
                order.insert(step.place - 1, step.entrant)
                self.seats = {each: self.seats[each] for each in order} | self.seats

    def states(self) -> list[FixtureState]:
        """Return how each fixture stands. An expunged entrant's are cancelled."""
        held = {played.fixture: played for played in reversed(self.results)}
        if self.kind == "knockout":
            return self._ties(held)
        return [self.state_of(each, each.sides, held.get(each.id)) for each in self.fixtures]

    def _ties(self, held: dict[int | None, Played]) -> list[FixtureState]:
        rounds, ties = self.last_round, dict[tuple[int, int], FixtureState]()
        heights = {
            side: (2 * each.slot + at) << (each.round or 1)
            for each in self.fixtures
            for at, side in enumerate(each.sides)
        }
        for fixture in sorted(self.fixtures, key=lambda each: (each.round, each.slot)):
            number, is_third = fixture.round or 1, is_for_third_place(fixture, rounds)
            sides: list[Side] = list(fixture.sides)
            for at in (0, 1):
                if earlier := ties.get((number - 1, at if is_third else 2 * fixture.slot + at)):
                    sides[at] = earlier.loser if is_third else earlier.winner
            played, due = held.get(fixture.id), set(sides)
            if played:
                sides = [*sorted(played.sides, key=lambda side: heights.get(side, 0))]
            state = self.state_of(fixture, (sides[0], sides[1]), played)
            ties[number, fixture.slot] = state._replace(follows=set(sides) == due)
        return list(ties.values())

    def state_of(
        self, fixture: Fixture, sides: tuple[Side, Side], played: Played | None
    ) -> FixtureState:
        """Return how a fixture stands, or would stand, between these sides."""
        first, second = sides
        if first is None or second is None:
            return FixtureState(fixture, sides, "pending")
        seats = [self.seats.get(first), self.seats.get(second)]
        if any(seat and seat.is_expunged for seat in seats):
            return FixtureState(fixture, sides, "cancelled", played=played)
        if played and not played.counts:
            return FixtureState(fixture, sides, "waiting", played=played)
        if played:
            result = played.result
            winner = played.sides[result.places.index(1)] if result.places != (1, 1) else None
            return FixtureState(fixture, sides, "played", winner, played)
        forfeited = {step.entrant for step in self.forfeits.get(fixture.id, ())} & {first, second}
        if len(forfeited) == 2:
            return FixtureState(fixture, sides, "both lost", (), is_awarded=True)
        if forfeited:
            winner = second if first in forfeited else first
            return FixtureState(fixture, sides, "walkover", winner, is_awarded=True)
        gone = [self._left(first), self._left(second)]
        if gone == [None, None]:
            return FixtureState(fixture, sides, "open")
        if self.kind in GROUPED:
            return FixtureState(fixture, sides, "cancelled")
        # Someone who leaves later keeps the walkover that they had.
        first_stays = gone[0] is None or (gone[1] is not None and gone[0] > gone[1])
        return FixtureState(fixture, sides, "walkover", first if first_stays else second)

    def _left(self, side: Entrant) -> int | None:
        """Return when a side withdrew, if it has. An empty side was gone from the start."""
        return self.seats[side].left if side in self.seats else None if side else 0
