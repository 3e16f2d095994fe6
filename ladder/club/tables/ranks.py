"""Who is in a table, and in which place."""

from bisect import bisect_right
from collections.abc import Callable, Collection
from datetime import date, timedelta
from itertools import zip_longest

from sqlalchemy import (
    ColumnCollection,
    ColumnElement,
    Double,
    SQLColumnExpression,
    and_,
    cast,
    select,
)

from ladder.club.core.action import Move, Rerated
from ladder.club.core.idleness import Idleness, lines_at
from ladder.club.core.roster import read_names, starting_lines
from ladder.club.core.view import League, View
from ladder.rating.lines import Line
from ladder.rating.moments import end_of, start_of
from ladder.store import models
from ladder.store.bulk import tuples
from ladder.store.conditions import among, in_league
from ladder.store.models import Standing

_UNMOVED = 1e-9
_AFFECT_EVERYONE = models.League, models.RuleChange, models.Retirement, models.Player
"""A write to one of these can change the place of a player whose line stays as it was."""


def not_retired(player_id: SQLColumnExpression[int], day: date) -> ColumnElement[bool]:
    """The players who had not retired by this day."""
    retired = select(models.Retirement.player_id).where(models.Retirement.since <= end_of(day))
    return player_id.not_in(retired)


def has_rank(
    lines: type[Standing] | ColumnCollection[str, ColumnElement[int]], league: League, day: date
) -> ColumnElement[bool]:
    """The lines that get a rank on this day, under the league's `min_games` and `active_days`."""
    conditions = [
        lines.wins + lines.draws + lines.losses >= max(1, league.min_games),
        not_retired(lines.player_id, day),
    ]
    if league.active_days:
        conditions.append(lines.last_played >= start_of(day - timedelta(league.active_days)))
    return and_(*conditions)


def is_ranked(line: Line, retired_on: date | None, league: League, day: date) -> bool:
    """Whether a line that is not stored meets the conditions of `has_rank`."""
    is_idle = league.active_days and line.last_played < start_of(
        day - timedelta(league.active_days)
    )
    has_retired = retired_on is not None and retired_on <= day
    return line.games >= max(1, league.min_games) and not (is_idle or has_retired)


class Ranking:
    """The rating of everyone who has a line in a league, and the rank of those who get one."""

    def __init__(self, ratings: dict[int, float], unranked: set[int]) -> None:
        self.ratings, self.unranked = ratings, unranked
        self._rising = sorted(
            [rating for player, rating in ratings.items() if player not in unranked]
        )

    def rank(self, player: int) -> int | None:
        if player in self.unranked or player not in self.ratings:
            return None
        return 1 + len(self._rising) - bisect_right(self._rising, self.ratings[player])

    def may_have_moved(self, before: "Ranking") -> set[int]:
        """Return those whose own line has changed, and those whom they may have passed."""
        changed = {player for player, _ in self.ratings.items() ^ before.ratings.items()}
        changed |= self.unranked ^ before.unranked
        # A player's rank changes only if their rating stands at a place that has changed hands.
        from_the_top = zip_longest(reversed(self._rising), reversed(before._rising))
        shifted = {rating for now, then in from_the_top if now != then for rating in (now, then)}
        return changed | {player for player, rating in self.ratings.items() if rating in shifted}


def read_ranking(view: View) -> Ranking:
    """Read a league's places as they now stand."""
    return Ranking(*_read_ratings(view))


def _read_ratings(
    view: View, players: Collection[int] | None = None
) -> tuple[dict[int, float], set[int]]:
    """Read the present ratings of these players or of all, and which of them have no rank."""
    rating = cast(Standing.rating, Double)  # A repair must get past one that is not a number.
    query = select(Standing.player_id, rating, ~has_rank(Standing, view.league, view.today))
    query = query.where(in_league(Standing, view.league.id), *among(Standing.player_id, players))
    rows = list(tuples(view.connection, query))
    if Idleness(view).decay:
        ratings = {player: line.rating for player, line in lines_at(view, None, players).items()}
    else:
        ratings = {player: rating for player, rating, _ in rows}
    return ratings, {player for player, _, is_unranked in rows if is_unranked}


def watch_ratings(view: View) -> Callable[[Rerated], list[Move]]:
    """Note a league's places, and return a function that lists who has moved since."""
    before = read_ranking(view)

    def moves_since(later: Rerated) -> list[Move]:
        players = later.players
        if players is None or later.action.journal.has_written(*_AFFECT_EVERYONE):
            return _moves(later, before, read_ranking(later))
        if not players:
            return []
        ratings, unranked = _read_ratings(later, players)
        kept = {player: old for player, old in before.ratings.items() if player not in players}
        return _moves(
            later, before, Ranking(kept | ratings, (before.unranked - players) | unranked)
        )

    return moves_since


def _moves(view: View, before: Ranking, after: Ranking) -> list[Move]:
    players = after.may_have_moved(before)
    if not players:
        return []
    names = read_names(view, players)
    newcomers = [
        player for player in players if (player in before.ratings) != (player in after.ratings)
    ]
    starts = starting_lines(view, newcomers) if newcomers else {}
    moves = []
    for player in players & names.keys():
        old, new = (
            places.ratings[player] if player in places.ratings else starts[player].rating
            for places in (before, after)
        )
        old_rank, new_rank = before.rank(player), after.rank(player)
        if abs(new - old) > _UNMOVED or old_rank != new_rank:
            moves.append(Move(names[player], old, new, old_rank, new_rank, view.league.name))
    return sorted(moves, key=lambda move: (-move.rating_after, move.player))
