"""Which new rows of a sheet are matches that someone else has reported, by the one rule."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import ColumnElement

from ladder.club.competitions.assignment import CompetitionChoice
from ladder.club.core.view import View
from ladder.club.imports.rows import Row
from ladder.club.matches.claims import OPEN
from ladder.club.matches.queries import StoredMatch, read_stored
from ladder.club.matches.reporters import FRIENDLY, report_of
from ladder.club.matches.same_match import NEAR_DAYS, Report, comparable, compare
from ladder.rating.moments import end_of, start_of
from ladder.store.conditions import FEW, with_status
from ladder.store.models import Match


def read_candidates(
    view: View,
    rows: Sequence[Row],
    own: Collection[int],
    earliest: dt.date | None,
    imported: Collection[int] | None,
) -> list[StoredMatch]:
    """Read the matches that these rows may be, leaving out the sheet's `own`.

    Rows without days may also be typed matches since the `earliest` day, or the `imported` ones.
    For None, that is any.
    """
    days, near = [row.played_on for row in rows], dt.timedelta(NEAR_DAYS)
    is_near: ColumnElement[bool] = Match.moment.between(
        start_of(min(days) - near), end_of(max(days) + near)
    )
    if earliest:
        is_near |= (Match.source == "typed") & (Match.moment >= start_of(earliest))
        is_near |= Match.id > 0 if imported is None else Match.id.in_(sorted(imported)[-FEW:])
    # Naming the leagues lets the index find the days.
    leagues = Match.league_id.in_([league.id for league in view.leagues()])
    counted = read_stored(view, leagues, is_near, Match.status == "counted")
    return [
        old for old in counted + read_stored(view, *with_status(OPEN)) if old.match.id not in own
    ]


def row_report(view: View, row: Row, choice: CompetitionChoice, knows_home: bool) -> Report:
    """Return what a row says. `knows_home` is whether its file says who was at home."""
    is_neutral = knows_home and row.result.home is None
    return Report(
        *comparable(row.sides, row.result),
        row.league,
        row.played_on,
        row.clock,
        has_venue=bool(view.in_league(row.league).rules().home_advantage)
        if is_neutral
        else row.result.home is not None,
        competition=FRIENDLY if choice.friendly else choice.competition,
    )


def find_known(
    view: View, reports: Mapping[Row, Report], candidates: Sequence[StoredMatch]
) -> tuple[dict[Row, StoredMatch], dict[Row, StoredMatch]]:
    """Return the rows that are matches on file, and those that may be, each with its match."""
    rows = list(reports)
    same: dict[Row, StoredMatch] = {}
    doubtful: dict[Row, StoredMatch] = {}
    pairings = compare(list(reports.values()), [report_of(view, old) for old in candidates])
    for index, (matches, is_same) in sorted(pairings.items()):
        (same if is_same else doubtful)[rows[index]] = candidates[matches[0]]
    return same, doubtful
