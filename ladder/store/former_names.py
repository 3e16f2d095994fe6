"""Finding a row by a name that it no longer has."""

import json
from collections.abc import Iterator

from sqlalchemy import Connection, select

from ladder.store.models import Base, Change
from ladder.text import name_key


def ids_by_former_name(
    connection: Connection, table: type[Base], name: str, column: str = "id"
) -> Iterator[int]:
    """Yield `column` of each row that once had this name, going by the journal, latest first."""
    query = (
        select(Change.rows_before)
        .where(Change.table_name == table.__tablename__, Change.rows_before.is_not(None))
        .order_by(Change.entry_id.desc(), Change.number.desc())
    )
    key = name_key(name)
    for packed in filter(None, connection.scalars(query).all()):
        columns, *rows = json.loads(packed)
        for row in rows:
            if name_key(row[columns.index("name")]) == key:
                yield row[columns.index(column)]
