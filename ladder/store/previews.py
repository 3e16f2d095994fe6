"""Transactions for dry runs, which must not keep other writers waiting."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from time import monotonic
from typing import Literal, TypeVar

from sqlalchemy import (
    Connection,
    NullPool,
    PrimaryKeyConstraint,
    UniqueConstraint,
    create_engine,
    event,
)
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import AddConstraint, CreateIndex

from ladder.store.database import Database, begin_writing
from ladder.store.failures import ReadOnlyFileError, refusal_for
from ladder.store.models import metadata
from ladder.store.snapshots import driver_of, read_locked

TIME_LIMIT_SECONDS = 1.0
_SQLITE_STEPS_BETWEEN_CHECKS = 10_000


DryRunPlace = Literal["lock", "time limit", "copy"]
"""Whether a dry run holds the lock, holds it for a limited time, or works on a copy."""
Answer = TypeVar("Answer")


def preview(dry_run: Callable[[DryRunPlace], Answer]) -> Answer:
    """Run a dry run, and start it again on a copy if it is slow or the club's file is read-only.

    Most dry runs end long before a large club could be copied, so each is first tried in place.
    """
    try:
        return dry_run("time limit")
    except (TooSlowError, ReadOnlyFileError):
        pass  # Leaving this clause frees the memory of the first try.
    return dry_run("copy")


class TooSlowError(Exception):
    """A transaction ran past its time limit. This is not a refusal, and no user sees it."""


@contextmanager
def time_limit(connection: Connection) -> Iterator[Callable[..., None]]:
    """Stop a transaction that takes too long. Yield a check for work that runs no SQL."""
    end = monotonic() + TIME_LIMIT_SECONDS

    def is_late() -> bool:
        return monotonic() >= end

    def check(*_: object) -> None:
        if is_late():
            raise TooSlowError

    is_sqlite = connection.dialect.name == "sqlite"
    if is_sqlite:
        driver_of(connection).set_progress_handler(is_late, _SQLITE_STEPS_BETWEEN_CHECKS)
    else:
        milliseconds = 1 + int(TIME_LIMIT_SECONDS * 1000)
        connection.exec_driver_sql(f"SET LOCAL statement_timeout = {milliseconds}")
    # SQLite may roll back when it is interrupted. A statement after that would be saved at once.
    event.listen(connection, "before_cursor_execute", check)
    try:
        yield check
    except Exception:
        check()  # Each driver has its own error for a statement that was stopped.
        raise
    finally:
        event.remove(connection, "before_cursor_execute", check)
        if is_sqlite and not connection.invalidated:
            driver_of(connection).set_progress_handler(None, 0)


def private_copy(database: Database) -> AbstractContextManager[Connection]:
    """Give a transaction on a copy of a club, which no other connection can open.

    It takes no write lock, and nothing is left of it however the process ends.
    """
    return _temporary_database(database) if database.path else _temporary_tables(database)


@contextmanager
def _temporary_database(database: Database) -> Iterator[Connection]:
    # For an empty name, SQLite makes a file for its owner alone, and deletes the name at once.
    engine = create_engine(
        "sqlite://", creator=lambda: sqlite3.connect("", isolation_level=None), poolclass=NullPool
    )
    where = f"a temporary copy of {database.label}"
    try:
        with engine.connect() as copy:
            with read_locked(database) as original:
                try:
                    original.backup(driver_of(copy))
                except sqlite3.Error as error:
                    raise refusal_for(error, where) from None
            begin_writing(copy)
            yield copy
    except DBAPIError as error:
        raise refusal_for(error.orig or error, where) from None
    except sqlite3.Error as error:
        raise refusal_for(error, where) from None


@contextmanager
def _temporary_tables(database: Database) -> Iterator[Connection]:
    """Copy on the server, because fetching the rows would take many times as long."""
    with database.reading() as connection:
        run, quote = connection.exec_driver_sql, connection.dialect.identifier_preparer.quote
        schema = run(
            "SELECT relnamespace::regnamespace::text FROM pg_class WHERE oid = 'leagues'::regclass"
        ).scalar_one()
        # From here on, a table's name can mean only the copy.
        run("SET LOCAL search_path = pg_temp")
        for table in metadata.tables.values():
            name = quote(table.name)
            run(f"CREATE TEMP TABLE {name} (LIKE {schema}.{name} INCLUDING ALL EXCLUDING INDEXES)")
            run(f"INSERT INTO {name} TABLE {schema}.{name}")
            # An index is built several times faster once its rows are there.
            for key in table.constraints:
                if isinstance(key, PrimaryKeyConstraint | UniqueConstraint):
                    connection.execute(AddConstraint(key, isolate_from_table=False))
            for index in table.indexes:
                connection.execute(CreateIndex(index))
            run(f"ANALYZE {name}")
        yield connection
