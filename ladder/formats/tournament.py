"""A tournament's state: who is in it, and how each fixture stands."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from ladder.formats.facts import Adjusted, Entrant, Fixture, Played, Step
from ladder.formats.scorecards import Rubber
from ladder.formats.scoring import LeagueDefaults, Scoring
from ladder.rating.results import Outcome

if TYPE_CHECKING:
    from ladder.formats.interface import TournamentFormat

Direction = Literal["up", "down", "stays", "new"]
"""How an entrant goes from one cycle to the next."""
Status = Literal["pending", "open", "waiting", "played", "walkover", "both lost", "cancelled"]
KnownSide = Entrant | None
"""None is not known yet. An empty entrant is nobody, as after a tie that both sides lost."""


@dataclass
class Seat:
    """An entrant's place in a tournament."""

    group: int | None
    """None for someone who waits for the next cycle."""
    first_step: Step
    left: int | None = None
    """The moment at which they withdrew."""
    is_expunged: bool = False
    away_until: date = date.min
    placed_by: int = 0
    """The number of the step that gave them their group."""
    is_of_the_draw: bool = True
    """Whether they were entered at the start, and before anyone had withdrawn."""
    successor: Entrant | None = None
    """Who took over their unplayed fixtures."""
    successors_round: int = 0
    """The first round that the successor plays."""

    @property
    def arrival(self) -> Direction | None:
        """How they ended the cycle before, where this one was drawn before format 0014."""
        direction: Direction | None = (self.first_step.options or {}).get("came")
        return direction


class FixtureState(NamedTuple):
    """A fixture, with its sides as far as they are known."""

    fixture: Fixture
    sides: tuple[KnownSide, KnownSide]
    status: Status
    winner: KnownSide = None
    played: Played | None = None
    is_awarded: bool = False
    follows: bool = True
    """False for a cup tie that was played by other sides than the earlier ties now give."""

    @property
    def loser(self) -> KnownSide:
        if not self.winner:
            return self.winner
        return self.sides[self.sides[0] == self.winner]

    @property
    def home(self) -> KnownSide:
        """The side that is at home, if one is."""
        return None if self.fixture.home is None else self.sides[self.fixture.home]

    @property
    def away(self) -> KnownSide:
        """The side that has Black or is not at home: as its result says, or else as it is drawn."""
        drawn = None if self.fixture.home is None else self.sides[1 - self.fixture.home]
        return (self.played and self.played.away) or drawn

    @property
    def as_fixture(self) -> Fixture:
        """The fixture with the sides that it has now."""
        return self.fixture._replace(sides=(self.sides[0] or (), self.sides[1] or ()))

    @property
    def is_settled(self) -> bool:
        return self.status not in ("pending", "open", "waiting")


class RequestedBye(NamedTuple):
    """A round that an entrant of a Swiss sits out, with the result whose points it earns."""

    worth: Outcome
    step: int


class Outline(NamedTuple):
    """What is known of a whole tournament where only some of its groups have been read."""

    entrants: int
    group_count: int
    fixtures: int
    settled: int
    lowest_won: bool | None
    """Whether the lower score won the first result that scores decided, if there is one."""


class Excerpt(NamedTuple):
    """The groups of a tournament that have been read, and the outline of all of it."""

    groups: Collection[int]
    whole: Outline


