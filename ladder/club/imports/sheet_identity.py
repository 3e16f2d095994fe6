"""Which remembered sheet a file is a new version of."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from ladder.club.core.view import View
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.planning.diff import NO_COINCIDENCE
from ladder.club.imports.request import (
    ADD_ALL,
    SKIP_SAME,
    ImportRequest,
    listed_options,
    naming_remedy,
    source_option,
)
from ladder.club.imports.rows import Row
from ladder.club.imports.sheet_file import SheetFile
from ladder.club.imports.sheets import Sheet, read_rows, read_sheets, sheets_with_same_sides
from ladder.errors import LadderError
from ladder.messages import Message, Option, Words
from ladder.text import counted, name_key, quoted

_WEEK = timedelta(7)
_SAME_OR_NEW = Words(
    "Pass {} if they are the same matches, or {} if every row is new.", SKIP_SAME, ADD_ALL
)


class Recognised(NamedTuple):
    """The sheets that a file continues, the main one first, and the rows to compare it with."""

    sheets: Sequence[Sheet] = ()
    rows: Sequence[Row] = ()
    superseded: Sequence[Row] = ()
    """Rows of earlier batches, which this file is not expected to hold."""
    revived: Collection[int] = ()
    """The matches of an earlier batch that this file is again."""
    doubt: str | None = None
    """The question to ask before any row is added."""
    of_other_days: Collection[int] = ()
    """The matches of the sheet's other batches."""


class _Candidate:
    """A remembered sheet, and how it bears on the file."""

    def __init__(
        self, sheet: Sheet, rows: list[Row], file: Sequence[Row], request: ImportRequest
    ) -> None:
        self.sheet, self.every_row, self.file = sheet, rows, file
        self.is_named = _is_named(sheet, request)
        self.is_nameless = None in (sheet.file, request.file)
        self.rows, self.question = _of_the_day(rows, file, request)
        self.held = [row for row in self.rows if not row.gone]
        self.is_dated = bool(file) and file[0].day is not None
        self.is_same_kind = all((row.day is not None) == self.is_dated for row in self.held)

    def key(self, row: Row) -> Hashable:
        return (row.day, row.meeting) if self.is_dated else row.facts

    def shared(self, keys: Counter[Hashable]) -> Counter[Hashable]:
        """Return those of the file's rows that this sheet has too, changed a little or not."""
        return Counter(map(self.key, self.held)) & keys if self.is_same_kind else Counter()


def _starts(olds: Sequence[Row], rows: Sequence[Row], key: Callable[[Row], Hashable]) -> bool:
    """Whether some rows begin with all of the old ones, in order."""
    pairs = zip(olds, rows, strict=False)
    return 0 < len(olds) <= len(rows) and all(key(old) == key(new) for old, new in pairs)


def find_sheet(
    view: View, file: SheetFile, rows: list[Row], names: PlayerNames, request: ImportRequest
) -> Recognised:
    """Find the sheet that a file is a version of, or ask."""
    sheets = read_sheets(view)
    if tab := file.reading.sheet:
        # Each sheet of a workbook is a sheet of its own here, whatever the file is called.
        sheets = [
            sheet
            if name_key((sheet.reading or {}).get("tab") or tab) == name_key(tab)
            else sheet._replace(file="")
            for sheet in sheets
        ]
    if file.reading.is_exported:
        # An export has every row of the club's sheets, but is a new version of none of them.
        sheets = [s for s in sheets if _is_named(s, request) or not s.reading or s.is_an_export]
    # Under another name, a sheet is known only by its rows, unless an upgrade made it.
    others = {sheet.id for sheet in sheets if sheet.reading and not _is_named(sheet, request)}
    unrelated = others - sheets_with_same_sides(view, names, others, rows)
    sheets = [sheet for sheet in sheets if sheet.id not in unrelated]
    leagues = {row.league for row in rows} or {view.league.id}
    known = _recognise(sheets, read_rows(view, names, sheets, leagues), rows, request)
    if file.only_for and file.only_for.sheet not in [sheet.id for sheet in known.sheets]:
        raise file.only_for.refusal
    return known


