"""A sheet as a grid: a header, and below it the tidied cells of each column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress, count, islice
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.read.headers import english_key
from ladder.files.read.profiles import Column, profile
from ladder.files.read.values import is_name
from ladder.files.rows import NumberedRow, Progress, Sheet
from ladder.files.write.reports import unescape_formula

_TOP_ROWS = 250
_ROWS_FROM_FURTHER_DOWN = 30
_BATCH_ROWS = 2000
# A row of only these is a ruled line, or the fence of pasted code.
_RULING = " \t\xa0`-=_+|:~─━═"
_RUNS_ON = re.compile(r"\w ?[&/]$|\w \+$|\w and$")


class SheetTop(NamedTuple):
    """A sheet of which only the first rows that are not empty have been read."""

    sheet: Sheet
    lines: list[int]
    rows: list[list[str]]
    rest: Iterator[NumberedRow]


@dataclass
class Grid:
    """The rows under a header, held column by column. Without a header, the titles are empty."""

    sheet: Sheet
    header: list[str]
    columns: list[list[str]]
    lines: list[int] = field(default_factory=list)
    """The line number of each row."""
    overlong_lines: dict[int, list[str]] = field(default_factory=dict)
    """The cells of each line that is longer than the header. None of them can be trusted."""
    notices: list[str] = field(default_factory=list)
    has_other_sheets: bool = False

    @property
    def excerpt(self) -> "Grid":
        """The first rows, and for each column that is empty in those, the rows where it starts."""
        # A grid that cached itself would be a cycle, and keep the whole file in memory.
        return self if len(self.lines) <= _TOP_ROWS else self._excerpt_of_many

    @cached_property
    def _excerpt_of_many(self) -> "Grid":
        rows = set(range(_TOP_ROWS))
        for cells in self.columns:
            if (start := next(compress(count(), cells), 0)) >= _TOP_ROWS:
                rows.update(range(start, min(start + _ROWS_FROM_FURTHER_DOWN, len(cells))))
        return self.with_rows(sorted(rows))

    @cached_property
    def profiles(self) -> list[Column]:
        return profile(self.header, self.excerpt.columns)

    def with_rows(self, rows: list[int]) -> "Grid":
        columns = [[cells[row] for row in rows] for cells in self.columns]
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows])


def read_tops(sheets: list[Sheet]) -> list[SheetTop]:
    """Read the top of each sheet that is not empty."""
    tops = [SheetTop(sheet, [], [], iter(sheet.rows())) for sheet in sheets]
    for top in tops:
        for line, cells in islice(top.rest, limits.ROWS + 1):
            _check_size(line, cells)
            if "".join(cells := [_tidy(cell) for cell in cells]).strip(_RULING):
                top.lines.append(line)
                top.rows.append(cells)
                if len(top.rows) == _TOP_ROWS:
                    break
    if not any(top.rows for top in tops):
        raise LadderError("The file is empty.", code="empty_file")
    return [top for top in tops if top.rows]


def load_grid(top: SheetTop, header_row: int | None, progress: Progress | None = None) -> Grid:
    """Load the rows below a header, or all of them if there is none."""
    first = 0 if header_row is None else header_row + 1
    header = [""] * max(map(len, top.rows)) if header_row is None else top.rows[header_row]
    if _has_row_names(header, top.rows[first:]):
        header = ["", *header]
    grid = Grid(top.sheet, header, [[] for _ in header])
    if header_row:
        line = top.lines[header_row]
        grid.notices.append(f"Passed over what stands above the header on line {line}.")
    rows = chain(zip(top.lines[first:], top.rows[first:], strict=True), top.rest)
    tidied = _TidiedCells(is_csv=top.sheet.file_kind == "csv")
    while batch := list(islice(rows, _BATCH_ROWS)):
        if batch[-1][0] > limits.ROWS:
            raise limits.too_large("The file", f"{limits.ROWS:,} rows")
        by_column = zip(*_data_rows(grid, batch), strict=True)
        for column, cells in zip(grid.columns, by_column, strict=False):  # There may be no rows.
            column.extend(map(tidied.__getitem__, cells))
        if progress:
            progress("Reading", len(batch), None)
    unfinished = {cell for cell in tidied.values() if _RUNS_ON.search(cell[-5:])}
    return _join_second_lines(grid, unfinished)


class _TidiedCells(dict[str, str]):
    """Tidies each distinct cell once. All its repeats then share one string."""

    def __init__(self, is_csv: bool) -> None:
        self._is_csv = is_csv

    def __missing__(self, cell: str) -> str:
        tidy = self[cell] = unescape_formula(_tidy(cell)) if self._is_csv else _tidy(cell)
        return tidy


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """Whether each row starts with a number that has no title, as R writes them."""
    are_longer = all(len(cells) == len(header) + 1 and cells[0].isdecimal() for cells in rows)
    if not (are_longer and any(cells[-1] for cells in rows)):
        return False
    # Under "No", the numbers are in their place, and it is the last cell that has no title.
    is_titled = english_key(header[0]) in ("", "no", "id", "match") and is_name(rows[0][1])
    return not is_titled and len({cells[0] for cells in rows}) == len(rows)


def _data_rows(grid: Grid, batch: list[NumberedRow]) -> Iterator[list[str]]:
    """Yield the rows that are not empty, at the header's width, and note their lines."""
    width = len(grid.header)
    for line, cells in batch:
        joined = "".join(cells)
        if len(joined) > limits.CELL_LENGTH or len(cells) != width:
            _check_size(line, cells)
            if "".join(cells[width:]).strip(_RULING):
                grid.overlong_lines[line] = [_tidy(cell) for cell in cells]
            cells = cells[:width] + [""] * (width - len(cells))
        # Joined files repeat their header.
        if joined.strip().strip(_RULING) and cells != grid.header:
            grid.lines.append(line)
            yield cells


def _join_second_lines(grid: Grid, unfinished: set[str]) -> Grid:
    """Join a row that only goes on with the sides above it, as "Cy" does under "Ann &"."""
    rows = range(len(grid.lines))
    joined = set()
    for row in rows[:0:-1] if unfinished else ():
        filled = [cells for cells in grid.columns if cells[row]]
        if all(cells[row - 1] in unfinished for cells in filled):
            joined.add(row)
            for cells in filled:
                cells[row - 1] += f" {cells[row]}"
    if joined:
        grid.notices.append("Sides that run over two lines were joined.")
    return grid.with_rows([row for row in rows if row not in joined]) if joined else grid


def _tidy(cell: str) -> str:
    # People write ="3-1" to stop a spreadsheet from turning a score into a date.
    tidy = " ".join(re.sub(r'^="([^"]*)"$', r"\1", cell).split())
    return "" if tidy == "NaN" else tidy  # Programs write this for an empty cell.


def _check_size(line: int, cells: list[str]) -> None:
    if len(cells) > limits.COLUMNS:
        raise limits.too_large(f"Line {line}", f"{limits.COLUMNS:,} columns")
    if any(len(cell) > limits.CELL_LENGTH for cell in cells):
        raise limits.too_large(f"A cell on line {line}", f"{limits.CELL_LENGTH:,} characters")
