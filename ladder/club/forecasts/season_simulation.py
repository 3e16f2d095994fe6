"""How the season may end."""

from collections import Counter
from typing import NamedTuple, Unpack

from ladder.club.core.roster import current_lines, read_names
from ladder.club.core.session import Session
from ladder.club.forecasts.fixtures import file_fixtures, round_robin_fixtures
from ladder.club.forecasts.recent_results import read_draws_between_equals, read_football
from ladder.club.imports.options import FileOptions
from ladder.club.imports.sheet_file import read_file
from ladder.club.leagues.points_schemes import scheme_of
from ladder.club.leagues.seasons import span_at
from ladder.club.tables.points import read_points
from ladder.club.tables.standings import TableScope
from ladder.columns import PLAYER, Column
from ladder.errors import LadderError
from ladder.files.rows import HomeChoice, ReadOptions, Source
from ladder.files.write.reports import Fraction, Rating
from ladder.inputs import When
from ladder.messages import Message, Option, Words
from ladder.rating import limits
from ladder.rating.events import players_in
from ladder.rating.systems import system_for
from ladder.text import counted

WITH_GOALS = "with goals, so that the tie-breaks count"
_RUNS = limits.Range(1, 1_000_000)
_MOST_GAMES = 2_000_000_000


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
            file_fixtures(view, span, reading, since)
            if reading
            else round_robin_fixtures(view, span, players or list(table), round_robin or 0, since)
        )
        to_play = [player for game in games for player in players_in(game.sides)]
        players = list(dict.fromkeys([*players, *to_play]))
        lines, names = current_lines(view, players), read_names(view, players)
        system = system_for(view.rules())
        scoring = simulation.Scoring(*scheme_of(view, span), read_draws_between_equals(view))
        football = read_football(view)
    if len(games) * runs > _MOST_GAMES:
        most = _MOST_GAMES // len(games)
        raise LadderError(
            Words("With {:,} fixtures, {} can be at most {:,}.", len(games), Option("runs"), most),
            code="over_limit",
        )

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


def draw_words(draws_between_equals: float) -> str:
    """Say which draws a simulation has."""
    if not draws_between_equals:
        return "without draws"
    return f"with the league's {draws_between_equals:.0%} of draws between equal sides"
