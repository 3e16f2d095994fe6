"""Checks that a sheet of an xlsx or ods file can safely be loaded.

A file of a few kilobytes can name a cell in the far corner of its sheet, or repeat a row a million
times. The reader would then ask for all that memory at once, and take the process down with it.
So one pass over the XML first finds what the reader does not tell: size, formulas and merges.
"""

import io
import posixpath
import zipfile
from dataclasses import dataclass, field
from typing import IO, NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.rows import column_letter
from ladder.messages import Option, Words
from ladder.text import quoted

_CELLS = ("c", "table-cell", "covered-table-cell", "si")
_LONGEST_NUMBER = 30
_NAME_THE_SHEET = Words("If the results are on another sheet, name it with {}.", Option("sheet"))
_UNPACKED = f"{limits.UNPACKED_BYTES // limits.MEGABYTE} MB"
_NEARLY_EMPTY = 1 / 20


class Merge(NamedTuple):
    """The first and last row and column of a merged cell, counted from 0."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class _SheetFacts:
    """A sheet's size and formulas. Rows and columns count from 1, up to the last filled cell."""

    name: str = ""
    rows: int = 0
    columns: int = 0
    filled: int = 0
    characters: int = 0
    """The length of the text in this sheet and those before it in the same part of the file."""
    column_of_lowest: int = 0
    row_of_rightmost: int = 0
    formula_without_value: str | None = None
    formula_with_zero: str | None = None
    has_calculated_formula: bool = False
    merges: list[Merge] = field(default_factory=list)
    """Only for ods."""

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def rightmost(self) -> str:
        return _cell_name(self.row_of_rightmost, self.columns)

    @property
    def outermost(self) -> str:
        lowest = _cell_name(self.rows, self.column_of_lowest)
        return lowest if self.column_of_lowest == self.columns else f"{lowest} and {self.rightmost}"


def _cell_name(row: int, column: int) -> str:
    return f"{column_letter(column - 1)}{row}"


class _XmlScanner:
    """Follows the cells of xlsx (`row`, `c`, `si`) and ods (`table-row`, `table-cell`)."""

    def __init__(self) -> None:
        self._shared_lengths: list[int] = []
        self._sheets: list[_SheetFacts] = []
        self._row = self._column = self._length = 0
        self._row_repeats = self._column_repeats = 1
        self._cell: dict[str, str] = {}
        self._value = ""
        self._has_formula = self._has_value_element = self._in_value = False

    def read(self, stream: IO[bytes]) -> list[_SheetFacts]:
        """Return the sheets in one part of the file. Shared strings must be read first."""
        self._sheets = [_SheetFacts()]
        self._row = self._column = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.ParseFile(stream)
        return self._sheets

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        if name in _CELLS:
            self._start_cell(attributes)
        elif name in ("v", "t", "p"):
            self._has_value_element = self._in_value = True
        elif name == "f":
            self._has_formula = True
        elif name in ("row", "table-row"):
            self._row_repeats = int(attributes.get("table:number-rows-repeated", 1))
            self._row, self._column = int(attributes.get("r", self._row + self._row_repeats)), 0
        elif name == "table" and "table:name" in attributes:
            characters = self._sheets[-1].characters
            self._sheets.append(_SheetFacts(attributes["table:name"], characters=characters))
            self._row = 0
        elif name == "s":  # A run of spaces in ods.
            self._length += max(0, int(attributes.get("text:c", 1)))

    def _start_cell(self, attributes: dict[str, str]) -> None:
        self._cell, self._value, self._length = attributes, "", 0
        self._has_formula, self._has_value_element = "table:formula" in attributes, False
        self._column_repeats = int(attributes.get("table:number-columns-repeated", 1))
        self._column += self._column_repeats
        if letters := attributes.get("r", "").rstrip("0123456789"):
            self._row = int(attributes["r"][len(letters) :])
            self._column = sum((ord(c) - 64) * 26**n for n, c in enumerate(letters[::-1].upper()))
        if "table:number-rows-spanned" in attributes:
            top, left = self._row - self._row_repeats, self._column - self._column_repeats
            down = int(attributes["table:number-rows-spanned"])
            across = int(attributes.get("table:number-columns-spanned", 1))
            # Neighbours that are merged alike may be written once, as a repeated cell.
            self._sheets[-1].merges += [
                Merge(top, column, top + down - 1, column + across - 1)
                for column in range(left, min(self._column, left + 100))
            ]

    def _text(self, text: str) -> None:
        if self._in_value:
            self._length += len(text)
            self._value = (self._value + text)[:_LONGEST_NUMBER]

    def _end(self, name: str) -> None:
        name = name.rpartition(":")[2]
        if name in ("v", "t", "p"):
            self._in_value = False
        elif name == "si":
            self._shared_lengths.append(self._length)
        elif name in _CELLS:
            has_value = bool(self._length) or "office:value-type" in self._cell
            if self._has_formula:
                self._note_formula(has_value, is_xlsx=name == "c")
            if has_value or self._has_formula or self._cell.get("t") in ("str", "inlineStr"):
                self._count_cell()

    def _note_formula(self, has_value: bool, is_xlsx: bool) -> None:
        facts = self._sheets[-1]
        # =IF(A1="","",…) gives empty text, which is a value.
        is_empty_text = self._has_value_element and (self._cell.get("t") == "str" or not is_xlsx)
        if not (has_value or is_empty_text):
            name = facts.formula_without_value or _cell_name(self._row, self._column)
            facts.formula_without_value = name
        elif self._value == "0":
            facts.formula_with_zero = facts.formula_with_zero or _cell_name(self._row, self._column)
        else:
            facts.has_calculated_formula = True

    def _count_cell(self) -> None:
        facts, length = self._sheets[-1], self._length
        if self._cell.get("t") == "s" and length:
            index = int(self._value)
            length = self._shared_lengths[index] if 0 <= index < len(self._shared_lengths) else 0
        repeats = self._row_repeats * self._column_repeats
        facts.filled += repeats
        facts.characters += length * repeats
        if self._row >= facts.rows:
            facts.rows, facts.column_of_lowest = self._row, self._column
        if self._column > facts.columns:
            facts.columns, facts.row_of_rightmost = self._column, self._row


