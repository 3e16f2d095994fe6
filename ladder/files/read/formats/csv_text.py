"""The rows of a CSV file, and what separates their cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.rows import NumberedRow

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
"""The separator that is least likely to stand inside a cell comes first, and wins a tie."""

_SAMPLE_LINES = 60


def find_separator(start: str) -> str:
    """Return the separator that puts the most rows under a header.

    Counting alone will not do: "Smith, Ann" has a comma on every line but the header's.
    """
    sample = re.sub("(?<=[,;])\t", " ", start.replace("\0", ""))
    lines = list(islice(filter(None, map(str.strip, sample.splitlines())), _SAMPLE_LINES))
    fits = {separator: _rows_that_fit(lines, separator) for separator in SEPARATORS}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else ","


def _rows_that_fit(lines: list[str], separator: str) -> int:
    """Count the rows that fit under the best header, less those that are not split at all."""
    widths = [
        len(next(csv.reader([line], delimiter=separator, skipinitialspace=True))) for line in lines
    ]
    fits = (
        max(1, sum(-1 if width == 1 else width <= header for width in widths[row:]))
        for row, header in enumerate(widths)
        if header > 1
    )
    return max(fits, default=0)


def csv_rows(data: bytes, encoding: str, separator: str) -> Iterator[NumberedRow]:
    """Yield each row with the line on which it starts."""
    # Strict, because an unclosed quote would otherwise swallow the rows after it.
    reader = csv.reader(
        _lines(data, encoding), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    width = 0
    try:
        for cells in reader:
            is_odd = reader.line_num > line or len(cells) < width
            if is_odd and _has_stray_quotes(cells, separator, width):
                raise LadderError(
                    f'Line {line} has a quote (") that runs on over other cells or rows. If it is '
                    "a ditto mark, write the value out. If it opens a note, put that on one line.",
                    code="unreadable_file",
                )
            yield line, cells
            line = reader.line_num + 1
            if len(cells) > 1:
                width = len(cells)
    except csv.Error:
        raise _unreadable(next(islice(_lines(data, encoding), line - 1, None)), line) from None


def _lines(data: bytes, encoding: str) -> io.TextIOWrapper:
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text


def _has_stray_quotes(cells: list[str], separator: str, width: int) -> bool:
    """Tell two stray quotes, which read as one long cell, from a note of several lines.

    `width` is that of the row before, or 0 at the top of the file.
    """
    if not width:
        return False
    for cell in cells:
        # A ditto mark is a whole cell, so the text between two starts and ends at a cell's edge.
        inner = cell.strip(" ")
        if separator in inner and {inner[0], inner[-1]} <= {separator, "\r", "\n"}:
            return True
    needed = min(width, len(cells)) if len(cells) > 1 else width
    lines = re.split("[\r\n]", separator.join(cells))
    return sum(line.count(separator) + 1 >= needed for line in lines) > 1


def _unreadable(text: str, line: int) -> LadderError:
    """Say why the row that starts with this text failed: it is too long, or a quote is at fault."""
    if len(text) > csv.field_size_limit():
        return limits.too_large(f"A cell on line {line}", f"{limits.CELL_LENGTH:,} characters")
    return LadderError(
        f"Line {line} has a quote that is never closed, or text after a closing quote. Close it or "
        "take it out. If it is a ditto mark, write the value out.",
        code="unreadable_file",
    )
