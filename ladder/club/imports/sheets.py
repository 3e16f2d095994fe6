"""The sheets that a club remembers: reading what they held, and writing it down."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, time
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import delete, select

from ladder.club.core.action import Action
from ladder.club.core.labels import Labels
from ladder.club.core.view import View, read_leagues
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.rows import Row
from ladder.files.rows import NamedSides
from ladder.formats.facts import entrant_of
from ladder.rating.moments import DAY, day_of, start_of
from ladder.rating.results import Result
from ladder.scores.decisions import chess_result, decide_again
from ladder.store import models
from ladder.store.bulk import batched, insert_rows, tuples
from ladder.store.conditions import FEW, among
from ladder.store.models import JsonObject, Match, SheetRow
from ladder.text import name_key

_COLUMNS = (
    "match_id",
    "sheet_id",
    "day",
    "put_on",
    "clock",
    "sides",
    "result",
    "note",
    "gone",
    "league_id",
    "kept_as",
    "label",
)
_VERSION = slice(_COLUMNS.index("day"), _COLUMNS.index("gone"))
"""The columns that `kept_as` holds of a row's earlier version."""


class Sheet(NamedTuple):
    """A remembered sheet. See `ladder.store.models.Sheet`."""

    id: int
    name: str
    file: str | None
    reading: JsonObject | None
    imported_on: date
    is_rolling: bool

    @property
    def is_an_export(self) -> bool:
        return "places" in (self.reading or {}).get("header", ())

    def is_called(self, name: str) -> bool:
        return name_key(self.name) == name_key(name)


def read_sheets(view: View) -> list[Sheet]:
    """Read every sheet, the latest imported first."""
    query = select(models.Sheet).order_by(models.Sheet.imported_on.desc(), models.Sheet.id.desc())
    return [
        Sheet(
            row.id, row.name, row.file, row.reading, day_of(row.imported_on * DAY), row.is_rolling
        )
        for row in view.load(query)
    ]


def sheets_with_same_sides(
    view: View, names: PlayerNames, sheets: Collection[int], file: Iterable[Row]
) -> set[int]:
    """Return those `sheets` that have a match between the same sides as a row of the file."""
    if not sheets:
        return set()
    meetings = {frozenset(map(entrant_of, row.sides)) for row in file}

    entrants = set(chain.from_iterable(meetings))

    @cache
    def is_in_the_file(side: str) -> bool:
        return entrant_of(names.sides(_split_sides(side))[0]) in entrants

    @cache
    def meet_in_the_file(sides: str) -> bool:
        return frozenset(map(entrant_of, names.sides(_split_sides(sides)))) in meetings

    query = select(SheetRow.sheet_id, SheetRow.sides).where(*among(SheetRow.sheet_id, sheets))
    found = {
        sheet
        for sheet, sides in tuples(view.connection, query)
        # There are far fewer sides than pairs of them, so the first test is nearly always cached.
        if is_in_the_file(sides.partition("\n")[0]) and meet_in_the_file(sides)
    }
    return found.intersection(sheets)


def _split_sides(sides: str) -> NamedSides:
    return tuple([tuple(side.split("\t")) for side in sides.split("\n")])


