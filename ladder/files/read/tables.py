"""Finding the table in a file: its sheet, its header row, and the columns that matter."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import Generic, Protocol, TypeVar

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.read.formats.sources import Opened, Sheet
from ladder.files.read.headers import Given
from ladder.files.read.hints import Choice
from ladder.files.rows import Cells, Problem, Progress, ReadOptions
from ladder.files.write.reports import unguarded
from ladder.messages import Option, Words
from ladder.text import listed, name_key, quoted

_TITLE_ROWS = 50
_SAMPLE_ROWS = 200
_BATCH = 2000


class Layout(Protocol):
    @property
    def fields(self) -> Mapping[str, int]:
        """For each field that was found, the index of its column."""

    def label(self, field: str) -> str:
        """Name a field in a notice."""


Value = TypeVar("Value")
Found = TypeVar("Found", bound=Layout)


@dataclass
class Heading:
    """A row that may be a header, the columns that `--column` gives, and the first rows below."""

    cells: list[str]
    given: Given
    rows: list[list[str]]

    @cached_property
    def columns(self) -> list[list[str]]:
        """The first cells of each column."""
        return [
            [row[at] if at < len(row) else "" for row in self.rows] for at in range(len(self.cells))
        ]


Recogniser = Callable[[Heading], Found | None]
"""Returns the layout of the rows under a row, if it is their header."""


@dataclass
class Table(Generic[Found]):
    """The rows under a header, held column by column, with stray spaces taken out."""

    layout: Found
    header: list[str]
    kind: str
    notices: list[str]
    sheet: str | None = None
    lines: list[int] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    spare: dict[int, list[str]] = field(default_factory=dict)
    """The columns that no field has."""
    too_long: dict[int, list[str]] = field(default_factory=dict)
    """The cells of each line that has more than the header. None of them can be trusted."""
    context: dict[int, list[str]] = field(default_factory=dict)
    """For a line with a problem, the names of its match that stand on other lines."""
    choices: dict[int, list[Choice]] = field(default_factory=dict)
    """For a line with a problem, options that may mend it and the others like it."""
    consulted: set[int] = field(default_factory=set)
    """The spare columns that turned out to say how a match ended."""
    passed_over: list[int] = field(default_factory=list)
    """The lines that turned out to hold no match."""

    def column(self, name: str) -> list[str]:
        """Return a field's cells, which are all empty if the file lacks it."""
        return self.columns.get(name) or [""] * len(self.lines)

    def cells_on(self, line: int) -> list[str]:
        """Return the cells that were taken from a line, and the other names in its match."""
        rows = range(bisect_left(self.lines, line), bisect_right(self.lines, line))
        cells = [cells[row] for row in rows for cells in self.columns.values()]
        return [*self.too_long.get(line, cells), *self.context.get(line, ())]

    def label(self, at: int) -> str:
        """Name a column in a message."""
        return quoted(self.header[at]) if self.header[at] else f"column {letter(at)}"

    def parsed(self, name: str, parse: Callable[[str], Value]) -> list[Value | None]:
        """Return a field's values. A cell that cannot be read is a problem, and gives None."""
        cells = self.column(name)
        values: dict[str, Value] = {}
        faults: dict[str, LadderError] = {}
        for cell in set(cells if name in self.columns else cells[:1]):
            try:
                values[cell] = parse(cell)
            except LadderError as error:
                faults[cell] = error
        for row, cell in enumerate(cells) if faults else ():
            if cell in faults:
                self.complain(row, faults[cell], name)
        if name not in self.columns:
            return [values.get("")] * len(cells)
        return list(map(values.get, cells))

    def complain(self, row: int, cause: str | LadderError, *fields: str) -> None:
        """Note a problem in a row, and name the cells of those of these fields that it has."""
        cells = [self.layout.fields[name] for name in fields if name in self.layout.fields]
        self.complain_of(row, cause, cells)

    def complain_of(self, row: int, cause: str | LadderError, cells: list[int]) -> None:
        """Note a problem in these columns of a row."""
        line = self.lines[row]
        if line in self.too_long:
            return
        in_grid = self.kind in ("csv", "workbook")
        named = listed(f"{letter(at)}{line}" if in_grid else self.header[at] for at in cells)
        said = cause.message if isinstance(cause, LadderError) else cause
        self.problems.append(Problem(line, Words("{}: {}", named, said) if named else said))


