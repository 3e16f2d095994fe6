"""Which season a table covers, and whom it leaves out."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select

from ladder.club.core.session import Session
from ladder.club.tables.points import table_span
from ladder.club.tables.ranks import has_rank, not_retired
from ladder.club.tables.standings import players_without_a_match, table_lines, table_scope
from ladder.inputs import When


class Coverage(NamedTuple):
    """What a table covers. `hidden` counts those whom `min_games` and `active_days` keep out."""

    season: str | None
    min_games: int
    active_days: int | None
    hidden: int
    retired: int
    """How many would be in the table, had they not retired."""


def table_coverage(
    club: Session,
    *,
    by_points: bool = False,
    as_of: When | None = None,
    season: str | None = None,
    min_games: int | None = None,
    active: int | None = None,
) -> Coverage:
    """Say which season a table by rating or `by_points` covers, and count those left out of it."""
    with club.reading() as view:
        span = table_span(view, season, as_of, by_points=by_points)
        scope = table_scope(view, span, as_of, min_games, active)
        league, lines = scope.league, table_lines(view, scope.span).c

        def count(*where: ColumnElement[bool]) -> int:
            played = select(func.count()).where(lines.wins + lines.draws + lines.losses > 0)
            return view.connection.execute(played.where(*where)).scalar_one()

        in_club, hidden = not_retired(lines.player_id, scope.day), 0
        if league.min_games or league.active_days:
            hidden = count(in_club, ~has_rank(lines, league, scope.day))
            # A past table, or a season's points table, never lists players without a match.
            if not (scope.span.is_over(view) or (by_points and span.id)):
                hidden += len(players_without_a_match(view, scope))
        name = span.name if span.id else None
        return Coverage(name, league.min_games, league.active_days, hidden, count(~in_club))
