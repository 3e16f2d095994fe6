"""A grid with a layout: the cells of each field, and what goes wrong as they are read."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import TypeVar

from ladder.errors import LadderError
from ladder.files.read.formats.sources import OpenedFile
from ladder.files.read.grids import Grid, load_grid, read_tops
from ladder.files.read.header_rows import chosen_columns, find_header, fullest_row, say_where_read
from ladder.files.read.headers import ChosenColumns
from ladder.files.read.layout import Layout
from ladder.files.rows import NamedSides, Problem, ReadOptions, column_letter
from ladder.files.sides import IsPlayer, split_names
from ladder.messages import Words
from ladder.rating.results import Result
from ladder.text import listed, quoted

Value = TypeVar("Value")
TableMatches = Iterator[tuple[int, NamedSides, Result | None]]
"""For each match in a table: its first row, its sides, and its result unless it is unplayed."""

_OVERLONG = "It has more cells than the header. Put quotes round text with a comma."


class Table:
    """A grid's cells by field. It collects the problems and notices that arise as it is read."""

    def __init__(
        self,
        grid: Grid,
        layout: Layout,
        options: ReadOptions,
        is_player: IsPlayer = lambda _name: False,
    ) -> None:
        self.grid, self.layout, self.options, self.is_player = grid, layout, options, is_player
        self.header, self.lines = grid.header, grid.lines
        self.is_trial = False
        """True if only the sides and the results are being judged, and no detail is a problem."""
        self.days: list[date | None] = []
        """The day of each row, once the dates have been read."""
        self.cells = {field: grid.columns[column] for field, column in layout.fields.items()}
        used = set(layout.fields.values())
        self.unused = {n: cells for n, cells in enumerate(grid.columns) if n not in used}
        self.notices: list[str] = []
        self.problems = [Problem(line, _OVERLONG) for line in grid.overlong_lines]
        self.other_names: dict[int, list[str]] = {}
        """For a line with a problem, the names of its match that stand on other lines."""
        self.remark_columns: set[int] = set()
        """The columns that turned out to say how a match ended."""
        self.unknown_statuses: Counter[str] = Counter()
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
        return [*self.grid.overlong_lines.get(line, cells), *self.other_names.get(line, ())]

    def team_in(self, cell: str) -> tuple[str, ...]:
        """Return the names in a cell such as "Ann+Bo"."""
        return tuple(split_names(cell, "+", self.is_player))

    def add_field(self, field: str, column: int) -> None:
        """Give a column to a field."""
        self.layout.fields[field], self.cells[field] = column, self.grid.columns[column]
        self.unused.pop(column, None)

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
        if line in self.grid.overlong_lines:
            return
        if self.grid.sheet.file_kind in ("csv", "workbook"):
            cells = listed(f"{column_letter(column)}{line}" for column in columns)
        else:
            cells = listed(self.header[column] for column in columns)
        text = cause.message if isinstance(cause, LadderError) else cause
        self.problems.append(Problem(line, Words("{}: {}", cells, text) if cells else text))

    @property
    def bad_lines(self) -> set[int]:
        return {problem.line for problem in self.problems}


def column_notices(tables: Sequence[Table]) -> Iterator[str]:
    """Say which columns were taken, and which ignored. Each match in a row has its own table."""
    first = tables[0]
    taken = {
        (column, table.layout.label(field))
        for table in tables
        for field, column in table.layout.fields.items()
    }
    taken |= {(n, "how a match ended") for n in first.remark_columns & first.unused.keys()}
    yield f"Took {listed(f'{first.label(column)} as {use}' for column, use in sorted(taken))}."
    if ignored := [
        first.label(column)
        for column, cells in sorted(first.unused.items())
        if (first.header[column] or any(cells)) and column not in dict(taken)
    ]:
        yield f"Ignored {listed(ignored, most=30)}."


def read_titled_table(
    opened: OpenedFile,
    options: ReadOptions,
    detect: Callable[[list[str], ChosenColumns], Layout | None],
    without_header: Callable[[list[list[str]]], Layout],
) -> Table:
    """Read a table whose titles alone say what it holds, such as a list of players.

    If no row is a header, `without_header` gets the first rows. It returns a layout or raises.
    """

    def layout_of(cells: list[str]) -> Layout | None:
        titles = cells if options.header else [""] * len(cells)
        return detect(titles, chosen_columns(titles, options))

    tops = read_tops(opened.sheets)
    found = find_header(tops, options, lambda top, row: layout_of(top.rows[row]))
    top, row = found or (tops[0], None)
    if not found:
        chosen_columns(fullest_row(top.rows), options)
    grid = load_grid(top, row if options.header else None)
    say_where_read(grid, opened.description, tops)
    layout = (found and layout_of(grid.header)) or without_header(top.rows)
    table = Table(grid, layout, options)
    table.notices += grid.notices
    return table
