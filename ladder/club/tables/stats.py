"""A league's statistics: calibration, drift, groups, upsets, streaks and activity."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ladder.club.core.roster import current_lines, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.club.matches.history import HistoryRow, history_with_matches
from ladder.columns import Column
from ladder.files.write.reports import Fraction
from ladder.rating.events import Match, players_in
from ladder.rating.fold import Cause
from ladder.rating.lines import mean
from ladder.rating.results import actual_score
from ladder.store.conditions import in_league
from ladder.store.models import History
from ladder.text import alphabetical_key, listed

_MOST_SHOWN = 5
_MONTHS = 12
_CAUSES: dict[Cause, str] = {
    "match": "Points made or lost in matches",
    "adjustment": "Points from adjustments",
    "season": "Points from season starts",
    "decay": "Points lost to decay",
}
# What `subject` and `total` are called under each topic.
_HEADINGS = {
    "calibration": ("Chance", "Matches"),
    "drift": ("Figure", "Players"),
    "groups": ("Group", "Players"),
    "upsets": ("Match", ""),
    "longest streaks": ("Player", "Wins"),
    "current streaks": ("Player", "Wins"),
    "activity": ("Month", "Matches"),
}


class _LinkedGroups:
    """Gathers the players who are linked by a chain of matches into groups."""

    def __init__(self) -> None:
        self._group: dict[int, set[int]] = {}

    def link(self, players: Iterable[int]) -> None:
        """Join the groups of players who were in one match."""
        joined: set[int] | None = None
        for player in players:
            group = self._group.get(player) or self._group.setdefault(player, {player})
            if joined is None or joined is group:
                joined = group
                continue
            smaller, joined = sorted((group, joined), key=len)
            joined |= smaller
            self._group.update(dict.fromkeys(smaller, joined))

    def largest_first(self) -> list[set[int]]:
        """Return the groups, largest first."""
        distinct = {id(group): group for group in self._group.values()}
        return sorted(distinct.values(), key=len, reverse=True)


class StatRow(NamedTuple):
    """One figure. docs/forecasts.md says what `value` and `total` are under each topic."""

    topic: str
    subject: str
    value: Fraction | None = None
    expected: Fraction | None = None
    total: int | None = None

    @staticmethod
    def columns(topic: str) -> list[Column]:
        """Each topic is a table of its own."""
        subject, total = _HEADINGS[topic]
        figures = {
            "calibration": [
                Column("Expected", "expected", "chance", 1),
                Column("Scored", "value", "chance", 1),
            ],
            "drift": [Column("Value", "value", places=2)],
            "upsets": [Column("Chance", "expected", "chance", 1)],
        }
        count = Column(total, lambda row: None if row.total is None else f"{row.total:,}")
        return [Column(subject, "subject", "name"), *figures.get(topic, []), count]


class _Tally:
    """Running totals over a league's history, which is added one row at a time."""

    def __init__(self) -> None:
        self.forecasts: defaultdict[int, list[tuple[float, float]]] = defaultdict(list)
        self.points: defaultdict[Cause, float] = defaultdict(float)
        self.first: dict[str, float] = {}
        self.last: dict[str, float] = {}
        self.groups = _LinkedGroups()
        self.upsets: list[tuple[float, int, str]] = []
        self.streak: Counter[str] = Counter()
        self.longest: Counter[str] = Counter()
        self.months: Counter[tuple[int, int]] = Counter()
        self._match = 0
        self._slot = 0

    def add(self, row: HistoryRow, match: Match | None) -> None:
        self.points[row.cause] += row.rating_after - row.rating_before
        self.first.setdefault(row.player, row.rating_before)
        self.last[row.player] = row.rating_after
        if match is None or row.expected is None:
            return
        self._slot = self._slot + 1 if match.id == self._match else 0
        self._match = match.id
        self.streak[row.player] = self.streak[row.player] + 1 if row.outcome == "W" else 0
        self.longest[row.player] = max(self.longest[row.player], self.streak[row.player])
        if self._slot == 0:
            self.months[row.date.year, row.date.month] += 1
            if match.result.weight:
                self.groups.link(players_in(match.sides))
                self._add_forecast(row.expected, match)
        # A team's upset is told once, under its first player.
        opens_a_side = len(match.sides) == 2 and self._slot in (0, len(match.sides[0]))
        if opens_a_side and row.outcome == "W" and match.result.weight and row.expected < 0.5:
            team = row.player + (" and team" if len(match.sides[self._slot > 0]) > 1 else "")
            words = f"{team} beat {row.opponents} on {row.date} (match {match.id})"
            heapq.heappush(self.upsets, (-row.expected, match.id, words))
            if len(self.upsets) > _MOST_SHOWN:
                heapq.heappop(self.upsets)

    def add_decay(self, player: str, rating: float) -> None:
        """Count what a player has lost since their last row of history."""
        if lost := self.last.get(player, rating) - rating:
            self.points["decay"] -= lost
            self.last[player] = rating

    def _add_forecast(self, expected: float, match: Match) -> None:
        if len(match.sides) == 2 and expected != 0.5:
            actual = actual_score(match.result, 0, 1)
            if expected < 0.5:  # The forecast is the favourite's.
                expected, actual = 1 - expected, 1 - actual
            self.forecasts[min(9, int(expected * 10))].append((expected, actual))


