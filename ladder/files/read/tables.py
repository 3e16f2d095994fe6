"""The table in a file: finding its sheet and its header row, and loading the rows below."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple, TypeVar

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.read.formats.sources import OpenedFile
from ladder.files.read.headers import ChosenColumns
from ladder.files.read.layout import Layout
from ladder.files.read.suggestions import Suggestion
from ladder.files.rows import (
    NamedSides,
    NumberedRow,
    Problem,
    Progress,
    ReadOptions,
    Sheet,
    SheetNotice,
    column_letter,
)
from ladder.files.sides import IsPlayer, split_names
from ladder.files.write.reports import unescape_formula
from ladder.messages import Option, Words
from ladder.rating.results import Result
from ladder.text import listed, name_key, quoted

_HEADER_SEARCH_ROWS = 50
_SAMPLE_ROWS = 200
_BATCH_ROWS = 2000

Value = TypeVar("Value")
TableMatches = Iterator[tuple[int, NamedSides, Result | None]]
"""For each match in a table: its first row, its sides, and its result unless it is unplayed."""


@dataclass
class HeaderCandidate:
    """A row that may be the header, with a sample of the rows below it."""

    titles: list[str]
    rows: list[list[str]]
    chosen: ChosenColumns
    options: ReadOptions

    @cached_property
    def samples(self) -> list[list[str]]:
        """The first cells of each column."""
        return [
            [cells[column] if column < len(cells) else "" for cells in self.rows]
            for column in range(len(self.titles))
        ]

    def is_chosen(self, column: int) -> bool:
        """Whether `--column` names this column."""
        return column in self.chosen.values()


Detector = Callable[[HeaderCandidate], Layout | None]
"""Returns the table's layout if the candidate is its header."""


class Table:
    """The rows under a header, held column by column, with stray spaces taken out.

    It also collects the problems and notices that arise while its rows are read.
    """

    def __init__(
        self, sheet: Sheet, header: list[str], layout: Layout, options: ReadOptions
    ) -> None:
        self.sheet, self.header, self.layout, self.options = sheet, header, layout, options
        self.is_player: IsPlayer = lambda _name: False
        self.days: list[date | None] = []
        """The day of each row, once the dates have been read."""
        self.lines: list[int] = []
        """The line number of each row."""
        self.cells: dict[str, list[str]] = {}
        """The cells of each field."""
        self.unused: dict[int, list[str]] = {}
        """The cells of each column that belongs to no field."""
        self.notices: list[str] = []
        self.problems: list[Problem] = []
        self.overlong_lines: dict[int, list[str]] = {}
        """The cells of each line that is longer than the header. None of them can be trusted."""
        self.other_names: dict[int, list[str]] = {}
        """For a line with a problem, the names of its match that stand on other lines."""
        self.suggestions: dict[int, list[Suggestion]] = {}
        """For a line with a problem, options that may fix it and the others like it."""
        self.remark_columns: set[int] = set()
        """The columns that turned out to say how a match ended."""
        self.skipped_lines: list[int] = []
        """The lines that turned out to hold no match."""

    @property
    def spare_columns(self) -> dict[int, list[str]]:
        """The unused columns, less those that `--column` has ruled out."""
        ignored = self.layout.ignored_columns
        return {column: cells for column, cells in self.unused.items() if column not in ignored}

    def cells_of(self, field: str) -> list[str]:
        """Return a field's cells, which are all empty if the file lacks the field."""
        return self.cells.get(field) or [""] * len(self.lines)

    def numbered_cells(self, stem: str) -> list[list[str]]:
        """Return the cells of fields such as `place1` and `place2`."""
        return [self.cells[field] for field in self.layout.numbered_fields(stem)]

    def cells_on(self, line: int) -> list[str]:
        """Return the cells that were taken from a line, and the other names in its match."""
        rows = range(bisect_left(self.lines, line), bisect_right(self.lines, line))
        cells = [cells[row] for row in rows for cells in self.cells.values()]
        return [*self.overlong_lines.get(line, cells), *self.other_names.get(line, ())]

    def team_in(self, cell: str) -> tuple[str, ...]:
        """Return the names in a cell such as "Ann+Bo"."""
        return tuple(split_names(cell, "+", self.is_player))

    def add_field(self, field: str, column: int) -> None:
        """Give an unused column to a field."""
        self.layout.fields[field], self.cells[field] = column, self.unused.pop(column)

    def remove_field(self, field: str) -> None:
        """Return a field's column to the unused ones."""
        self.unused[self.layout.fields.pop(field)] = self.cells.pop(field)

    def label(self, column: int) -> str:
        """Name a column in a message."""
        title = self.header[column]
        return quoted(title) if title else f"column {column_letter(column)}"

    def parse(self, field: str, parse_cell: Callable[[str], Value]) -> list[Value | None]:
        """Return a field's values. A cell that cannot be read is a problem, and gives None."""
        cells = self.cells_of(field)
        values: dict[str, Value] = {}
        errors: dict[str, LadderError] = {}
        for cell in set(cells if field in self.cells else cells[:1]):
            try:
                values[cell] = parse_cell(cell)
            except LadderError as error:
                errors[cell] = error
        for row, cell in enumerate(cells) if errors else ():
            if cell in errors:
                self.add_problem(row, errors[cell], field)
        if field not in self.cells:
            return [values.get("")] * len(cells)
        return list(map(values.get, cells))

    def add_problem(self, row: int, cause: str | LadderError, *fields: str) -> None:
        """Note a problem in a row, and name the cells of these fields if the table has them."""
        columns = [self.layout.fields[field] for field in fields if field in self.layout.fields]
        self.add_problem_in_columns(row, cause, columns)

    def add_problem_in_columns(
        self, row: int, cause: str | LadderError, columns: list[int]
    ) -> None:
        line = self.lines[row]
        if line in self.overlong_lines:
            return
        if self.sheet.file_kind in ("csv", "workbook"):
            cells = listed(f"{column_letter(column)}{line}" for column in columns)
        else:
            cells = listed(self.header[column] for column in columns)
        text = cause.message if isinstance(cause, LadderError) else cause
        self.problems.append(Problem(line, Words("{}: {}", cells, text) if cells else text))

    @property
    def bad_lines(self) -> set[int]:
        return {problem.line for problem in self.problems}

    def column_notices(self) -> Iterator[str]:
        """Say which columns were taken, and which ignored."""
        taken = [(column, self.layout.label(field)) for field, column in self.layout.fields.items()]
        taken += [(column, "how a match ended") for column in self.remark_columns & {*self.unused}]
        yield f"Took {listed(f'{self.label(column)} as {use}' for column, use in sorted(taken))}."
        if ignored := [
            self.label(column)
            for column, cells in self.unused.items()
            if (self.header[column] or any(cells)) and column not in dict(taken)
        ]:
            yield f"Ignored {listed(ignored, most=30)}."


