"""Reading a file that an export is about to replace, to see whether an export wrote it."""

import csv
import json
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path

from ladder.errors import LadderError
from ladder.files.write.reports import FileFormat


class NotAnExportError(Exception):
    """A file is not laid out as an export writes it."""


def is_exported_calendar(path: Path) -> bool:
    """Whether a file is a calendar that names this program as its maker."""
    with path.open("rb") as stream:
        start = stream.read(1000)
    return start.startswith(b"BEGIN:VCALENDAR") and b"\nPRODID:-//ladder//" in start


def exported_rows(path: Path, file_format: FileFormat) -> Generator[Sequence[object], None, None]:
    """Yield a file's header and then its rows. An empty list in JSON has neither."""
    read = {"csv": _csv_rows, "json": _json_rows, "xlsx": _workbook_rows}[file_format]
    try:
        yield from read(path)
    except (ValueError, RecursionError, csv.Error, LadderError):
        raise NotAnExportError from None


def _csv_rows(path: Path) -> Iterator[Sequence[object]]:
    with path.open(encoding="utf-8-sig", newline="") as text:
        yield from csv.reader(text)


def _json_rows(path: Path) -> Iterator[Sequence[object]]:
    """Read one object from each line, as an export writes them, to keep memory low."""
    header: list[str] = []
    with path.open(encoding="utf-8") as text:
        for line in map(str.strip, text):
            if line in ("[", "]", ""):
                continue
            row = json.loads(line.removesuffix(","))
            if not isinstance(row, dict) or (header and list(row) != header):
                raise NotAnExportError
            if not header:
                header = list(row)
                yield header
            yield list(row.values())


def _workbook_rows(path: Path) -> Iterator[Sequence[object]]:
    from ladder.files.read.formats.workbooks import read_single_sheet

    return read_single_sheet(path.read_bytes())
