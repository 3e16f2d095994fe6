"""Exact copies of a database."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import cast

from sqlalchemy import Connection, inspect

from ladder.errors import StorageError
from ladder.store.database import Database
from ladder.store.failures import explained


def snapshot_file(source: Database, destination: Path) -> None:
    """Copy a SQLite database page by page. The copy gets its name only once it is whole."""
    partial = destination.with_name(f".ladder-{os.urandom(6).hex()}.partial")
    assert source.path
    try:
        partial.touch(mode=source.path.stat().st_mode & 0o777 | 0o600)
        with source.reading() as connection:
            # Taking the read lock here waits for a writer, but not for ever as `backup` would.
            connection.exec_driver_sql("SELECT count(*) FROM alembic_version").scalar()
            pages = cast(sqlite3.Connection, connection.connection.driver_connection)
            try:
                with closing(sqlite3.connect(partial)) as copy:
                    pages.backup(copy)
            except sqlite3.Error as error:
                raise explained(error, str(destination)) from None
        partial.replace(destination)
    except OSError as error:
        raise StorageError(f"Cannot write {destination}: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()


def snapshot_schema(connection: Connection, schema: str) -> None:
    """Copy the rows of a PostgreSQL club into a new schema beside it."""
    quote = connection.dialect.identifier_preparer.quote
    connection.exec_driver_sql(f"CREATE SCHEMA {quote(schema)}")
    for table in map(quote, inspect(connection).get_table_names()):
        connection.exec_driver_sql(f"CREATE TABLE {quote(schema)}.{table} AS TABLE {table}")
