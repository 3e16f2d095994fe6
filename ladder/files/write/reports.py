"""A report is a list of named tuples. This writes any report as CSV, JSON or xlsx."""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date, datetime, time
from functools import lru_cache
from itertools import islice, starmap
from pathlib import Path
from typing import IO, Annotated, Literal, NamedTuple, get_args, get_type_hints

from ladder.atomic import drafts_folder, put_in_place
from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.text import number

FileFormat = Literal["csv", "json", "xlsx"]
ExportFormat = Literal["csv", "json", "xlsx", "ics", "trf"]
Report = Literal[
    "standings",
    "points",
    "grading",
    "positions",
    "table",
    "fixtures",
    "matches",
    "history",
    "rubbers",
    "averages",
    "players",
]
_ROWS_IN_A_SHEET = 1_048_576
_ROWS_A_BATCH = 500
_FIRST_SAFE_DAY = date(1900, 3, 1)


class Decimals(NamedTuple):
    """How many decimals a column gets in CSV, and shows in a spreadsheet."""

    places: int


Rating = Annotated[float, Decimals(2)]
Fraction = Annotated[float, Decimals(6)]

# A spreadsheet runs text that starts with one of these, unless an apostrophe comes first.
# Text that already has such apostrophes gets one more, so that it reads back unchanged.
_FORMULA_START = re.compile(r"'*[=+\-@\t\r＝＋－＠]")  # noqa: RUF001


def escape_formula(text: str) -> str:
    """Return text that no spreadsheet takes for a formula."""
    return "'" + text if _FORMULA_START.match(text) else text


def unescape_formula(text: str) -> str:
    """Remove the apostrophe that `escape_formula` added."""
    return text[1:] if text.startswith("'") and _FORMULA_START.match(text) else text


def decimals(row_type: type) -> dict[str, int | None]:
    """Return a report's columns, with the decimals of each where it has a fixed number."""
    hints = get_type_hints(row_type, include_extras=True)
    return {name: _decimals_in(hint) for name, hint in hints.items()}


def _decimals_in(hint: object) -> int | None:
    if isinstance(hint, Decimals):
        return hint.places
    return next((count for part in get_args(hint) if (count := _decimals_in(part))), None)


def write_csv(stream: IO[str], row_type: type, rows: Iterable[Sequence[object]]) -> None:
    """Write a header and the rows."""
    columns = decimals(row_type)
    # A column has few distinct names and dates. Each has its own cache, as 1 == 1.0 == True.
    formats: list[Callable[[object], str]] = [
        f"{{:z.{count}f}}".format if count else lru_cache(2**16)(_cell_text)
        for count in columns.values()
    ]
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(columns)
    remaining = iter(rows)
    # Formatting a column at a time saves a step of Python for each cell.
    while batch := list(islice(remaining, _ROWS_A_BATCH)):
        by_column = zip(formats, zip(*batch, strict=True), strict=True)
        writer.writerows(zip(*starmap(_column_texts, by_column), strict=True))


def _column_texts(write: Callable[[object], str], values: Sequence[object]) -> Iterable[str | None]:
    if None in values:
        return [None if value is None else write(value) for value in values]
    return map(write, values)


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return escape_formula(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return number(value) if float(number(value)) == value else repr(value)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def write_json(stream: IO[str], rows: "Iterable[NamedTuple | dict[str, object]]") -> None:
    """Write rows as a list of objects, one on each line."""
    encode = json.JSONEncoder(ensure_ascii=False, default=_cell_text).encode
    separator = "\n  "
    stream.write("[")
    for row in rows:
        stream.write(separator + encode(row if isinstance(row, dict) else row._asdict()))
        separator = ",\n  "
    stream.write("\n]\n")


def write_report(
    stream: IO[bytes], file_format: FileFormat, row_type: type, rows: Collection[NamedTuple]
) -> None:
    """Write a report as a file's bytes."""
    if file_format == "xlsx":
        _write_workbook(stream, decimals(row_type), rows)
        return
    # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
    text = io.TextIOWrapper(stream, "utf-8-sig" if file_format == "csv" else "utf-8", newline="")
    if file_format == "csv":
        write_csv(text, row_type, rows)
    else:
        write_json(text, rows)
    text.detach()


def write_atomically(
    path: Path,
    write: Callable[[IO[bytes]], object],
    *,
    private: bool = False,
    overwrite: bool = True,
) -> None:
    """Write a file atomically. An existing file stays until the new one is complete."""
    try:
        if path.exists() and not path.is_file():
            raise LadderError(f"{path} is a folder or a device. Name a file.", code="cannot_write")
        mode = 0o600 if private else path.stat().st_mode if path.exists() else None
        with drafts_folder(path.parent) as drafts:
            draft = drafts / "report"
            with draft.open("xb") as stream:
                write(stream)
            put_in_place(draft, path, overwrite=overwrite, mode=mode)
    except OSError as error:
        raise LadderError(f"Cannot write {path}: {error.strerror}.", code="cannot_write") from None


def _write_workbook(
    stream: IO[bytes], columns: Mapping[str, int | None], rows: Collection[NamedTuple]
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
