"""Commands that bring results in and send reports out."""

import os
import re
import stat
import sys
from contextlib import suppress
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

import ladder
from ladder.cli.commands.tables import By, Group, TableFilters
from ladder.cli.file_options import Reading
from ladder.cli.help import UsageError
from ladder.cli.options import (
    Act,
    AddAlike,
    Club,
    HomeOfFile,
    In,
    Since,
    Until,
    Versus,
    argument,
    flag,
    source,
    text,
)
from ladder.cli.output.printer import write_data
from ladder.cli.output.terminal import progress_bar, say
from ladder.cli.registration import command
from ladder.files.rows import RowOrder
from ladder.files.write.reports import ExportFormat, write_report

app = typer.Typer()

_FILTERS = {
    "standings": ("as_of", "season", "top", "min_games", "active", "by"),
    "grading": ("since", "until", "top", "min_games"),
    "positions": ("as_of", "top", "competition"),
    "table": ("as_of", "top", "competition", "group"),
    "fixtures": ("competition", "group", "player", "open"),
    "matches": ("player", "since", "until", "season"),
    "history": ("player", "vs", "since", "until"),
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
    sync: Annotated[
        bool, flag("--sync", "Edit and void matches to follow rows that changed or went.")
    ] = False,
    keep: Annotated[
        bool, flag("--keep", "Leave those matches as they are, and add only new rows.")
    ] = False,
    sheet_name: Annotated[
        str | None,
        text("Which sheet this is, where its file's name does not say.", "NAME", "--source"),
    ] = None,
    new: Annotated[
        str | None, text("Lines that are new matches, whatever they resemble: 4,7.", "LINES")
    ] = None,
    duplicates: Annotated[
        Literal["skip", "add"] | None, Option(help="What to do with rows that look known.")
    ] = None,
    skip_bad: Annotated[bool, flag("--skip-bad", "Leave bad rows out, and take the rest.")] = False,
    on: Annotated[str | None, text("The day of a file that has no dates.", "DAY")] = None,
    order: Annotated[RowOrder | None, Option(help="Which match the file has first.")] = None,
    home: HomeOfFile = None,
    ratings: Annotated[
        bool, flag("--ratings", "Start newcomers at the ratings that the file gives them.")
    ] = False,
    add: AddAlike = False,
    competition: Annotated[
        str | None, text("The competition of the file's results and fixtures.", "NAME", "--in")
    ] = None,
    create: Annotated[
        bool, flag("--create", "Start that competition, as a round robin of the file's sides.")
    ] = False,
    friendly: Annotated[
        bool, flag("--friendly", "The new matches fill no challenge or fixture.")
    ] = False,
) -> None:
    """Import the results and fixtures in a file, and follow its changes. Safe to repeat."""
    if new is not None and not re.fullmatch(r"[0-9]{1,9}(, ?[0-9]{1,9})*", new):
        raise UsageError("--new takes the numbers of lines, as in --new 4,7.")
    lines = [int(each) for each in new.split(",")] if new else []
    with progress_bar() as progress:
        imported = club.import_results(
            source(file), source=sheet_name, sync=sync, keep=keep, new=lines, duplicates=duplicates,
            skip_bad=skip_bad, on=on, order=order, home=home, ratings=ratings, add=add,
            competition=competition, create=create, friendly=friendly,
            progress=progress, **reading, **act.options,
        )  # fmt: skip
    receipt, out = imported.receipt, act.out
    out.notices(receipt.notices)
    if act.dry_run and imported.first_rows:
        out.tell("\n  ".join(["The first matches:", *imported.first_rows]))
    # A long list of moves would push what was understood off the screen.
    is_long = out.is_table and not out.everything and len(receipt.moves) > _MOST_MOVES
    act.done(receipt._replace(notices=[], moves=[] if is_long else receipt.moves))
    if is_long and not act.dry_run:
        say("`ladder standings` shows the table, and `ladder undo` takes the whole import back.")


@command(app)
def export(
    report: Annotated[
        Literal["standings", "fixtures", "matches", "history"], Argument(help="What to export.")
    ],
    table_filters: TableFilters,
    club: Club,
    output: Annotated[
        str | None, text("The file; standard output if left out.", "FILE", "--output", "-o")
    ] = None,
    file_format: Annotated[
        ExportFormat | None, Option("--format", help="If the file's ending does not say.")
    ] = None,
    by: By = None,
    player: Annotated[
        str | None, text("Only this player's fixtures, matches or history.", "NAME")
    ] = None,
    vs: Versus = None,
    since: Since = None,
    until: Until = None,
    competition: In = None,
    group: Group = None,
    to_play: Annotated[bool, flag("--open", "Only fixtures that are still to be played.")] = False,
    force: Annotated[
        bool, flag("--force", "Replace the file even if it is not an earlier export.")
    ] = False,
) -> None:
    """Write a report as CSV, JSON or xlsx, or fixtures as an .ics calendar."""
    given = {**table_filters, "by": by, "player": player, "vs": vs, "since": since, "until": until}
    given |= {"competition": competition, "group": group, "open": to_play or None}
    chosen, filters = _chosen_report(club, report, given)
    if output not in (None, "-"):
        notices = club.export(chosen, output, file_format=file_format, force=force, **filters)
    elif file_format == "ics":
        if chosen != "fixtures":
            raise UsageError("Only fixtures can be written as a calendar.")
        data, _, notices = club.calendar_file(**filters)
        sys.stdout.buffer.write(data)
    elif file_format == "xlsx" and sys.stdout.isatty():
        raise UsageError("xlsx needs a file. Name one with -o.")
    else:
        row_type, rows, notices = club.export_rows(chosen, **filters)
        # `> table.csv` is meant for a spreadsheet too. A program at the end of a pipe wants no BOM.
        if file_format == "xlsx" or _is_redirected_to_a_file():
            write_report(sys.stdout.buffer, file_format or "csv", row_type, rows)
        else:
            write_data(file_format or "csv", row_type, rows)
    for notice in notices:
        say(notice)


def _chosen_report(
    club: "ladder.Club", report: str, given: dict[str, Any]
) -> tuple[Any, dict[str, Any]]:
    """Return the report that these options ask for, and its filters."""
    competition, since, until = given["competition"], given["since"], given["until"]
    filters = {name: value for name, value in given.items() if value is not None}
    chosen: Any = report
    if competition is not None and report not in ("standings", "fixtures"):
        raise UsageError(f"--in does not apply to {report}.")
    if competition is not None and report == "standings":
        chosen = "positions" if club.competition_name(competition).kind == "challenge" else "table"
    if chosen == "standings" and (since, until) != (None, None):
        chosen = "grading"
    for name in filters.keys() - _FILTERS[chosen]:
        what = "standings with --since or --until" if chosen == "grading" else chosen
        raise UsageError(f"--{name.replace('_', '-')} does not apply to {what}.")
    chosen = "points" if filters.pop("by", None) == "points" else chosen
    if chosen == "fixtures":
        filters |= {"side": filters.pop("player", None), "to_play": filters.pop("open", False)}
    return chosen, filters


def _is_redirected_to_a_file() -> bool:
    with suppress(OSError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False
