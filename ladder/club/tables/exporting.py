"""Writing a report to a file."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, cast, get_args

from sqlalchemy import select

from ladder.club.competitions.ladders.reports import PositionRow, positions
from ladder.club.competitions.tournaments.calendars import calendar_file
from ladder.club.competitions.tournaments.fixtures import FixtureRow, fixtures
from ladder.club.competitions.tournaments.tables import TableRow, competition_table
from ladder.club.core.arguments import checking
from ladder.club.core.session import Session
from ladder.club.matches.history import HistoryRow, history
from ladder.club.matches.listing import MatchRow, matches
from ladder.club.tables.grading import GradingRow, grading
from ladder.club.tables.points import PointsRow, points_table, table_notes
from ladder.club.tables.standings import StandingRow, standings
from ladder.errors import LadderError
from ladder.files.write.reports import ExportFormat, write_report, write_whole
from ladder.messages import Command, Message, Option, Words
from ladder.store.models import Adjustment, ImportedFile, RuleChange, Season, Start
from ladder.text import counted, listed, name_key

Report = Literal[
    "standings", "points", "grading", "positions", "table", "fixtures", "matches", "history"
]

_SQLITE_HEADER = b"SQLite format 3\0"
_REPORTS: dict[Report, tuple[type, Any]] = {
    "standings": (StandingRow, standings),
    "points": (PointsRow, points_table),
    "grading": (GradingRow, grading),
    "positions": (PositionRow, positions),
    "table": (TableRow, competition_table),
    "fixtures": (FixtureRow, fixtures),
    "matches": (MatchRow, partial(matches, statuses=["counted"])),
    "history": (HistoryRow, history),
}


def export_rows(
    club: Session, /, report: Report, **filters: Any
) -> tuple[type, Sequence[Any], list[str]]:
    """Return the row type, rows and notices of a `report`, with its own method's `filters`."""
    if report not in _REPORTS:
        raise LadderError(f"The report to export must be {listed(_REPORTS, 'or')}.")
    row_type, read = _REPORTS[report]
    notices = _left_out(club) if report == "matches" else []
    if report in ("standings", "points"):
        notices = checking(table_notes)(club, by_points=report == "points", **filters)
    return row_type, checking(read)(club, **filters), notices


def export(
    club: Session,
    /,
    report: Report,
    path: str | os.PathLike[str],
    *,
    file_format: ExportFormat | None = None,
    **filters: Any,
) -> list[str]:
    """Write a `report`, with its own method's `filters`, to `path`, and return any notices.

    The file is written whole or not at all. `file_format` is for a name whose ending does not say.
    """
    club.require("organiser")
    target = Path(os.path.realpath(path))
    _check_not_a_club(club, target)
    replaces = target.exists()
    if replaces:
        _check_not_a_source(club, Path(path))
    chosen = _format_for(Path(path), file_format)
    if chosen == "ics":
        if report != "fixtures":
            raise LadderError("Only fixtures can be written as a calendar.")
        data, events, notices = checking(calendar_file)(club, **filters)
        write_whole(target, lambda stream: stream.write(data))
        written = counted(events, "event")
    else:
        row_type, rows, notices = export_rows(club, report, **filters)
        write_whole(target, lambda stream: write_report(stream, chosen, row_type, rows))
        written = counted(len(rows), "row")
    return [f"Wrote {written} to {path}{', in place of the old file' * replaces}.", *notices]


def _format_for(path: Path, given: ExportFormat | None) -> ExportFormat:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in get_args(ExportFormat):
        if given is None and suffix not in ("", "txt"):
            raise LadderError(
                Words(
                    "End {} in .csv, .json, .xlsx or .ics, or pass {}.", path.name, Option("format")
                )
            )
        return given or "csv"
    if given not in (None, suffix):
        raise LadderError(
            f"{path.name} would hold {given}.", Words("Change its ending, or {}.", Option("format"))
        )
    return cast(ExportFormat, suffix)


def _check_not_a_club(club: Session, target: Path) -> None:
    own = club.database.path
    try:
        # Closing a second handle on the club's own file would drop this process's locks on it.
        is_database = target == own or (target.is_file() and _starts_with(target, _SQLITE_HEADER))
    except OSError as error:
        raise LadderError(f"Cannot write {target}: {error.strerror}.") from None
    if is_database or (own and str(target) == f"{own}-journal"):
        raise LadderError(
            f"{target} is a database, which an export would destroy. Name another file."
        )


def _check_not_a_source(club: Session, path: Path) -> None:
    with club.reading() as view:
        imported = view.rows(select(ImportedFile.c.name))
    # On Windows and macOS, Results.csv is results.csv.
    if any(name_key(row.name) == name_key(path.name) for row in imported):
        raise LadderError(
            f"{path} has the name of a file that was imported here, and may be your only copy.",
            "Name another file, or delete it first.",
        )


def _starts_with(path: Path, header: bytes) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(header)) == header


def _left_out(club: Session) -> list[str]:
    with club.reading() as view:
        league = view.league.id
        queries = {
            "starting ratings": select(Start.c.id).where(Start.c.league_id == league),
            "adjustments": select(Adjustment.c.id).where(
                Adjustment.c.league_id == league, ~Adjustment.c.voided
            ),
            "seasons": select(Season.c.id).where(Season.c.league_id == league, ~Season.c.voided),
            "rule changes": select(RuleChange.c.id).where(
                RuleChange.c.league_id == league, ~RuleChange.c.voided, RuleChange.c.moment > 0
            ),
        }
        facts = [name for name, query in queries.items() if view.rows(query.limit(1))]
    if not facts:
        return []
    remedy = Words("For a whole copy, run {}.", Command("backup"))
    return [Message(f"This leaves out the league's {listed(facts)}.", remedy)]