def letter(column: int) -> str:
    """Name a column as a spreadsheet does."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def read_table(
    opened: Opened,
    options: ReadOptions,
    recognisers: Sequence[Recogniser[Found]],
    not_found: Callable[[list[list[str]]], Found],
    progress: Progress | None = None,
) -> Table[Found]:
    """Read the one table that a file holds. A later recogniser is asked only if the earlier fail.

    Where no row is a header, `not_found` gets the first rows. It raises, or returns the layout
    with which to read the file as having none.
    """
    tops = [(sheet, *_top(sheet)) for sheet in opened.sheets]
    tops = [each for each in tops if each[1]]
    if not tops:
        raise LadderError("The file is empty.", code="empty_file")
    found = []
    for recognise in recognisers:
        found = [(*each, hit) for each in tops if (hit := _search(each[1], options, recognise))]
        if found:
            break
    if len(found) > 1:
        names = listed((quoted(each[0].name or "") for each in found), most=20)
        raise LadderError(
            f"The sheets {names} all fit.",
            Words("Import one at a time, with {}.", Option("sheet", "NAME")),
            code="unclear_file",
        )

    sheet, top, rows = found[0][:3] if found else tops[0]
    if found:
        at, layout = found[0][3]
    else:
        _given(fullest([cells for _, cells in top]), options, strict=True)
        at, layout = 0, not_found([cells for _, cells in top])
    if found and options.header:
        header, body = top[at][1], chain(top[at + 1 :], rows)
    else:
        header, body = [""] * len(fullest([cells for _, cells in top])), chain(top, rows)
    where = f", sheet {quoted(sheet.name)}" if sheet.name else ""
    table = Table(layout, header, sheet.kind, [f"Read as {opened.description}{where}."], sheet.name)
    if others := [quoted(each[0].name or "") for each in tops if each[0] is not sheet]:
        table.notices.append(f"Found nothing to read in {listed(others, most=10)}.")
    if any(header) and at:
        table.notices.append(f"Passed over what stands above the header on line {top[at][0]}.")
    _fill(table, body, progress)
    return table


def fullest(rows: list[list[str]]) -> list[str]:
    """Return the likeliest header among a sheet's first rows."""
    return max(rows[:_TITLE_ROWS], key=lambda cells: sum(map(bool, cells)))


def _top(sheet: Sheet) -> tuple[list[Cells], Iterator[Cells]]:
    """Return a sheet's first rows that hold something, and the rows after them."""
    rows = iter(sheet.rows())
    top: list[Cells] = []
    for line, cells in islice(rows, limits.ROWS + 1):
        _check_size(line, cells)
        if any(cells := [_tidy(cell) for cell in cells]):
            top.append((line, cells))
            if len(top) == _TITLE_ROWS + _SAMPLE_ROWS:
                break
    return top, rows


def _search(
    top: list[Cells], options: ReadOptions, recognise: Recogniser[Found]
) -> tuple[int, Found] | None:
    """Return which of these rows is the header, and its layout."""
    rows = [cells for _, cells in top]
    for at, cells in enumerate(rows[:_TITLE_ROWS]):
        if (given := _given(cells, options)) is not None:
            below = [row for row in rows[at:] if row != cells or not options.header]
            named = cells if options.header else [""] * len(cells)
            if layout := recognise(Heading(named, given, below)):
                return at, layout
    return None


