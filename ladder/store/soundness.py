"""Checks that a database is sound. Each returns its faults as clauses for a sentence."""

from sqlalchemy import Connection, func, inspect, select
from sqlalchemy.engine import ObjectScope

from ladder.store.models import Match, Participant, metadata


def damage(connection: Connection) -> list[str]:
    """Return what is wrong with a SQLite file's pages, indexes and constraints.

    PostgreSQL has no such check built in, and lets no client switch its constraints off.
    """
    if connection.dialect.name != "sqlite":
        return []
    report = connection.exec_driver_sql("PRAGMA integrity_check(5)").scalars()
    lines = "\n".join(report).splitlines()
    return [line for line in lines if line not in ("ok", "*** in database main ***")]


def missing_parts(connection: Connection) -> list[str]:
    """Return the tables and columns that a club of the current format has lost."""
    # On PostgreSQL, a dry run's copy of the club is in temporary tables.
    reflected = inspect(connection).get_multi_columns(scope=ObjectScope.ANY)
    columns = {
        table: {column["name"] for column in table_columns}
        for (_, table), table_columns in reflected.items()
    }
    tables = metadata.sorted_tables
    lost = [f"the table {table.name}" for table in tables if table.name not in columns] or [
        f"the column {column}"
        for table in tables
        for column in table.c
        if column.name not in columns[table.name]
    ]
    return [f"{part} is missing" for part in lost]


def broken_matches(connection: Connection) -> list[str]:
    """Return the first match whose number of players differs from its stored size."""
    present = select(func.count()).where(Participant.match_id == Match.id).scalar_subquery()
    broken = connection.scalars(select(Match.id).where(Match.size != present).limit(1))
    return [f"match {match} has lost or gained a player" for match in broken]


def broken_references(connection: Connection) -> list[str]:
    """Return the foreign keys in a SQLite file that point nowhere."""
    if connection.dialect.name != "sqlite":
        return []
    rows = connection.exec_driver_sql("PRAGMA foreign_key_check")
    broken = sorted({(row.table, row.parent) for row in rows})
    return [f"a row of {table} refers to one that {parent} lacks" for table, parent in broken]


def broken_contents(connection: Connection) -> list[str]:
    """Return the faults from the first of the checks of tables and rows that finds any."""
    return missing_parts(connection) or broken_references(connection) or broken_matches(connection)
