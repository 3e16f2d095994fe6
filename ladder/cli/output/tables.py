"""Rows in aligned columns.

Rich's tables take about a millisecond a row, and a history sent down a pipe can have a million.
"""

import re
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import repeat, zip_longest
from typing import Any

from ladder.cli.output import markdown
from ladder.cli.output.terminal import has_colour, styled, width
from ladder.columns import Column, Hide, Kind, in_terms
from ladder.terms import Terms
from ladder.text import printable

_GAP = "  "
_NARROWEST = 16
_RIGHT_ALIGNED = {"number", "rating", "chance", "change", "rank", "place"}
_COLOURS = dict.fromkeys("W+▲", "green") | dict.fromkeys("L-▼", "red")
_WRAPPING = {"words", "name", "player", "match"}

league_terms: ContextVar[Callable[[], Terms]] = ContextVar("league_terms", default=Terms)
"""Reads the terms of the league that the running command has opened."""


@dataclass
class _TextColumn:
    """A column's cells as text, and the width that it gets."""

    kind: Kind
    hide: Hide
    heading: str
    cells: list[str]
    width: int

    @property
    def is_plain(self) -> bool:
        """Whether each cell fits on one line, and each of its characters is one cell wide."""
        characters = set("".join(self.cells))
        fits = max(map(len, self.cells), default=0) <= self.width
        return fits and all(text_width(character) == 1 for character in characters)


def print_table(
    rows: Sequence[object],
    columns: Sequence[Column],
    terms: Terms | None = None,
    lines: Mapping[int | None, str] | None = None,
) -> None:
    """Print a header and the rows. A column that is empty all the way down is left out.

    `lines` are labelled rules across the table, by the number of rows above each.
    """
    columns = in_terms(terms or league_terms.get()(), columns, rows)
    as_text = [_as_text(column, rows) for column in columns if Hide.TERMINAL not in column.hide]
    shown = [column for column in as_text if any(column.cells)]
    if markdown.is_wanted.get():
        _print_markdown(shown, lines or {})
        return
    for column in shown[::-1]:
        if Hide.NARROW_TERMINAL in column.hide and _table_width(shown) > width():
            shown.remove(column)
    if sys.stdout.isatty():
        _shrink_to_fit(shown)

    colour = has_colour()
    header = _line([column.heading for column in shown], shown, colour=False)
    print(styled(header, "bold" if colour else None))
    print(styled(_GAP.join("─" * column.width for column in shown), "dim" if colour else None))
    texts = _row_texts(shown, colour)
    for rows_above, label in sorted(
        ((at, text) for at, text in (lines or {}).items() if at is not None), reverse=True
    ):
        if rows_above < len(texts):
            rule = f" {label} ".center(_table_width(shown), "╌")
            texts.insert(rows_above, styled(rule, "dim" if colour else None))
    sys.stdout.writelines(f"{text}\n" for text in texts)


def _row_texts(shown: list[_TextColumn], colour: bool) -> list[str]:
    """Write each row, on as many lines as it needs."""
    if not colour and all(column.is_plain for column in shown):
        # A long table goes down a pipe, and most of its time would go on measuring cells.
        padded = (
            map(
                str.rjust if column.kind in _RIGHT_ALIGNED else str.ljust,
                column.cells,
                repeat(column.width),
            )
            for column in shown
        )
        return [_GAP.join(cells).rstrip() for cells in zip(*padded, strict=True)]
    texts = []
    for row in zip(*(column.cells for column in shown), strict=True):
        parts = [_wrapped(cell, column.width) for cell, column in zip(row, shown, strict=True)]
        lines = zip_longest(*parts, fillvalue="")
        texts.append("\n".join(_line(cells, shown, colour) for cells in lines))
    return texts


def _print_markdown(shown: list[_TextColumn], lines: Mapping[int | None, str]) -> None:
    """Print a Markdown table. Its columns line up, for chats that show it as plain text."""
    aligned = []
    for column in shown:
        texts = [
            markdown.escaped(text.replace("\n", " ")) for text in (column.heading, *column.cells)
        ]
        size, is_right = max(2, *map(text_width, texts)), column.kind in _RIGHT_ALIGNED
        heading, *cells = (_padded(text, size - text_width(text), is_right) for text in texts)
        aligned.append([heading, "-" * (size - 1) + (":" if is_right else "-"), *cells])
    for rows_above, row in enumerate(zip(*aligned, strict=True), -2):
        if rows_above in lines:
            print(markdown.table_row(["", f"*{lines[rows_above]}*"]))
        print(markdown.table_row(row))
    print()


def _as_text(column: Column, rows: Sequence[Any]) -> _TextColumn:
    heading = column.heading
    texts = map(arrow if column.kind == "movement" else column.text, column.values(rows))
    cells = [
        text if text.isprintable() else "\n".join(map(printable, text.split("\n")))
        for text in texts
    ]
    if column.kind == "rank":
        cells = [cell or "-" for cell in cells]
    elif column.kind == "rating":
        heading += " "  # It stands over the digits, and not over the mark.
        cells = [
            cell + ("?" if row.provisional else " ") for cell, row in zip(cells, rows, strict=True)
        ]
    return _TextColumn(
        column.kind, column.hide, heading, cells, max(map(text_width, {heading, *cells}))
    )


def arrow(change: object) -> str:
    """Write a change as in "▲ 12", or nothing if the cell is empty or rounds to 0."""
    if not isinstance(change, int | float) or not round(change):
        return ""
    return f"{'▲' if change > 0 else '▼'} {abs(round(change))}"


def text_width(text: str) -> int:
    """Return how many of a terminal's cells text takes."""
    if "\n" in text:
        return max(map(text_width, text.split("\n")))
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _table_width(shown: list[_TextColumn]) -> int:
    return sum(column.width for column in shown) + len(_GAP) * (len(shown) - 1)


def _shrink_to_fit(shown: list[_TextColumn]) -> None:
    flexible = [column for column in shown if column.kind in _WRAPPING]
    while flexible and _table_width(shown) > width():
        widest = max(flexible, key=lambda column: column.width)
        if widest.width <= _NARROWEST:
            return
        widest.width -= 1


def _wrapped(cell: str, size: int) -> list[str]:
    lines = cell.split("\n")
    if text_width(cell) <= size:
        return lines
    return [
        part
        for line in lines
        for part in textwrap.wrap(
            line, size * len(line) // text_width(line), break_on_hyphens=False
        )
    ]


def _line(cells: Sequence[str], shown: list[_TextColumn], colour: bool) -> str:
    parts = []
    for cell, column in zip(cells, shown, strict=True):
        text = _coloured(cell, column.kind) if colour else cell
        parts.append(_padded(text, column.width - text_width(cell), column.kind in _RIGHT_ALIGNED))
    return _GAP.join(parts).rstrip()


def _padded(text: str, spaces: int, is_right: bool) -> str:
    return " " * spaces + text if is_right else text + " " * spaces


def _coloured(text: str, kind: Kind) -> str:
    if kind in ("form", "outcome"):
        return re.sub(
            r"[WDL]|\b1\b",
            lambda letter: styled(letter[0], _COLOURS.get(letter[0].replace("1", "W"))),
            text,
        )
    return styled(text, _COLOURS.get(text[:1])) if kind in ("change", "movement") else text
