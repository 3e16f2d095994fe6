"""Finding a person's names wherever the club has written them down, and replacing them."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping

from sqlalchemy import ColumnElement, Connection, or_, select, update

from ladder.store.models import (
    Base,
    Change,
    Dispute,
    Entry,
    JsonObject,
    Outgoing,
    Sheet,
    SheetRow,
    load,
)
from ladder.text import name_key

_WRITTEN_BY_LADDER: dict[type[Base], tuple[str, ...]] = {
    Entry: ("actor", "summary", "before", "after", "answer"),
    Dispute: ("correction",),
    Sheet: ("reading",),
    SheetRow: ("sides", "kept_as"),
    Outgoing: ("subject", "body"),
}
"""The columns that hold names, but for the players' own, and for what people have typed."""
_A_TIME = r"[A-Z][a-z]{2} \d{1,2} [A-Z][a-z]{2} \d\d:\d\d"
"""As in "Sun 3 May 19:00", which names nobody."""


class Renamer:
    """Replaces a person's names in text. Another name that holds one of them stays whole."""

    def __init__(self, spellings: Collection[str], others: Collection[str], new: str) -> None:
        self.spellings, self.new = spellings, new
        self._keys = set(map(name_key, spellings))
        # A single word in other capitals is usually no name, as "will" is not Will.
        patterns = {
            name: f"(?i:{re.escape(name)})" if " " in name else re.escape(name)
            for name in spellings
        }
        own = re.compile("|".join(patterns.values()))
        patterns |= {name: re.escape(name) for name in others if own.search(name)}
        longest_first = "|".join(patterns[name] for name in sorted(patterns, key=len, reverse=True))
        self._pattern = re.compile(rf"(?<![^\W_])(?:{_A_TIME}|{longest_first})(?![^\W_])")

    def is_theirs(self, name: str) -> bool:
        return name_key(name) in self._keys

    def in_value(self, value: object) -> object:
        """Return a text, or any value from JSON, with the new name."""
        if isinstance(value, str):
            return self._pattern.sub(lambda at: self.new if self.is_theirs(at[0]) else at[0], value)
        if isinstance(value, dict):
            return {key: self.in_value(part) for key, part in value.items()}
        return list(map(self.in_value, value)) if isinstance(value, list) else value

    def in_row(self, model: type[Base], row: JsonObject) -> JsonObject:
        """Return a row, with the new name in those of its columns that hold names."""
        columns = _WRITTEN_BY_LADDER.get(model, ())
        new = row | {name: self.in_value(row[name]) for name in columns if name in row}
        if model is SheetRow and row.get("kept_as"):  # It is JSON, though its column is text.
            day, put_on, clock, sides, *rest = json.loads(row["kept_as"])
            new["kept_as"] = json.dumps([day, put_on, clock, self.in_value(sides), *rest])
        return new


def spellings_in_sheets(connection: Connection, names: Collection[str]) -> set[str]:
    """Return the ways in which sheets have written these names."""
    keys, written = set(map(name_key, names)), set[str]()
    for sides in connection.scalars(select(SheetRow.sides).distinct()):
        written.update(re.split("[\t\n]", sides))
    return {name for name in written if name_key(name) in keys}


def rename_in_tables(connection: Connection, renamer: Renamer) -> None:
    """Replace a person's names in the audit, the sheets, the disputes and the outbox."""
    for model, names in _WRITTEN_BY_LADDER.items():
        table, keys = model.__table__, [key.name for key in model.__table__.primary_key]
        query = select(*model.columns([*keys, *names]))
        query = query.where(_may_name(renamer)) if model is SheetRow else query
        for row in connection.execute(query).mappings().all():
            if (new := renamer.in_row(model, dict(row))) != row:
                where = (table.c[key] == new.pop(key) for key in keys)
                connection.execute(update(table).where(*where), new)


def _may_name(renamer: Renamer) -> ColumnElement[bool]:
    """Sheets can have a million rows, of which few are one player's."""
    in_sides = (SheetRow.sides.contains(name, autoescape=True) for name in renamer.spellings)
    return or_(SheetRow.kept_as.is_not(None), *in_sides)


def journal_rows(connection: Connection, model: type[Base]) -> Iterator[tuple[Change, JsonObject]]:
    """Yield each earlier state of a table's rows that the journal keeps."""
    for change in _changes_with_rows(connection, [model.__tablename__]):
        columns, *rows = json.loads(change.rows_before or "")
        yield from ((change, dict(zip(columns, row, strict=True))) for row in rows)


def _changes_with_rows(connection: Connection, tables: Collection[str]) -> list[Change]:
    return load(
        connection,
        select(Change).where(Change.table_name.in_(tables), Change.rows_before.is_not(None)),
    )


Eraser = Callable[[int, JsonObject], JsonObject]
"""Takes an audit entry's id and a row that the entry replaced. Returns that without the person."""


def rewrite_journal(
    connection: Connection, renamer: Renamer, erasers: Mapping[type[Base], Eraser]
) -> None:
    """Replace a person's names in the journal. `erasers` give the rows that are about them."""
    models = {model.__tablename__: model for model in (*_WRITTEN_BY_LADDER, *erasers)}
    for change in _changes_with_rows(connection, models.keys()):
        model, (columns, *rows) = models[change.table_name], json.loads(change.rows_before or "")
        erase = erasers.get(model, lambda _, row: row)
        states = (
            renamer.in_row(model, erase(change.entry_id, dict(zip(columns, row, strict=True))))
            for row in rows
        )
        if (new := [[state[name] for name in columns] for state in states]) != rows:
            this = update(Change).filter_by(entry_id=change.entry_id, number=change.number)
            connection.execute(this.values(rows_before=json.dumps([columns, *new])))
