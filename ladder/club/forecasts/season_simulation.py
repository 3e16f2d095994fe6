"""How the season may end, once the fixtures of a file or a round robin have been played."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple, Unpack

from ladder.club.core.dates import between
from ladder.club.core.roster import check_sides, current_lines, find_player, read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.forecasts.scorelines import read_draws_between_equals, read_football
from ladder.club.imports.names import BadRowsError, read_name_keys
from ladder.club.imports.options import FileOptions
from ladder.club.imports.row_checks import check_home_is_known
from ladder.club.imports.sheet_file import read_file
from ladder.club.leagues.seasons import Span, scheme_of, span_at
from ladder.club.tables.points import read_points
from ladder.club.tables.standings import TableScope
from ladder.columns import PLAYER, Column
from ladder.errors import LadderError
from ladder.files.rows import HomeChoice, MatchLine, ParsedFile, Problem, ReadOptions, Source
from ladder.files.write.reports import Fraction, Rating
from ladder.inputs import When
from ladder.messages import Command, Message, Option, Words
from ladder.rating import limits
from ladder.rating.events import Sides, players_in
from ladder.rating.moments import day_of
from ladder.rating.systems import system_for
from ladder.store.conditions import counted_in
from ladder.store.matches import read_matches
from ladder.store.models import Match
from ladder.text import counted, name_key

WITH_GOALS = "with goals, so that the tie-breaks count"
_RUNS = limits.Range(1, 1_000_000)
_MOST_GAMES = 2_000_000_000
_FIXTURES = limits.Range(1, 200_000)
_PLAYED_EARLY = dt.timedelta(14)
"""How long before a list's first day one of its fixtures may have been played."""


class ChanceRow(NamedTuple):
    """A player's chances, over all the simulated runs."""

    player: str
    title: Fraction
    top: Fraction
    bottom: Fraction
    mean_points: Rating
    points: float
    remaining: int

    @staticmethod
    def columns(top: int, bottom: int) -> list[Column]:
        return [
            PLAYER,
            Column("Points", "points"),
            Column("To play", "remaining"),
            Column("Mean points", lambda row: f"{row.mean_points:.1f}"),
            Column("Title", "title", "chance", 1),
            Column(f"Top {top}", "top", "chance", 1),
            Column(f"Bottom {bottom}", "bottom", "chance", 1),
        ]


class Simulation(NamedTuple):
    """The chances from playing the fixtures many times, and how they were worked out."""

    rows: list[ChanceRow]
    notices: list[str]


def simulate(
    club: Session,
    fixtures: Source | None = None,
    *,
    round_robin: int | None = None,
    runs: int = 10_000,
    seed: int = 0,
    top: int = 3,
    bottom: int = 3,
    home: HomeChoice | None = None,
    since: When | None = None,
    **options: Unpack[FileOptions],
) -> Simulation:
    """Play the rest of the season `runs` times from a `seed`, starting from the points table."""
    from ladder.forecast import score_models, simulation

    if (fixtures is None) == (round_robin is None):
        either = Words("Give a file of fixtures or {}, and not both.", Option("round_robin", "N"))
        stored = Words("For a competition's own fixtures, pass {}.", Option("in", "NAME"))
        raise LadderError(
            either, stored, code="missing" if fixtures is None else "conflicting_options"
        )
    check_runs(runs, seed)
    limits.COUNT.check(Option("top"), top)
    limits.COUNT.check(Option("bottom"), bottom)
    reading = None
    if fixtures is not None:
        reading = read_file(club, fixtures, ReadOptions(**options, home=home, needs_results=False))
    with club.reading() as view:
        # The usual view hides lines, but a hidden team still takes a place.
        league = view.league._replace(min_games=0, active_days=None)
        span = span_at(view, view.present)
        table = read_points(view, TableScope(span, view.today, league))
        players = [player for player, row in table.items() if row.games]
        games, played = (
            _file_fixtures(view, span, reading, since)
            if reading
            else _round_robin_fixtures(view, span, players or list(table), round_robin or 0, since)
        )
        to_play = [player for game in games for player in players_in(game.sides)]
        players = list(dict.fromkeys([*players, *to_play]))
        lines, names = current_lines(view, players), read_names(view, players)
        system = system_for(view.rules())
        scoring = simulation.Scoring(*scheme_of(view, span), read_draws_between_equals(view))
        football = read_football(view)
    check_workload(len(games), runs, _MOST_GAMES)

    index = {player: position for position, player in enumerate(players)}
    remaining = Counter(to_play)
    planned = []
    for game in games:
        first, second = ([lines[player] for player in side] for side in game.sides)
        own, theirs = ([index[player] for player in side] for side in game.sides)
        expected = system.expected(first, second, game.home)
        means = score_models.expected_goals(expected, football) if football else None
        planned.append(simulation.Fixture(own, theirs, expected, means))
    points = [table[player].points if player in table else 0.0 for player in players]
    ranks = [(player in table and table[player].rank) or len(players) for player in players]
    goals_so_far = {player: (row.difference, row.goals_for) for player, row in table.items()}
    goals = [goals_so_far.get(player, (0.0, 0.0)) for player in players] if football else []
    chances = simulation.simulate(
        points, ranks, planned, scoring, runs=runs, seed=seed, top=top, bottom=bottom, goals=goals
    )
    rows = [
        ChanceRow(
            names[player],
            title=float(chances.title[position]),
            top=float(chances.top[position]),
            bottom=float(chances.bottom[position]),
            mean_points=float(chances.mean_points[position]),
            points=points[position],
            remaining=remaining[player],
        )
        for player, position in index.items()
    ]
    method = WITH_GOALS if football else draw_words(scoring.draws_between_equals)
    notices = [
        f"Played {counted(len(games), 'fixture')} {runs:,} times from today's ratings and points, "
        f"{method}."
        if games
        else "No fixture is left to play, so this is the final table."
    ]
    if played:
        left_out = f"Left out {counted(played, 'fixture')} with a result on file."
        remedy = Words("If those were other meetings, pass {}.", Option("since", "DAY"))
        notices.append(left_out if since else Message(left_out, remedy))
    if reading and reading.rows:
        notices.append(f"The file's {counted(len(reading.rows), 'result')} count only if imported.")
    return Simulation(sorted(rows, key=lambda row: (-row.mean_points, row.player)), notices)


