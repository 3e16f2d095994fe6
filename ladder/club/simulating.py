"""How the season may end."""

from itertools import combinations
from typing import NamedTuple, Unpack

from sqlalchemy import func, select

from ladder.club.desk import Desk
from ladder.club.importing import check_home_is_known, read_file
from ladder.club.intake import BadRowsError, FileOptions, read_name_keys
from ladder.club.points import read_points
from ladder.club.roster import check_sides, current_lines, find_player, read_names
from ladder.club.seasons import span_at
from ladder.club.standings import Scope
from ladder.club.view import View
from ladder.errors import LadderError
from ladder.files.reports import Fraction, Rating
from ladder.files.rows import HomeChoice, MatchLine, Problem, Reading, ReadOptions, Source
from ladder.rating import limits
from ladder.rating.events import Sides, players_in
from ladder.rating.pairings import expected_between, mean
from ladder.store.conditions import counted_in
from ladder.store.models import Match, Participant
from ladder.text import counted, name_key

_RUNS = limits.Range(1, 1_000_000)
_MOST_FIXTURES = 200_000
_MOST_GAMES = 2_000_000_000

Fixtures = list[tuple[Sides, int | None]]
"""Each fixture's two sides, and which is at home."""


class ChanceRow(NamedTuple):
    player: str
    title: Fraction
    top: Fraction
    bottom: Fraction
    mean_points: Rating
    points: float
    remaining: int


class Simulation(NamedTuple):
    rows: list[ChanceRow]
    notices: list[str]


def simulate(
    club: Desk,
    fixtures: Source | None = None,
    *,
    round_robin: int | None = None,
    runs: int = 10_000,
    seed: int = 0,
    top: int = 3,
    bottom: int = 3,
    home: HomeChoice | None = None,
    **options: Unpack[FileOptions],
) -> Simulation:
    """Play a file's unplayed rows, or a round robin, many times from the present points table."""
    from ladder.forecast import simulation

    if (fixtures is None) == (round_robin is None):
        raise LadderError("Give a file of fixtures or --round-robin N, and not both.")
    _RUNS.check("--runs", runs)
    limits.Range(0, 2**32 - 1).check("--seed", seed)
    limits.COUNT.check("--top", top)
    limits.COUNT.check("--bottom", bottom)
    reading = (
        None
        if fixtures is None
        else read_file(club, fixtures, ReadOptions(**options, home=home, needs_results=False))
    )
    with club.reading() as view:
        # The usual view hides lines, but a hidden team still takes a place.
        league = view.league._replace(min_games=0, active_days=None)
        table = read_points(view, Scope(span_at(view, view.present), view.today, league))
        field = [player for player, row in table.items() if row.games]
        games = (
            _from_file(view, reading)
            if reading
            else _round_robin(field or list(table), round_robin or 0)
        )
        field = list(
            dict.fromkeys([*field, *(each for sides, _ in games for each in players_in(sides))])
        )
        lines, names, rules = current_lines(view, field), read_names(view, field), view.rules()
        scoring = simulation.Scoring(league.win_points, league.draw_points, _draw_rate(view))
    if len(games) * runs > _MOST_GAMES:
        most = _MOST_GAMES // len(games)
        raise LadderError(f"With {len(games):,} fixtures, --runs can be at most {most:,}.")

    index = {player: at for at, player in enumerate(field)}
    remaining = dict.fromkeys(field, 0)
    planned = []
    for sides, at_home in games:
        first, second = (mean([lines[player].rating for player in side]) for side in sides)
        own, theirs = ([index[player] for player in side] for side in sides)
        planned.append(
            simulation.Fixture(own, theirs, expected_between(rules, first, second, at_home))
        )
        for player in players_in(sides):
            remaining[player] += 1
    points = [table[player].points if player in table else 0.0 for player in field]
    ranks = [(player in table and table[player].rank) or len(field) for player in field]
    chances = simulation.simulate(
        points, ranks, planned, scoring, runs=runs, seed=seed, top=top, bottom=bottom
    )
    rows = [
        ChanceRow._make(
            [names[player], *(float(each[at]) for each in chances), points[at], remaining[player]]
        )
        for player, at in index.items()
    ]
    notice = (
        f"Played {counted(len(games), 'fixture')} {runs:,} times from today's ratings and points, "
        f"with the league's {scoring.draw_rate:.0%} of draws."
    )
    unused = (
        [f"The file's {counted(len(reading.rows), 'result')} count only if imported."]
        if reading and reading.rows
        else []
    )
    return Simulation(
        sorted(rows, key=lambda row: (-row.mean_points, row.player)), [notice, *unused]
    )


def _round_robin(players: list[int], times: int) -> Fixtures:
    limits.Range(1, 100).check("--round-robin", times)
    count = len(players) * (len(players) - 1) // 2 * times
    limits.Range(1, _MOST_FIXTURES).check("The number of fixtures in the round robin", count)
    # Home alternates. An odd last meeting is on neutral ground.
    venues = [None if turn == times - 1 and times % 2 else turn % 2 for turn in range(times)]
    return [(((a,), (b,)), home) for a, b in combinations(players, 2) for home in venues]


def _from_file(view: View, reading: Reading[MatchLine]) -> Fixtures:
    keys, own = read_name_keys(view), name_key(view.league.name)
    games: Fixtures = []
    for row in reading.fixtures:
        if row.league and name_key(row.league) != own:
            continue
        try:
            sides = tuple(
                tuple(keys.get(name_key(name)) or find_player(view, name) for name in side)
                for side in row.sides
            )
            check_sides(row.sides)
            if len(sides) != 2:
                raise LadderError("A fixture to simulate has two sides.")
            games.append((sides, row.result.home))
        except LadderError as error:
            reading.problems.append(Problem(row.line, str(error)))
    if reading.problems:
        raise BadRowsError(reading.problems, reading.notices, "simulated")
    if not games:
        raise LadderError(
            "The file has no fixtures for this league: they are the rows without a result."
        )
    limits.Range(1, _MOST_FIXTURES).check("The number of fixtures", len(games))
    check_home_is_known(view.rules().home_advantage, reading)
    return games


def _draw_rate(view: View) -> float:
    beaten = (
        select(func.count())
        .where(Participant.match_id == Match.id, Participant.side < 2, Participant.place > 1)
        .scalar_subquery()
    )
    crowded = select(Participant.slot).where(
        Participant.match_id == Match.id, Participant.side == 2
    )
    played = select(func.count(), func.count().filter(beaten == 0)).select_from(Match)
    total, draws = view.rows(
        played.where(*counted_in(view.league.id), Match.weight > 0, ~crowded.exists())
    )[0]
    return float(draws / total) if total else 0.0
