"""How much a zipped workbook would unfold to, found before it is loaded.

A file of a few kilobytes can name a cell in the far corner of its sheet, or repeat a row a million
times. The reader would then ask for all that memory at once, and take the process down with it.
"""

import io
import zipfile
from xml.parsers import expat

from ladder.files import limits

_UNPACKED = f"{limits.UNPACKED_BYTES // limits.MEGABYTE} MB"


def check_extent(data: bytes) -> None:
    """Refuse an xlsx or ods file that is past a limit."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES:
            raise limits.too_large("The unpacked workbook", _UNPACKED)
        scan = _Scan()
        for part in sorted(parts, key=lambda part: "sharedStrings" not in part.filename):
            if part.filename.lower().endswith(".xml"):
                parser = expat.ParserCreate()
                parser.StartElementHandler, parser.EndElementHandler = scan.start, scan.end
                parser.CharacterDataHandler = scan.text
                # zipfile stops at the size that was declared, and fails if that was a lie.
                with archive.open(part) as stream:
                    parser.ParseFile(stream)


class _Scan:
    """Follows the cells of xlsx (`row`, `c`, `si`) and ods (`table-row`, `table-cell`)."""

    def __init__(self) -> None:
        self.shared: list[int] = []
        self.characters = self.row = self.rows = self.column = self.columns = self.widest = 0
        self.content: str | None = None
        self.is_shared = self.has_value = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        if name in ("c", "table-cell", "covered-table-cell", "si"):
            self.content, self.is_shared = "", attributes.get("t") == "s"
            self.has_value = "office:value-type" in attributes
            self.columns = int(attributes.get("table:number-columns-repeated", 1))
            self.column += self.columns
            if letters := attributes.get("r", "").rstrip("0123456789"):
                self.row = int(attributes["r"][len(letters) :])
                self.column = sum(
                    (ord(c) - 64) * 26**at for at, c in enumerate(letters[::-1].upper())
                )
        elif name in ("row", "table-row"):
            self.rows = int(attributes.get("table:number-rows-repeated", 1))
            self.row, self.column = int(attributes.get("r", self.row + self.rows)), 0
        elif name in ("sheetData", "table"):
            self.row = self.widest = 0
        elif name == "s":  # A run of spaces in ods.
            self.text(" " * min(int(attributes.get("text:c", 1)), limits.CELL_LENGTH + 1))

    def text(self, text: str) -> None:
        if self.content is not None:
            self.content += text
            if len(self.content) > limits.CELL_LENGTH:
                raise limits.too_large("A cell", f"{limits.CELL_LENGTH:,} characters")

    def end(self, name: str) -> None:
        name = name.rpartition(":")[2]
        if self.content is None or name not in ("c", "table-cell", "covered-table-cell", "si"):
            return
        content, self.content = self.content, None
        if name == "si":
            self.shared.append(len(content))
        elif content or self.has_value:
            index = int(content) if self.is_shared else len(self.shared)
            self._count(self.shared[index] if 0 <= index < len(self.shared) else len(content))

    def _count(self, length: int) -> None:
        self.characters += length * self.rows * self.columns
        self.widest = max(self.widest, self.column)
        if self.widest > limits.COLUMNS:
            raise limits.too_large(f"Row {self.row:,}", f"{limits.COLUMNS:,} columns")
        if self.row * self.widest > limits.SHEET_CELLS:
            what = f"A sheet of {self.row:,} rows and {self.widest:,} columns"
            raise limits.too_large(what, f"{limits.SHEET_CELLS:,} cells")
        if self.characters > limits.UNPACKED_BYTES:
            raise limits.too_large("The workbook's text", _UNPACKED)
