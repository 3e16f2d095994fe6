"""The checks that a database is sound. Each gives its faults as clauses."""

from sqlalchemy import Connection, func, inspect, select
from sqlalchemy.engine import ObjectScope

from ladder.store.models import Match, Participant, metadata


def damage(connection: Connection) -> list[str]:
    """Return what is wrong with a SQLite file's pages, indexes and constraints.

    PostgreSQL has no such check built in, and lets no client switch its constraints off.
    """
    if connection.dialect.name != "sqlite":
        return []
    found = connection.exec_driver_sql("PRAGMA integrity_check(5)").scalars()
    lines = "\n".join(found).splitlines()
    return [line for line in lines if line not in ("ok", "*** in database main ***")]


def missing_parts(connection: Connection) -> list[str]:
    """Return the tables and columns that a club of the current format has lost."""
    # On PostgreSQL, a dry run's copy of the club is in temporary tables.
    found = inspect(connection).get_multi_columns(scope=ObjectScope.ANY)
    columns = {table: {each["name"] for each in own} for (_, table), own in found.items()}
    tables = metadata.sorted_tables
    lost = [f"the table {table.name}" for table in tables if table.name not in columns] or [
        f"the column {column}"
        for table in tables
        for column in table.c
        if column.name not in columns[table.name]
    ]
    return [f"{part} is missing" for part in lost]


def broken_matches(connection: Connection) -> list[str]:
    """Return the first match that has not as many players as it was saved with."""
    present = select(func.count()).where(Participant.match_id == Match.id).scalar_subquery()
    found = connection.scalars(select(Match.id).where(Match.size != present).limit(1))
    return [f"match {match} has lost or gained a player" for match in found]


def broken_references(connection: Connection) -> list[str]:
    """Return the foreign keys in a SQLite file that point nowhere."""
    if connection.dialect.name != "sqlite":
        return []
    rows = connection.exec_driver_sql("PRAGMA foreign_key_check")
    found = sorted({(row.table, row.parent) for row in rows})
    return [f"a row of {table} refers to one that {parent} lacks" for table, parent in found]
