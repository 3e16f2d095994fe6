"""A grader's list: what a period did to each rating, and how well each player performed in it."""

import datetime as dt
from collections import defaultdict
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import func, select

from ladder.club.core.dates import between, parse_period
from ladder.club.core.idleness import Idleness
from ladder.club.core.roster import read_names, read_retirements, starting_lines
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import PLAYER, Column, Hide, OnPage, rating_change
from ladder.files.write.reports import Rating
from ladder.inputs import When
from ladder.messages import Option
from ladder.rating import limits
from ladder.rating.lines import Line
from ladder.rating.moments import end_of
from ladder.store.bulk import tuples
from ladder.store.conditions import counted_in, in_league
from ladder.store.derived import read_lines
from ladder.store.matches import read_matches
from ladder.store.models import History, Match

if TYPE_CHECKING:
    from ladder.forecast.performance import Performance


class GradingRow(NamedTuple):
    """A player's period. Without a rated game, there is no mean opponent and no performance."""

    player: str
    rating_before: Rating
    rating_after: Rating
    games: int
    score: float
    mean_opponent: Rating | None
    performance: Rating | None
    adjustment: Rating
    """The part of the change that came from adjustments, season starts and decay."""

    @staticmethod
    def columns() -> list[Column]:
        return [
            PLAYER,
            Column("Old", "rating_before", places=0, hide=Hide.PHONE),
            Column("New", "rating_after", places=0, page=OnPage(style="figure")),
            Column("Change", rating_change, "change", 0),
            Column("Games", "games"),
            Column("Score", lambda row: round(row.score, 2), hide=Hide.PHONE),
            Column("Opponents", "mean_opponent", places=0, hide=Hide.PHONE),
            Column(
                "Performance", "performance", places=0, page=OnPage("Perf.", title="Performance")
            ),
            Column("Adjusted", lambda row: row.adjustment or None, "change", 0, Hide.PHONE),
        ]


def grading(
    club: Session,
    *,
    since: When | None = None,
    until: When | None = None,
    top: int | None = None,
    min_games: int | None = None,
) -> list[GradingRow]:
    """List old and new ratings and performances, from the day `since` to the day `until`."""
    if top is not None:
        limits.COUNT.check(Option("top"), top)
    fewest = limits.GAMES.check(Option("min_games"), min_games or 0)
    with club.reading() as view:
        first, last = parse_period(view, since, until)
        rows = [row for row in _read_period(view, first, last) if row.games >= fewest]
    return sorted(rows, key=lambda row: (-row.rating_after, row.player))[:top]


def _read_period(view: View, first: dt.date | None, last: dt.date | None) -> list[GradingRow]:
    new, new_decay = _lines_after(view, last)
    old, old_decay = ({}, {}) if first is None else _lines_after(view, first - dt.timedelta(1))
    old = starting_lines(view, new.keys()) | old
    performances, adjusted = _performances(view, first, last), _adjustments(view, first, last)
    names, retired = read_names(view), read_retirements(view)
    rows = []
    for player, line in new.items():
        has_left = player in retired and retired[player] <= (last or view.today)
        if player in performances or not has_left:
            before, after = old[player].rating, line.rating
            games, score, opponents, performance = performances.get(player, (0, 0.0, None, None))
            adjustment = adjusted[player] + new_decay[player] - old_decay.get(player, 0.0)
            figures = before, after, games, score, opponents, performance, adjustment
            rows.append(GradingRow(names[player], *figures))
    return rows


def _lines_after(view: View, day: dt.date | None) -> tuple[dict[int, Line], dict[int, float]]:
    """Read the lines after a day, or now, and what decay has done to each since its last event."""
    point = (end_of(day), 0) if day else None
    lines, idleness = read_lines(view.connection, view.league.id, point), Idleness(view, point)
    decay = {}
    for player, line in lines.items():
        stored = line.rating
        decay[player] = idleness.bring_up(line).rating - stored
    return lines, decay


def _performances(
    view: View, first: dt.date | None, last: dt.date | None
) -> dict[int, "Performance"]:
    from ladder.forecast.performance import PerformanceSolver

    steps = (
        select(History.match_id, History.player_id, History.rating_before)
        .where(in_league(History, view.league.id), History.cause == "match")
        .where(*between(view, History.moment, first, last))
        .order_by(History.moment, History.seq)
    )
    matches = read_matches(
        view.connection, *counted_in(view.league.id), *between(view, Match.moment, first, last)
    )
    games, by_match = PerformanceSolver(), groupby(tuples(view.connection, steps), itemgetter(0))
    for match, (_, match_steps) in zip(matches, by_match, strict=True):
        if match.result.weight:
            games.add(match, {player: rating for _, player, rating in match_steps})
    return games.performances(view.rules((end_of(last), 0) if last else None).scale)


def _adjustments(view: View, first: dt.date | None, last: dt.date | None) -> dict[int, float]:
    query = (
        select(History.player_id, func.sum(History.rating - History.rating_before))
        .where(in_league(History, view.league.id), History.cause != "match")
        .where(*between(view, History.moment, first, last))
        .group_by(History.player_id)
    )
    return defaultdict(float, tuples(view.connection, query))
