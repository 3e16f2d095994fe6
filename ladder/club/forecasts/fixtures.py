"""The fixtures that are still to be played, from a file or a round robin."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from ladder.club.core.dates import between
from ladder.club.core.roster import check_sides, find_player
from ladder.club.core.view import View
from ladder.club.imports.names import BadRowsError, read_name_keys
from ladder.club.imports.row_checks import check_home_is_known
from ladder.club.leagues.seasons import Span
from ladder.errors import LadderError
from ladder.files.rows import MatchLine, ParsedFile, Problem
from ladder.inputs import When
from ladder.messages import Command, Option, Words
from ladder.rating import limits
from ladder.rating.events import Sides
from ladder.rating.moments import day_of
from ladder.store.conditions import counted_in
from ladder.store.matches import read_matches
from ladder.store.models import Match
from ladder.text import name_key

_FIXTURES = limits.Range(1, 200_000)
_PLAYED_EARLY = dt.timedelta(14)
"""How long before a list's first day one of its fixtures may have been played."""


class Fixture(NamedTuple):
    """Two sides that are to meet, or that met."""

    sides: Sides
    home: int | None
    day: dt.date | None = None

    @property
    def pair(self) -> frozenset[frozenset[int]]:
        return frozenset(map(frozenset, self.sides))

    @property
    def hosts(self) -> frozenset[int] | None:
        return None if self.home is None else frozenset(self.sides[self.home])


class Remaining(NamedTuple):
    """The fixtures that are left, and how many were left out because they have been played."""

    fixtures: list[Fixture]
    played: int


class _Schedule:
    """Fixtures, from which each match that was played removes one."""

    def __init__(self, fixtures: Iterable[Fixture]) -> None:
        self._by_pair: defaultdict[frozenset[frozenset[int]], list[Fixture]] = defaultdict(list)
        for fixture in fixtures:
            self._by_pair[fixture.pair].append(fixture)

    @property
    def remaining(self) -> list[Fixture]:
        return [fixture for fixtures in self._by_pair.values() for fixture in fixtures]

    def remove(self, meeting: Fixture, *, any_venue: bool = False) -> bool:
        """Take out the fixture that a meeting fits best, and say whether there was one."""
        fixtures = self._by_pair.get(meeting.pair, [])
        fitting = [
            fixture
            for fixture in fixtures
            if any_venue or fixture.hosts == meeting.hosts or None in (fixture.hosts, meeting.hosts)
        ]

        def distance(fixture: Fixture) -> tuple[bool, int]:
            days = abs(fixture.day - meeting.day).days if fixture.day and meeting.day else 0
            return meeting.hosts is not None and fixture.hosts != meeting.hosts, days

        if fitting:
            fixtures.remove(min(fitting, key=distance))
        return bool(fitting)


def round_robin_fixtures(
    view: View, span: Span, players: list[int], times: int, since: When | None
) -> Remaining:
    """Return what is left of a season in which each pair meets this many times."""
    limits.Range(1, 100).check(Option("round_robin"), times)
    if len(players) < 2:
        raise LadderError(
            f"A round robin needs two {view.league.terms.player}s or more in the league.",
            Words("To add them, run {}.", Command("player add")),
            code="too_few",
        )
    count = len(players) * (len(players) - 1) // 2 * times
    _FIXTURES.check("The number of fixtures in the round robin", count)
    # Home alternates. An odd last meeting is on neutral ground.
    venues = [None if turn == times - 1 and times % 2 else turn % 2 for turn in range(times)]
    schedule = _Schedule(
        Fixture(((a,), (b,)), home) for a, b in combinations(players, 2) for home in venues
    )
    meetings = _meetings(view, span, since)
    played = sum(schedule.remove(meeting, any_venue=True) for meeting in meetings)
    return Remaining(schedule.remaining, played)


def file_fixtures(
    view: View, span: Span, reading: ParsedFile[MatchLine], since: When | None
) -> Remaining:
    """Return a file's unplayed rows, less those that have had a result recorded since."""
    results, fixtures = _rows_of_league(view, reading)
    first_day = min((row.day for row in (*results, *fixtures) if row.day), default=None)
    in_file, schedule = _Schedule(results), _Schedule(fixtures)
    others = [meeting for meeting in _meetings(view, span, since) if not in_file.remove(meeting)]
    is_later = True
    for meeting in reversed(others):
        if first_day and meeting.day:
            is_later = meeting.day >= first_day - _PLAYED_EARLY
        # Without a day to go by, the list was drawn up after the latest result that is not on it.
        if since is not None or is_later or (meeting.hosts and reading.knows_home):
            is_later &= schedule.remove(meeting)
    return Remaining(schedule.remaining, len(fixtures) - len(schedule.remaining))


def _meetings(view: View, span: Span, since: When | None) -> list[Fixture]:
    where = (
        *counted_in(view.league.id),
        *span.covers(Match),
        *between(view, Match.moment, since, None),
    )
    return [
        Fixture(match.sides, match.result.home, day_of(match.moment))
        for match in read_matches(view.connection, *where)
    ]


def _rows_of_league(
    view: View, reading: ParsedFile[MatchLine]
) -> tuple[list[Fixture], list[Fixture]]:
    """Return a file's played rows and its unplayed ones."""
    keys, league_key = read_name_keys(view), name_key(view.league.name)

    def is_in_league(row: MatchLine) -> bool:
        return not row.league or name_key(row.league) == league_key

    def fixture(row: MatchLine) -> Fixture:
        sides = tuple(
            tuple(keys.get(name_key(name)) or find_player(view, name) for name in side)
            for side in row.sides
        )
        return Fixture(sides, row.result.home, row.day)

    fixtures = []
    for row in filter(is_in_league, reading.fixtures):
        try:
            fixtures.append(fixture(row))
            check_sides(row.sides)
            if len(row.sides) != 2:
                raise LadderError("A fixture to simulate has two sides.", code="bad_sides")
        except LadderError as error:
            reading.problems.append(Problem(row.line, str(error)))
    if reading.problems:
        raise BadRowsError(reading.problems, reading.notices, "simulated")
    if not fixtures:
        raise LadderError(
            "The file has no fixtures for this league: they are the rows without a result.",
            code="empty_file",
        )
    _FIXTURES.check("The number of fixtures", len(fixtures))
    check_home_is_known(view.rules().home_advantage, reading, view.league.terms)
    results = [
        fixture(row)
        for row in filter(is_in_league, reading.rows)
        if all(name_key(name) in keys for side in row.sides for name in side)
    ]
    return results, fixtures