def _recognise(
    sheets: Sequence[Sheet],
    rows_of: dict[int, list[Row]],
    file: Sequence[Row],
    request: ImportRequest,
) -> Recognised:
    """Find a file's sheet by its name, and by the rows that they share."""
    candidates = [
        _Candidate(sheet, rows_of[sheet.id], file, request)
        for sheet in sheets
        if sheet.id in rows_of
    ]
    if not candidates:
        return Recognised()
    keys = Counter(map(candidates[0].key, file))
    shares = {candidate: candidate.shared(keys).total() for candidate in candidates}
    candidates.sort(key=lambda candidate: (not candidate.is_named, -shares[candidate]))
    named = [candidate for candidate in candidates if candidate.is_named]
    if request.duplicates == "add":
        return _as_one(named[:1], compared=False)
    if request.source and not named:
        return Recognised()

    contained = _pieced_together(candidates, keys, file) or _contained(candidates, keys, file)
    are_parts = all(candidate.sheet.reading is None for candidate in named + contained)
    if named and (request.source or shares[named[0]] or not contained or are_parts):
        if named[1:] and not shares[named[0]]:
            raise LadderError(
                f"Several sheets have come in a file called {request.label}, and this shares no "
                "row with any.",
                Words("Say which it is with {}, or give it a new name.", _sources(named)),
                code="unclear_sheet",
            )
        # An upgrade may have made several sheets of one that grew under new names.
        parts = [
            candidate
            for candidate in contained
            if candidate.sheet.reading is None and candidate is not named[0]
        ]
        return _as_one([named[0], *parts], is_skipping=request.duplicates == "skip")
    if contained:
        return _as_one(contained)
    return _in_doubt(candidates, shares, request)


def _is_named(sheet: Sheet, request: ImportRequest) -> bool:
    if request.source:
        return sheet.is_called(request.source)
    return request.file is not None and request.file == sheet.file


def _of_the_day(
    rows: list[Row], file: Sequence[Row], request: ImportRequest
) -> tuple[list[Row], str | None]:
    """Return the rows that a file may repeat: with `on`, those of that day, unless it has grown."""
    held = [row for row in rows if not row.gone]
    if request.on is None or not file or all(row.put_on == file[0].put_on for row in held):
        return rows, None
    repeated = (Counter(row.facts for row in held) & Counter(row.facts for row in file)).total()
    if 2 * repeated > len(held):
        days = {row.day or row.put_on for row in held}
        has_grown = len(days) > 1 and _starts(held, file, lambda row: row.facts)
        if has_grown or file[0].put_on in days or request.duplicates == "skip":
            return rows, None
        if repeated >= NO_COINCIDENCE or len(days) > 1:
            problem = Words(
                "{:,} of the file's {} were imported for {}, and {} names another day.",
                repeated,
                counted(len(file), "row"),
                held[0].day or held[0].put_on,
                Option("on"),
            )
            return rows, Message(problem, _SAME_OR_NEW)
    return [_held_again(row) for row in rows if row.put_on == file[0].put_on], None


def _held_again(row: Row) -> Row:
    return replace(row, gone=None) if row.gone == "window" else row


def _pieced_together(
    candidates: list[_Candidate], keys: Counter[Hashable], file: Sequence[Row]
) -> list[_Candidate]:
    """Return the sheets that an upgrade made of one undated sheet, which grew under new names."""
    parts = [
        candidate
        for candidate in candidates
        if candidate.sheet.reading is None and candidate.is_same_kind and not candidate.is_dated
    ]
    rows = sorted((row for candidate in parts for row in candidate.held), key=lambda row: row.match)
    shared = (keys & Counter(row.facts for row in rows)).total()
    is_conclusive = shared >= NO_COINCIDENCE or _starts(rows, file, lambda row: row.meeting)
    return parts if parts[1:] and 2 * shared > len(rows) and is_conclusive else []


def _contained(
    candidates: list[_Candidate], keys: Counter[Hashable], file: Sequence[Row]
) -> list[_Candidate]:
    """Return the sheets of which the file has most. No row of the file counts for two of them."""
    contained: list[_Candidate] = []
    left, taken, gists = keys.copy(), 0, set(map(_gist, file))
    for candidate in candidates:
        shared = candidate.shared(left)
        count = shared.total()
        if 2 * count <= len(candidate.held):
            continue
        if candidate.is_dated:
            is_conclusive = (
                candidate.is_named or candidate.is_nameless or count > 2 or 2 * count > len(file)
            )
            # An upgrade may have made a sheet of a few first rows that came under another name.
            is_conclusive |= candidate.sheet.reading is None and count == len(candidate.held)
            is_conclusive = is_conclusive and any(_gist(row) in gists for row in candidate.held)
        else:
            is_conclusive = count >= NO_COINCIDENCE or _starts(
                candidate.held, file[taken:], lambda row: row.meeting
            )
        if is_conclusive:
            contained.append(candidate)
            left.subtract(shared)
            taken += count
    return contained