def read_rows(
    view: View, names: PlayerNames, sheets: Sequence[Sheet], leagues: Collection[int]
) -> dict[int, list[Row]]:
    """Read the rows of each sheet that has any in these leagues, in the order of their matches."""
    if not sheets:
        return {}
    every = read_leagues(view.connection)
    terms = {league.id: league.terms for league in every}
    lowest_wins = {league.id: league.lowest_wins for league in every}
    by_label = Labels(view).own_directions()
    # An export states its places, and so is read alike in any league.
    exports = {sheet.id for sheet in sheets if sheet.is_an_export}
    columns = SheetRow.columns(_COLUMNS)
    query = select(*columns, Match.league_id).join(Match).order_by(Match.moment, Match.seq)
    query = query.where(*among(SheetRow.sheet_id, [sheet.id for sheet in sheets]))

    @cache
    def result_of(text: str, league: int) -> Result:
        places, scores, *rest = json.loads(text)
        result = Result(tuple(places), scores and tuple(scores), *rest)
        return (terms[league].is_chess and chess_result(result)) or result

    @cache
    def today(text: str, league: int, label: str | None) -> Result:
        is_lowest = by_label.get(name_key(label or ""), lowest_wins[league])
        return decide_again(result_of(text, league), is_lowest)

    def row_of(match: int, sheet: int, league: int, cells: Sequence[Any], label: str | None) -> Row:
        day, put_on, clock, sides, result, note = cells
        written = _split_sides(sides)
        return Row(
            league, day and day_of(day * DAY), clock and time.fromisoformat(clock),
            names.sides(written), result_of(result, league), note, written,
            match=match, put_on=put_on and day_of(put_on * DAY), terms=terms[league],
            as_read_today=None if sheet in exports else today(result, league, label), label=label,
        )  # fmt: skip

    rows_of: dict[int, list[Row]] = {}
    for stored in tuples(view.connection, query):
        match, sheet, *cells, gone, own_league, kept_as, label, league = stored
        row = row_of(match, sheet, own_league if own_league in terms else league, cells, label)
        row.gone = gone
        row.kept_as = kept_as and row_of(match, sheet, row.league, json.loads(kept_as), label)
        rows_of.setdefault(sheet, []).append(row)
    return {
        sheet: rows for sheet, rows in rows_of.items() if any(row.league in leagues for row in rows)
    }


def has_rows(view: View, sheet: Sheet) -> bool:
    """Whether a sheet has ever held a result."""
    return bool(view.rows(select(SheetRow.match_id).where(SheetRow.sheet_id == sheet.id).limit(1)))


def save_sheet(
    action: Action,
    sheet: Sheet | None,
    name: str,
    file: str | None,
    reading: JsonObject,
    is_rolling: bool,
) -> int:
    """Store a sheet as it has just been read, and return its id."""
    values: JsonObject = {"file": file, "reading": reading, "is_rolling": is_rolling}
    values["imported_on"] = _digits(action.today)
    if sheet is None:
        return action.journal.add(models.Sheet, name=name, **values)
    action.journal.change(models.Sheet, [sheet.id], **values)
    return sheet.id


def unused_name(view: View, name: str) -> str:
    """Return a name for a new sheet, with a number after it if another has it."""
    taken = {name_key(sheet.name) for sheet in read_sheets(view)}
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 3))
    return next(choice for choice in (name, *numbered) if name_key(choice) not in taken)


def add_rows(action: Action, sheet: int, rows: Sequence[Row]) -> None:
    """Remember the rows of matches that were just added, and so have consecutive ids."""
    if rows:
        ids = range(rows[0].match, rows[-1].match + 1)
        action.journal.add_many(SheetRow, ids, _COLUMNS, _values(sheet, rows), ahead=True)


def replace_rows(action: Action, sheets: Sequence[int], rows: Sequence[Row]) -> None:
    """Remember rows under the first of these sheets, in place of what any of them had."""
    ids = [row.match for row in rows]
    action.journal.change(SheetRow, ids)
    action.journal.use(Match, ids)
    for batch in batched(ids, FEW):
        theirs = SheetRow.match_id.in_(batch), SheetRow.sheet_id.in_(sheets)
        action.connection.execute(delete(SheetRow).where(*theirs))
    insert_rows(action.connection, SheetRow, _COLUMNS, _values(sheets[0], rows))


def _values(sheet: int, rows: Iterable[Row]) -> Iterator[tuple[object, ...]]:
    result_text, digits = cache(json.dumps), cache(_digits)

    def values(row: Row) -> tuple[object, ...]:
        kept_as = row.kept_as and json.dumps(values(row.kept_as)[_VERSION])
        return (
            row.match,
            sheet,
            digits(row.day),
            digits(row.put_on),
            row.clock and row.clock.isoformat("seconds"),
            "\n".join(map("\t".join, row.names)),
            result_text(row.result),
            row.note,
            row.gone,
            row.league,
            kept_as,
            row.label,
        )

    return map(values, rows)


def _digits(day: date | None) -> int | None:
    return start_of(day) // DAY if day else None