class WorkbookSurvey:
    """What the XML of an xlsx or ods file says about its sheets. It is empty for an xls file."""

    def __init__(self, data: bytes) -> None:
        self.is_ods = False
        self._scanner = _XmlScanner()
        self._facts: dict[str, _SheetFacts] = {}
        self._sheet_parts: dict[str, str] = {}
        self._awaits_calculation = False
        if not data.startswith(b"PK"):
            return
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        # zipfile stops at the size that was declared, and fails if that was a lie.
        if sum(part.file_size for part in self._archive.infolist()) > limits.UNPACKED_BYTES:
            raise limits.too_large("The unpacked workbook", _UNPACKED)
        self._parts = {
            part.filename.lower().replace("\\", "/"): part for part in self._archive.infolist()
        }
        if "content.xml" in self._parts:
            self._open_ods()
        for part in self._parts:
            if posixpath.basename(part) == "sharedstrings.xml":
                self._read(part)
            elif posixpath.basename(part) == "workbook.xml":
                self._open_xlsx(posixpath.dirname(part))

    def check(self, name: str) -> None:
        """Refuse a sheet that is past a limit, or whose formulas were never calculated."""
        if name in self._sheet_parts and name not in self._facts:
            self._facts[name] = self._read(self._sheet_parts[name])[0]
        if not (facts := self._facts.get(name)):
            return
        is_one_of_several = len(self._sheet_parts or self._facts) > 1
        remedy = _NAME_THE_SHEET if is_one_of_several else ""
        _check_size(name, facts, remedy)
        # Some programs write 0 for every formula, and ask the spreadsheet to calculate them.
        has_stale_zeros = self._awaits_calculation and not facts.has_calculated_formula
        if cell := facts.formula_without_value or (has_stale_zeros and facts.formula_with_zero):
            raise LadderError(
                f"Cell {cell} of the sheet {quoted(name)} holds a formula without its value. Open "
                "the file in a spreadsheet, recalculate, save it, and import it again.",
                remedy,
                code="unreadable_file",
            )

    def ods_merges(self, name: str) -> list[Merge]:
        """Return a sheet's merged cells, which the library gives for every format but ods."""
        return self._facts[name].merges if name in self._facts else []

    def _read(self, part: str) -> list[_SheetFacts]:
        with self._archive.open(self._parts[part]) as stream:
            return self._scanner.read(stream)

    def _open_ods(self) -> None:
        """Check every sheet now, since the library loads them all at once."""
        self.is_ods = True
        earlier = 0
        for facts in self._read("content.xml"):
            self._facts[facts.name] = facts
            _check_size(facts.name, facts, earlier=earlier)
            earlier += facts.cells if _is_nearly_empty(facts) else 0

    def _open_xlsx(self, folder: str) -> None:
        links, book = (
            ElementTree.fromstring(self._archive.read(self._parts[posixpath.join(folder, part)]))
            for part in ("_rels/workbook.xml.rels", "workbook.xml")
        )
        targets = {link.get("Id"): link.get("Target", "").lower() for link in links}
        for sheet in book.iterfind(".//{*}sheet"):
            target = next((targets[v] for key, v in sheet.items() if key.endswith("}id")), "")
            # A target starts at the workbook's folder, or in some programs' files at the root.
            paths = posixpath.normpath(posixpath.join(folder, target)).lstrip("/"), target
            self._sheet_parts[sheet.attrib["name"]] = paths[paths[0] not in self._parts]
        self._awaits_calculation = any(
            setting.get("fullCalcOnLoad") in ("1", "true") for setting in book.iterfind("{*}calcPr")
        )


def _is_nearly_empty(facts: _SheetFacts) -> bool:
    return facts.filled < facts.cells * _NEARLY_EMPTY


def _check_size(name: str, facts: _SheetFacts, remedy: str = "", earlier: int = 0) -> None:
    """`earlier` counts the cells of nearly empty sheets that are held at the same time."""
    if facts.columns > limits.COLUMNS:
        limit, cells = f"{limits.COLUMNS:,} columns", facts.rightmost
    elif facts.cells > limits.SHEET_CELLS:
        limit, cells = f"{limits.SHEET_CELLS:,} cells", facts.outermost
    elif _is_nearly_empty(facts) and facts.cells + earlier > limits.NEARLY_EMPTY_SHEET_CELLS:
        limit = f"{limits.NEARLY_EMPTY_SHEET_CELLS:,} cells for a sheet that is nearly empty"
        cells = facts.outermost
    elif facts.characters > limits.UNPACKED_BYTES:
        raise limits.too_large("The workbook's text", _UNPACKED)
    else:
        return
    raise LadderError(
        f"The sheet {quoted(name)} reaches to {cells}, which is past the limit of {limit}. Delete "
        "any stray cell out there, or copy the results to a new workbook.",
        remedy,
        code="over_limit",
    )
