"""Every write to the facts goes through here, and so can be undone and is re-rated.

The journal notes one kind of thing: "the rows of this table with these ids were so before".
Undoing any action is putting those rows back, which is journalled in turn. New rows cost only
their range of ids, so the journal of a large import is small.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    and_,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from ladder.rating.events import Match
from ladder.rating.moments import Position
from ladder.store.bulk import insert_rows
from ladder.store.models import (
    Base,
    Change,
    ChangeKind,
    Counter,
    History,
    JsonObject,
    Start,
    load,
    metadata,
)
from ladder.text import name_key

_LONGEST_RUN = 10_000
_OPPOSITE: dict[ChangeKind, ChangeKind] = {"added": "removed", "removed": "added"}
# Every action takes several numbers, so these are built once.
_READ_COUNTER = select(Counter.last).where(Counter.name == bindparam("counter"))
_SET_COUNTER = update(Counter).where(Counter.name == bindparam("counter"))


class _Note(NamedTuple):
    table: Table
    first: int
    last: int
    kind: ChangeKind
    rows_before: str | None
    rates: bool = True
    """Whether ratings may depend on the change."""

    @property
    def covered(self) -> ColumnElement[bool]:
        return self.table.c[_key(self.table)].between(self.first, self.last)


class Journal:
    """The writes of one action."""

    def __init__(
        self, connection: Connection, on_write: Callable[[Table, bool], None] = lambda *_: None
    ) -> None:
        """`on_write` is told of each table that is written, and whether rows are only added."""
        self.connection = connection
        self._on_write = on_write
        self.new_matches: dict[int, Sequence[Match]] = {}
        """For each league, the counted matches that were added, to save reading them back."""
        self._notes: list[_Note] = []
        self._touched: dict[int, Position] = {}

    def take(self, counter: str, count: int = 1) -> int:
        """Return the first of `count` numbers that this counter has never given out."""
        last = self.connection.scalar(_READ_COUNTER, {"counter": counter})
        if last is None:
            self.connection.execute(insert(Counter), {"name": counter, "last": count})
        else:
            self.connection.execute(_SET_COUNTER, {"counter": counter, "last": last + count})
        return (last or 0) + 1

    def add(self, model: type[Base], **values: object) -> int:
        """Insert a row, and return its id."""
        key = _key(model.__table__)
        given = values.get(key)
        new_id = given if given and isinstance(given, int) else self.take(model.__tablename__)
        self.connection.execute(insert(model.__table__), {**values, key: new_id})
        self._note_added(model, [new_id])
        return new_id

    def add_many(
        self,
        model: type[Base],
        ids: Iterable[int],
        columns: Sequence[str],
        rows: Iterable[Sequence[object]],
        *,
        rates: bool = True,
        ahead: bool = False,
        **same: object,
    ) -> None:
        """Insert rows under ids that are not in use. `insert_rows` explains `ahead` and `same`."""
        insert_rows(self.connection, model, columns, rows, ahead=ahead, **same)
        self._note_added(model, ids, rates)

    def change(
        self,
        model: type[Base],
        ids: Iterable[int],
        *only: ColumnElement[bool],
        counts_as: ChangeKind = "changed",
        rates: bool = True,
        **values: object,
    ) -> None:
        """Give new values to the rows with these ids, or to those of them that `only` picks."""
        for run in _runs(ids):
            note = self._remember(model.__table__, *run, counts_as, rates)
            if values:
                self.connection.execute(update(note.table).where(note.covered, *only), values)

    def remove(self, model: type[Base], ids: Iterable[int]) -> None:
        """Delete the rows with these ids. The journal keeps what they were."""
        for run in _runs(ids):
            note = self._remember(model.__table__, *run, "removed")
            self.connection.execute(delete(note.table).where(note.covered))

    def use(self, model: type[Base], ids: Iterable[int]) -> None:
        """Note that the action concerns these rows, and needs them to stay."""
        self._notes += [_Note(model.__table__, *run, "used", None) for run in _runs(ids)]

    def reverse(self, entry_id: int) -> None:
        """Put back every row that an audit entry's action wrote."""
        changes = select(Change).where(Change.entry_id == entry_id).order_by(Change.number.desc())
        for change in load(self.connection, changes):
            table = metadata.tables[change.table_name]
            if change.kind == "used":
                self._notes.append(_Note(table, change.first_id, change.last_id, "used", None))
            else:
                ids = change.first_id, change.last_id
                self._take_back(_Note(table, *ids, change.kind, change.rows_before))

    @contextmanager
    def taken_back(self) -> Iterator[None]:
        """Show the facts as they were before this action, while the block reads them."""
        savepoint, scratch = self.connection.begin_nested(), Journal(self.connection)
        try:
            for note in reversed(self._notes):
                if note.kind != "used":
                    scratch._take_back(note)
            yield
        finally:
            savepoint.rollback()

    def _take_back(self, written: _Note) -> None:
        kind = _OPPOSITE.get(written.kind, written.kind)
        note = self._remember(written.table, written.first, written.last, kind)
        self._put_back(note, _unpacked(written.rows_before))

    def rate_from(self, league_id: int, point: Position) -> None:
        """Have a league re-rated from this point, if not from an earlier one."""
        self._touched[league_id] = min(point, self._touched.get(league_id, point))

    def touched(self) -> dict[int, Position]:
        """Return, for each league whose ratings may have changed, the point to re-rate from."""
        for note in self._notes:
            self._touch(note)
        return self._touched

    def earlier_values(self, model: type[Base], column: str) -> dict[int, Any]:
        """Return what a column held before this action in each row written, or None if new."""
        key, values = _key(model.__table__), {}
        for note in reversed(self._writes(model)):
            values.update(dict.fromkeys(range(note.first, note.last + 1)))
            values.update((row[key], row[column]) for row in _unpacked(note.rows_before))
        return values

    def written(self, model: type[Base]) -> list[tuple[int, int]]:
        """Return the first and last id of each run of a table's rows that has been written."""
        return [(note.first, note.last) for note in self._writes(model)]

    def has_written(self, *models: type[Base]) -> bool:
        """Whether the action has added, changed or removed a row of any of these tables."""
        return any(map(self._writes, models))

    def has_altered(self, model: type[Base]) -> bool:
        """Whether the action has changed or removed a row of a table."""
        return any(note.rows_before for note in self._writes(model))

    def used(self, model: type[Base]) -> set[int]:
        """Return the ids of the rows of a table that the action concerns."""
        own = (note for note in self._notes if note.table is model.__table__)
        return {row_id for note in own for row_id in range(note.first, note.last + 1)}

    def save(self, entry_id: int) -> None:
        """File the notes under their audit entry."""
        rows = [
            (number, note.table.name, note.first, note.last, note.kind, note.rows_before)
            for number, note in enumerate(self._notes)
        ]
        columns = ("number", "table_name", "first_id", "last_id", "kind", "rows_before")
        insert_rows(self.connection, Change, columns, rows, entry_id=entry_id)

    def _writes(self, model: type[Base]) -> list[_Note]:
        table = model.__table__
        return [note for note in self._notes if note.table is table and note.kind != "used"]

    def _note_added(self, model: type[Base], ids: Iterable[int], rates: bool = True) -> None:
        self._notes += [_Note(model.__table__, *run, "added", None, rates) for run in _runs(ids)]
        self._on_write(model.__table__, True)

    def _remember(
        self, table: Table, first: int, last: int, kind: ChangeKind, rates: bool = True
    ) -> _Note:
        note = _Note(table, first, last, kind, None, rates)
        result = self.connection.execute(select(table).where(note.covered))
        if rows := [tuple(row) for row in result]:
            note = note._replace(rows_before=json.dumps([list(result.keys()), *rows]))
        self._notes.append(note)
        self._touch(note)
        self._on_write(table, False)
        return note

    def _put_back(self, note: _Note, rows: list[JsonObject]) -> None:
        table, key = note.table, _key(note.table)
        # A later format may have dropped a column.
        rows = [{name: row[name] for name in row if name in table.c} for row in rows]
        if rows and note.rows_before and len(table.primary_key) == 1:
            # Other rows may refer to these, so they are changed in place.
            for row in rows:
                self.connection.execute(update(table).where(table.c[key] == row[key]), row)
            return
        self.connection.execute(delete(table).where(note.covered))
        if rows:
            self.connection.execute(insert(table), rows)

    def _touch(self, note: _Note) -> None:
        """Move each league's re-rating point back to the earliest of these rows."""
        events: Table = note.table
        where = [note.covered]
        if note.table is Start.__table__:
            # A starting rating matters from the player's first event.
            events = History.__table__
            where += [History.league_id == Start.league_id, History.player_id == Start.player_id]
        elif note.kind == "used" or not note.rates or "moment" not in events.c:
            return
        earliest = select(events.c.league_id, func.min(events.c.moment), func.min(events.c.seq))
        for league, moment, seq in self.connection.execute(
            earliest.where(*where).group_by(events.c.league_id)
        ):
            self.rate_from(league, (moment, seq))