@dataclass
class Tournament:
    """The facts of a tournament. `seats` are in order of seed."""

    format_type: "type[TournamentFormat]"
    league: LeagueDefaults
    fixtures: list[Fixture] = field(default_factory=list)
    results: list[Played] = field(default_factory=list)
    """Those that are not void. Of two for one fixture, the first is its result."""
    adjustments: list[Adjusted] = field(default_factory=list)
    options: dict[str, object] = field(default_factory=dict)
    closing: Step | None = None
    seats: dict[Entrant, Seat] = field(default_factory=dict)
    forfeits: dict[int | None, list[Step]] = field(default_factory=lambda: defaultdict(list))
    """The awards by fixture: a step for each side that loses, and one for a side that wins."""
    byes: list[Step] = field(default_factory=list)
    """Those that the pairing of a Swiss gave, or the rests of a social evening."""
    requested_byes: dict[tuple[Entrant, int], RequestedBye] = field(default_factory=dict)
    """By entrant and round."""
    round_steps: dict[int, Step] = field(default_factory=dict)
    """How each round of a Swiss was paired. Rounds from before format 0015 have none."""
    rubbers: dict[int, list[Rubber]] = field(default_factory=dict)
    """Those of each card that is among the `results`, by its fixture."""
    draft_fixtures: list[Fixture] = field(default_factory=list)
    draft_byes: list[Step] = field(default_factory=list)
    """With `draft_fixtures`, the round that is a draft. It is not among the others."""
    sit_outs: set[Entrant] = field(default_factory=set)
    """Those who have asked to be left out of the next cycle."""
    kept_ratings: dict[Entrant, dict[str, float | None]] = field(default_factory=dict)
    """The "official" and the "club" rating that an import or the closing has fixed."""
    ratings: dict[Entrant, float] = field(default_factory=dict)
    """Each entrant's rating in it. They are given only where a tie-break needs them."""
    seeding: str | None = None
    """The order in which a Swiss was seeded, which gives a latecomer their seed."""
    name: str = ""
    venues: dict[int, str] = field(default_factory=dict)
    """Where each player who has a venue plays at home."""
    last_old_match: int = 0
    """Results up to this one are from before format 0014, and keep the points that they had."""
    has_old_closing: bool = False
    earlier_fixtures: list[Fixture] = field(default_factory=list)
    """Those of the cycle before. They are given only for a draw."""
    has_old_rules: bool = False
    """Whether its table is worked out as before format 0014, because it was closed then."""
    excerpt: Excerpt | None = None
    """It is given if the fixtures, results and seats are only those of some groups."""
    format: "TournamentFormat" = field(init=False)
    """Its format, under the rules that are in force."""
    group_count: int = field(init=False)
    has_replacements: bool = field(init=False)

    def __post_init__(self) -> None:
        self._derive()

    def _derive(self) -> None:
        """Work out the number of groups, and the rules that are in force."""
        seated = max((seat.group or 1 for seat in self.seats.values()), default=1)
        self.group_count = self.excerpt.whole.group_count if self.excerpt else seated
        self.has_replacements = any(seat.successor for seat in self.seats.values())
        kept_at_closing = (self.closing and self.closing.options) or {}
        self.has_old_rules |= bool(self.closing and self.has_old_closing)
        # A league may change which way its scores go, but those that are on file do not.
        lowest_won = None if self.has_old_rules or self.format_type.has_courts else self._lowest_won
        direction = {} if lowest_won is None else {"lowest_wins": lowest_won}
        self.format = self.format_type.from_options(
            {**direction, **self.options, **kept_at_closing}, self.league
        )

    @property
    def _lowest_won(self) -> bool | None:
        if self.excerpt:
            return self.excerpt.whole.lowest_won
        results = (played.result for played in self.results)
        return next((result.lowest_won for result in results if result.is_won_on_scores), None)

    def outline(self, states: list[FixtureState] | None = None) -> Outline:
        """Count its entrants, groups and fixtures, whose `states` a caller may already have."""
        if self.excerpt:
            return self.excerpt.whole
        states, entrants = states or self.states(), set(self.active)
        for played in self.results if self.format.is_open_to_all else ():
            sides = (side for side in played.sides if played.counts and side not in self.seats)
            entrants |= {(player,) for side in sides for player in side} - self.seats.keys()
        settled = sum(state.is_settled for state in states)
        return Outline(len(entrants), self.group_count, len(states), settled, self._lowest_won)

    @property
    def groups(self) -> list[int]:
        """The numbers of the groups that have been read."""
        return sorted(self.excerpt.groups if self.excerpt else range(1, self.group_count + 1))

    @property
    def guesses_old_scores(self) -> bool:
        return bool(self.last_old_match) and "scores_are" not in self.options

    @property
    def uses_stand_ins(self) -> bool:
        """Whether its tie-breaks follow FIDE on rounds that were not played."""
        return self.format.has_boards and not self.has_old_rules

    @property
    def draft_round(self) -> int | None:
        """The number of the round that only organisers see yet, if there is one."""
        drafts = (at for at, step in self.round_steps.items() if (step.options or {})["is_draft"])
        return next(drafts, None)

    def with_draft_round(self) -> Self:
        """Return it as it would be with its draft round among the others."""
        if not self.draft_fixtures:
            return self
        fixtures, byes = self.fixtures + self.draft_fixtures, self.byes + self.draft_byes
        return replace(self, fixtures=fixtures, byes=byes, draft_fixtures=[], draft_byes=[])

    def scoring_for(self, played: Played) -> Scoring:
        """Return the rules by which a result earns points."""
        is_old = self.guesses_old_scores and 0 < played.match <= self.last_old_match
        scoring = self.format.scoring
        return scoring._replace(scores_are="guessed") if is_old else scoring

    @property
    def results_in_time(self) -> list[Played]:
        """Its results, but for any that was played after it closed."""
        if self.closing is None or self.has_old_rules:
            return self.results
        return [played for played in self.results if played.moment <= self.closing.moment]

    def is_for(self, adjusted: Adjusted, entrant: Entrant) -> bool:
        """Whether an adjustment is an entrant's. Of a player's pairs, it is their latest's then."""
        if adjusted.player not in entrant:
            return False
        joined = {
            side: seat.first_step.seq
            for side, seat in self.seats.items()
            if adjusted.player in side and seat.first_step.seq < adjusted.seq
        }
        is_plain = self.has_old_rules or entrant not in self.seats or not joined
        return is_plain or entrant == max(joined, key=joined.__getitem__)

    def venue_of(self, entrant: KnownSide) -> str | None:
        """Return where an entrant plays at home. A pair has that of either player."""
        return next(filter(None, map(self.venues.get, entrant or ())), None)

    @property
    def active(self) -> list[Entrant]:
        """Those who are taking part, best seed first."""
        return [entrant for entrant, seat in self.seats.items() if seat.group and not seat.left]

    @property
    def waiting(self) -> list[Entrant]:
        """Those who have joined for the next cycle."""
        return [entrant for entrant, seat in self.seats.items() if not (seat.group or seat.left)]

    @property
    def withdrawn(self) -> set[Entrant]:
        return {entrant for entrant, seat in self.seats.items() if seat.left}

    @property
    def drawn(self) -> list[Entrant]:
        """Those who are in the draw and the table, though they may have withdrawn since.

        Whoever was replaced is there only if they have a result, a walkover or a bye.
        """
        gone = {entrant for entrant, seat in self.seats.items() if seat.successor}
        if gone:
            gone -= {side for played in self.results for side in played.sides}
            gone -= {step.entrant for step in chain(self.byes, *self.forfeits.values())}
        return [
            entrant
            for entrant, seat in self.seats.items()
            if seat.group and not seat.is_expunged and entrant not in gone
        ]

    @property
    def all_entrants(self) -> set[Entrant]:
        """All who are named in it. As of an earlier day, some of them have no seat yet."""
        facts: list[Fixture | Played] = [*self.fixtures, *self.results]
        sides = {side for fact in facts for side in fact.sides if side}
        return {*self.seats, *sides, *(step.entrant for step in self.byes)}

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
        return self.has_begun or (self.format.has_boards and self.last_round > 1)

    @property
    def is_final(self) -> bool:
        """Whether it is closed, and no result waits that could still count in it."""
        return bool(self.closing) and all(played.counts for played in self.results)

    def present_on(self, day: date) -> list[Entrant]:
        """Return those who are taking part and are not away on a day."""
        return [entrant for entrant in self.active if self.seats[entrant].away_until < day]

    def group_title(self, group: int) -> str:
        """Name a group, as in "Box 2"."""
        return f"{self.format.wording.group.capitalize()} {group}"

    def rule_sentences(self) -> list[str]:
        sentences = self.format.rule_sentences(self.group_count)
        if self.guesses_old_scores and self.format.scoring.game_points:
            sentences.append("Results from before the upgrade keep the points that they had.")
        return sentences

    def apply(self, steps: Iterable[Step]) -> None:
        """Apply steps, in order."""
        has_leaver = False
        for step in steps:
            has_leaver |= step.kind == "withdraw"
            if step.kind in ("join", "withdraw", "move", "away"):
                if step.kind == "join" or step.entrant in self.seats:
                    self._change_seat(step, has_leaver)
            else:
                self._note(step)
        if draft := self.draft_round:
            self.draft_fixtures += [fixture for fixture in self.fixtures if fixture.round == draft]
            self.draft_byes += [step for step in self.byes if step.place == draft]
            self.fixtures = [fixture for fixture in self.fixtures if fixture.round != draft]
            self.byes = [step for step in self.byes if step.place != draft]
        self._derive()

    def _note(self, step: Step) -> None:
        options, number = step.options or {}, step.place or 0
        match step.kind:
            case "rules":
                self.options |= options
            case "close":
                self.closing = step
            case "forfeit" | "award":
                self.forfeits[step.fixture].append(step)
            case "bye":
                self.byes.append(step)
            case "requested bye":
                self.requested_byes[step.entrant, number] = RequestedBye(options["worth"], step.id)
            case "round":
                self.round_steps[number] = step
            case "rating":
                self.kept_ratings.setdefault(step.entrant, {}).update(options)
            case "sit out":
                self.sit_outs.add(step.entrant)
            case "seeding":
                self.seeding = options["order"]

    def _change_seat(self, step: Step, has_leaver: bool) -> None:
        has_groups = self.format.placement == "group"
        start = next((seat.first_step.moment for seat in self.seats.values()), step.moment)
        is_of_the_draw = step.moment == start and not has_leaver
        new = Seat(None if has_groups else 1, step, is_of_the_draw=is_of_the_draw)
        seat = self.seats.setdefault(step.entrant, new)
        if step.kind == "withdraw":
            seat.left, seat.is_expunged = seat.left or step.moment, bool(step.options)
        elif step.kind == "away":
            seat.away_until = step.until or date.min
        else:
            seat.left, seat.is_expunged = None, False
            options = step.options or {}
            for other in self.seats.values() if "replaces" in options else ():
                if other.first_step.id == options["replaces"]:
                    other.successor, other.successors_round = step.entrant, options["round"]
            if has_groups:
                seat.group, seat.placed_by = step.place, step.id
            elif step.place:
                order = [entrant for entrant in self.drawn if entrant != step.entrant]
                order.insert(step.place - 1, step.entrant)
                self.seats = {entrant: self.seats[entrant] for entrant in order} | self.seats

    def states(self) -> list[FixtureState]:
        """Return the state of each fixture. An expunged entrant's are cancelled."""
        results = {played.fixture: played for played in reversed(self.results_in_time)}
        return self.format.fixture_states(self, results)

    def states_for(self, entrant: Entrant) -> list[FixtureState]:
        """Return the states of one entrant's fixtures."""
        entrants_in = self.format.entrants_in
        return [
            state
            for state in self.states()
            if any(entrant in entrants_in(side) for side in state.sides if side)
        ]

    def has_result(self, entrant: Entrant) -> bool:
        """Whether an entrant has a result, even one that waits, or a walkover that was awarded."""
        return any(state.played or state.is_awarded for state in self.states_for(entrant))

    def state_of(
        self, fixture: Fixture, sides: tuple[KnownSide, KnownSide], played: Played | None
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
        forfeited = self._forfeited(fixture, {first, second})
        if len(forfeited) == 2:
            return FixtureState(fixture, sides, "both lost", (), is_awarded=True)
        if forfeited:
            winner = second if first in forfeited else first
            return FixtureState(fixture, sides, "walkover", winner, is_awarded=True)
        left_at = [self._left_at(first), self._left_at(second)]
        if left_at == [None, None]:
            return FixtureState(fixture, sides, "open")
        if self.format.placement == "group":
            return FixtureState(fixture, sides, "cancelled")
        # Someone who leaves later keeps the walkover that they had.
        first_stays = left_at[0] is None or (left_at[1] is not None and left_at[0] > left_at[1])
        return FixtureState(fixture, sides, "walkover", first if first_stays else second)

    def _forfeited(self, fixture: Fixture, sides: set[Entrant]) -> set[Entrant]:
        """Return who has forfeited a fixture. An award holds only between the sides that it had."""
        steps = self.forfeits.get(fixture.id, ())
        holds = self.has_old_rules or all(step.entrant in sides for step in steps)
        return {step.entrant for step in steps if holds and step.kind == "forfeit"} & sides

    def sides_now(
        self, fixture: Fixture, sides: Sequence[KnownSide], played: Played | None
    ) -> tuple[KnownSide, KnownSide]:
        """Return who plays a fixture: each side's successor, unless a leaver has settled it."""
        if not self.has_replacements:
            return sides[0], sides[1]
        settled_by = {step.entrant for step in self.forfeits.get(fixture.id, ())}
        settled_by.update(played.sides if played else ())
        heirs = {self.heir_of(side, fixture.round): side for side in settled_by}
        first, second = (self.heir_of(side, fixture.round) if side else side for side in sides)
        return heirs.get(first or (), first), heirs.get(second or (), second)

    def heir_of(self, side: Entrant, round: int | None = None) -> Entrant:
        """Return who has a side's place now, or who has it in one round."""
        while (seat := self.seats.get(side)) and seat.successor:
            if round is not None and round < seat.successors_round:
                break
            side = seat.successor
        return side

    def _left_at(self, side: Entrant) -> int | None:
        """Return when a side withdrew, if it has. An empty side was gone from the start."""
        return self.seats[side].left if side in self.seats else None if side else 0


def by_sides(states: Iterable[FixtureState]) -> dict[frozenset[KnownSide], list[FixtureState]]:
    """Index fixtures by their two sides. Sides that have none give an empty list."""
    index = defaultdict(list)
    for state in states:
        index[frozenset(state.sides)].append(state)
    return index
