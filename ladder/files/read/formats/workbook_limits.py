"""Checks that a sheet of an xlsx or ods file can safely be loaded.

A file of a few kilobytes can name a cell in the far corner of its sheet, or repeat a row a million
times. The reader would then ask for all that memory at once, and take the process down with it.
"""

import io
import posixpath
import zipfile
from xml.etree import ElementTree

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.read.formats.merged_cells import Merge
from ladder.files.read.formats.workbook_scan import SheetFacts, XmlScanner
from ladder.messages import Option, Words
from ladder.text import quoted

_NAME_THE_SHEET = Words("If the results are on another sheet, name it with {}.", Option("sheet"))
_UNPACKED = f"{limits.UNPACKED_BYTES // limits.MEGABYTE} MB"
_NEARLY_EMPTY = 1 / 20


class WorkbookSurvey:
    """What the XML of an xlsx or ods file says about its sheets. It is empty for an xls file."""

    def __init__(self, data: bytes) -> None:
        self.is_ods = False
        self._scanner = XmlScanner()
        self._facts: dict[str, SheetFacts] = {}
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

    def _read(self, part: str) -> list[SheetFacts]:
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


def _is_nearly_empty(facts: SheetFacts) -> bool:
    return facts.filled < facts.cells * _NEARLY_EMPTY


def _check_size(name: str, facts: SheetFacts, remedy: str = "", earlier: int = 0) -> None:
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