def concerning(model: type[Base], row_id: int) -> ColumnElement[bool]:
    """The notes whose run of ids holds one row."""
    # No run is longer, so the index need not be read from its start.
    is_near = Change.first_id.between(row_id - _LONGEST_RUN, row_id)
    return and_(Change.table_name == model.__tablename__, is_near, Change.last_id >= row_id)


def earlier_rows(connection: Connection, model: type[Base], row_id: int) -> Iterator[JsonObject]:
    """Yield what a row was before each action that changed it, latest first."""
    rows = _rows_before(connection, model, concerning(model, row_id))
    key = _key(model.__table__)
    return (row for row in rows if row[key] == row_id)


def ids_by_former_name(
    connection: Connection, model: type[Base], name: str, column: str = "id"
) -> Iterator[int]:
    """Yield `column` of each row that once had this name, latest first."""
    key = name_key(name)
    return (row[column] for row in _rows_before(connection, model) if name_key(row["name"]) == key)


def _rows_before(
    connection: Connection, model: type[Base], *where: ColumnElement[bool]
) -> Iterator[JsonObject]:
    query = (
        select(Change.rows_before)
        .where(Change.table_name == model.__tablename__, Change.rows_before.is_not(None), *where)
        .order_by(Change.entry_id.desc(), Change.number.desc())
    )
    for rows in connection.scalars(query).all():
        yield from _unpacked(rows)


def _key(table: Table) -> str:
    """Name the column whose ids the journal goes by."""
    return next(iter(table.primary_key)).name


def _runs(ids: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Yield the first and last of each run of consecutive ids."""
    if isinstance(ids, range) and ids.step == 1:  # An import's million need no sorting.
        yield from (
            (first, min(first + _LONGEST_RUN, ids.stop) - 1) for first in ids[::_LONGEST_RUN]
        )
        return
    ordered = sorted(set(ids))
    start = 0
    for index, current in enumerate(ordered, 1):
        if index == len(ordered) or ordered[index] != current + 1 or index - start == _LONGEST_RUN:
            yield ordered[start], current
            start = index


def _unpacked(rows: str | None) -> list[JsonObject]:
    columns, *values = json.loads(rows) if rows else [[]]
    return [dict(zip(columns, row, strict=True)) for row in values]
