"""The fold: a league's events, taken in order, give its ratings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from ladder.rating.decay import Decay
from ladder.rating.events import (
    Adjustment,
    Event,
    Match,
    RuleChange,
    SeasonStart,
    Start,
    players_in,
)
from ladder.rating.lines import (
    LINE_COLUMNS,
    Line,
    LineValues,
    extended_form,
    form_entry,
    line_values,
    regressed,
)
from ladder.rating.results import Outcome, Result
from ladder.rating.rules import Rules
from ladder.rating.systems import system_for
from ladder.rating.systems.interface import Lines, Move, System

Cause = Literal["match", "adjustment", "season", "decay"]

_StepValues = tuple[int, int, int, int, int | None, Cause, float | None, float | None, float]
StepRow = tuple[*_StepValues, *LineValues]
"""One row of the rating history: the fields of `Step`, then those of the `Line` after it."""

OnMatch = Callable[[Match, System, Lines], object]
"""Called before a match is rated, once idle time has been applied to its players' lines."""


class Step(NamedTuple):
    """What an event did to a player."""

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
    row: StepRow

    @classmethod
    def of(cls, row: StepRow) -> "Step":
        """Make a step from a row of the history."""
        return cls._make([*row[: -len(LINE_COLUMNS)], row])


STEP_COLUMNS = (*(name for name in Step._fields if name != "row"), *LINE_COLUMNS)


class _Lines(dict[int, Line]):
    """Lines by player id. A player who has none is given a newcomer's."""

    start: Callable[[int], Line]

    def __missing__(self, player: int) -> Line:
        self[player] = self.start(player)
        return self[player]


class Fold:
    """The state of a league part-way through its events.

    It begins with the league's first rules. To resume, pass the lines as they stood, and run the
    earlier rule changes before the remaining events. With `ratings_only`, matches add nothing to
    the players' records or the history, which is quicker.
    """

    def __init__(
        self,
        rules: Rules,
        starts: Mapping[int, Start] | None = None,
        lines: dict[int, Line] | None = None,
        on_step: Callable[[StepRow], object] | None = None,
        on_match: OnMatch | None = None,
        *,
        ratings_only: bool = False,
    ) -> None:
        self.lines = _Lines(lines or {})
        self.lines.start = self._newcomer
        self.tiered_matches = 0
        """The number of matches in which a tier, and not `k`, set someone's K."""
        self._first_start = rules.start
        self._starts = starts or {}
        self._on_step, self._on_match = on_step, on_match
        self._ratings_only = ratings_only
        self.decay = Decay(rules.start)
        self._use_rules(0, rules)

    def _use_rules(self, moment: int, rules: Rules) -> None:
        self.rules, self._system = rules, system_for(rules)
        self.decay.follow(moment, rules)
        self._weight_of = cache(rules.weight_of) if rules.label_weight else None
        self._has_work_before_match = bool(self.decay or self._system.idle or self._on_match)

    def _newcomer(self, player: int) -> Line:
        return self._system.newcomer(self._starts.get(player))

    def run(self, events: Iterable[Event]) -> "Fold":
        """Apply the events in order."""
        for event in events:
            if isinstance(event, Match):
                self._play(event)
            elif isinstance(event, RuleChange):
                self._use_rules(event.moment, self.rules.changed(event.changes))
            elif isinstance(event, SeasonStart):
                self._start_season(event)
            else:
                self._take_decay(event, [event.player])
                rating = self.lines[event.player].rating if event.relative else 0.0
                self._set_rating(event, 0, event.player, rating + event.amount, "adjustment")
        return self

    def _play(self, match: Match) -> None:
        # Every replay spends its time here, hence the plain tuples.
        if self._has_work_before_match:
            self._apply_idle_time(match)
            if self._on_match:
                self._on_match(match, self._system, self.lines)
        result = match.result
        if self._weight_of:
            result = result.weighted(self._weight_of(match.label))
        moves = self._system.update(match.sides, result, self.lines)
        is_rated, any_tier = result.weight > 0.0, None
        for _, _, line, _, _, _, tier in moves:
            if line.rating > line.peak:
                line.peak = line.rating
            if is_rated:
                line.experience += 1
            line.last_played = match.moment
            any_tier = any_tier or tier
        if any_tier:
            self.tiered_matches += 1
        if not self._ratings_only:
            self._add_to_records(match, moves)

    def _add_to_records(self, match: Match, moves: Sequence[Move]) -> None:
        """Add a match to its players' records, their form and the history."""
        outcomes, on_step = _outcomes(match.result.places), self._on_step
        for slot, (player, side, line, before, expected, k, _) in enumerate(moves):
            outcome, entry = outcomes[side]
            if outcome == "W":
                line.wins += 1
            elif outcome == "L":
                line.losses += 1
            else:
                line.draws += 1
            line.form = extended_form(line.form, entry)
            if on_step:
                # With `line_values`, the whole fold takes a seventh longer.
                on_step((
                    match.moment, match.seq, slot, player, match.id, "match", expected, k, before,
                    line.rating, line.peak, line.experience, line.wins, line.draws, line.losses,
                    line.form, line.last_played, line.deviation, line.volatility, line.decayed_to,
                ))  # fmt: skip

    def _apply_idle_time(self, match: Match) -> None:
        """Apply decay and the growth of deviations to a match's players."""
        players, grow_deviation = players_in(match.sides), self._system.idle
        if self.decay:
            self._take_decay(match, players)
        if grow_deviation:
            for player in players:
                grow_deviation(self.lines[player], match.moment)

    def _start_season(self, season: SeasonStart) -> None:
        rules = self.rules
        if not (season.reset or rules.regress):
            return
        target, newcomer = rules.regress_target(self._first_start), self._system.newcomer(None)
        played = sorted(player for player, line in self.lines.items() if line.last_played)
        self._take_decay(season, played)
        for slot, player in enumerate(played):
            line = self.lines[player]
            if season.reset:
                rating = newcomer.rating
                line.deviation, line.volatility = newcomer.deviation, newcomer.volatility
            else:
                rating = regressed(line.rating, rules.regress, target)
            self._set_rating(season, slot, player, rating, "season")

    def _take_decay(self, event: Match | SeasonStart | Adjustment, players: list[int]) -> None:
        """Take off the decay that is due. Its history rows get slots before the event's own."""
        for slot, player in enumerate(players if self.decay else (), -len(players)):
            line = self.lines[player]
            rating, line.decayed_to = self.decay.rating_at(line, event.moment), event.moment
            if rating != line.rating:
                self._set_rating(event, slot, player, rating, "decay")
            if isinstance(event, Match):
                line.decayed_to = None

    def _set_rating(
        self,
        event: Match | SeasonStart | Adjustment,
        slot: int,
        player: int,
        rating: float,
        cause: Cause,
    ) -> None:
        line = self.lines[player]
        before, line.rating, line.peak = line.rating, rating, max(line.peak, rating)
        if self._on_step:
            step: _StepValues
            step = event.moment, event.seq, slot, player, None, cause, None, None, before
            self._on_step(step + line_values(line))


@lru_cache(maxsize=4096)
def _outcomes(places: tuple[int, ...]) -> list[tuple[Outcome, str]]:
    """Return each side's outcome, and its entry in the form."""
    result = Result(places)
    return [(result.outcome(side), form_entry(result, side)) for side in range(len(places))]
