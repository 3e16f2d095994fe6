"""Playing out one group of a tournament many times.

This is `formats/tables.py` and `formats/tiebreaks.py` in NumPy,
with one row of every array for each run.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladder.forecast.score_models import Odds
from ladder.formats.facts import Entrant
from ladder.formats.scoring import Scoring, TieBreak
from ladder.formats.tables import SideResult, TableLine, places_up_and_down, side_results
from ladder.formats.tiebreaks import SHARE_OF_A_WIN, average_rating, progressive_weight
from ladder.formats.tournament import Tournament

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

_CELLS_A_BATCH = 500_000
_DECIMALS = 9
_HEAD_TO_HEAD = ("points", "difference", "for")
_NEED_SCORES: set[TieBreak] = {"head-to-head", "difference", "for"}


class Unplayed(NamedTuple):
    sides: tuple[Entrant, Entrant]
    odds: Odds
    round: int | None = None
    away: Entrant | None = None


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

    arrays = _GroupArrays(tournament, lines, fixtures)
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
    is_voluntary: bool = False
    is_bye: bool = False


class _GroupArrays:
    """A group's meetings as the columns of arrays, with each entrant's next to each other."""

    def __init__(
        self, tournament: Tournament, lines: Sequence[TableLine], fixtures: Sequence[Unplayed]
    ) -> None:
        self.tournament, self.uses_stand_ins = tournament, tournament.uses_stand_ins
        self.rules = rules = tournament.format.scoring
        self.sign = -1 if rules.lowest_wins else 1
        self.adjustments = np.array([line.adjustment for line in lines])
        index = {line.entrant: position for position, line in enumerate(lines)}
        by_entrant = _meetings(tournament, lines, fixtures)
        meetings = [meeting for own in by_entrant for meeting in own]
        counts = list(map(len, by_entrant))
        self.size, self.starts = len(meetings), np.cumsum([0, *counts[:-1]])
        self.owners = np.repeat(np.arange(len(lines)), counts)
        self.rivals = np.array([index.get(meeting.rival or (), -1) for meeting in meetings])
        self.fixtures = np.array([meeting.fixture for meeting in meetings])
        self.offsets = np.cumsum([0, *(len(meeting.outcomes) for meeting in meetings[:-1])])

        outcomes = [side_result for meeting in meetings for side_result in meeting.outcomes]
        last = max(own.round or 0 for own in outcomes)
        self.values = {
            "points": np.array([own.points for own in outcomes], float),
            "difference": self.sign * np.array([s.scored - s.conceded for s in outcomes], float),
            "for": self.sign * np.array([own.scored for own in outcomes], float),
            "unfinished": np.array([not own.finished for own in outcomes], float),
            "wins": np.array([own.outcome == "W" for own in outcomes], float),
            "share": np.array([SHARE_OF_A_WIN[own.outcome] for own in outcomes]),
            "blacks": np.array([own.is_away and own.was_played for own in outcomes], float),
            "progressive": np.array(
                [s.points * progressive_weight(s.round, last) for s in outcomes], float
            ),
        }
        self.has_rival = self.rivals >= 0
        self.was_played = np.array([meeting.outcomes[0].was_played for meeting in meetings])
        self.is_voluntary = np.array([meeting.is_voluntary for meeting in meetings])
        self.is_bye = np.array([meeting.is_bye for meeting in meetings])
        self.for_opponents = np.array([line.points_for_opponents - line.earned for line in lines])
        self.first_outcomes = [[meeting.outcomes[0] for meeting in own] for own in by_entrant]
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
                    levels = _break_ties(levels, values)
                is_applied_again = tiebreak == "head-to-head" and not self.tournament.has_old_rules
                if not is_applied_again or (levels == before).all():
                    break
        return points, levels

    def _tiebreak_values(
        self, tiebreak: TieBreak, picks: Indexes, earned: Floats, levels: Indexes
    ) -> Iterator[Floats]:
        """Yield everyone's value in each of a tie-break's steps."""
        if tiebreak == "head-to-head":
            yield from self._head_to_head(picks, levels)
        elif tiebreak == "average-rating":
            ratings = [average_rating(self.tournament, own) for own in self.first_outcomes]
            yield np.broadcast_to(np.array(ratings, float), earned.shape)
        elif tiebreak == "koya":
            most = self.rules.for_a_win * self._total(self.has_rival[None].astype(float))
            is_in_top_half = (2 * earned.round(_DECIMALS) >= most)[:, self.rivals]
            yield self._total(self.values["points"][picks] * is_in_top_half * self.has_rival)
        elif tiebreak in self.values:
            if tiebreak in _NEED_SCORES and self.values["unfinished"].any():
                yield -self._total(self.values["unfinished"][picks])
            yield self._total(self.values[tiebreak][picks])
        else:
            yield self._of_opponents(tiebreak, picks, earned)

    def _of_opponents(self, tiebreak: TieBreak, picks: Indexes, earned: Floats) -> Floats:
        scores, counts = (earned + self.for_opponents)[:, self.rivals], self.has_rival
        if self.uses_stand_ins:
            for_a_bye = self.rules.draw_points * self.tournament.last_round
            stand_ins = np.minimum(earned[:, self.owners], np.where(self.is_bye, for_a_bye, scores))
            scores, counts = np.where(self.was_played, scores, stand_ins), counts | self.is_bye
        if tiebreak == "sonneborn-berger":
            weights = self.values["points" if self.uses_stand_ins else "share"][picks]
            return self._total(scores * counts * weights)
        total = self._total(scores * counts)
        if tiebreak == "buchholz":
            return total
        lowest = self._lowest(np.where(counts, scores, np.inf))
        voluntary = self._lowest(np.where(counts & self.is_voluntary, scores, np.inf))
        cut = np.where(np.isinf(voluntary), lowest, voluntary)
        is_cut = self._first(counts & (scores == cut[:, self.owners]))
        kept = counts & ~is_cut
        if tiebreak == "buchholz-cut-1":
            return self._total(scores * kept)
        highest = -self._lowest(np.where(kept, -scores, np.inf))
        return self._total(scores * kept) - np.where(np.isinf(highest), 0, highest)

    def _head_to_head(self, picks: Indexes, levels: Indexes) -> Iterator[Floats]:
        are_level = self.has_rival & (levels[:, self.owners] == levels[:, self.rivals])
        if self.uses_stand_ins:
            are_level &= self.was_played
        steps = [self._total(self.values[name][picks] * are_level) for name in _HEAD_TO_HEAD]
        if not self.uses_stand_ins:
            yield from steps
            return
        # A Swiss has only a title to win, so this is right for the first place alone.
        first = levels == 0
        rivals = first.sum(axis=1, keepdims=True) - 1
        unmet = np.maximum(rivals - self._total(are_level.astype(float)), 0) * first
        at_best = np.where(first, steps[0] + unmet * self.rules.for_a_win, -np.inf)
        second_best, best = np.sort(at_best, axis=1)[:, -2:].T[:, :, None]
        is_clear = steps[0] > np.where(at_best == best, second_best, best)
        have_all_met = ~unmet.any(axis=1, keepdims=True)
        for step in steps:
            yield np.where(have_all_met, step, is_clear)

    def _lowest(self, values: Floats) -> Floats:
        return np.minimum.reduceat(values, self.starts, axis=1)

    def _first(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Keep only the first of each entrant's chosen meetings."""
        columns = np.where(chosen, np.arange(self.size), np.inf)
        return chosen & np.equal(columns, self._lowest(columns)[:, self.owners])

    def _total(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=1)


def _meetings(
    tournament: Tournament, lines: Sequence[TableLine], fixtures: Sequence[Unplayed]
) -> list[list[_Meeting]]:
    rules, uses_stand_ins = tournament.format.scoring, tournament.uses_stand_ins
    # Each has a meeting that brings nothing, so that nobody is without a column.
    meetings = {line.entrant: [_Meeting([SideResult("L", 0, None)], None)] for line in lines}
    for line in lines:
        for bye in line.byes:
            is_a_win = uses_stand_ins and bye.points == rules.for_a_win
            brings = SideResult("W" if is_a_win else "L", bye.points, None, round=bye.round)
            meetings[line.entrant].append(_Meeting([brings], None, -1, bye.is_voluntary, True))
        for own in line.results:
            is_voluntary = uses_stand_ins and own.outcome == "L" and not own.was_played
            meetings[line.entrant].append(_Meeting([own], own.rival, -1, is_voluntary))
    if rules.lowest_wins:
        # Such scores never count games, so a win earns the points of one game.
        rules = rules._replace(win_points=rules.win_points + rules.game_points)
    for index, (sides, odds, round, away) in enumerate(fixtures):
        outcomes = [dict(side_results(sides, result, rules, round, away)) for result in odds]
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
