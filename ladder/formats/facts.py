"""The facts of a competition, as plain values: its steps, challenges, fixtures and results."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Literal, NamedTuple

from ladder.rating.moments import day_of
from ladder.rating.results import Result

Kind = Literal["challenge", "boxes", "round-robin", "knockout", "swiss", "social", "table"]
Pairing = Literal["americano", "mexicano", "balanced"]
Answer = Literal["accept", "decline", "cancel"]
StepKind = (
    Literal["rules", "join", "withdraw", "move", "away", "close", "award", "forfeit", "bye"]
    | Literal["identity", "undated", "source", "seeding", "rating", "round", "requested bye"]
    | Literal["sit out"]
    | Answer
)

Entrant = tuple[int, ...]
"""The id of a player or a squad, or those of a pair in rising order."""


def entrant_of(players: Iterable[int | None]) -> Entrant:
    """Return the entrant that these players make, in whichever order they are given."""
    return tuple(sorted(filter(None, players)))


def entrant_after_merges(players: Iterable[int], merges: Mapping[int, int]) -> Entrant:
    """Return the entrant that stored players make now, where one may have been merged since."""
    return entrant_of(merges.get(player, player) for player in players)


class Challenge(NamedTuple):
    """A challenge, with what is known of its results, which may be dated after a deadline."""

    moment: int
    seq: int
    id: int
    challenger: Entrant
    defender: Entrant
    reply_by: date
    play_by: date
    was_entered: bool = False
    """Whether a result accepts it: one that counts, or any that was entered in time, even void."""
    is_held: bool = False
    """Whether a result of it waits to be confirmed, or is disputed."""
    match: int | None = None
    """The result that counts."""
    had_result: bool = False
    """Whether a result is linked to it, even a void one."""
    seemed_over: int | None = None
    """The moment from which its sides could take it to be over, though a correction reopens it."""

    def seemed_over_at(self, moment: int) -> bool:
        return self.seemed_over is not None and self.seemed_over <= moment

    @property
    def has_result(self) -> bool:
        return self.is_held or self.match is not None

    @property
    def sides(self) -> tuple[Entrant, Entrant]:
        return self.challenger, self.defender

    def rival_of(self, entrant: Entrant) -> Entrant:
        return self.defender if entrant == self.challenger else self.challenger


class Step(NamedTuple):
    """Something that a person did, other than to challenge or to play."""

    moment: int
    seq: int
    kind: StepKind
    entrant: Entrant = ()
    challenge: Challenge | None = None
    place: int | None = None
    """A position, a seed or a group, as the kind of competition has them. Or a Swiss's round."""
    until: date | None = None
    options: Mapping[str, Any] | None = None
    fixture: int | None = None
    id: int = 0


class Played(NamedTuple):
    """A match of the competition. One that does not count yet still accepts a challenge.

    Between squads it is a whole card, and its `match` is 0.
    """

    moment: int
    seq: int
    match: int
    sides: tuple[Entrant, ...]
    result: Result
    counts: bool = True
    challenge: Challenge | None = None
    fixture: int | None = None
    is_void: bool = False

    @property
    def away(self) -> Entrant | None:
        """Of two sides, the one that had Black or was not at home, if the result says."""
        home = self.result.home
        return None if home is None or len(self.sides) != 2 else self.sides[1 - home]


class Adjusted(NamedTuple):
    """Points that were given to a player by hand, or deducted."""

    seq: int
    player: int
    amount: float


class Fixture(NamedTuple):
    """A match to be played. A side is empty where an earlier cup tie decides it."""

    sides: tuple[Entrant, Entrant]
    group: int = 1
    round: int | None = None
    slot: int = 0
    home: int | None = None
    """The index of the side that is at home, or has White."""
    due: int | None = None
    """The moment for which it is set."""
    timed: bool = False
    note: str | None = None
    id: int = 0
    is_arranged: bool = False
    """Whether someone has given it another day, round or home side than the draw did."""
    is_fixed: bool = False
    """Whether it is a board of a Swiss that was paired by hand."""

    @property
    def day(self) -> date | None:
        """The day for which it is set."""
        return day_of(self.due) if self.due else None

    def as_edit_of(self, old: "Fixture") -> "Fixture":
        """Return it marked as arranged, if it differs from an old version in more than a note."""
        return self._replace(is_arranged=old.is_arranged or self._replace(note=old.note) != old)


Fact = Challenge | Step | Played
