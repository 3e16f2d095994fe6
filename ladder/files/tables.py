"""Finding the table in a file: its sheet, its header row, and the columns that matter."""

import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import itemgetter
from typing import Generic, Protocol, TypeVar

from ladder.errors import LadderError
from ladder.files import limits
from ladder.files.reports import unguarded
from ladder.files.rows import Cells, Problem, Progress, ReadOptions, Source
from ladder.files.sources import Sheet, open_sheets
from ladder.text import listed, name_key, quoted

_TITLE_ROWS = 50
_BATCH = 2000


class Shape(Protocol):
    @property
    def fields(self) -> Mapping[str, int]:
        """For each field that was found, the index of its column."""

    def label(self, field: str) -> str:
        """Name a field in a notice."""


Value = TypeVar("Value")
Found = TypeVar("Found", bound=Shape)
Recogniser = Callable[[list[str], Mapping[int, str]], Found | None]
"""Takes a row and the fields that `--column` gives, and returns their shape if it is a header."""


@dataclass
class Table(Generic[Found]):
    """The rows under a header, held column by column, with stray spaces taken out."""

    shape: Found
    header: list[str]
    kind: str
    notices: list[str]
    lines: list[int] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    passed_over: list[int] = field(default_factory=list)
    """The lines that turned out to hold no match."""

    def column(self, name: str) -> list[str]:
        """Return a field's cells, which are all empty if the file lacks it."""
        return self.columns.get(name) or [""] * len(self.lines)

    def parsed(self, name: str, parse: Callable[[str], Value]) -> list[Value | None]:
        """Return a field's values. A cell that cannot be read is a problem, and gives None."""
        cells = self.column(name)
        values: dict[str, Value] = {}
        faults: dict[str, LadderError] = {}
        for cell in set(cells):
            try:
                values[cell] = parse(cell)
            except LadderError as error:
                faults[cell] = error
        for row, cell in enumerate(cells) if faults else ():
            if cell in faults:
                self.complain(row, faults[cell], name)
        return list(map(values.get, cells))

    def complain(self, row: int, cause: object, *fields: str) -> None:
        """Note a problem in a row, and name the cells of those of these fields that it has."""
        line = self.lines[row]
        cells = [self.shape.fields[name] for name in fields if name in self.shape.fields]
        in_grid = self.kind in ("csv", "workbook")
        named = listed(f"{letter(at)}{line}" if in_grid else self.header[at] for at in cells)
        self.problems.append(Problem(line, f"{named}: {cause}" if named else str(cause)))


def letter(column: int) -> str:
    """Name a column as a spreadsheet does."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def read_table(
    source: Source,
    options: ReadOptions,
    recognise: Recogniser[Found],
    not_found: Callable[[list[str]], Found],
    progress: Progress | None = None,
) -> Table[Found]:
    """Read the one table that a file holds.

    Where no row is a header, `not_found` gets the likeliest one. It raises, or returns the shape
    with which to read the file as having none.
    """
    sheets, description = open_sheets(source, options)
    searched = [(sheet, *_search(sheet, options, recognise)) for sheet in sheets]
    searched = [each for each in searched if each[1]]
    found = [each for each in searched if each[3]] or searched[:1]
    if not found:
        raise LadderError("The file is empty.")
    if len(found) > 1:
        names = listed((quoted(each[0].name or "") for each in found), most=20)
        raise LadderError(f"The sheets {names} all fit. Import one at a time, with --sheet NAME.")

    sheet, top, rows, shape = found[0]
    if shape and options.header:
        header, body = top[-1][1], rows
    else:
        likeliest = max((cells for _, cells in top), key=lambda cells: sum(map(bool, cells)))
        _given(likeliest, options, strict=True)
        shape = shape or not_found(likeliest)
        header, body = [""] * len(likeliest), chain(top, rows)
    where = f", sheet {quoted(sheet.name)}" if sheet.name else ""
    table = Table(shape, header, sheet.kind, [f"Read as {description}{where}."])
    if any(header) and top[1:]:
        table.notices.append(f"Passed over what stands above the header on line {top[-1][0]}.")
    table.notices += _column_notices(header, shape)
    _fill(table, body, progress)
    return table


def _search(
    sheet: Sheet, options: ReadOptions, recognise: Recogniser[Found]
) -> tuple[list[Cells], Iterator[Cells], Found | None]:
    """Return a sheet's rows up to its header, the rows after them, and the header's shape."""
    rows = iter(sheet.rows())
    top: list[Cells] = []
    for line, cells in islice(rows, limits.ROWS):
        _check_size(line, cells)
        if any(cells := [_tidy(cell) for cell in cells]):
            top.append((line, cells))
            given = _given(cells, options)
            named = cells if options.header else [""] * len(cells)
            if given is not None and (shape := recognise(named, given)):
                return top, rows, shape
            if len(top) == _TITLE_ROWS:
                break
    return top, rows, None


def _given(cells: list[str], options: ReadOptions, strict: bool = False) -> dict[int, str] | None:
    """Return the field that `--column` gives each column, or None if this row lacks one."""
    known = {key: at for at in range(len(cells)) for key in (str(at + 1), letter(at).lower())}
    if options.header:
        known |= {name_key(cell): at for at, cell in reversed(list(enumerate(cells)))}
    given: dict[int, str] = {}
    for name, wanted in options.columns.items():
        at = known.get(name_key(wanted)) if wanted else -1 - len(given)
        if at is None and strict:
            raise LadderError(f"There is no column {quoted(wanted)}. {headers_seen(cells)}")
        if at in given and strict:
            raise LadderError(f"The column {quoted(wanted)} is given for two fields.")
        if at is None or at in given:
            return None
        given[at] = name  # A field with no column, which leaves that field out, is below 0.
    if options.header and any(at >= 0 and not cells[at] for at in given) and not strict:
        return None  # A title above the header has empty cells where the header has names.
    return given


def headers_seen(cells: list[str]) -> str:
    """List a row's cells for a message."""
    return f"The headers seen are {listed((quoted(cell) for cell in cells if cell), most=30)}."


