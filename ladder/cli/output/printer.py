"""One renderer for every report and every receipt: as a table, Markdown, CSV or JSON."""

import io
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, runtime_checkable

import ladder
from ladder.cli.output.tables import print_table
from ladder.cli.output.terminal import print_notice, print_output
from ladder.columns import PLAYER, Column
from ladder.files.write.reports import write_csv, write_json
from ladder.text import counted

if TYPE_CHECKING:
    from ladder.club.core.action import Move, Receipt

Format = Literal["table", "markdown", "csv", "json"]
SCREENFUL = 50


@runtime_checkable
class _HasColumns(Protocol):
    def columns(self) -> Sequence[Column]: ...


@dataclass(frozen=True)
class Printer:
    """Prints in the requested format. With `everything`, a long table is not cut to a screenful."""

    format: Format = "table"
    everything: bool = False

    @property
    def is_table(self) -> bool:
        """Whether the output is for people, and so has headings and notes."""
        return self.format in ("table", "markdown")

    @property
    def row_limit(self) -> int | None:
        """How many rows to fetch: one more than fits, to tell that there are more."""
        is_on_screen = self.format == "table" and sys.stdout.isatty()
        return SCREENFUL + 1 if is_on_screen and not self.everything else None

    def report(
        self,
        rows: Sequence[NamedTuple],
        row_type: type,
        columns: Sequence[Column] = (),
        *,
        empty: str = "",
        keep: Literal["first", "latest"] = "first",
    ) -> None:
        """Print a report, by default in its row type's columns. `keep` is the end to show."""
        if not self.is_table:
            write_data(self.format, row_type, rows)
            return
        if not rows:
            self.notices([empty] if empty else [])
            return
        if not columns:
            assert isinstance(row_type, _HasColumns)
            columns = row_type.columns()
        if self.row_limit and len(rows) > SCREENFUL:
            print_table(rows[:SCREENFUL] if keep == "first" else rows[-SCREENFUL:], columns)
            print_notice(f"These are the {keep} {SCREENFUL} rows. To see the rest, pass --all.")
        else:
            print_table(rows, columns)

    def note(self, text: str = "", style: str | None = None) -> None:
        """Print words that go with a table, and must stay out of CSV and JSON."""
        if self.is_table:
            print_output(text, style)
        elif text:
            print_notice(text)

    def notices(self, notices: Iterable[str]) -> None:
        for notice in notices:
            print_notice(notice)

    def receipt(self, receipt: "Receipt", *, dry_run: bool) -> None:
        """Print what an action did, and whose rating and rank it moved."""
        self.note(receipt.summary, "bold")
        if receipt.before and receipt.after:
            self.note(f"Before: {receipt.before}\nAfter:  {receipt.after}")
        elif receipt.after:
            self.note(receipt.after)
        self.moves(receipt.moves)
        self.receipt_notices(receipt, dry_run=dry_run)

    def moves(self, moves: Sequence["Move"]) -> None:
        """Print who moved: by rating, and then on each ladder."""
        if not self.is_table:
            self.report(moves, ladder.Move)
            return
        if rated := [move for move in moves if move.is_of_rating]:
            self.note()
            has_leagues = len({move.league for move in rated}) > 1
            self.report(rated, ladder.Move, ladder.Move.columns(with_league=has_leagues))
        placed = (move for move in moves if not move.is_of_rating)
        for (_, name), ladder_moves in groupby(placed, lambda move: (move.league, move.table)):
            self.note(f"\nPositions in {name}", "bold")
            self.report(list(ladder_moves), ladder.Move, [PLAYER, Column("Position", "rank_words")])

    def receipt_notices(self, receipt: "Receipt", *, dry_run: bool) -> None:
        """Print a receipt's notices, and say if nothing was written."""
        self.notices(receipt.notices)
        if dry_run:
            print_notice("This was a dry run: nothing was written.")


def use_utf8() -> None:
    """Make standard output UTF-8, for what is to be saved or pasted."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def write_data(file_format: str, row_type: type, rows: Iterable[NamedTuple]) -> None:
    """Write CSV or JSON to standard output, in UTF-8 whatever the locale."""
    use_utf8()
    if file_format == "csv":
        write_csv(sys.stdout, row_type, rows)
    else:
        write_json(sys.stdout, rows)


def win_loss_record(wins: int, draws: int, losses: int) -> str:
    """Write a record, as in "2 wins, 1 draw and 0 losses"."""
    return f"{counted(wins, 'win')}, {counted(draws, 'draw')} and {counted(losses, 'loss')}"