def check_runs(runs: int, seed: int) -> None:
    """Refuse a number of runs or a seed that no simulation takes."""
    _RUNS.check_whole(Option("runs"), runs)
    limits.Range(0, 2**32 - 1).check_whole(Option("seed"), seed)


def check_workload(fixtures: int, runs: int, most: int) -> None:
    """Refuse a simulation that would play more than `most` matches in all."""
    if fixtures * runs > most:
        problem = "With {:,} fixtures, {} can be at most {:,}."
        raise LadderError(
            Words(problem, fixtures, Option("runs"), most // fixtures), code="over_limit"
        )


def draw_words(draws_between_equals: float) -> str:
    """Say which draws a simulation has."""
    if not draws_between_equals:
        return "without draws"
    return f"with the league's {draws_between_equals:.0%} of draws between equal sides"


class _Fixture(NamedTuple):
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


class _Schedule:
    """Fixtures, from which each match that was played removes one."""

    def __init__(self, fixtures: Iterable[_Fixture]) -> None:
        self._by_pair: defaultdict[frozenset[frozenset[int]], list[_Fixture]] = defaultdict(list)
        for fixture in fixtures:
            self._by_pair[fixture.pair].append(fixture)

    @property
    def remaining(self) -> list[_Fixture]:
        return [fixture for fixtures in self._by_pair.values() for fixture in fixtures]

    def remove(self, meeting: _Fixture, *, any_venue: bool = False) -> bool:
        """Take out the fixture that a meeting fits best, and say whether there was one."""
        fixtures = self._by_pair.get(meeting.pair, [])
        fitting = [
            fixture
            for fixture in fixtures
            if any_venue or fixture.hosts == meeting.hosts or None in (fixture.hosts, meeting.hosts)
        ]

        def distance(fixture: _Fixture) -> tuple[bool, int]:
            days = abs(fixture.day - meeting.day).days if fixture.day and meeting.day else 0
            return meeting.hosts is not None and fixture.hosts != meeting.hosts, days

        if fitting:
            fixtures.remove(min(fitting, key=distance))
        return bool(fitting)


def _round_robin_fixtures(
    view: View, span: Span, players: list[int], times: int, since: When | None
) -> tuple[list[_Fixture], int]:
    """Return what is left if each pair meets this many times, and how many have been played."""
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
        _Fixture(((a,), (b,)), home) for a, b in combinations(players, 2) for home in venues
    )
    meetings = _meetings(view, span, since)
    played = sum(schedule.remove(meeting, any_venue=True) for meeting in meetings)
    return schedule.remaining, played


def _file_fixtures(
    view: View, span: Span, reading: ParsedFile[MatchLine], since: When | None
) -> tuple[list[_Fixture], int]:
    """Return a file's rows that are still unplayed, and how many have had a result since."""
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
    return schedule.remaining, len(fixtures) - len(schedule.remaining)


def _meetings(view: View, span: Span, since: When | None) -> list[_Fixture]:
    where = (
        *counted_in(view.league.id),
        *span.covers(Match),
        *between(view, Match.moment, since, None),
    )
    return [
        _Fixture(match.sides, match.result.home, day_of(match.moment))
        for match in read_matches(view.connection, *where)
    ]


def _rows_of_league(
    view: View, reading: ParsedFile[MatchLine]
) -> tuple[list[_Fixture], list[_Fixture]]:
    """Return a file's played rows and its unplayed ones."""
    keys, league_key = read_name_keys(view), name_key(view.league.name)

    def is_in_league(row: MatchLine) -> bool:
        return not row.league or name_key(row.league) == league_key

    def fixture(row: MatchLine) -> _Fixture:
        sides = tuple(
            tuple(keys.get(name_key(name)) or find_player(view, name) for name in side)
            for side in row.sides
        )
        return _Fixture(sides, row.result.home, row.day)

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
