"""Playing out one group of a tournament many times.

This is `formats/tables.py` in NumPy, with one row of every array for each run.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladder.forecast.score_models import Odds
from ladder.formats.facts import Entrant
from ladder.formats.scoring import Scoring, TieBreak
from ladder.formats.tables import (
    SHARE_OF_A_WIN,
    SideResult,
    TableLine,
    places_up_and_down,
    side_results,
)
from ladder.formats.tournament import Tournament

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

_CELLS_A_BATCH = 500_000
_DECIMALS = 9
_NEED_SCORES: set[TieBreak] = {"head-to-head", "difference", "for"}


class Unplayed(NamedTuple):
    sides: tuple[Entrant, Entrant]
    odds: Odds


class Prospect(NamedTuple):
    """An entrant's chances. Those who share first place share the title equally."""

    title: float
    up: float
    down: float
    mean_points: float


def lacks_scores(rules: Scoring, fixtures: Sequence[Unplayed]) -> bool:
    """Whether a tie-break goes by scores that the fixtures' odds do not give."""
    has_no_scores = any(not result.scores for fixture in fixtures for result in fixture.odds)
    return has_no_scores and not _NEED_SCORES.isdisjoint(rules.tiebreaks)


def play_group(
    tournament: Tournament,
    group: int,
    table: Sequence[TableLine],
    fixtures: Sequence[Unplayed],
    *,
    runs: int,
    seed: int,
) -> dict[Entrant, Prospect]:
    """Play a group's fixtures on from its table, and rank each run by the tournament's rules."""
    rules, generator = tournament.format.scoring, np.random.default_rng([seed, group])
    seeds = {entrant: index for index, entrant in enumerate(tournament.drawn)}
    lines = sorted(table, key=lambda line: (seeds.get(line.entrant, len(seeds)), line.entrant))
    withdrawn = {entrant for entrant, seat in tournament.seats.items() if seat.left}
    playing = {side for fixture in fixtures for side in fixture.sides}
    has_fixtures = np.array([line.entrant in playing for line in lines])
    stays = np.array([line.entrant not in withdrawn for line in lines])
    may_rise = has_fixtures | [line.has_played for line in lines]
    up, down = places_up_and_down(tournament, group, int(stays.sum()))

    arrays = _GroupArrays(lines, fixtures, rules, not tournament.has_old_rules)
    by_lot = lacks_scores(rules, fixtures)
    runs = runs if fixtures else 1
    totals, batch = np.zeros((4, len(lines))), max(1, _CELLS_A_BATCH // arrays.size)
    for done in range(0, runs, batch):
        points, levels = arrays.play(generator, min(batch, runs - done))
        if by_lot:
            # Entrants with no match left draw the same lot, as nothing can separate them now.
            lots = generator.random(levels.shape)
            shared_lot = generator.random((len(lots), 1))
            levels = _break_ties(levels, np.where(has_fixtures, lots, shared_lot))
        order = levels.argsort(kind="stable")
        is_safe = stays[order].cumsum(axis=1) <= stays.sum() - down
        rising = (stays & may_rise)[order] & is_safe
        first = levels == 0
        totals += [
            (first / first.sum(axis=1, keepdims=True)).sum(axis=0),
            np.bincount(order[rising & (rising.cumsum(axis=1) <= up)], minlength=len(lines)),
            np.bincount(order[stays[order] & ~is_safe], minlength=len(lines)),
            points.sum(axis=0),
        ]
    means = (totals / runs).T.tolist()
    return {line.entrant: Prospect(*chances) for line, chances in zip(lines, means, strict=True)}


class _Meeting(NamedTuple):
    """One entrant's side of a match: one `SideResult` for each possible result, or the real one."""

    outcomes: Sequence[SideResult]
    rival: Entrant | None
    fixture: int = -1
    """The fixture's index among the unplayed. -1 is a spare column, which picks result 0."""


class _GroupArrays:
    """A group's meetings as the columns of arrays, with each entrant's next to each other."""

    def __init__(
        self,
        lines: Sequence[TableLine],
        fixtures: Sequence[Unplayed],
        rules: Scoring,
        repeats: bool,
    ) -> None:
        self.repeats = repeats
        """Whether head-to-head is applied again among those whom it leaves level."""
        self.rules, self.sign = rules, -1 if rules.lowest_wins else 1
        self.adjustments = np.array([line.adjustment for line in lines])
        index = {line.entrant: position for position, line in enumerate(lines)}
        by_entrant = _meetings(lines, fixtures, rules)
        meetings = [meeting for own in by_entrant for meeting in own]
        counts = list(map(len, by_entrant))
        self.size, self.starts = len(meetings), np.cumsum([0, *counts[:-1]])
        self.owners = np.repeat(np.arange(len(lines)), counts)
        self.rivals = np.array([index.get(meeting.rival or (), -1) for meeting in meetings])
        self.fixtures = np.array([meeting.fixture for meeting in meetings])
        self.offsets = np.cumsum([0, *(len(meeting.outcomes) for meeting in meetings[:-1])])

        outcomes = [side_result for meeting in meetings for side_result in meeting.outcomes]
        self.values = {
            "points": np.array([side_result.points for side_result in outcomes], float),
            "difference": self.sign * np.array([s.scored - s.conceded for s in outcomes], float),
            "for": self.sign * np.array([side_result.scored for side_result in outcomes], float),
            "unfinished": np.array([not side_result.finished for side_result in outcomes], float),
            "wins": np.array([side_result.outcome == "W" for side_result in outcomes], float),
            "share": np.array([SHARE_OF_A_WIN[side_result.outcome] for side_result in outcomes]),
        }
        # The number of a fixture's thresholds that a roll reaches is the index of its result.
        most = max((len(fixture.odds) for fixture in fixtures), default=1)
        self.thresholds = np.full((most - 1, len(fixtures) + 1), np.inf)
        for position, fixture in enumerate(fixtures):
            chances = list(fixture.odds.values())[:-1]
            self.thresholds[: len(chances), position] = np.cumsum(chances)

    def play(self, generator: np.random.Generator, runs: int) -> tuple[Floats, Indexes]:
        """Return everyone's final points, and their level: 0 is the top, and equals share one."""
        rolls = generator.random((runs, self.thresholds.shape[1]))
        results = np.zeros(rolls.shape, np.intp)
        for threshold in self.thresholds:
            results += rolls >= threshold
        picks = self.offsets + results[:, self.fixtures]
        earned = self._total(self.values["points"][picks])
        points = earned + self.adjustments
        levels = _break_ties(np.zeros(points.shape, np.intp), points)
        for tiebreak in self.rules.tiebreaks:
            while True:
                before = levels
                for values in self._tiebreak_values(tiebreak, picks, earned, before):
                    levels = _break_ties(levels, self._total(values))
                if tiebreak != "head-to-head" or not self.repeats or (levels == before).all():
                    break
        return points, levels

    def _tiebreak_values(
        self, tiebreak: TieBreak, picks: Indexes, earned: Floats, levels: Indexes
    ) -> Iterator[Floats]:
        """Yield what each meeting adds to a tie-break, for each of that tie-break's steps."""
        has_rival = self.rivals >= 0
        if tiebreak == "head-to-head":
            are_level = has_rival & (levels[:, self.owners] == levels[:, self.rivals])
            for name in ("points", "difference", "for"):
                yield self.values[name][picks] * are_level
        elif tiebreak == "buchholz":
            yield earned[:, self.rivals] * has_rival
        elif tiebreak == "sonneborn-berger":
            yield earned[:, self.rivals] * has_rival * self.values["share"][picks]
        else:
            if tiebreak != "wins" and self.values["unfinished"].any():
                yield -self.values["unfinished"][picks]
            yield self.values[tiebreak][picks]

    def _total(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=1)


def _meetings(
    lines: Sequence[TableLine], fixtures: Sequence[Unplayed], rules: Scoring
) -> list[list[_Meeting]]:
    # Byes come first, even where there are none, so that nobody is without a column.
    meetings = {
        line.entrant: [_Meeting([SideResult("L", line.bye_points, None)], None)] for line in lines
    }
    for line in lines:
        meetings[line.entrant] += [
            _Meeting([side_result], side_result.rival) for side_result in line.results
        ]
    if rules.lowest_wins:
        # Such scores never count games, so a win earns the points of one game.
        rules = rules._replace(win_points=rules.win_points + rules.game_points)
    for index, (sides, odds) in enumerate(fixtures):
        outcomes = [dict(side_results(sides, result, rules)) for result in odds]
        for side, rival in (sides, sides[::-1]):
            meetings[side].append(_Meeting([by_side[side] for by_side in outcomes], rival, index))
    return list(meetings.values())


def _break_ties(levels: Indexes, values: Floats) -> Indexes:
    """Split each level by these values, highest first."""
    keys = np.array([-values.round(_DECIMALS), levels])
    order = np.lexsort(keys)
    ordered = np.take_along_axis(keys, order[None], axis=2)
    is_lower = (ordered[:, :, 1:] != ordered[:, :, :-1]).any(axis=0)
    new_levels = np.zeros_like(levels)
    np.put_along_axis(new_levels, order[:, 1:], is_lower.cumsum(axis=1), axis=1)
    return new_levels
