"""Writing a report to a file, without destroying a database or someone's own work."""

import os
from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, get_args

from sqlalchemy import select

from ladder.club.competitions.ladder.tables import PositionRow, positions
from ladder.club.competitions.steps import squad_competitions
from ladder.club.competitions.swiss.reports import tournament_report
from ladder.club.competitions.tournament.calendars import calendar_file
from ladder.club.competitions.tournament.fixtures import FixtureRow, fixtures
from ladder.club.competitions.tournament.tables import TableRow, competition_table
from ladder.club.core.arguments import checking
from ladder.club.core.session import Session
from ladder.club.matches.history import HistoryRow, history
from ladder.club.matches.queries import MatchRow, matches
from ladder.club.squads.averages import AverageRow, averages
from ladder.club.squads.cards import RubberRow, rubbers
from ladder.club.tables.grading import GradingRow, grading
from ladder.club.tables.member_list import member_list
from ladder.club.tables.points import PointsRow, points_table, table_notes
from ladder.club.tables.standings import StandingRow, standings
from ladder.errors import LadderError
from ladder.files.read.formats.earlier_exports import (
    NotAnExportError,
    exported_rows,
    is_exported_calendar,
)
from ladder.files.write.reports import (
    ExportFormat,
    Report,
    decimals,
    unescape_formula,
    write_atomically,
    write_report,
)
from ladder.files.write.spool import SpooledRows
from ladder.files.write.trf import is_as_exported
from ladder.messages import Command, Message, Option, Words
from ladder.store.models import Adjustment, EarlierVersion, RuleChange, Season, Start
from ladder.text import counted, listed

_REPORTS: dict[Report, tuple[type, Callable[..., Iterable[NamedTuple]]]] = {
    "standings": (StandingRow, standings),
    "points": (PointsRow, points_table),
    "grading": (GradingRow, grading),
    "positions": (PositionRow, positions),
    "table": (TableRow, competition_table),
    "fixtures": (FixtureRow, fixtures),
    "matches": (MatchRow, partial(matches, statuses=["counted"])),
    "history": (HistoryRow, history),
    "rubbers": (RubberRow, rubbers),
    "averages": (AverageRow, averages),
}
_SQLITE_HEADER = b"SQLite format 3\0"
_LARGEST_TRF = 10_000_000
_COLUMNS_IN_0_2: dict[type, int] = {MatchRow: -2, FixtureRow: -1, TableRow: -7}
"""Where the columns of version 0.2.0 end, in the reports that have gained some since."""
_EMPTY = ("", None)
_NOT_THIS_EXPORT = "is not an earlier export of this report"
_ADDED_ROWS = "has rows that were added by hand"
_TYPED_SCORES = "has results that were typed into it"
_CHANGED_SCORES = "has a score or a winner that was changed by hand"


def export_rows(
    club: Session, /, report: Report, **filters: Any
) -> tuple[type, Iterable[NamedTuple], list[str]]:
    """Return the row type, rows and notices of a `report`, with its own method's `filters`."""
    if report == "players":
        private = "It holds members' details, so keep it private."
        return *checking(member_list)(club, **filters), [private]
    row_type = _row_type(report)
    _, read = _REPORTS[report]
    notices = _left_out_notices(club) if report == "matches" else []
    if report in ("standings", "points"):
        notices = checking(table_notes)(club, by_points=report == "points", **filters)
    return row_type, checking(read)(club, **filters), notices


def spooled_rows(
    club: Session, /, report: Report, **filters: object
) -> tuple[type, Collection[NamedTuple], list[str]]:
    """Do as `export_rows`. Rows that are read one by one go to a temporary file."""
    row_type, rows, notices = export_rows(club, report, **filters)
    kept = SpooledRows(row_type, rows) if isinstance(rows, Generator) else list(rows)
    return row_type, kept, notices


