"""The sheet: numbered rows of text cells, into which every file format is turned."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

FileKind = Literal["csv", "workbook", "json", "pgn", "trf"]
NumberedRow = tuple[int, list[str]]
"""A row's line number and its cells."""


class Sheet(NamedTuple):
    """A grid of cells. Each call of `rows` starts again at the top."""

    file_kind: FileKind
    rows: Callable[[], Iterable[NumberedRow]]
    name: str | None = None


def column_letter(column: int) -> str:
    """Name a column as a spreadsheet does: 0 is A, and 26 is AA."""
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return letters
