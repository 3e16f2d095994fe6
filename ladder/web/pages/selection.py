"""What a query selects, for a page, a download or an embed: a table, matches, or a replay."""

import datetime as dt
import weakref
from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext
from tempfile import SpooledTemporaryFile
from typing import Any, Literal, NamedTuple, get_args

from flask import Response, request
from werkzeug.wsgi import wrap_file

from ladder.club.inputs.reports import TableFilters
from ladder.club.matches.queries import MatchRow
from ladder.club.tables.grading import GradingRow
from ladder.club.tables.points import PointsRow
from ladder.club.tables.replays import Replay
from ladder.club.tables.standings import Coverage, StandingRow
from ladder.errors import LadderError
from ladder.files.write.reports import write_report
from ladder.files.write.spool import BYTES_IN_MEMORY
from ladder.text import quoted
from ladder.web.context import visit
from ladder.web.forms import decimal
from ladder.web.organise.tasks.fields import label_for
from ladder.web.server.parameters import (
    query_day,
    query_number,
    query_period,
    query_text,
    refuse_other_parameters,
)

Ranking = Literal["rating", "points", "period"]
_RANKINGS: tuple[Ranking, ...] = get_args(Ranking)
WHAT_IF_RULES = ("k", "volatility", "system")
"""The rules that any reader may try."""
_EXAMPLES = {"k": 24, "volatility": 0.1}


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
    label: str | None = None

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
        filters = TableFilters(
            season=self.season,
            as_of=self.as_of,
            min_games=self.min_games,
            active=self.active,
            top=top,
            label=self.label,
        )
        if self.row_type is StandingRow:
            with visit().long_job() if self.label else nullcontext():
                return club.standings(**filters)
        if not self.is_period:
            return club.points_table(**filters)
        with visit().long_job():
            return club.grading(
                since=self.since, until=self.until, min_games=self.min_games, top=top
            )

    def coverage(self) -> Coverage | None:
        if self.is_period or self.label:
            return None
        return visit().club.table_coverage(
            by_points=self.by == "points",
            season=self.season,
            as_of=self.as_of,
            min_games=self.min_games,
            active=self.active,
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
    filters = ("since", "until") if by == "period" else ("season", "as_of", "active", "label")
    refuse_other_parameters("by", *filters, "min_games", "top", "page")
    min_games, active, top = map(query_number, ("min_games", "active", "top"))
    season, as_of, label = query_text("season"), query_day("as_of"), query_text("label")
    return TableChoice(by, season, as_of, since, until, min_games, active, top, label)


class MatchChoice(NamedTuple):
    """A selection of counted matches. The fields have the names of its query parameters."""

    player: str | None
    vs: str | None
    since: dt.date | None
    until: dt.date | None
    season: str | None
    competition: str | None
    label: str | None

    def rows(self, last: int, skip: int) -> list[MatchRow]:
        return visit().club.matches(**self._asdict(), statuses=["counted"], last=last, skip=skip)


def chosen_matches() -> MatchChoice:
    """Read the requested filters of a list of matches."""
    # One name is that player's matches, whichever menu it was picked from.
    names = filter(None, map(query_text, ("player", "vs")))
    player, rival, *_ = *(visit().club.present_name(name) or name for name in names), None, None
    return MatchChoice(
        player, rival, *query_period(), *map(query_text, ("season", "competition", "label"))
    )


def csv_download(stem: str, row_type: type, rows: Collection[NamedTuple]) -> Response:
    """Answer with rows as a CSV file. The `stem` of its name must not be a user's text."""
    # The file outlives this function: the server sends it at the visitor's pace.
    stream = SpooledTemporaryFile(BYTES_IN_MEMORY)  # noqa: SIM115
    body = wrap_file(request.environ, stream)
    weakref.finalize(body, stream.close)
    write_report(stream, "csv", row_type, rows)
    headers = {
        "Content-Disposition": f'attachment; filename="{stem}.csv"',
        "Content-Length": str(stream.tell()),
    }
    stream.seek(0)
    return Response(body, mimetype="text/csv", headers=headers, direct_passthrough=True)


def replay_for_query(query: Mapping[str, str | None]) -> Replay:
    """Return the league under the query's rules. `Club.replay` checks their values."""
    options: dict[str, Any] = {
        name: decimal(text, label_for(name), _EXAMPLES[name]) if name in _EXAMPLES else text
        for name in WHAT_IF_RULES
        if (text := query.get(name))
    }
    if not options:
        raise LadderError(
            "Give k, volatility or system, as in ?k=24 or ?system=glicko2.", code="missing"
        )
    if label := query.get("label"):
        options["label"] = label
    with visit().long_job():
        return visit().site.club.in_league(visit().about.league.name).replay(**options)
