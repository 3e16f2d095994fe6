"""The checks that a database is sound."""

from sqlalchemy import Connection


def damage(connection: Connection) -> list[str]:
    """Return what is wrong with a SQLite file's pages, indexes and constraints.

    PostgreSQL has no such check built in, and lets no client switch its constraints off.
    """
    if connection.dialect.name != "sqlite":
        return []
    found = connection.exec_driver_sql("PRAGMA integrity_check(5)").scalars()
    return [f"The file is damaged: {' '.join(fault.split())}" for fault in found if fault != "ok"]


def broken_references(connection: Connection) -> list[str]:
    """Return the foreign keys in a SQLite file that point nowhere."""
    if connection.dialect.name != "sqlite":
        return []
    found = {(row[0], row[2]) for row in connection.exec_driver_sql("PRAGMA foreign_key_check")}
    return [
        f"A row of {table} refers to one that {parent} lacks." for table, parent in sorted(found)
    ]
