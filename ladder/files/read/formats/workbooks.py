"""Reading xlsx, ods and xls workbooks."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from statistics import median_low
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.read.formats.workbook_limits import Merge, WorkbookSurvey
from ladder.files.rows import NumberedRow, ReadOptions, Sheet
from ladder.text import listed, name_key, quoted
from ladder.values import as_text

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    EOFError,
    KeyError,
    ParseError,
    ValueError,
    RuntimeError,
)
_TOP_ROWS = 100
_NOTE = re.compile("not[aei]|comm?ent|remar|merk|observa", re.IGNORECASE)


def read_workbook(data: bytes, options: ReadOptions) -> list[Sheet]:
    """Return the visible sheets, or the one that is wanted by name or number."""
    with _refusing_damage():
        survey = WorkbookSurvey(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = [tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible]
    if (wanted := options.sheet) is not None:
        all_names = book.sheet_names
        names = [name for name in all_names if name_key(name) == name_key(wanted)]
        names = names or [name for number, name in enumerate(all_names, 1) if str(number) == wanted]
        if not names:
            known = listed(map(quoted, all_names), most=20)
            raise LadderError(
                f"There is no sheet {quoted(wanted)}. The workbook has {known}.", code="not_found"
            )
    rows = partial(_rows, book, survey, options.header)
    return [Sheet("workbook", partial(rows, name), name) for name in names]


def read_single_sheet(data: bytes) -> Iterator[Sequence[object]]:
    """Return the values in an xlsx file, which must have one sheet and no hidden ones."""
    with _refusing_damage():
        # The survey takes nearly as long as an export. Only a workbook that a spreadsheet has
        # saved can have a stray cell, and that has shared strings, which an export never writes.
        is_resaved = "xl/sharedStrings.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()
        survey = WorkbookSurvey(data) if is_resaved else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if len(book.sheet_names) != 1:
            raise LadderError("The workbook has several sheets.", code="unclear_file")
        if survey:
            survey.check(book.sheet_names[0])
        sheet = book.get_sheet_by_index(0, load_merged_cells=False)
    if sheet.start is None:
        raise LadderError("The workbook is empty.", code="empty_file")
    return sheet.iter_rows()


def _rows(
    book: CalamineWorkbook, survey: WorkbookSurvey, has_header: bool, name: str
) -> Iterator[NumberedRow]:
    with _refusing_damage():
        survey.check(name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=not survey.is_ods)
        if survey.is_ods:
            merges = survey.ods_merges(name)
        else:
            merges = [Merge(*first, *last) for first, last in sheet.merged_cell_ranges]
    rows = _plain_rows(sheet)
    yield from enumerate(_fill_merged(rows, merges, has_header) if merges else rows, 1)


def _plain_rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    # The library leaves out empty columns on the left, and messages name cells by their letter.
    margin = [""] * sheet.start[1]
    # An error such as #REF! would otherwise read as an empty cell, and so as no result.
    for row in sheet.iter_rows(preserve_errors=True):
        yield margin + [_cell_text(cell) for cell in row]


def _cell_text(cell: object) -> str:
    """Write a cell as a CSV file would hold it, so that one reader serves both."""
    if isinstance(cell, str):
        # A club's rules in one cell must not stop an import. The shortened text is still too long
        # for a name, a score or a note.
        return cell if len(cell) <= limits.CELL_LENGTH else cell[: limits.CELL_LENGTH - 1] + "…"
    return cell.value if isinstance(cell, CellError) else as_text(cell)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise LadderError(
            f"The workbook is damaged, has a password, or is not a spreadsheet ({error}). "
            "Open it, and save it again as xlsx or CSV.",
            code="unreadable_file",
        ) from None


def _fill_merged(
    rows: Iterator[list[str]], merges: list[Merge], has_header: bool
) -> Iterator[list[str]]:
    """Repeat each merged value down its first column, as if each of its rows held it.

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
