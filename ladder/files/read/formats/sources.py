"""From a file of any supported format to sheets of text cells."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple, cast

import chardet

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.read.formats.csv_text import SEPARATORS, csv_rows, find_separator
from ladder.files.read.formats.json_lists import json_sheets, looks_like_json
from ladder.files.read.formats.pgn import looks_like_pgn, pgn_rows
from ladder.files.read.formats.python_rows import python_rows
from ladder.files.read.formats.trf import looks_like_trf, trf_rows
from ladder.files.rows import Cells, Held, ReadOptions, Source
from ladder.messages import Option, Words
from ladder.text import quoted

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Sheet(NamedTuple):
    """Rows that can be read more than once, and what kind of thing they came from."""

    kind: str
    rows: Callable[[], Iterable[Cells]]
    name: str | None = None


class Opened(NamedTuple):
    sheets: list[Sheet]
    description: str


def open_sheets(source: Source, options: ReadOptions) -> Opened:
    """Read a source, and tell its format from its content."""
    held = hold(source)
    if not isinstance(data := held.content, bytes):
        _check_no_sheet(options)
        rows = data if options.header else data[1:]
        sheet = Sheet("csv", lambda: enumerate(map(list, rows), 1))
        return Opened([sheet], "rows from Python")
    if data.startswith(_WORKBOOK_STARTS):
        from ladder.files.read.formats.workbooks import read_workbook

        sheets = [Sheet("workbook", each, name) for name, each in read_workbook(data, options)]
        return Opened(sheets, "a workbook")

    encoding = held.encoding or options.encoding or _encoding(data)
    start = _decoded(data, encoding)[:20_000].lstrip()
    if not start:
        raise LadderError("The file is empty.", code="empty_file")
    # Plain ASCII fits several encodings, and naming one of them would only puzzle.
    label = "" if held.encoding or (data.isascii() and b"\0" not in data) else f" in {encoding}"
    if looks_like_json(start):
        lists = json_sheets(_decoded(data, encoding), options.sheet)
        return Opened([Sheet("json", rows, name) for name, rows in lists], f"JSON{label}")
    _check_no_sheet(options)
    if looks_like_pgn(start):
        games = pgn_rows(_decoded(data, encoding))
        return Opened([Sheet("pgn", lambda: games)], f"PGN{label}")
    if looks_like_trf(start):
        games = trf_rows(_decoded(data, encoding))
        return Opened([Sheet("trf", lambda: games)], f"TRF{label}")
    separator = find_separator(start)
    sheet = Sheet("csv", lambda: csv_rows(data, encoding, separator))
    return Opened([sheet], f"CSV with {SEPARATORS[separator]}{label}")


def _check_no_sheet(options: ReadOptions) -> None:
    if options.sheet is not None:
        said = "{} is for workbooks and JSON, and this is another kind of file."
        raise LadderError(Words(said, Option("sheet")), code="not_applicable")


def hold(source: Source) -> Held:
    """Take in all that a source has, so that it can be read more than once."""
    if isinstance(source, Held):
        return source
    # A DataFrame has an attribute for each of its columns.
    if isinstance(source, str | os.PathLike) or callable(getattr(source, "read", None)):
        return _read_whole(cast("str | os.PathLike[str] | IO[Any]", source))
    return Held(python_rows(source))


def _read_whole(source: str | os.PathLike[str] | IO[Any]) -> Held:
    """Look the input over in pieces first, so that refusing it takes little memory."""
    too_big = limits.too_large("The file", f"{limits.FILE_BYTES // limits.MEGABYTE} MB")
    try:
        with ExitStack() as stack:
            stream: IO[Any]
            if isinstance(source, str | os.PathLike):
                if Path(source).stat().st_size > limits.FILE_BYTES:
                    raise too_big
                stream = stack.enter_context(Path(source).open("rb"))
            else:
                stream = source
            spool = stack.enter_context(SpooledTemporaryFile(64 * limits.MEGABYTE))
            may_be_one_line = encoding = None
            while piece := stream.read(limits.LINE_BYTES):
                if isinstance(piece, str):
                    piece, encoding = piece.encode(errors="surrogatepass"), "UTF-8"
                if may_be_one_line is None:
                    may_be_one_line = piece.startswith((*_WORKBOOK_STARTS, b"[{", b'{"'))
                is_unbroken = len(piece) >= limits.LINE_BYTES and not re.search(b"[\r\n]", piece)
                if is_unbroken and not may_be_one_line:
                    raise limits.too_large("The length of a line", "1 MB")
                if spool.write(piece) and spool.tell() > limits.FILE_BYTES:
                    raise too_big
            spool.seek(0)
            return Held(spool.read(), encoding)
    except (OSError, ValueError) as error:
        raise _unreadable(error) from None


def _unreadable(error: OSError | ValueError) -> LadderError:
    if isinstance(error, UnicodeDecodeError):
        return LadderError(
            f"The stream is not {error.encoding} text.",
            'Pass its path, or open it with "rb", and its encoding will be worked out.',
            code="unreadable_file",
        )
    if isinstance(error, OSError):
        cause = error.strerror or "it is not open for reading"
        return LadderError(
            f"Cannot read {error.filename or 'the input'}: {cause}.", code="unreadable_file"
        )
    return LadderError(f"Cannot read the input: {str(error).rstrip('.')}.", code="unreadable_file")


def _encoding(data: bytes) -> str:
    # Without max_bytes it stops at 200 kB, and misses a first accent that comes later.
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if found is None:
        raise LadderError(
            "The file holds control characters, so it is neither text nor a workbook.",
            Words(
                "Save it as CSV or xlsx, or pass {} to be shown the lines at fault.",
                Option("encoding", "utf-8"),
            ),
            code="unreadable_file",
        )
    return found.upper()


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise LadderError(
            f"There is no encoding {quoted(encoding)}. Try cp1250 or utf-8.", code="invalid_choice"
        ) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise LadderError(
            f"Line {line} is not {encoding} text.",
            Words("Name the file's encoding with {}, or save it as UTF-8.", Option("encoding")),
            code="unreadable_file",
        ) from None
