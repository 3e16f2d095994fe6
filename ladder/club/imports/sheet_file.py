"""Reading a file of results, in the way in which its sheet was read before."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ladder.club.competitions.assignment import UNSAID
from ladder.club.core.session import Session
from ladder.club.imports.destination import fixture_list_hint, remembered_competition
from ladder.club.imports.names import read_name_keys
from ladder.club.imports.request import Request, listed_options
from ladder.club.imports.sheets import Sheet, read_sheets
from ladder.errors import LadderError
from ladder.files.rows import (
    MatchLine,
    NamedFile,
    NoResultsError,
    Progress,
    Reading,
    ReadOptions,
    Source,
)
from ladder.messages import Option, Words
from ladder.text import name_key, printable

_MOST_TRIED = 3


class OnlyFor(NamedTuple):
    """A sheet's id, and what to raise if the file turns out to be another."""

    sheet: int
    refusal: LadderError


class Read(NamedTuple):
    """A file's content, and how to read it next time."""

    reading: Reading[MatchLine]
    remembered: dict[str, Any]
    only_for: OnlyFor | None = None
    """The sheet that it must prove to be, since only that one's options could read it."""
    named: Sheet | None = None
    """The sheet whose name it has."""


def file_name(source: Source) -> str | None:
    """Return a file's name without its folder, or None for a stream."""
    if isinstance(source, NamedFile):
        return printable(source.name)
    return printable(Path(source).name) if isinstance(source, str | os.PathLike) else None


def unnamed_label(source: Source) -> str:
    """Return what to call a source that has no name."""
    return "standard input" if callable(getattr(source, "read", None)) else "Python data"


def read_file(
    club: Session, source: Source, options: ReadOptions, progress: Progress | None = None
) -> Reading[MatchLine]:
    """Read a file of results, without holding the club's lock."""
    from ladder.files.read.results import read_results

    with club.reading() as view:
        keys = read_name_keys(view)
        options = replace(options, lowest_wins=view.league.lowest_wins)
    return read_results(source, options, lambda name: name_key(name) in keys, progress)


def read_sheet(
    club: Session, source: Source, given: ReadOptions, request: Request, progress: Progress | None
) -> Read:
    """Read a file with the options given, and for the rest with those that its sheet had."""
    from ladder.files.read.formats.sources import hold

    with club.reading() as view:
        sheets = [sheet for sheet in read_sheets(view) if sheet.reading]
        named = [each for each in sheets if _goes_by(each, request, given.sheet)]
        has_competition = request.wanted.competition is not None or bool(
            named and request.wanted == UNSAID and remembered_competition(view, named[0])
        )
    may_have_one = has_competition or any("competition" in (each.reading or ()) for each in sheets)
    given = replace(given, lists_fixtures=may_have_one)
    # A pipe can be read only once.
    is_file = isinstance(source, str | os.PathLike) and Path(source).is_file()
    held = source if is_file else hold(source)

    def read(options: ReadOptions) -> Reading[MatchLine]:
        return read_file(club, held, options, progress)

    def attempt(options: ReadOptions) -> Read:
        try:
            reading = read(options)
        except NoResultsError as error:
            reading = _as_fixture_list(read, options, error, has_competition)
        own = (each for each in named if _tab(each) == name_key(reading.sheet or ""))
        return Read(reading, _remembered(options, reading), named=next(own, None))

    def as_before(sheet: Sheet) -> Read | None:
        assert sheet.reading
        options = _with_remembered(given, sheet.reading)
        with suppress(LadderError):
            found = attempt(options)
            if _has_same_columns(found.reading.header, sheet.reading, options):
                found.reading.notices += _notice(given, options)
                return found
        return None

    # Where a workbook has several known sheets, only the person can say which is meant.
    if len({_tab(each) for each in named}) == 1 and (found := as_before(named[0])):
        return found
    try:
        return attempt(given)
    except LadderError as error:
        for sheet in [] if named else sheets[:_MOST_TRIED]:
            if found := as_before(sheet):
                return found._replace(only_for=OnlyFor(sheet.id, error))
        raise


def _as_fixture_list(
    read: Callable[[ReadOptions], Reading[MatchLine]],
    options: ReadOptions,
    refusal: LadderError,
    has_competition: bool,
) -> Reading[MatchLine]:
    """Read a file that has no column for results, or say how it could be."""
    from ladder.files.read.dates import UnclearOrderError

    options = replace(options, needs_results=False, lists_fixtures=True)
    if has_competition:
        return read(options)
    try:
        is_list = any(each.day for each in read(options).fixtures)
    except UnclearOrderError:
        is_list = True
    except LadderError:
        is_list = False
    raise LadderError(
        refusal.message, Words("\n{}", fixture_list_hint()) if is_list else "", code=refusal.code
    )


def _tab(sheet: Sheet) -> str:
    return name_key((sheet.reading or {}).get("tab") or "")


def _goes_by(sheet: Sheet, request: Request, tab: str | None) -> bool:
    if request.source:
        return sheet.is_called(request.source)
    return (
        request.file is not None
        and sheet.file == request.file
        and (tab is None or _tab(sheet) == name_key(tab))
    )


def _remembered(options: ReadOptions, reading: Reading[MatchLine]) -> dict[str, Any]:
    return {
        "columns": dict(options.columns),
        "has_header": options.header,
        "header": reading.header,
        "tab": reading.sheet,
        "date_order": reading.date_order or options.usual_date_order,
        "order": options.order,
        "home": options.home,
    }


def _with_remembered(given: ReadOptions, before: dict[str, Any]) -> ReadOptions:
    return replace(
        given,
        columns=given.columns or before["columns"],
        header=given.header and (bool(given.columns) or before["has_header"]),
        sheet=given.sheet or before["tab"],
        usual_date_order=before["date_order"],
        order=given.order or before["order"],
        home=given.home or before["home"],
    )


def _has_same_columns(header: list[str], before: dict[str, Any], options: ReadOptions) -> bool:
    """A column that was given by its number or letter must not have moved."""
    headers = set(map(name_key, before["header"]))
    is_by_name = all(not each or name_key(each) in headers for each in options.columns.values())
    is_own = options.columns != before["columns"]
    return is_own or is_by_name or header[: len(before["header"])] == before["header"]


def _notice(given: ReadOptions, used: ReadOptions) -> list[str]:
    said = [
        Option("column", f"{field}={at}") for field, at in used.columns.items() if not given.columns
    ]
    said += [Option("no_header")] if used.header != given.header else []
    said += [Option("order", used.order)] if used.order != given.order else []
    said += [Option("home", used.home)] if used.home != given.home else []
    return [Words("Read as last time, with {}.", listed_options(said))] if said else []