def _gist(row: Row) -> Hashable:
    """What a rematch on the same day is unlikely to share."""
    result = row.facts.result
    return row.day, row.clock, row.meeting, result.places, result.scores, result.home


def _as_one(
    parts: list[_Candidate], *, compared: bool = True, is_skipping: bool = False
) -> Recognised:
    if question := next(
        (candidate.question for candidate in parts if candidate.question and compared), None
    ):
        raise LadderError(question, code="unclear_sheet")
    rows = [row for candidate in parts for row in candidate.rows] if compared else []
    if parts and compared and (batch := _earlier_batch(parts[0])):
        if not is_skipping:
            raise LadderError(
                f"The file's rows are those that were imported for {batch[0].put_on}.",
                _SAME_OR_NEW,
                code="unclear_sheet",
            )
        rows = list(map(_held_again, batch))
    if parts[1:]:
        rows = sorted({row.match: row for row in rows}.values(), key=lambda row: row.match)
    chosen = {row.match for row in rows}
    every = [row for candidate in parts for row in candidate.every_row]
    return Recognised(
        [candidate.sheet for candidate in parts],
        rows,
        of_other_days={row.match for row in every} - chosen,
        superseded=[row for row in every if not row.gone and row.match not in chosen],
        revived={row.match for row in every if row.gone == "window"}
        & {row.match for row in rows if not row.gone},
    )


def _earlier_batch(candidate: _Candidate) -> list[Row]:
    """Return the rows of an undated batch before the latest, if the file is that one again."""
    batches: defaultdict[date | None, list[Row]] = defaultdict(list)
    for row in candidate.rows if not candidate.is_dated else ():
        if row.gone == "window":
            batches[row.put_on].append(row)
    facts = [row.facts for row in candidate.file] if batches else None
    if [row.facts for row in candidate.held] == facts:
        return []
    return next((rows for rows in batches.values() if [row.facts for row in rows] == facts), [])


def _in_doubt(
    candidates: list[_Candidate], shares: dict[_Candidate, int], request: ImportRequest
) -> Recognised:
    """Ask about a file under a new name that has something of a known sheet, but not enough."""
    for candidate in candidates:
        if _is_like(candidate):
            if request.duplicates == "skip":
                return _as_one([candidate])
            raise LadderError(
                f"The file is like the sheet {quoted(candidate.sheet.name)}, but with other days "
                "or results.",
                _SAME_OR_NEW,
                code="unclear_sheet",
            )
    best, file = candidates[0], candidates[0].file
    if not shares[best] or request.duplicates == "skip":
        return Recognised()
    doubt = Message(
        f"The file has {shares[best]:,} of the {counted(len(best.held), 'row')} of the sheet "
        f"{quoted(best.sheet.name)}, so it may be a new version of that or another sheet.",
        Words("If it is that one, pass {}.", _sources([best])),
    )
    if best.is_dated:
        doubt = Message(doubt, naming_remedy("If it is another", request.file or "other"))
        # Rows that only look alike are rematches, or are asked about one by one.
        results = {(row.day, row.meeting, row.facts.result.places) for row in best.held}
        has_one = any((row.day, row.meeting, row.facts.result.places) in results for row in file)
        return Recognised(doubt=doubt if has_one and len(best.held) + len(file) > 2 else None)
    raise LadderError(
        doubt,
        "Otherwise, those rows may be on file or be rematches.",
        _SAME_OR_NEW,
        code="unclear_sheet",
    )


def _is_like(candidate: _Candidate) -> bool:
    held, file = candidate.held, candidate.file
    if not candidate.is_same_kind:
        return _starts(held, file, lambda row: row.facts)
    if not 1 < len(held) <= len(file):
        return not candidate.is_dated and _starts(held, file, lambda row: row.meeting)
    if not candidate.is_dated:
        # Its rows may lie anywhere in the file, with their results corrected.
        return Counter(row.meeting for row in held) <= Counter(row.meeting for row in file)
    days = [row.day for row in held if row.day]
    first, last = min(days) - _WEEK, max(days) + _WEEK
    nearby = Counter(row.facts for row in file if row.day and first < row.day < last)
    return Counter(row.facts for row in held) <= nearby or _starts(
        held, file, lambda row: row.facts
    )


def _sources(candidates: Sequence[_Candidate]) -> str:
    return listed_options(
        [source_option(candidate.sheet.name) for candidate in candidates], "or", most=5
    )