def _column_notices(header: list[str], shape: Shape) -> Iterator[str]:
    fields = shape.fields
    taken = sorted(fields, key=fields.__getitem__)
    labels = [quoted(cell) if cell else f"column {letter(at)}" for at, cell in enumerate(header)]
    yield f"Took {listed(f'{labels[fields[name]]} as {shape.label(name)}' for name in taken)}."
    unused = [at for at, cell in enumerate(header) if cell or not any(header)]
    if ignored := [labels[at] for at in unused if at not in fields.values()]:
        yield f"Ignored {listed(ignored, most=30)}."


def _fill(table: Table[Found], rows: Iterator[Cells], progress: Progress | None) -> None:
    width = len(table.header)
    raw: dict[str, list[str]] = {name: [] for name in table.shape.fields}
    while batch := list(islice(rows, _BATCH)):
        kept = []
        for line, cells in batch:
            joined = "".join(cells)
            if len(joined) > limits.CELL_LENGTH or len(cells) != width:
                _check_size(line, cells)
                if "".join(cells[width:]).strip():
                    cause = "It has more cells than the header. Put quotes round text with a comma."
                    table.problems.append(Problem(line, cause))
                    continue
                cells = cells[:width] + [""] * (width - len(cells))
            # Files that were joined end to end repeat their header.
            if joined and not joined.isspace() and cells != table.header:
                table.lines.append(line)
                kept.append(cells)
        if batch[-1][0] > limits.ROWS:
            raise limits.too_large("The file", f"{limits.ROWS:,} rows")
        for name, at in table.shape.fields.items():
            raw[name].extend(map(sys.intern, map(itemgetter(at), kept)))
        if progress:
            progress("Reading", len(batch), None)
    for name, cells in raw.items():
        table.columns[name] = _tidied(cells, is_csv=table.kind == "csv")


def _tidied(cells: Collection[str], is_csv: bool) -> list[str]:
    tidy = {cell: unguarded(_tidy(cell)) if is_csv else _tidy(cell) for cell in set(cells)}
    return list(map(tidy.__getitem__, cells))


def _tidy(cell: str) -> str:
    # ="3-1" is how people keep a spreadsheet from making a date of a score.
    return " ".join(re.sub(r'^="([^"]*)"$', r"\1", cell).split())


def _check_size(line: int, cells: list[str]) -> None:
    if len(cells) > limits.COLUMNS:
        raise limits.too_large(f"Line {line}", f"{limits.COLUMNS:,} columns")
    if any(len(cell) > limits.CELL_LENGTH for cell in cells):
        raise limits.too_large(f"A cell on line {line}", f"{limits.CELL_LENGTH:,} characters")
