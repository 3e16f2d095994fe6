"""Cells that are merged down a column, read as if each of their rows held the value."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from statistics import median_low
from typing import NamedTuple

_TOP_ROWS = 100
_NOTE = re.compile("not[aei]|comm?ent|remar|merk|observa", re.IGNORECASE)


class Merge(NamedTuple):
    """The first and last row and column of a merged cell, counted from 0."""

    top: int
    left: int
    bottom: int
    right: int


def fill_merged(
    rows: Iterator[list[str]], merges: list[Merge], has_header: bool
) -> Iterator[list[str]]:
    """Repeat each merged value down its first column.

    A value is not repeated across, where it would be a second player or score. Nor is a caption or
    a header repeated, which would turn the lower half of a header into a match.
    """
    top = list(islice(rows, _TOP_ROWS))
    header_row = _header_row(top, merges) if has_header else -1
    header = top[header_row] if header_row >= 0 else []
    notes = {column for column, cell in enumerate(header) if _NOTE.search(cell)}
    starting = defaultdict(list)
    for merge in merges:
        if header_row < merge.top < merge.bottom:
            starting[merge.top].append(merge)
    active: list[tuple[Merge, str]] = []
    for row, cells in enumerate(chain(top, rows)):
        active = [(merge, value) for merge, value in active if row <= merge.bottom]
        for merge, _ in active:
            cells[merge.left] = ""  # A merge may hide an older value.
        # A row with nothing of its own but a note is only the lower half of a tall one.
        if active and any(cell.strip() for n, cell in enumerate(cells) if n not in notes):
            for merge, value in active:
                cells[merge.left] = value
        for merge in starting.get(row, ()):
            value = cells[merge.left] if merge.left < len(cells) else ""
            # The header may come again further down.
            if value and [value] != header[merge.left : merge.left + 1]:
                active.append((merge, value))
        yield cells


def _header_row(rows: list[list[str]], merges: list[Merge]) -> int:
    """Return the first row of several cells that is about as wide as most, or else -1."""
    filled = [{column for column, cell in enumerate(cells) if cell} for cells in rows]
    covered = [set(columns) for columns in filled]
    for merge in merges:
        if merge.top < len(rows) and merge.left in filled[merge.top]:
            for columns in covered[merge.top : merge.bottom + 1]:
                columns.update(range(merge.left, min(merge.right + 1, len(rows[merge.top]))))
    widths = {row: len(covered[row]) for row, columns in enumerate(filled) if len(columns) > 1}
    usual = median_low(widths.values() or [0])
    return next((row for row, width in widths.items() if width >= 0.75 * usual), -1)
