"""Writing a report to a file."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, get_args

from sqlalchemy import select

from ladder.club.competitions.ladder.tables import PositionRow, positions
from ladder.club.competitions.tournament.calendars import calendar_file
from ladder.club.competitions.tournament.fixtures import FixtureRow, fixtures
from ladder.club.competitions.tournament.tables import TableRow, competition_table
from ladder.club.core.arguments import checking
from ladder.club.core.session import Session
from ladder.club.matches.history import HistoryRow, history
from ladder.club.matches.queries import MatchRow, matches
from ladder.club.tables.export_targets import check_is_earlier_export, check_not_a_database
from ladder.club.tables.grading import GradingRow, grading
from ladder.club.tables.points import PointsRow, points_table, table_notes
from ladder.club.tables.standings import StandingRow, standings
from ladder.errors import LadderError
from ladder.files.write.reports import ExportFormat, Report, write_atomically, write_report
from ladder.messages import Command, Message, Option, Words
from ladder.store.models import Adjustment, RuleChange, Season, Start
from ladder.text import counted, listed

_Rows = Sequence[NamedTuple]
_REPORTS: dict[Report, tuple[type, Callable[..., _Rows]]] = {
    "standings": (StandingRow, standings),
    "points": (PointsRow, points_table),
    "grading": (GradingRow, grading),
    "positions": (PositionRow, positions),
    "table": (TableRow, competition_table),
    "fixtures": (FixtureRow, fixtures),
    "matches": (MatchRow, partial(matches, statuses=["counted"])),
    "history": (HistoryRow, history),
}


def export_rows(club: Session, /, report: Report, **filters: Any) -> tuple[type, _Rows, list[str]]:
    """Return the row type, rows and notices of a `report`, with its own method's `filters`."""
    row_type = _row_type(report)
    _, read = _REPORTS[report]
    notices = _left_out_notices(club) if report == "matches" else []
    if report in ("standings", "points"):
        notices = checking(table_notes)(club, by_points=report == "points", **filters)
    return row_type, checking(read)(club, **filters), notices


def _row_type(report: Report) -> type:
    if report not in _REPORTS:
        raise LadderError(
            f"The report to export must be {listed(_REPORTS, 'or')}.", code="invalid_choice"
        )
    return _REPORTS[report][0]


def export(
    club: Session,
    /,
    report: Report,
    path: str | os.PathLike[str],
    *,
    file_format: ExportFormat | None = None,
    force: bool = False,
    **filters: Any,
) -> list[str]:
    """Write a `report`, with its own method's `filters`, to `path`, and return any notices."""
    club.require("organiser")
    target = Path(os.path.realpath(path))
    check_not_a_database(club, target)
    replaces = target.exists()
    chosen = _format_for(Path(path), file_format)
    if chosen == "ics" and report != "fixtures":
        raise LadderError("Only fixtures can be written as a calendar.", code="not_applicable")
    if not force:
        check_is_earlier_export(club, Path(path), chosen, _row_type(report))
    if chosen == "ics":
        data, events, notices = checking(calendar_file)(club, **filters)
        write_atomically(target, lambda stream: stream.write(data))
        written = counted(events, "event")
    else:
        row_type, rows, notices = export_rows(club, report, **filters)
        write_atomically(target, lambda stream: write_report(stream, chosen, row_type, rows))
        written = counted(len(rows), "row")
    return [f"Wrote {written} to {path}{', in place of the old file' * replaces}.", *notices]


def _format_for(path: Path, given: ExportFormat | None) -> ExportFormat:
    """Return the format that a file's ending names, or else the given one, or else CSV."""
    by_suffix: dict[str, ExportFormat] = {f".{name}": name for name in get_args(ExportFormat)}
    suffix = path.suffix.lower()
    if given is None and suffix not in (*by_suffix, "", ".txt"):
        remedy = "End {} in .csv, .json, .xlsx or .ics, or pass {}."
        raise LadderError(Words(remedy, path.name, Option("format")), code="missing")
    if suffix not in by_suffix:
        return given or "csv"
    if given not in (None, by_suffix[suffix]):
        raise LadderError(
            f"{path.name} would hold {given}.",
            Words("Change its ending, or {}.", Option("format")),
            code="conflicting_options",
        )
    return by_suffix[suffix]


def _left_out_notices(club: Session) -> list[str]:
    """Name the facts that shape the league's ratings, but are not in an export of its matches."""
    with club.reading() as view:
        league = view.league.id
        queries = {
            "starting ratings": select(Start.id).where(Start.league_id == league),
            "adjustments": select(Adjustment.id).where(
                Adjustment.league_id == league, ~Adjustment.voided
            ),
            "seasons": select(Season.id).where(Season.league_id == league, ~Season.voided),
            "rule changes": select(RuleChange.id).where(
                RuleChange.league_id == league, ~RuleChange.voided, RuleChange.moment > 0
            ),
        }
        facts = [name for name, query in queries.items() if view.rows(query.limit(1))]
    if not facts:
        return []
    remedy = Words("For a whole copy, run {}.", Command("backup"))
    return [Message(f"This leaves out the league's {listed(facts)}.", remedy)]
