"""The table or the matches that a query string selects, for a page, a download or an embed."""

import datetime as dt
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from ladder.club.matches.queries import MatchRow
from ladder.club.snapshots import TableFilters
from ladder.club.tables.grading import GradingRow
from ladder.club.tables.points import PointsRow
from ladder.club.tables.standings import Coverage, StandingRow
from ladder.errors import LadderError
from ladder.text import quoted
from ladder.web.context import visit
from ladder.web.server.parameters import refuse_other_parameters
from ladder.web.server.query import query_day, query_number, query_period, query_text

Ranking = Literal["rating", "points", "period"]
_RANKINGS: tuple[Ranking, ...] = get_args(Ranking)


class TableChoice(NamedTuple):
    """One of a league's own tables. The fields have the names of its query parameters."""

    by: Ranking | None
    season: str | None
    as_of: dt.date | None
    since: dt.date | None
    until: dt.date | None
    min_games: int | None
    active: int | None
    top: int | None

    @property
    def is_period(self) -> bool:
        """Whether it is a grader's list."""
        return self.by == "period"

    @property
    def row_type(self) -> type:
        return {"points": PointsRow, "period": GradingRow}.get(self.by or "", StandingRow)

    def query(self, **changes: object) -> dict[str, str]:
        """Return the parameters of this table, or of one like it."""
        values = self._asdict() | changes
        return {name: str(value) for name, value in values.items() if value is not None}

    def rows(self, most: int | None = None) -> Sequence[StandingRow | PointsRow | GradingRow]:
        """Read the table, or at `most` its first rows."""
        club = visit().club
        top = min((limit for limit in (self.top, most) if limit is not None), default=None)
        if self.row_type is StandingRow:
            return club.standings(**self._filters, top=top)
        with visit().long_job():
            if self.is_period:
                return club.grading(
                    since=self.since, until=self.until, min_games=self.min_games, top=top
                )
            return club.points_table(**self._filters, top=top)

    def coverage(self) -> Coverage | None:
        if self.is_period:
            return None
        return visit().club.table_coverage(by_points=self.by == "points", **self._filters)

    @property
    def _filters(self) -> TableFilters:
        return TableFilters(
            season=self.season, as_of=self.as_of, min_games=self.min_games, active=self.active
        )


def chosen_table() -> TableChoice:
    """Read the requested table's parameters, and refuse those that do not go together."""
    since, until = query_period()
    text = query_text("by") or ("period" if since or until else None)
    by = next((ranking for ranking in _RANKINGS if ranking == text), None)
    if text and not by:
        raise LadderError(
            f"There is no table by {quoted(text)}. Choose rating, points or period.",
            code="invalid_choice",
        )
    filters = ("since", "until") if by == "period" else ("season", "as_of", "active")
    refuse_other_parameters("by", *filters, "min_games", "top", "page")
    numbers = map(query_number, ("min_games", "active", "top"))
    return TableChoice(by, query_text("season"), query_day("as_of"), since, until, *numbers)


class MatchChoice(NamedTuple):
    """A selection of counted matches. The fields have the names of its query parameters."""

    player: str | None
    vs: str | None
    since: dt.date | None
    until: dt.date | None
    season: str | None
    competition: str | None

    def rows(self, last: int | None = None, skip: int = 0) -> list[MatchRow]:
        return visit().club.matches(**self._asdict(), statuses=["counted"], last=last, skip=skip)


def chosen_matches() -> MatchChoice:
    """Read the requested filters of a list of matches."""
    # One name is that player's matches, whichever menu it was picked from.
    names = filter(None, map(query_text, ("player", "vs")))
    player, rival, *_ = *(visit().club.present_name(name) or name for name in names), None, None
    return MatchChoice(
        player, rival, *query_period(), query_text("season"), query_text("competition")
    )
