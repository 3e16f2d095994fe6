"""The fold: a league's events, taken in order, give its ratings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from ladder.rating.events import Adjustment, Event, Match, RuleChange, SeasonStart, Start
from ladder.rating.formulas import regressed
from ladder.rating.pairings import against_all, mean, pairing
from ladder.rating.results import DRAW, LOSS, WIN, Outcome
from ladder.rating.rules import Rules

Cause = Literal["match", "adjustment", "season"]
FORM_LENGTH = 5

_OUTCOMES = {each.places: (each.outcome(0), each.outcome(1)) for each in (WIN, DRAW, LOSS)}


@dataclass(slots=True)
class Line:
    """Where a player stands, and all that the fold needs to go on from there."""

    rating: float
    peak: float
    experience: int
    """Rated matches, here and elsewhere. A walkover is none."""
    wins: int = 0
    draws: int = 0
    losses: int = 0
    form: str = ""
    """The latest outcomes, newest last."""
    last_played: int = 0
    """The moment of the latest match, or 0."""

    @classmethod
    def starting(cls, start: Start | None, rules: Rules) -> "Line":
        """Return the line of a player who has had no event yet."""
        rating = rules.start if start is None or start.rating is None else start.rating
        return cls(rating, rating, start.games if start else 0)

    @property
    def games(self) -> int:
        """The matches in the record."""
        return self.wins + self.draws + self.losses


class Step(NamedTuple):
    """One row of the rating history: what an event did to a player, then their `Line` after it."""

    moment: int
    seq: int
    slot: int
    player_id: int
    match_id: int | None
    cause: Cause
    expected: float | None
    k: float | None
    """The player's K, times the match's weight and its margin's factor."""
    rating_before: float
    rating: float
    peak: float
    experience: int
    wins: int
    draws: int
    losses: int
    form: str
    last_played: int


class Fold:
    """The state of a league part-way through its events.

    It begins with the league's first rules. To resume, pass the lines as they stood, and run the
    earlier rule changes before the remaining events.
    """

    def __init__(
        self,
        rules: Rules,
        starts: Mapping[int, Start] | None = None,
        lines: dict[int, Line] | None = None,
        on_step: Callable[[Step], object] | None = None,
    ) -> None:
        self.rules = rules
        self.lines = {} if lines is None else lines
        self.tiered_matches = 0
        """In how many matches a tier, not `k`, gave someone their K."""
        self._first_start = rules.start
        self._starts = starts or {}
        self._on_step = on_step
        self._last_tiered: Match | None = None

    def line(self, player: int) -> Line:
        """Return a player's line, starting it if this is their first event."""
        if player not in self.lines:
            self.lines[player] = Line.starting(self._starts.get(player), self.rules)
        return self.lines[player]

    def run(self, events: Iterable[Event]) -> "Fold":
        """Apply the events in order."""
        for event in events:
            if isinstance(event, Match):
                self._play(event)
            elif isinstance(event, RuleChange):
                self.rules = self.rules.changed(event.changes)
            elif isinstance(event, SeasonStart):
                self._regress(event)
            else:
                rating = self.line(event.player).rating if event.relative else 0.0
                self._set(event, 0, event.player, rating + event.amount, "adjustment")
        return self

    def _play(self, match: Match) -> None:
        sides, result = match.sides, match.result
        if len(sides) == 2 and len(sides[0]) == 1 == len(sides[1]):
            # The same sums as below, several times faster, for what nearly every match is.
            (first,), (second,) = sides
            one = self.lines.get(first) or self.line(first)
            two = self.lines.get(second) or self.line(second)
            _, expected, actual, factor = pairing(self.rules, one.rating - two.rating, result, 0, 1)
            gain = factor * (actual - expected)
            own, theirs = _OUTCOMES[result.places]
            self._move(match, 0, first, one, own, expected, factor, gain)
            self._move(match, 1, second, two, theirs, 1.0 - expected, factor, -gain)
            return
        ratings = [mean([self.line(player).rating for player in side]) for side in sides]
        slot = 0
        for side, players in enumerate(sides):
            terms = against_all(self.rules, ratings, result, side)
            for player in players:
                self._move(match, slot, player, self.lines[player], result.outcome(side), *terms)
                slot += 1

    def _move(
        self,
        match: Match,
        slot: int,
        player: int,
        line: Line,
        outcome: Outcome,
        expected: float,
        factor: float,
        gain: float,
    ) -> None:
        rules = self.rules
        k = rules.k
        if (rules.k_until or rules.k_above) and (tier := rules.tier(line.experience, line.peak)):
            k = tier[2]
            self.tiered_matches += match is not self._last_tiered
            self._last_tiered = match
        k *= match.result.weight

        before = line.rating
        line.rating = after = before + k * gain
        if after > line.peak:
            line.peak = after
        if k:
            line.experience += 1
        if outcome == "W":
            line.wins += 1
        elif outcome == "L":
            line.losses += 1
        else:
            line.draws += 1
        line.form = _extended(line.form, outcome)
        line.last_played = match.moment
        if self._on_step:
            self._on_step(
                _step(match, slot, player, match.id, "match", expected, k * factor, before, line)
            )

    def _regress(self, season: SeasonStart) -> None:
        rules = self.rules
        if not rules.regress:
            return
        target = self._first_start if rules.regress_to is None else rules.regress_to
        played = sorted(player for player, line in self.lines.items() if line.games)
        for slot, player in enumerate(played):
            rating = regressed(self.lines[player].rating, rules.regress, target)
            self._set(season, slot, player, rating, "season")

    def _set(
        self, event: SeasonStart | Adjustment, slot: int, player: int, rating: float, cause: Cause
    ) -> None:
        line = self.line(player)
        before, line.rating, line.peak = line.rating, rating, max(line.peak, rating)
        if self._on_step:
            self._on_step(_step(event, slot, player, None, cause, None, None, before, line))


@cache
def _extended(form: str, outcome: Outcome) -> str:
    # There are few forms, and sharing them is faster than making two strings for each match.
    return (form + outcome)[-FORM_LENGTH:]


def _step(
    event: Event,
    slot: int,
    player: int,
    match_id: int | None,
    cause: Cause,
    expected: float | None,
    k: float | None,
    before: float,
    line: Line,
) -> Step:
    values = (
        event.moment, event.seq, slot, player, match_id, cause, expected, k, before,
        line.rating, line.peak, line.experience,
        line.wins, line.draws, line.losses, line.form, line.last_played,
    )  # fmt: skip
    return tuple.__new__(Step, values)  # Half the time of Step(*values).