def _row_type(report: Report) -> type:
    if report not in _REPORTS:
        raise LadderError(
            f"The report to export must be {listed(get_args(Report), 'or')}.", code="invalid_choice"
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
    _check_not_a_database(club, target)
    replaces = target.exists()
    chosen = _format_for(Path(path), file_format)
    if chosen == "ics" and report != "fixtures":
        raise LadderError("Only fixtures can be written as a calendar.", code="not_applicable")
    if chosen == "trf" and (report != "matches" or filters.keys() - {"competition"}):
        problem = "TRF holds all the matches of one Swiss. Run {}, with no other filter."
        raise LadderError(
            Words(problem, Command("export matches --in NAME")), code="not_applicable"
        )
    if not force and report == "players" and replaces:
        remedy = Words("Name another file, or pass {} to replace it.", Option("force"))
        problem = f"{path} may be a list that is kept by hand, so it was not replaced."
        raise LadderError(problem, remedy, code="file_exists")
    if not force and report != "players":
        _check_is_earlier_export(club, Path(path), chosen, _row_type(report))
    if chosen == "ics":
        data, events, notices = checking(calendar_file)(club, **filters)
        write_atomically(target, lambda stream: stream.write(data))
        written = counted(events, "event")
    elif chosen == "trf":
        data, players, notices = checking(tournament_report)(club, **filters)
        write_atomically(target, lambda stream: stream.write(data))
        written = f"FIDE's report of {counted(players, 'player')}"
    else:
        row_type, rows, notices = spooled_rows(club, report, **filters)
        write = partial(write_report, file_format=chosen, row_type=row_type, rows=rows)
        write_atomically(target, write, private=report == "players")
        written = counted(len(rows), "row")
    return [f"Wrote {written} to {path}{', in place of the old file' * replaces}.", *notices]


def _format_for(path: Path, given: ExportFormat | None) -> ExportFormat:
    """Return the format that a file's ending names, or else the given one, or else CSV."""
    by_suffix: dict[str, ExportFormat] = {f".{name}": name for name in get_args(ExportFormat)}
    suffix = path.suffix.lower()
    if given is None and suffix not in (*by_suffix, "", ".txt"):
        remedy = "End {} in .csv, .json, .xlsx, .ics or .trf, or pass {}."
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


def _check_not_a_database(club: Session, target: Path) -> None:
    """Refuse to write over a database or the club's journal, even with `force`."""
    club_file = club.database.path
    try:
        # Closing a second handle on the club's own file would drop this process's locks on it.
        is_database = target == club_file or (target.is_file() and _is_sqlite(target))
    except OSError as error:
        raise _cannot_write(target, error) from None
    if is_database or (club_file and str(target) == f"{club_file}-journal"):
        raise LadderError(
            f"{target} is a database, which an export would destroy. Name another file.",
            code="file_exists",
        )


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _cannot_write(path: Path, error: OSError) -> LadderError:
    return LadderError(f"Cannot write {path}: {error.strerror}.", code="cannot_write")


def _check_is_earlier_export(
    club: Session, path: Path, file_format: ExportFormat, row_type: type
) -> None:
    """Refuse to replace a file that may hold someone's own work."""
    try:
        is_filled = path.is_file() and path.stat().st_size > 0
        objection = _objection(club, path, file_format, row_type) if is_filled else None
    except NotAnExportError:
        objection = _NOT_THIS_EXPORT
    except OSError as error:
        raise _cannot_write(path, error) from None
    if objection:
        can_import = objection in (_ADDED_ROWS, _TYPED_SCORES)
        raise LadderError(
            f"{path} {objection}, so it was not replaced.",
            Words("If they are new, {} brings them in.", Command("import")) if can_import else "",
            Words("Name another file, or pass {} to replace it.", Option("force")),
            code="file_exists",
        )


def _objection(club: Session, path: Path, file_format: ExportFormat, row_type: type) -> str | None:
    """Say why a file must not be replaced, or return None if it is an untouched export."""
    if file_format == "ics":
        return None if is_exported_calendar(path) else _NOT_THIS_EXPORT
    if file_format == "trf":
        is_ours = path.stat().st_size < _LARGEST_TRF and is_as_exported(path.read_bytes())
        return None if is_ours else "is not an earlier export, or has been changed since"
    columns = list(decimals(row_type))
    with closing(exported_rows(path, file_format)) as rows:
        header = list(next(rows, columns))
        is_older = header == columns[: _COLUMNS_IN_0_2.get(row_type)]
        if header != columns and not is_older:
            return _NOT_THIS_EXPORT
        # An import reads these reports back, so people keep their results in them.
        if row_type is MatchRow:
            return _objection_to_matches(rows)
        if row_type is RubberRow:
            summary = RubberRow._fields.index("summary")
            is_added = (any(row) and not any(row[summary:]) for row in rows)
            return _ADDED_ROWS if any(is_added) else None
        return _objection_to_fixtures(club, rows) if row_type is FixtureRow else None


def _objection_to_matches(rows: Iterable[Sequence[object]]) -> str | None:
    """Look for added rows. Each exported match has a summary, and a number of its own."""
    summary = MatchRow._fields.index("summary")
    numbers = set()
    for row in rows:
        if len(row) > summary and row[summary] and row[0] and str(row[0]) not in numbers:
            numbers.add(str(row[0]))
        elif any(cell not in _EMPTY for cell in row):
            return _ADDED_ROWS
    return None


def _objection_to_fixtures(club: Session, rows: Iterable[Sequence[object]]) -> str | None:
    """Look for added rows and typed results. An exported result has a match, or is a walkover."""
    numbers, played = set(), []
    with club.reading() as view:
        names = {row.id: row.name for row in view.tournaments()}
        of_squads = {names[own] for own in squad_competitions(view, names)}
    for row in rows:
        cells = zip(FixtureRow._fields, row, strict=False)
        filled = {name: unescape_formula(str(cell)) for name, cell in cells if cell not in _EMPTY}
        has_winner = "winner" in filled and filled.get("status") != "walkover"
        is_card = filled.get("status") == "played" and filled.get("competition") in of_squads
        if ("score" in filled or has_winner) and "match" not in filled and not is_card:
            return _TYPED_SCORES
        if filled and ("fixture" not in filled or filled["fixture"] in numbers):
            return _ADDED_ROWS
        numbers.add(filled.get("fixture"))
        if "match" in filled:
            played.append(filled)
    return _CHANGED_SCORES if played and _differs_from_the_club(club, played) else None


def _differs_from_the_club(club: Session, played: list[dict[str, str]]) -> bool:
    """Whether a row's result differs from its match's, although the match was never corrected."""
    with club.reading() as view:
        corrected = set(view.connection.scalars(select(EarlierVersion.match_id)))
        names = {tournament.name for tournament in view.tournaments()}
    results = {
        (str(row.match), row.side1, row.side2): (row.score or None, row.winner)
        for name in names.intersection(row.get("competition") for row in played)
        for row in fixtures(club, competition=name)
        if row.match and row.match not in corrected
    }
    for row in played:
        # A workbook gives a whole number as 7.0.
        key = row["match"].removesuffix(".0"), row.get("side1"), row.get("side2")
        if key in results and results[key] != (row.get("score"), row.get("winner")):
            return True
    return False
