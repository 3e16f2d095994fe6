"""Reading a file of results, in the way in which its sheet was read before."""

import os
import shlex
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ladder.club.competitions.assignment import AUTOMATIC
from ladder.club.core.labels import Labels
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.imports.destination import fixture_list_hint, remembered_competition
from ladder.club.imports.names import read_name_keys
from ladder.club.imports.request import ImportRequest, RememberedOptions
from ladder.club.imports.sheets import Sheet, read_sheets
from ladder.errors import LadderError
from ladder.files.rows import (
    MatchLine,
    NamedFile,
    NoResultsError,
    ParsedFile,
    Progress,
    ReadOptions,
    Source,
    StatusMeaning,
)
from ladder.messages import Option, Words
from ladder.store.models import JsonObject
from ladder.text import name_key, printable

_MOST_TRIED = 3


class OnlyFor(NamedTuple):
    """The id of the only sheet whose options could read a file, and the refusal without them."""

    sheet: int
    refusal: LadderError


class SheetFile(NamedTuple):
    """A file's content, and how to read it next time."""

    reading: ParsedFile[MatchLine]
    remembered: JsonObject
    only_for: OnlyFor | None = None
    """If this is set, the file is refused unless it proves to be that sheet."""
    named: Sheet | None = None
    """The remembered sheet that has the file's name."""


def file_name(source: Source) -> str | None:
    """Return a file's name without its folder, or None for a stream."""
    if isinstance(source, NamedFile):
        return printable(source.name)
    return printable(Path(source).name) if isinstance(source, str | os.PathLike) else None


def source_label(source: Source) -> str:
    """Return what messages call a source: its file's name, if it has one."""
    is_stream = callable(getattr(source, "read", None))
    return file_name(source) or ("standard input" if is_stream else "Python data")


def rereadable(source: Source) -> Source:
    """Return a source that can be read again. A stream or a pipe is loaded for that."""
    from ladder.files.read.formats.sources import buffer_source

    is_file = isinstance(source, str | os.PathLike) and Path(source).is_file()
    return source if is_file else buffer_source(source)


def read_file(club: Session, source: Source, options: ReadOptions) -> ParsedFile[MatchLine]:
    """Read a file of results, without holding the club's lock."""
    with club.reading() as view:
        read = _reader(view)
    return read(source, options)


def _reader(
    view: View, progress: Progress | None = None
) -> Callable[[Source, ReadOptions], ParsedFile[MatchLine]]:
    """Return a function that reads files for this league, and outlasts the transaction."""
    keys, lowest_wins = read_name_keys(view), view.league.lowest_wins
    by_label = Labels(view).own_directions()

    def read(source: Source, options: ReadOptions) -> ParsedFile[MatchLine]:
        from ladder.files.read.results import read_results

        options = replace(options, lowest_wins=lowest_wins, by_label=by_label)
        return read_results(source, options, lambda name: name_key(name) in keys, progress)

    return read


def read_sheet(
    club: Session,
    source: Source,
    given: ReadOptions,
    request: ImportRequest,
    progress: Progress | None,
) -> SheetFile:
    """Read a file with the options given, taking the rest from its sheet's last import."""
    with club.reading() as view:
        sheets = [sheet for sheet in read_sheets(view) if sheet.reading]
        named = [sheet for sheet in sheets if _has_name(sheet, request, given.sheet)]
        reader = _reader(view, progress)
        has_competition = request.choice.competition is not None or bool(
            named and request.choice == AUTOMATIC and remembered_competition(view, named[0])
        )
    may_list_fixtures = has_competition or any(
        "competition" in (sheet.reading or ()) for sheet in sheets
    )
    given = replace(given, lists_fixtures=may_list_fixtures)
    read = partial(reader, rereadable(source))

    def attempt(options: ReadOptions) -> SheetFile:
        try:
            reading = read(options)
        except NoResultsError as error:
            reading = _as_fixture_list(read, options, error, has_competition)
        on_this_tab = (sheet for sheet in named if _tab(sheet) == name_key(reading.sheet or ""))
        return SheetFile(
            reading, _options_to_remember(options, reading), named=next(on_this_tab, None)
        )

    def as_before(before: JsonObject) -> SheetFile | None:
        options = _with_remembered(given, before)
        with suppress(LadderError):
            file = attempt(options)
            if _has_same_columns(file.reading.header, before, options):
                file.reading.notices += _remembered_options_notice(given, options)
                return file
        return None

    # Where a workbook has several known sheets, only the person can say which is meant.
    if len({_tab(sheet) for sheet in named}) == 1 and (file := as_before(named[0].reading or {})):
        return file
    others = {sheet.id: (sheet.reading or {}) | {"me": None} for sheet in sheets if not named}
    try:
        file = attempt(given)
    except LadderError as error:
        for sheet, before in islice(others.items(), _MOST_TRIED):
            if file := as_before(before):
                return file._replace(only_for=OnlyFor(sheet, error))
        raise
    lent = next(
        filter(None, (_lent_answers(before, file.reading) for before in others.values())), None
    )
    return (lent and as_before(lent)) or file


