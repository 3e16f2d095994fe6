"""The first rows of a file, to show to a person who must say what its columns are."""

import io
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read.formats.sources import open_file
from ladder.files.read.header_rows import column_names, fullest_row, name_for
from ladder.files.rows import NumberedRow, ReadOptions, Sheet, column_letter
from ladder.text import name_key, printable

_ROWS_SHOWN = 8
_ROWS_SEARCHED = 1000
_COLUMNS_SHOWN = 100


class FirstRows(NamedTuple):
    """The first rows that are not empty, and the name of their sheet if it has one."""

    rows: list[NumberedRow]
    sheet: str | None = None

    @property
    def letters(self) -> list[str]:
        width = max((len(cells) for _, cells in self.rows), default=0)
        return [column_letter(column) for column in range(width)]

    def letter_of(self, column: str) -> str | None:
        """Return the letter of a column that is given by its title, number or letter."""
        index = column_names(self._header).get(name_key(column))
        return None if index is None else column_letter(index)

    def name_for(self, letter: str) -> str:
        """Return a `--column` value for this column. Its letter may be another column's title."""
        letters = self.letters
        return name_for(letters.index(letter), self._header) if letter in letters else letter

    @property
    def _header(self) -> list[str]:
        titles = fullest_row([cells for _, cells in self.rows]) if self.rows else []
        return titles + [""] * (len(self.letters) - len(titles))


def first_rows(data: bytes, options: ReadOptions) -> list[FirstRows]:
    """Return as much of the top of each sheet as can be read, which may be nothing."""
    try:
        return [_top_of(sheet) for sheet in open_file(io.BytesIO(data), options).sheets]
    except LadderError:
        return []


def _top_of(sheet: Sheet) -> FirstRows:
    top = FirstRows([], sheet.name)
    with suppress(LadderError):
        rows = (row for row in islice(sheet.rows(), _ROWS_SEARCHED) if "".join(row[1]).strip())
        for line, cells in islice(rows, _ROWS_SHOWN):
            shown = [printable(" ".join(cell.split())) for cell in cells[:_COLUMNS_SHOWN]]
            top.rows.append((line, shown))
    return top
