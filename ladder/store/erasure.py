"""Erasing for good: rewriting the audit, and leaving nothing in a database's free space."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from ladder.store.database import Database
from ladder.store.models import Change, Entry, metadata

_GUARDED = (Entry.__tablename__, Change.__tablename__)


def overwrite_what_is_deleted(connection: Connection) -> None:
    """Keep what this transaction deletes from staying in a SQLite file's free space."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA secure_delete = ON")


@contextmanager
def audit_unguarded(connection: Connection) -> Iterator[None]:
    """Let the block change the audit's rows. If it fails, the rollback brings the triggers back."""
    run = connection.exec_driver_sql
    if connection.dialect.name == "sqlite":
        query = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name IN (?, ?)"
        triggers = run(query, _GUARDED).all()
        quote = connection.dialect.identifier_preparer.quote
        off = [f"DROP TRIGGER {quote(name)}" for name, _ in triggers]
        on = [sql for _, sql in triggers]
    else:
        off, on = (
            [f"ALTER TABLE {table} {verb} TRIGGER USER" for table in _GUARDED]
            for verb in ("DISABLE", "ENABLE")
        )
    for statement in off:
        run(statement)
    yield
    for statement in on:
        run(statement)


def compact(database: Database) -> None:
    """Write a club's tables afresh, which leaves out all that was ever deleted or replaced."""
    with database.outside_a_transaction() as connection:
        quote = connection.dialect.identifier_preparer.quote
        # On PostgreSQL, the statistics hold samples of each column too.
        for_each = [f"VACUUM (FULL, ANALYZE) {quote(table)}" for table in metadata.tables]
        for statement in ["VACUUM"] if database.path else for_each:
            connection.exec_driver_sql(statement)
