"""One pass over a workbook's XML, for what its reader does not tell: size, formulas and merges."""

from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat

from ladder.files.read.formats.merged_cells import Merge
from ladder.files.read.formats.sheets import column_letter

_CELLS = ("c", "table-cell", "covered-table-cell", "si")
_LONGEST_NUMBER = 30


@dataclass
class SheetFacts:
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


class XmlScanner:
    """Follows the cells of xlsx (`row`, `c`, `si`) and ods (`table-row`, `table-cell`)."""

    def __init__(self) -> None:
        self._shared_lengths: list[int] = []
        self._sheets: list[SheetFacts] = []
        self._row = self._column = self._length = 0
        self._row_repeats = self._column_repeats = 1
        self._cell: dict[str, str] = {}
        self._value = ""
        self._has_formula = self._has_value_element = self._in_value = False

    def read(self, stream: IO[bytes]) -> list[SheetFacts]:
        """Return the sheets in one part of the file. Shared strings must be read first."""
        self._sheets = [SheetFacts()]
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
            self._sheets.append(SheetFacts(attributes["table:name"], characters=characters))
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
