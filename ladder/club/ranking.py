"""Who is in a table, and in which place."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Double, and_, cast, select

from ladder.club.view import League, View
from ladder.rating.moments import end_of, start_of
from ladder.store.bulk import tuples
from ladder.store.conditions import in_league
from ladder.store.models import Retirement, Standing

Places = dict[int, tuple[float, int | None]]
"""For each player id, the rating and the rank."""


def not_retired(player_id: Any, day: date) -> ColumnElement[bool]:
    """The players who had not retired by this day."""
    condition: ColumnElement[bool] = player_id.not_in(
        select(Retirement.player_id).where(Retirement.since <= end_of(day))
    )
    return condition


def has_rank(lines: Any, league: League, day: date) -> ColumnElement[bool]:
    """The lines that get a rank on this day, under the league's `min_games` and `active_days`."""
    conditions = [
        lines.wins + lines.draws + lines.losses >= max(1, league.min_games),
        not_retired(lines.player_id, day),
    ]
    if league.active_days:
        conditions.append(lines.last_played >= start_of(day - timedelta(league.active_days)))
    return and_(*conditions)


def ranks(ordered: Iterable[object]) -> Iterator[int]:
    """Yield the rank of each value of a sorted series. Equal values share one: 1, 1, 3."""
    rank, previous = 0, None
    for count, value in enumerate(ordered, 1):
        if value != previous:
            rank, previous = count, value
        yield rank


def read_places(view: View) -> Places:
    """Read the rating and rank of everyone who has a line in the league."""
    rating = cast(Standing.rating, Double)  # A repair must get past a rating that is not a number.
    query = select(Standing.player_id, rating, has_rank(Standing, view.league, view.today))
    return placed(tuples(view.connection, query.where(in_league(Standing, view.league.id))))


def placed(players: Iterable[tuple[Any, ...]]) -> Places:
    """Rank rows of a player's id, their rating, and whether they get a rank."""
    rows = list(players)
    ordered = sorted([rating for _, rating, ranked in rows if ranked], reverse=True)
    rank_of = dict(zip(ordered, ranks(ordered), strict=True))
    return {
        player: (rating, rank_of[rating] if ranked else None) for player, rating, ranked in rows
    }
