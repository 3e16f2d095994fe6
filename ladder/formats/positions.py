"""A challenge ladder as it stands: who is where, and which challenges are open."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal, NamedTuple

from ladder.formats.breaches import Breach
from ladder.formats.facts import Challenge, Entrant
from ladder.rating.moments import Position

Movement = Literal["leapfrog", "swap"]
Status = Literal["open", "accepted", "played", "forfeited", "lapsed", "awarded", "cancelled"]


class LadderRules(NamedTuple):
    """docs/challenges.md says what each of these does."""

    reach: int = 4
    movement: Movement = "leapfrog"
    reply_days: int = 5
    play_days: int = 14
    rematch_days: int = 7
    idle_days: int = 0
    idle_drop: int = 2


@dataclass(slots=True)
class Seat:
    """What the ladder knows of an entrant, besides their position."""

    idle_since: date
    away_until: date = date.min
    entries: int = 1
    """More than one where two entrants were merged. It takes as many withdrawals to leave."""
    wins: int = 0
    draws: int = 0
    losses: int = 0
    scored: float = 0
    conceded: float = 0


class Rest(NamedTuple):
    """Why one side must wait before it challenges another again, and since when."""

    since: date
    cause: Literal["played", "waiting", "cancelled", "lapsed"]


class Cause(NamedTuple):
    """Why positions changed: what an entrant did, and against whom."""

    kind: Literal["join", "withdraw", "move", "idle", "win", "forfeit", "award"]
    entrant: Entrant
    rival: Entrant = ()
    match: int | None = None
    challenge: int | None = None

    @property
    def sides(self) -> tuple[Entrant, Entrant]:
        return self.entrant, self.rival


class Change(NamedTuple):
    """One entrant's change of position. None is off the ladder."""

    moment: int
    entrant: Entrant
    before: int | None
    after: int | None
    cause: Cause


@dataclass
class Ladder:
    """A ladder on a day, whose deadlines have passed up to that day's start."""

    day: date
    rules: LadderRules = field(default_factory=LadderRules)
    order: list[Entrant] = field(default_factory=list)
    seats: dict[Entrant, Seat] = field(default_factory=dict)
    open: dict[int, Challenge] = field(default_factory=dict)
    statuses: dict[int, Status] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    ended_unplayed: dict[int, Status] = field(default_factory=dict)
    """How each challenge of its whole history ended, unless it was played."""
    revived: set[int] = field(default_factory=set)
    """The open challenges that a forfeit or an award would have ended, but for a later result."""
    rests: dict[tuple[Entrant, Entrant], Rest] = field(default_factory=dict)
    """By challenger and defender. Some may be over."""
    cancelled_at: dict[int, Position] = field(default_factory=dict)
    """When the rules cancelled a challenge. No later match is its result."""
    breaches: list[Breach] = field(default_factory=list)
    """Those of its whole history, but for matches out of reach before its checkpoint."""
    has_old_rules: bool = False
    """Whether it is folded as before format 0014, because it was closed then."""
    is_closed: bool = False
    resumed_on: date | None = None
    """The day of the checkpoint that it was folded from. It lacks the history before that."""
    last_moment: int = 0
    """The moment of the latest fact that was folded."""

    def position(self, entrant: Entrant) -> int:
        return self.order.index(entrant) + 1

    def positions(self) -> dict[Entrant, int]:
        return {entrant: position for position, entrant in enumerate(self.order, 1)}

    def entrant_with(self, player: int) -> Entrant | None:
        return next((entrant for entrant in self.order if player in entrant), None)

    def has_history_since(self, day: date) -> bool:
        """Whether it holds every challenge and every change of position from this day on."""
        return self.resumed_on is None or self.resumed_on < day

    def status_of(self, challenge: Challenge) -> Status:
        """Return where a challenge stands, even if it ended before the checkpoint."""
        status = self.statuses.get(challenge.id) or self.ended_unplayed.get(challenge.id)
        return status or ("played" if challenge.match else "cancelled")

    def is_away(self, entrant: Entrant) -> bool:
        return self.seats[entrant].away_until >= self.day

    def busy(self) -> dict[Entrant, Challenge]:
        """Return the open challenge of each entrant who has one."""
        return {side: challenge for challenge in self.open.values() for side in challenge.sides}

    def rest_of(self, challenger: Entrant, defender: Entrant) -> Rest | None:
        """Return why it is too soon for one side to challenge another again, if it is."""
        rest = self.rests.get((challenger, defender))
        return rest if rest and self.day < self.end_of_rest(rest) else None

    def end_of_rest(self, rest: Rest) -> date:
        return rest.since + timedelta(self.rules.rematch_days)

    def present_rests(self) -> dict[tuple[Entrant, Entrant], Rest]:
        return {sides: rest for sides, rest in self.rests.items() if self.rest_of(*sides)}

    def in_reach(self, entrant: Entrant) -> list[Entrant]:
        """Return the entrants within reach above one, highest first. Those away are skipped."""
        above = self.order[: self.order.index(entrant)]
        return [other for other in above if not self.is_away(other)][-self.rules.reach :]

    def can_reach(self, challenger: Entrant, defender: Entrant) -> bool:
        """Whether the defender is above the challenger, and within reach."""
        own, theirs = self.order.index(challenger), self.order.index(defender)
        between = (other for other in self.order[theirs + 1 : own] if not self.is_away(other))
        return theirs < own and (not self.rules.reach or len(list(between)) < self.rules.reach)

    def are_near(self, sides: tuple[Entrant, ...]) -> bool:
        """Whether the higher of two sides is within the lower one's reach."""
        return self.can_reach(*sides) or self.can_reach(*sides[::-1])
