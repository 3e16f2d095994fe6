"""Exact copies of a database, and the permissions that keep a club's files private."""

import glob
import os
import sqlite3
import stat
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path

from sqlalchemy import Connection, inspect

from ladder.atomic import drafts_folder, put_in_place
from ladder.errors import StorageError
from ladder.store.database import Database
from ladder.store.failures import ALREADY_EXISTS, DamagedError, refusal_for
from ladder.store.location import journal_of

OWNER_ONLY = 0o600
"""The mode of a club's files, which hold notes and the passwords of channels."""


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a draft, which then becomes a private file at this path. Nothing is overwritten."""
    try:
        with drafts_folder(path.parent) as drafts:
            yield drafts / "club.db"
            put_in_place(drafts / "club.db", path, overwrite=False, mode=OWNER_ONLY)
    except FileExistsError:
        raise StorageError(ALREADY_EXISTS.format(where=path), code="file_exists") from None
    except OSError as error:
        raise StorageError(f"Cannot write {path}: {error.strerror}.", code="cannot_write") from None


def is_taken(path: Path) -> bool:
    """Whether a file or a journal has this path. SQLite would apply a stray journal."""
    return os.path.lexists(path) or os.path.lexists(journal_of(path))


def driver_of(connection: Connection) -> sqlite3.Connection:
    """Return the driver's connection, which alone can copy pages."""
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver


@contextmanager
def read_locked(source: Database) -> Iterator[sqlite3.Connection]:
    """Yield the driver's connection to a SQLite club, ready for its pages to be copied."""
    with source.reading() as connection:
        # Taking the read lock here waits for a writer, but not for ever as `backup` would.
        connection.exec_driver_sql("PRAGMA schema_version").scalar()
        yield driver_of(connection)


def copy_pages(source: Database, draft: Path, where: str) -> None:
    """Copy a SQLite database page by page. `where` names the copy in an error."""
    with read_locked(source) as original:
        try:
            with closing(sqlite3.connect(draft)) as copy:
                original.backup(copy)
        except sqlite3.Error as error:
            refusal = refusal_for(error, where)
            if isinstance(refusal, DamagedError):
                raise  # That is the source's fault, and is reported under its name.
            raise refusal from None


def keep_safety_copy(database: Database, connection: Connection, purpose: str) -> str:
    """Keep a copy beside a club whose lock this connection holds, and return its name.

    That is a file's path, or on PostgreSQL a schema that holds each table's rows.
    """
    if database.path:
        copy = safety_copy_path(database.path, purpose)
        with new_file(copy) as draft:
            copy_pages(database, draft, str(copy))
        return str(copy)
    schema = _free_name(purpose, inspect(connection).get_schema_names().__contains__)
    quote = connection.dialect.identifier_preparer.quote
    connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    for table in map(quote, inspect(connection).get_table_names()):
        connection.exec_driver_sql(f"CREATE TABLE {schema}.{table} AS TABLE {table}")
    return schema


def safety_copy_path(path: Path, purpose: str) -> Path:
    """Return a free name for a safety copy of this file."""
    name = _free_name(purpose, lambda name: is_taken(Path(f"{path}.{name}.bak")))
    return Path(f"{path}.{name}.bak")


def _free_name(purpose: str, is_used: Callable[[str], bool]) -> str:
    first = f"{purpose}_{datetime.now(UTC):%Y%m%d_%H%M%S}"
    names = chain([first], (f"{first}_{number}" for number in count(2)))
    return next(name for name in names if not is_used(name))


def make_private(path: Path) -> bool:
    """Remove other accounts' access to a club and its safety copies, but keep the group's.

    Return whether that worked for the club itself. Only a file's owner can change its permissions.
    """
    for copy in path.parent.glob(f"{glob.escape(path.name)}.*.bak*"):
        _remove_others_access(copy)
    return _remove_others_access(path)


def _remove_others_access(path: Path) -> bool:
    try:
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & stat.S_IRWXO:
            path.chmod(mode & ~stat.S_IRWXO)
    except OSError:
        return False
    return True
