"""Rows in aligned columns.

Rich's tables take about a millisecond a row, and a history sent down a pipe can have a million.
"""

import re
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from ladder.cli.output import markdown
from ladder.cli.output.terminal import has_colour, styled, width
from ladder.columns import Column, Hide, Kind, in_terms
from ladder.terms import Terms
from ladder.text import printable

_GAP = "  "
_NARROWEST = 16
_RIGHT = {"number", "rating", "chance", "change", "rank", "place"}
_COLOURS = dict.fromkeys("W+▲", "green") | dict.fromkeys("L-▼", "red")
_WRAPPING = {"words", "name", "player", "match"}

league_terms: ContextVar[Callable[[], Terms]] = ContextVar("league_terms", default=Terms)
"""Reads the words of the league that the running command has opened."""


@dataclass
class _Filled:
    """A column with its text, and the room that it gets."""

    column: Column
    heading: str
    cells: list[str]
    width: int


def print_table(
    rows: Sequence[Any],
    columns: Sequence[Column],
    terms: Terms | None = None,
    lines: Mapping[int | None, str] | None = None,
) -> None:
    """Print a header and the rows. A column that is empty all the way down is left out.

    `lines` are drawn across it: each under so many rows, with its words.
    """
    columns = in_terms(terms or league_terms.get()(), columns, rows)
    filled = [_filled(column, rows) for column in columns if Hide.TERMINAL not in column.hide]
    shown = [each for each in filled if any(each.cells)]
    if markdown.is_wanted.get():
        _print_markdown(shown, lines or {})
        return
    for each in shown[::-1]:
        if Hide.NARROW_TERMINAL in each.column.hide and _excess(shown) > 0:
            shown.remove(each)
    if sys.stdout.isatty():
        _narrow(shown)

    colour = has_colour()
    header = _line([each.heading for each in shown], shown, colour=False)
    print(styled(header, "bold" if colour else None))
    print(styled(_GAP.join("─" * each.width for each in shown), "dim" if colour else None))
    across = sum(each.width for each in shown) + len(_GAP) * (len(shown) - 1)
    for above, row in enumerate(zip(*(each.cells for each in shown), strict=True)):
        if lines and above in lines:
            print(styled(f" {lines[above]} ".center(across, "╌"), "dim" if colour else None))
        parts = [_wrapped(cell, each.width) for cell, each in zip(row, shown, strict=True)]
        for cells in zip_longest(*parts, fillvalue=""):
            print(_line(cells, shown, colour))


def _print_markdown(shown: list[_Filled], lines: Mapping[int | None, str]) -> None:
    """The columns line up, so the table also reads well in a chat that draws none."""
    columns = []
    for each in shown:
        texts = [markdown.escaped(text.replace("\n", " ")) for text in (each.heading, *each.cells)]
        size, is_right = max(2, *map(text_width, texts)), each.column.kind in _RIGHT
        heading, *cells = (_padded(text, size - text_width(text), is_right) for text in texts)
        columns.append([heading, "-" * (size - 1) + (":" if is_right else "-"), *cells])
    for above, row in enumerate(zip(*columns, strict=True), -2):
        if above in lines:
            print(markdown.table_row(["", f"*{lines[above]}*"]))
        print(markdown.table_row(row))
    print()


def _filled(column: Column, rows: Sequence[Any]) -> _Filled:
    heading, values = column.heading, column.values(rows)
    texts = map(arrow if column.kind == "movement" else column.text, values)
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
    return _Filled(column, heading, cells, max(map(text_width, {heading, *cells})))


def arrow(change: float | None) -> str:
    """Write a change as in "▲ 12", or nothing if it rounds to 0."""
    return f"{'▲' if change > 0 else '▼'} {abs(round(change))}" if change and round(change) else ""


def text_width(text: str) -> int:
    """Return how many of a terminal's cells text takes."""
    if "\n" in text:
        return max(map(text_width, text.split("\n")))
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _excess(shown: list[_Filled]) -> int:
    return sum(each.width for each in shown) + len(_GAP) * (len(shown) - 1) - width()


def _narrow(shown: list[_Filled]) -> None:
    flexible = [each for each in shown if each.column.kind in _WRAPPING]
    while flexible and _excess(shown) > 0:
        widest = max(flexible, key=lambda each: each.width)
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


def _line(cells: Sequence[str], shown: list[_Filled], colour: bool) -> str:
    parts = []
    for cell, each in zip(cells, shown, strict=True):
        kind = each.column.kind
        text = _painted(cell, kind) if colour else cell
        parts.append(_padded(text, each.width - text_width(cell), kind in _RIGHT))
    return _GAP.join(parts).rstrip()


def _padded(text: str, spaces: int, is_right: bool) -> str:
    return " " * spaces + text if is_right else text + " " * spaces


def _painted(text: str, kind: Kind) -> str:
    if kind in ("form", "outcome"):
        return re.sub(
            r"[WDL]|\b1\b",
            lambda found: styled(found[0], _COLOURS.get(found[0].replace("1", "W"))),
            text,
        )
    return styled(text, _COLOURS.get(text[:1])) if kind in ("change", "movement") else text
