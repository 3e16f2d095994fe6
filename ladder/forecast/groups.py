"""Playing out one group of a tournament many times.

This is `competition/tables.py` in NumPy, with one row of every array for each run.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladder.forecast.score_models import Odds
from ladder.formats.facts import Entrant
from ladder.formats.tables import SHARE, Line, Showing, places_up_and_down, showings_of
from ladder.formats.tournament import Tournament
from ladder.formats.tournament_rules import TieBreak, TournamentRules

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

_CELLS_A_BATCH = 500_000
_PLACES = 9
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


def lacks_scores(rules: TournamentRules, fixtures: Sequence[Unplayed]) -> bool:
    """Whether a tie-break goes by scores that the fixtures' odds do not give."""
    is_bare = any(not result.scores for each in fixtures for result in each.odds)
    return is_bare and not _NEED_SCORES.isdisjoint(rules.tiebreaks)


def play_group(
    tournament: Tournament,
    group: int,
    table: Sequence[Line],
    fixtures: Sequence[Unplayed],
    *,
    runs: int,
    seed: int,
) -> dict[Entrant, Prospect]:
    """Play a group's fixtures on from its table, and rank each run by the tournament's rules."""
    rules, generator = tournament.rules, np.random.default_rng([seed, group])
    seeds = {entrant: at for at, entrant in enumerate(tournament.drawn)}
    lines = sorted(table, key=lambda line: (seeds.get(line.entrant, len(seeds)), line.entrant))
    gone = {entrant for entrant, seat in tournament.seats.items() if seat.left}
    playing = {side for fixture in fixtures for side in fixture.sides}
    busy = np.array([line.entrant in playing for line in lines])
    stays = np.array([line.entrant not in gone for line in lines])
    may_rise = busy | [line.has_played for line in lines]
    up, down = places_up_and_down(tournament, group, int(stays.sum()))

    season, by_lot = _Season(lines, fixtures, rules), lacks_scores(rules, fixtures)
    runs = runs if fixtures else 1
    totals, batch = np.zeros((4, len(lines))), max(1, _CELLS_A_BATCH // season.size)
    for done in range(0, runs, batch):
        points, levels = season.play(generator, min(batch, runs - done))
        if by_lot:
            # Those who have no match left share a lot, as nothing more can part them.
            lots = generator.random(levels.shape)
            levels = _parted(levels, np.where(busy, lots, generator.random((len(lots), 1))))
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
    return {line.entrant: Prospect(*own) for line, own in zip(lines, means, strict=True)}


class _Meeting(NamedTuple):
    """One entrant's part in a match: what each result would bring, or what the real one did."""

    showings: Sequence[Showing]
    rival: Entrant | None
    fixture: int = -1
    """Its index among the unplayed. The one after the last always has its first result."""


class _Season:
    """A group's meetings as columns, in which each entrant's stand together."""

    def __init__(
        self, lines: Sequence[Line], fixtures: Sequence[Unplayed], rules: TournamentRules
    ) -> None:
        self.rules, self.sign = rules, -1 if rules.lowest_wins else 1
        self.adjustments = np.array([line.adjustment for line in lines])
        index = {line.entrant: at for at, line in enumerate(lines)}
        own = _meetings(lines, fixtures, rules)
        meetings, counts = [each for theirs in own for each in theirs], list(map(len, own))
        self.size, self.starts = len(meetings), np.cumsum([0, *counts[:-1]])
        self.owners = np.repeat(np.arange(len(lines)), counts)
        self.rivals = np.array([index.get(each.rival or (), -1) for each in meetings])
        self.fixtures = np.array([each.fixture for each in meetings])
        self.offsets = np.cumsum([0, *(len(each.showings) for each in meetings[:-1])])

        showings = [showing for each in meetings for showing in each.showings]
        self.values = {
            "points": np.array([each.points for each in showings], float),
            "difference": self.sign * np.array([s.scored - s.conceded for s in showings], float),
            "for": self.sign * np.array([each.scored for each in showings], float),
            "unfinished": np.array([not each.finished for each in showings], float),
            "wins": np.array([each.outcome == "W" for each in showings], float),
            "share": np.array([SHARE[each.outcome] for each in showings]),
        }
        # A roll picks the result after as many of its fixture's thresholds as it reaches.
        most = max((len(each.odds) for each in fixtures), default=1)
        self.thresholds = np.full((most - 1, len(fixtures) + 1), np.inf)
        for at, fixture in enumerate(fixtures):
            chances = list(fixture.odds.values())[:-1]
            self.thresholds[: len(chances), at] = np.cumsum(chances)

    def play(self, generator: np.random.Generator, runs: int) -> tuple[Floats, Indexes]:
        """Return everyone's final points, and their level: 0 is the top, and equals share one."""
        rolls = generator.random((runs, self.thresholds.shape[1]))
        results = np.zeros(rolls.shape, np.intp)
        for threshold in self.thresholds:
            results += rolls >= threshold
        picks = self.offsets + results[:, self.fixtures]
        earned = self._total(self.values["points"][picks])
        points = earned + self.adjustments
        levels = _parted(np.zeros(points.shape, np.intp), points)
        for tiebreak in self.rules.tiebreaks:
            for merits in list(self._merits(tiebreak, picks, earned, levels)):
                levels = _parted(levels, self._total(merits))
        return points, levels

    def _merits(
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

    def _total(self, merits: Floats) -> Floats:
        return np.add.reduceat(merits, self.starts, axis=1)


def _meetings(
    lines: Sequence[Line], fixtures: Sequence[Unplayed], rules: TournamentRules
) -> list[list[_Meeting]]:
    # Byes come first, even where there are none, so that nobody is without a column.
    own = {line.entrant: [_Meeting([Showing("L", line.bye_points, None)], None)] for line in lines}
    for line in lines:
        own[line.entrant] += [_Meeting([each], each.rival) for each in line.showings]
    if rules.lowest_wins:
        # There a score is never one of games, so a win is the one game.
        rules = rules._replace(win_points=rules.win_points + rules.game_points)
    for at, (sides, odds) in enumerate(fixtures):
        brought = [dict(showings_of(sides, result, rules)) for result in odds]
        for side, rival in (sides, sides[::-1]):
            own[side].append(_Meeting([each[side] for each in brought], rival, at))
    return list(own.values())


def _parted(levels: Indexes, merits: Floats) -> Indexes:
    """Part those who are level, with the greater merit first."""
    keys = np.array([-merits.round(_PLACES), levels])
    order = np.lexsort(keys)
    ordered = np.take_along_axis(keys, order[None], axis=2)
    is_lower = (ordered[:, :, 1:] != ordered[:, :, :-1]).any(axis=0)
    parted = np.zeros_like(levels)
    np.put_along_axis(parted, order[:, 1:], is_lower.cumsum(axis=1), axis=1)
    return parted