class _SheetStart(NamedTuple):
    """A sheet of which only the first rows that are not empty have been read."""

    sheet: Sheet
    top: list[NumberedRow]
    rest: Iterator[NumberedRow]

    @property
    def rows(self) -> list[list[str]]:
        return [cells for _, cells in self.top]


def read_table(
    opened: OpenedFile,
    options: ReadOptions,
    detectors: Sequence[Detector],
    without_header: Callable[[list[list[str]]], Layout],
    progress: Progress | None = None,
) -> Table:
    """Read the one table that a file holds. A later detector is asked only if the earlier fail.

    If no row is a header, `without_header` gets the first rows. It returns a layout or raises.
    """
    starts = [start for start in map(_read_start, opened.sheets) if start.top]
    if not starts:
        raise LadderError("The file is empty.", code="empty_file")
    if detected := _detect_table(starts, options, detectors):
        start, header_row, layout = detected
    else:
        start, header_row = starts[0], 0
        _chosen_columns(fullest_row(start.rows), options)
        layout = without_header(start.rows)
    if detected and options.header:
        header, body = start.rows[header_row], start.top[header_row + 1 :]
    else:
        header, body = [""] * len(fullest_row(start.rows)), start.top

    table = Table(start.sheet, header, layout, options)
    where = f", sheet {quoted(start.sheet.name)}" if start.sheet.name else ""
    opening = SheetNotice(f"Read as {opened.description}{where}.")
    opening.sheet = start.sheet.name
    table.notices.append(opening)
    if others := [quoted(other.sheet.name or "") for other in starts if other is not start]:
        table.notices.append(f"Found nothing to read in {listed(others, most=10)}.")
    if any(header) and header_row:
        line = start.top[header_row][0]
        table.notices.append(f"Passed over what stands above the header on line {line}.")
    _load_rows(table, chain(body, start.rest), progress)
    return table


def fullest_row(rows: list[list[str]]) -> list[str]:
    """Return the row near the top that has the most cells, which is the likeliest header."""
    return max(rows[:_HEADER_SEARCH_ROWS], key=lambda cells: sum(map(bool, cells)))


def headers_seen(titles: list[str]) -> str:
    """List a row's titles for a message."""
    return f"The headers seen are {listed(map(quoted, filter(None, titles)), most=30)}."


def _read_start(sheet: Sheet) -> _SheetStart:
    rows = iter(sheet.rows())
    top: list[NumberedRow] = []
    for line, cells in islice(rows, limits.ROWS + 1):
        _check_size(line, cells)
        if any(cells := [_tidy(cell) for cell in cells]):
            top.append((line, cells))
            if len(top) == _HEADER_SEARCH_ROWS + _SAMPLE_ROWS:
                break
    return _SheetStart(sheet, top, rows)


