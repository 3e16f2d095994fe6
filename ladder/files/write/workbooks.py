"""Writing a report as xlsx."""

import io
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from typing import IO

from ladder.errors import LadderError
from ladder.messages import Option, Words

_ROWS_IN_A_SHEET = 1_048_576
_FIRST_SAFE_DAY = date(1900, 3, 1)


def write_workbook(
    stream: IO[bytes], columns: Mapping[str, int | None], rows: Sequence[Sequence[object]]
) -> None:
    """Write one sheet with a frozen header, real numbers and dates, and text that stays text."""
    import xlsxwriter

    if len(rows) >= _ROWS_IN_A_SHEET:
        raise LadderError(
            f"A sheet holds {_ROWS_IN_A_SHEET - 1:,} rows, and this has {len(rows):,}.",
            Words("Export to CSV, or narrow it with {} and {}.", Option("since"), Option("until")),
            code="over_limit",
        )
    packed = io.BytesIO()  # XlsxWriter would wrap a full disk in an error of its own.
    book = xlsxwriter.Workbook(packed, {"constant_memory": True, "remove_timezone": True})
    sheet = book.add_worksheet()
    codes = {date: "yyyy-mm-dd", time: "hh:mm:ss", datetime: "yyyy-mm-dd hh:mm:ss", str: "@"}
    styles = {kind: book.add_format({"num_format": code}) for kind, code in codes.items()}
    number_styles = [
        book.add_format({"num_format": f"0.{'0' * places}"}) if places else None
        for places in columns.values()
    ]
    widths = [len(name) + 2 for name in columns]
    sheet.write_row(0, 0, list(columns), book.add_format({"bold": True}))
    for line, row in enumerate(rows, 1):
        for column, (value, places) in enumerate(zip(row, columns.values(), strict=True)):
            if value is None:
                continue
            # Excel has no days before 1900, and counts a 29 February in that year.
            if isinstance(value, str) or (type(value) is date and value < _FIRST_SAFE_DAY):
                sheet.write_string(line, column, str(value), styles[str])
            else:
                sheet.write(line, column, value, styles.get(type(value), number_styles[column]))
            widths[column] = max(
                widths[column], len(f"{value:.{places}f}" if places else str(value))
            )
    for column, width in enumerate(widths):
        sheet.set_column(column, column, min(width, 60) + 2)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)
    book.close()
    stream.write(packed.getbuffer())
