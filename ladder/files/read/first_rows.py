"""The first rows of a file, to show to a person who must say what its columns are."""

import io
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read.formats.sources import open_file
from ladder.files.read.tables import fullest_row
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
        letters = self.letters
        known = {name: letter for n, letter in enumerate(letters, 1) for name in (letter, str(n))}
        known |= dict(reversed(list(zip(self._header, letters, strict=False))))
        return {name_key(name): letter for name, letter in known.items()}.get(name_key(column))

    def name_for(self, letter: str) -> str:
        """Return a `--column` value for this column. Its letter may be another column's title."""
        if letter not in self.letters:
            return letter
        column = self.letters.index(letter)
        names = (letter, str(column + 1), *self._header[column : column + 1])
        return next((name for name in names if self.letter_of(name) == letter), letter)

    @property
    def _header(self) -> list[str]:
        return fullest_row([cells for _, cells in self.rows]) if self.rows else []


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