def _lent_answers(before: JsonObject, reading: ParsedFile[MatchLine]) -> JsonObject | None:
    """Return what a sheet with the same header was told of its columns and statuses."""
    is_by_cells = bool(reading.found_columns)
    was_told = before.get("statuses") or before.get("found") or (is_by_cells and before["columns"])
    if not (was_told and any(reading.header) and before["header"] == reading.header):
        return None
    own = dict.fromkeys(("tab", "date_order", "order", "home"))
    return before | own | ({} if is_by_cells else {"columns": {}})


def _as_fixture_list(
    read: Callable[[ReadOptions], ParsedFile[MatchLine]],
    options: ReadOptions,
    refusal: LadderError,
    has_competition: bool,
) -> ParsedFile[MatchLine]:
    """Read a file that has no column for results, or say how it could be."""
    from ladder.files.read.dates import AmbiguousDateOrderError

    options = replace(options, needs_results=False, lists_fixtures=True)
    if has_competition:
        return read(options)
    try:
        is_list = any(fixture.day for fixture in read(options).fixtures)
    except AmbiguousDateOrderError:
        is_list = True
    except LadderError:
        is_list = False
    raise LadderError(
        refusal.message, Words("\n{}", fixture_list_hint()) if is_list else "", code=refusal.code
    )


def _tab(sheet: Sheet) -> str:
    return name_key((sheet.reading or {}).get("tab") or "")


def _has_name(sheet: Sheet, request: ImportRequest, tab: str | None) -> bool:
    if request.source:
        return sheet.is_called(request.source)
    return (
        request.file is not None
        and sheet.file == request.file
        and (tab is None or _tab(sheet) == name_key(tab))
    )


def _options_to_remember(options: ReadOptions, reading: ParsedFile[MatchLine]) -> JsonObject:
    return {
        "columns": dict(options.columns),
        "has_header": options.header,
        "header": reading.header,
        "tab": reading.sheet,
        "date_order": reading.date_order or options.usual_date_order,
        "order": options.order,
        "home": options.home,
    } | _unless_empty(found=dict(reading.found_columns), me=options.me, statuses=options.statuses)


def _unless_empty(**values: object) -> JsonObject:
    """Leave out what most sheets lack, so that theirs stays equal to what was stored before."""
    return {name: value for name, value in values.items() if value}


def _with_remembered(given: ReadOptions, before: JsonObject) -> ReadOptions:
    is_given_anew = bool(given.columns) and given.columns != before["columns"]
    return replace(
        given,
        columns=given.columns or before["columns"],
        header=given.header and (bool(given.columns) or before["has_header"]),
        sheet=given.sheet or before["tab"],
        usual_date_order=before["date_order"],
        order=given.order or before["order"],
        home=given.home or before["home"],
        me=given.me or before.get("me"),
        statuses=_with_earlier_statuses(given.statuses, before.get("statuses", {})),
        usual_header=None if is_given_anew else before["header"],
        usual_columns={} if is_given_anew else before.get("found", {}),
    )


def _with_earlier_statuses(
    given: Mapping[str, StatusMeaning], earlier: Mapping[str, StatusMeaning]
) -> dict[str, StatusMeaning]:
    replaced = set(map(name_key, given))
    return {word: own for word, own in earlier.items() if name_key(word) not in replaced} | {
        **given
    }


def _has_same_columns(header: list[str], before: JsonObject, options: ReadOptions) -> bool:
    """Whether the remembered columns still fit. One given by number or letter must not move."""
    headers = set(map(name_key, before["header"]))
    is_by_name = all(
        not column or name_key(column) in headers for column in options.columns.values()
    )
    is_given_anew = options.columns != before["columns"]
    return is_given_anew or is_by_name or header[: len(before["header"])] == before["header"]


def _remembered_options_notice(given: ReadOptions, used: ReadOptions) -> list[str]:
    options = [
        Option("column", f"{field}={column}")
        for field, column in used.columns.items()
        if not given.columns
    ]
    options += [Option("no_header")] if used.header != given.header else []
    options += [Option("order", used.order)] if used.order != given.order else []
    options += [Option("home", used.home)] if used.home != given.home else []
    options += [Option("me", shlex.quote(used.me))] if used.me and used.me != given.me else []
    options += [
        Option("status", shlex.quote(f"{word}={meaning}"))
        for word, meaning in used.statuses.items()
        if word not in given.statuses
    ]
    return [RememberedOptions(*options)] if options else []
