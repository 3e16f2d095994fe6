"""The table or the matches that an address asks for. A page, its file and its frame share this."""

import datetime as dt
from collections.abc import Sequence
from typing import Any, NamedTuple

from ladder.club.tables.coverage import Coverage
from ladder.club.tables.grading import GradingRow
from ladder.club.tables.points import PointsRow
from ladder.club.tables.standings import StandingRow
from ladder.errors import LadderError
from ladder.text import quoted
from ladder.web.context import visit, whole_number
from ladder.web.server.parameters import asked, asked_day, asked_period, heed_only


class TableChoice(NamedTuple):
    """One of a league's own tables. The fields are named as its parameters are."""

    by: str | None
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

    def rows(self, most: int | None = None) -> Sequence[Any]:
        """Read the table, or at `most` its first rows."""
        club = visit().club
        top = min((each for each in (self.top, most) if each is not None), default=None)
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
    def _filters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("season", "as_of", "min_games", "active")}


def chosen_table() -> TableChoice:
    """Read which table is wanted, and refuse parameters that do not go together."""
    since, until = asked_period()
    by = asked("by") or ("period" if since or until else None)
    if by not in (None, "rating", "points", "period"):
        raise LadderError(
            f"There is no table by {quoted(by)}. Choose rating, points or period.",
            code="invalid_choice",
        )
    own = ("since", "until") if by == "period" else ("season", "as_of", "active")
    heed_only("by", *own, "min_games", "top", "page")
    numbers = map(whole_number, ("min_games", "active", "top"))
    return TableChoice(by, asked("season"), asked_day("as_of"), since, until, *numbers)


MATCH_FILTERS = ("player", "vs", "since", "until", "season", "competition")


def chosen_matches() -> dict[str, Any]:
    """Read which matches are wanted, as the keywords of `Club.matches`."""
    # One name is that player's matches, whichever menu it was picked from.
    names = [name for name in map(asked, ("player", "vs")) if name]
    present = [visit().club.present_name(name) or name for name in names]
    since, until = asked_period()
    filters: dict[str, Any] = dict(zip(("player", "vs"), present, strict=False))
    filters |= {"since": since, "until": until}
    filters |= {name: asked(name) for name in ("season", "competition")}
    return {name: value for name, value in filters.items() if value}