def stats(club: Session) -> list[StatRow]:
    """Report calibration, drift, unlinked groups, upsets, streaks and activity."""
    tally = _Tally()
    with club.reading() as view:
        names = read_names(view)
        retired = {names[player] for player in read_retirements(view)}
        history = history_with_matches(view, in_league(History, view.league.id), whole=True)
        for row, match in history:
            tally.add(row, match)
        for player, line in current_lines(view, names.keys()).items():
            tally.add_decay(names[player], line.rating)
    if not tally.months:
        return []
    return [
        *_calibration(tally),
        *_drift(tally, retired),
        *_groups_upsets_and_streaks(tally, names, retired),
        *_activity(tally),
    ]


def _calibration(tally: _Tally) -> Iterator[StatRow]:
    for tenth, forecasts in sorted(tally.forecasts.items()):
        expected, actual = map(mean, zip(*forecasts, strict=True))
        band = f"{tenth * 10}–{tenth * 10 + 10}%"
        yield StatRow("calibration", band, actual, expected, len(forecasts))


def _drift(tally: _Tally, retired: set[str]) -> Iterator[StatRow]:
    gone = retired & tally.last.keys()
    active = [rating for name, rating in tally.last.items() if name not in gone]
    yield _mean_row("Mean starting rating", list(tally.first.values()))
    yield _mean_row("Mean rating now", list(tally.last.values()))
    if gone and active:
        yield _mean_row("Mean rating now, without the retired", active)
        taken = sum(tally.last[name] - tally.first[name] for name in sorted(gone))
        yield StatRow("drift", "Points that the retired took away", taken, total=len(gone))
    for cause, points in tally.points.items():
        yield StatRow("drift", _CAUSES[cause], points)


def _mean_row(subject: str, ratings: list[float]) -> StatRow:
    return StatRow("drift", subject, mean(ratings), total=len(ratings))


def _groups_upsets_and_streaks(
    tally: _Tally, names: dict[int, str], retired: set[str]
) -> Iterator[StatRow]:
    for group in tally.groups.largest_first():
        members = sorted((names[player] for player in group), key=alphabetical_key)
        yield StatRow("groups", listed(members, most=4), total=len(group))
    for expected, _, words in sorted(tally.upsets, reverse=True):
        yield StatRow("upsets", words, expected=-expected)
    running = Counter({name: wins for name, wins in tally.streak.items() if name not in retired})
    for topic, streaks in (("longest streaks", tally.longest), ("current streaks", running)):
        for name, wins in streaks.most_common(_MOST_SHOWN):
            if wins > 1:
                yield StatRow(topic, name, total=wins)


def _activity(tally: _Tally) -> Iterator[StatRow]:
    first, last = (year * 12 + month - 1 for year, month in (min(tally.months), max(tally.months)))
    for months in range(max(first, last - _MONTHS + 1), last + 1):
        year, month = months // 12, months % 12 + 1
        yield StatRow("activity", f"{year}-{month:02}", total=tally.months[year, month])
