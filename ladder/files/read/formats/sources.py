"""From a file of any supported format to sheets of text cells."""

import os
import re
from contextlib import ExitStack
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple, TypeGuard

import chardet

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.read.formats.csv_text import SEPARATORS, csv_rows, find_separator
from ladder.files.read.formats.json_lists import json_sheets, looks_like_json
from ladder.files.read.formats.pgn import looks_like_pgn, pgn_rows
from ladder.files.read.formats.python_rows import python_rows
from ladder.files.read.formats.trf import looks_like_trf, read_trf
from ladder.files.rows import BufferedSource, ReadOptions, Sheet, Source
from ladder.files.sides import IsPlayer
from ladder.files.tournament_reports import TournamentReport
from ladder.messages import Option, Words
from ladder.text import quoted

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class OpenedFile(NamedTuple):
    """A file's sheets, and its format in words, such as "CSV with commas"."""

    sheets: list[Sheet]
    description: str
    report: TournamentReport | None = None


def open_file(
    source: Source, options: ReadOptions, is_player: IsPlayer = lambda _name: False
) -> OpenedFile:
    """Read a source, and tell its format from its content."""
    buffered = buffer_source(source)
    if not isinstance(data := buffered.content, bytes):
        _check_no_sheet_option(options)
        rows = data if options.header else data[1:]
        sheet = Sheet("csv", lambda: enumerate(map(list, rows), 1))
        return OpenedFile([sheet], "rows from Python")
    if data.startswith(_WORKBOOK_STARTS):
        from ladder.files.read.formats.workbooks import read_workbook

        return OpenedFile(read_workbook(data, options), "a workbook")

    encoding = buffered.encoding or options.encoding or _detect_encoding(data)
    start = _decode(data, encoding)[:20_000].lstrip()
    if not start:
        raise LadderError("The file is empty.", code="empty_file")
    # Plain ASCII fits several encodings, and naming one of them would only puzzle.
    label = "" if buffered.encoding or (data.isascii() and b"\0" not in data) else f" in {encoding}"
    if looks_like_json(start):
        return OpenedFile(
            json_sheets(_decode(data, encoding), options.sheet, is_player), f"JSON{label}"
        )
    _check_no_sheet_option(options)
    if looks_like_pgn(start):
        games = pgn_rows(_decode(data, encoding))
        return OpenedFile([Sheet("pgn", lambda: games)], f"PGN{label}")
    if looks_like_trf(start):
        report, games = read_trf(_decode(data, encoding))
        return OpenedFile([Sheet("trf", lambda: games)], f"TRF{label}", report)
    separator = find_separator(start)
    sheet = Sheet("csv", lambda: csv_rows(data, encoding, separator))
    return OpenedFile([sheet], f"CSV with {SEPARATORS[separator]}{label}")


def _check_no_sheet_option(options: ReadOptions) -> None:
    if options.sheet is not None:
        template = "{} is for workbooks and JSON, and this is another kind of file."
        raise LadderError(Words(template, Option("sheet")), code="not_applicable")


def buffer_source(source: Source) -> BufferedSource:
    """Load all of a source, so that it can be read more than once."""
    if isinstance(source, BufferedSource):
        return source
    if isinstance(source, str | os.PathLike) or _is_stream(source):
        return _read_whole(source)
    return BufferedSource(python_rows(source))


def _is_stream(source: object) -> TypeGuard[IO[bytes] | IO[str]]:
    # A DataFrame has an attribute for each of its columns, and one may be called "read".
    return callable(getattr(source, "read", None))


def _read_whole(source: str | os.PathLike[str] | IO[bytes] | IO[str]) -> BufferedSource:
    """Read the input in pieces, so that refusing one that is too large takes little memory."""
    too_big = limits.too_large("The file", f"{limits.FILE_BYTES // limits.MEGABYTE} MB")
    try:
        with ExitStack() as stack:
            stream: IO[bytes] | IO[str]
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
            return BufferedSource(spool.read(), encoding)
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


def _detect_encoding(data: bytes) -> str:
    # Without max_bytes it stops at 200 kB, and misses a first accent that comes later.
    detected = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    if (encoding := detected["encoding"]) is None:
        raise LadderError(
            "The file holds control characters, so it is neither text nor a workbook.",
            Words(
                "Save it as CSV or xlsx, or pass {} to be shown the lines at fault.",
                Option("encoding", "utf-8"),
            ),
            code="unreadable_file",
        )
    return encoding.upper()


def _decode(data: bytes, encoding: str) -> str:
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