def _detect_table(
    starts: list[_SheetStart], options: ReadOptions, detectors: Sequence[Detector]
) -> tuple[_SheetStart, int, Layout] | None:
    """Return the one sheet that has a header, with the header's row and the layout."""
    for detect in detectors:
        tables = [
            (start, *header)
            for start in starts
            if (header := _find_header(start.rows, options, detect))
        ]
        if len(tables) > 1:
            names = listed((quoted(start.sheet.name or "") for start, _, _ in tables), most=20)
            raise LadderError(
                f"The sheets {names} could each be imported.",
                Words("Import one at a time, with {}.", Option("sheet", "NAME")),
                code="unclear_file",
            )
        if tables:
            return tables[0]
    return None


def _find_header(
    rows: list[list[str]], options: ReadOptions, detect: Detector
) -> tuple[int, Layout] | None:
    """Return the first row that is a header, and the layout that it gives."""
    for row, cells in enumerate(rows[:_HEADER_SEARCH_ROWS]):
        try:
            chosen = _chosen_columns(cells, options)
        except LadderError:
            continue
        if not options.header:
            candidate = HeaderCandidate([""] * len(cells), rows[row:], chosen, options)
        elif chosen and sum(map(bool, cells)) < min(2, len(cells)):
            continue  # A row with only one cell is a caption above the header.
        else:
            below = [other for other in rows[row:] if other != cells]
            candidate = HeaderCandidate(cells, below, chosen, options)
        if layout := detect(candidate):
            return row, layout
    return None


def _chosen_columns(titles: list[str], options: ReadOptions) -> ChosenColumns:
    """Return the column that `--column` gives each field, and refuse one that this row lacks."""
    columns = range(len(titles))
    known = {name: n for n in columns for name in (str(n + 1), column_letter(n).lower())}
    if options.header:
        known |= {name_key(titles[n]): n for n in reversed(columns) if titles[n]}
    chosen = {field: known.get(name_key(name)) for field, name in options.columns.items()}
    for field, name in options.columns.items():
        if name and (chosen[field] is None or list(chosen.values()).count(chosen[field]) > 1):
            fault = "is not there" if chosen[field] is None else "is given for two fields"
            raise LadderError(
                f"The column {quoted(name)} {fault}. {headers_seen(titles)}", code="unclear_file"
            )
    return chosen


def _load_rows(table: Table, rows: Iterator[NumberedRow], progress: Progress | None) -> None:
    columns: list[list[str]] = [[] for _ in table.header]
    while batch := list(islice(rows, _BATCH_ROWS)):
        if batch[-1][0] > limits.ROWS:
            raise limits.too_large("The file", f"{limits.ROWS:,} rows")
        data_rows = list(_data_rows(table, batch))
        for column, cells in enumerate(columns):
            cells.extend(map(sys.intern, map(itemgetter(column), data_rows)))
        if progress:
            progress("Reading", len(batch), None)
    is_csv, fields = table.sheet.file_kind == "csv", table.layout.fields
    for column, cells in enumerate(columns):
        tidy = {
            cell: unescape_formula(_tidy(cell)) if is_csv else _tidy(cell) for cell in set(cells)
        }
        columns[column] = list(map(tidy.__getitem__, cells))
    table.cells = {field: columns[column] for field, column in fields.items()}
    table.unused = {n: cells for n, cells in enumerate(columns) if n not in fields.values()}


def _data_rows(table: Table, batch: list[NumberedRow]) -> Iterator[list[str]]:
    """Yield the rows that are not empty, at the header's width, and note their lines."""
    width = len(table.header)
    for line, cells in batch:
        joined = "".join(cells)
        if len(joined) > limits.CELL_LENGTH or len(cells) != width:
            _check_size(line, cells)
            if "".join(cells[width:]).strip():
                cause = "It has more cells than the header. Put quotes round text with a comma."
                table.problems.append(Problem(line, cause))
                table.overlong_lines[line] = [_tidy(cell) for cell in cells]
            cells = cells[:width] + [""] * (width - len(cells))
        # Joined files repeat their header, and pasted ones may keep a code fence.
        if joined.strip().strip("`") and cells != table.header:
            table.lines.append(line)
            yield cells


def _tidy(cell: str) -> str:
    # People write ="3-1" to stop a spreadsheet from turning a score into a date.
    tidy = " ".join(re.sub(r'^="([^"]*)"$', r"\1", cell).split())
    return "" if tidy == "NaN" else tidy  # Programs write this for an empty cell.


def _check_size(line: int, cells: list[str]) -> None:
    if len(cells) > limits.COLUMNS:
        raise limits.too_large(f"Line {line}", f"{limits.COLUMNS:,} columns")
    if any(len(cell) > limits.CELL_LENGTH for cell in cells):
        raise limits.too_large(f"A cell on line {line}", f"{limits.CELL_LENGTH:,} characters")
