"""Finding a row by a name that it no longer has."""

import json
from collections.abc import Iterator

from sqlalchemy import Connection, Table, select

from ladder.store.models import Change
from ladder.text import name_key


def once_named(
    connection: Connection, table: Table, name: str, column: str = "id"
) -> Iterator[int]:
    """Yield a `column` of each row that the journal shows to have had this name, latest first."""
    query = (
        select(Change.c.rows_before)
        .where(Change.c.table_name == table.name, Change.c.rows_before.is_not(None))
        .order_by(Change.c.entry_id.desc(), Change.c.number.desc())
    )
    key = name_key(name)
    for packed in filter(None, connection.scalars(query).all()):
        columns, *rows = json.loads(packed)
        for row in rows:
            if name_key(row[columns.index("name")]) == key:
                yield row[columns.index(column)]
