"""The top of a file as it stands, for a person who must say what its columns are."""

import io
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read.formats.sources import open_sheets
from ladder.files.read.tables import fullest, letter
from ladder.files.rows import Cells, ReadOptions
from ladder.text import name_key, printable

_ROWS = 8
_MOST_BLANK = 1000
_MOST_COLUMNS = 100


class FirstRows(NamedTuple):
    """The first rows that hold something, and the name of their sheet if it has one."""

    rows: list[Cells]
    sheet: str | None = None

    @property
    def letters(self) -> list[str]:
        return [letter(at) for at in range(max((len(row) for _, row in self.rows), default=0))]

    def letter_of(self, column: str) -> str | None:
        """Return the letter of a column that is given by its header, number or letter."""
        known = {key: each for at, each in enumerate(self.letters) for key in (each, str(at + 1))}
        known |= dict(reversed(list(zip(self._header, self.letters, strict=False))))
        return {name_key(key): each for key, each in known.items()}.get(name_key(column))

    def name_for(self, column: str) -> str:
        """Return what names the column with this letter, where a header may be a letter too."""
        if column not in self.letters:
            return column
        at = self.letters.index(column)
        names = (column, str(at + 1), *self._header[at : at + 1])
        return next((each for each in names if self.letter_of(each) == column), column)

    @property
    def _header(self) -> list[str]:
        return fullest([cells for _, cells in self.rows]) if self.rows else []


def first_rows(data: bytes, options: ReadOptions) -> list[FirstRows]:
    """Return as much of the top of each sheet as can be read, which may be nothing."""
    try:
        sheets = open_sheets(io.BytesIO(data), options).sheets
    except LadderError:
        return []
    found = [FirstRows([], sheet.name) for sheet in sheets]
    for sheet, top in zip(sheets, found, strict=True):
        with suppress(LadderError):
            filled = (row for row in islice(sheet.rows(), _MOST_BLANK) if "".join(row[1]).strip())
            for line, cells in islice(filled, _ROWS):
                shown = [printable(" ".join(cell.split())) for cell in cells[:_MOST_COLUMNS]]
                top.rows.append((line, shown))
    return found