def _given(cells: list[str], options: ReadOptions, strict: bool = False) -> Given | None:
    """Return the column that `--column` gives each field, or None if this row lacks one."""
    known = {key: at for at in range(len(cells)) for key in (str(at + 1), letter(at).lower())}
    if options.header:
        known |= {name_key(cell): at for at, cell in reversed(list(enumerate(cells))) if cell}
    given = {name: known.get(name_key(wanted)) for name, wanted in options.columns.items()}
    for name, wanted in options.columns.items():
        if wanted and (given[name] is None or list(given.values()).count(given[name]) > 1):
            if not strict:
                return None
            fault = "is not there" if given[name] is None else "is given for two fields"
            raise LadderError(
                f"The column {quoted(wanted)} {fault}. {headers_seen(cells)}", code="unclear_file"
            )
    # A title above the header has at most one cell.
    is_title = options.header and sum(map(bool, cells)) < min(2, len(cells))
    return None if given and is_title and not strict else given


def headers_seen(cells: list[str]) -> str:
    """List a row's cells for a message."""
    return f"The headers seen are {listed((quoted(cell) for cell in cells if cell), most=30)}."


def column_notices(table: Table[Found]) -> Iterator[str]:
    """Say which columns were taken, and which ignored."""
    taken = [(at, table.layout.label(name)) for name, at in table.layout.fields.items()]
    taken += [(at, "how a match ended") for at in table.consulted & table.spare.keys()]
    yield f"Took {listed(f'{table.label(at)} as {name}' for at, name in sorted(taken))}."
    unused = [at for at, cells in table.spare.items() if table.header[at] or any(cells)]
    if ignored := [table.label(at) for at in unused if at not in table.consulted]:
        yield f"Ignored {listed(ignored, most=30)}."


def _fill(table: Table[Found], rows: Iterator[Cells], progress: Progress | None) -> None:
    raw: list[list[str]] = [[] for _ in table.header]
    while batch := list(islice(rows, _BATCH)):
        if batch[-1][0] > limits.ROWS:
            raise limits.too_large("The file", f"{limits.ROWS:,} rows")
        kept = list(_filled_rows(table, batch))
        for at, cells in enumerate(raw):
            cells.extend(map(sys.intern, map(itemgetter(at), kept)))
        if progress:
            progress("Reading", len(batch), None)
    fields = table.layout.fields
    for at, cells in enumerate(raw):
        raw[at] = _tidied(cells, is_csv=table.kind == "csv")
    table.columns = {name: raw[at] for name, at in fields.items()}
    table.spare = {at: cells for at, cells in enumerate(raw) if at not in fields.values()}


def _filled_rows(table: Table[Found], batch: list[Cells]) -> Iterator[list[str]]:
    """Yield the rows that hold something, at the header's width, and note their lines."""
    width = len(table.header)
    for line, cells in batch:
        joined = "".join(cells)
        if len(joined) > limits.CELL_LENGTH or len(cells) != width:
            _check_size(line, cells)
            if "".join(cells[width:]).strip():
                cause = "It has more cells than the header. Put quotes round text with a comma."
                table.problems.append(Problem(line, cause))
                table.too_long[line] = [_tidy(cell) for cell in cells]
            cells = cells[:width] + [""] * (width - len(cells))
        # Joined files repeat their header, and pasted ones may keep a code fence.
        if joined.strip().strip("`") and cells != table.header:
            table.lines.append(line)
            yield cells


def _tidied(cells: Collection[str], is_csv: bool) -> list[str]:
    tidy = {cell: unguarded(_tidy(cell)) if is_csv else _tidy(cell) for cell in set(cells)}
    return list(map(tidy.__getitem__, cells))


def _tidy(cell: str) -> str:
    # ="3-1" is how people keep a spreadsheet from making a date of a score.
    tidy = " ".join(re.sub(r'^="([^"]*)"$', r"\1", cell).split())
    return "" if tidy == "NaN" else tidy  # Programs write this for an empty cell.


def _check_size(line: int, cells: list[str]) -> None:
    if len(cells) > limits.COLUMNS:
        raise limits.too_large(f"Line {line}", f"{limits.COLUMNS:,} columns")
    if any(len(cell) > limits.CELL_LENGTH for cell in cells):
        raise limits.too_large(f"A cell on line {line}", f"{limits.CELL_LENGTH:,} characters")
