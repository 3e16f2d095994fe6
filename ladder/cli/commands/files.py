"""Commands that bring results in and send reports out."""

import os
import re
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

import ladder
from ladder.cli.commands.tables import By, Group
from ladder.cli.help import UsageError
from ladder.cli.options import Act, Club, Reading, file_or_stdin
from ladder.cli.output.printer import write_data
from ladder.cli.output.terminal import print_notice, progress_bar
from ladder.cli.registration import command
from ladder.club.inputs.imports import RowOptions, SheetOptions
from ladder.club.inputs.reports import InCompetition, Since, TableFilters, Until, Versus
from ladder.files.write.reports import ExportFormat, Report, write_report
from ladder.inputs import Described, argument

app = typer.Typer()

_FILTERS = {
    "standings": ("as_of", "season", "top", "min_games", "active", "by", "label"),
    "grading": ("since", "until", "top", "min_games"),
    "positions": ("as_of", "top", "competition"),
    "table": ("as_of", "top", "competition", "group"),
    "fixtures": ("competition", "group", "player", "open"),
    "matches": ("player", "since", "until", "season", "competition", "label"),
    "history": ("player", "vs", "since", "until", "label"),
    "players": (),
    "rubbers": ("competition",),
    "averages": ("competition",),
}
_MOST_MOVES = 10


@command(app, "import")
def import_results(
    file: Annotated[
        str, argument("CSV, xlsx, ods, PGN, TRF or JSON, or - for standard input.", "FILE")
    ],
    reading: Reading,
    club: Club,
    act: Act,
    sheet: SheetOptions,
    new: Annotated[
        str | None, Described("Lines that are new matches, whatever they resemble: 4,7.", "LINES")
    ] = None,
    status: Annotated[
        list[str] | None,
        Described(
            "What a status means: played, unplayed, forfeit or retired. Repeatable.", "WORD=MEANING"
        ),
    ] = None,
    *,
    options: RowOptions,
) -> None:
    """Import the results and fixtures in a file, and follow its changes. Safe to repeat."""
    if new is not None and not re.fullmatch(r"[0-9]{1,9}(, ?[0-9]{1,9})*", new):
        raise UsageError("--new takes the numbers of lines, as in --new 4,7.")
    lines = [int(line) for line in new.split(",")] if new else []
    statuses = [typed.rpartition("=") for typed in status or []]
    if not all(word for word, _, _ in statuses):
        raise UsageError("--status takes a word and its meaning, as in --status Done=played.")
    with progress_bar() as progress:
        imported = club.import_results(
            file_or_stdin(file),
            new=lines,
            statuses={word.strip(): meaning.strip().lower() for word, _, meaning in statuses},
            progress=progress,
            **sheet,
            **options,
            **reading,
            **act.options,
        )
    receipt, out = imported.receipt, act.out
    out.notices(receipt.notices)
    if act.dry_run and imported.first_rows:
        out.note("\n  ".join(["The first matches:", *imported.first_rows]))
    # A long list of moves would push what was understood off the screen.
    is_long = out.is_table and not out.everything and len(receipt.moves) > _MOST_MOVES
    act.done(receipt._replace(notices=[], moves=[] if is_long else receipt.moves))
    if is_long and not act.dry_run:
        print_notice(
            "`ladder standings` shows the table, and `ladder undo` takes the whole import back."
        )


@command(app)
def export(
    report: Annotated[
        Literal["standings", "fixtures", "matches", "history", "players", "rubbers", "averages"],
        Argument(help="What to export."),
    ],
    club: Club,
    output: Annotated[
        str | None, Described("The file; standard output if left out.", "FILE", aliases=("o",))
    ] = None,
    file_format: Annotated[
        ExportFormat | None, Option("--format", help="If the file's ending does not say.")
    ] = None,
    by: By = None,
    player: Annotated[
        str | None, Described("Only this player's fixtures, matches or history.", "NAME")
    ] = None,
    vs: Versus = None,
    since: Since = None,
    until: Until = None,
    competition: InCompetition = None,
    group: Group = None,
    to_play: Annotated[
        bool, Described("Only fixtures that are still to be played.", option="open")
    ] = False,
    force: Annotated[
        bool, Described("Replace the file even if it is not an earlier export.")
    ] = False,
    *,
    table_filters: TableFilters,
) -> None:
    """Write a report as CSV, JSON or xlsx, fixtures as a calendar, or a Swiss as TRF."""
    given = {**table_filters, "by": by, "player": player, "vs": vs, "since": since, "until": until}
    given |= {"competition": competition, "group": group, "open": to_play or None}
    chosen, filters = _chosen_report(club, report, competition, given)
    if output not in (None, "-"):
        notices = club.export(chosen, output, file_format=file_format, force=force, **filters)
    elif file_format == "trf":
        if chosen != "matches" or filters.keys() - {"competition"}:
            raise UsageError("TRF is for `export matches --in NAME`, with no other filter.")
        data, _, notices = club.tournament_report(competition)
        sys.stdout.buffer.write(data)
    elif file_format == "ics":
        if chosen != "fixtures":
            raise UsageError("Only fixtures can be written as a calendar.")
        data, _, notices = club.calendar_file(**filters)
        sys.stdout.buffer.write(data)
    elif file_format == "xlsx" and sys.stdout.isatty():
        raise UsageError("xlsx needs a file. Name one with -o.")
    else:
        row_type, rows, notices = club.spooled_rows(chosen, **filters)
        # `> table.csv` is meant for a spreadsheet too. A program at the end of a pipe wants no BOM.
        if file_format == "xlsx" or _is_redirected_to_a_file():
            write_report(sys.stdout.buffer, file_format or "csv", row_type, rows)
        else:
            write_data(file_format or "csv", row_type, rows)
    for notice in notices:
        print_notice(notice)


def _chosen_report(
    club: "ladder.Club", report: Report, competition: str | None, given: Mapping[str, object]
) -> tuple[Report, dict[str, Any]]:
    """Return the report that these options ask for, and its filters."""
    filters = {name: value for name, value in given.items() if value is not None}
    if competition is not None and report in ("history", "players"):
        raise UsageError(f"--in does not apply to {report}.")
    if competition is not None and report == "standings":
        report = club.competition_name(competition).format.table_report
    if report == "standings" and filters.keys() & {"since", "until"}:
        report = "grading"
    for name in filters.keys() - _FILTERS[report]:
        what = "standings with --since or --until" if report == "grading" else report
        raise UsageError(f"--{name.replace('_', '-')} does not apply to {what}.")
    report = "points" if filters.pop("by", None) == "points" else report
    if report == "fixtures":
        filters |= {"side": filters.pop("player", None), "to_play": filters.pop("open", False)}
    return report, filters


def _is_redirected_to_a_file() -> bool:
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False
