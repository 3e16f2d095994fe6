"""Connections and transactions, on either engine."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import ArgumentError, DBAPIError

from ladder.errors import StorageError
from ladder.store.bulk import close_streams
from ladder.store.failures import explained
from ladder.store.location import label, locate

WAIT_SECONDS = 30.0
# Taken only as needed. SQLite's default of 2 MB doubles the time of a large import.
_READ_CACHE_KB, _WRITE_CACHE_KB = 64 * 1024, 256 * 1024
_CLUB_LOCK = int.from_bytes(b"ladder")


class Database:
    """A place that holds a club, or is about to.

    Each transaction has its own connection, so there is nothing to close, threads can share one
    `Database`, and an idle one holds no lock.
    """

    def __init__(self, target: str | os.PathLike[str], wait: float = WAIT_SECONDS) -> None:
        location = locate(target)
        self.label = label(location)
        self.path = location if isinstance(location, Path) else None
        self._wait = wait
        self._engine = (
            self._file(location) if isinstance(location, Path) else self._server(location)
        )

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Read from one consistent state. Keep it short: on SQLite, it holds up a commit."""
        with self._connected() as connection:
            if self.path:
                connection.exec_driver_sql(f"PRAGMA cache_size = -{_READ_CACHE_KB}")
                connection.exec_driver_sql("BEGIN")
            else:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self, *, foreign_keys: bool = True) -> Iterator[Connection]:
        """Hold the club's lock for one transaction, which rolls back unless it is committed."""
        with self._connected() as connection:
            if self.path:
                connection.exec_driver_sql(f"PRAGMA cache_size = -{_WRITE_CACHE_KB}")
                # This pragma does nothing inside a transaction.
                connection.exec_driver_sql(f"PRAGMA foreign_keys = {int(foreign_keys)}")
                # A deferred transaction that reads and then writes fails at once if it meets
                # another, whatever the timeout.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                # Each statement must see what the writer before this one committed.
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
                connection.exec_driver_sql(
                    f"SET LOCAL lock_timeout = {max(1, int(self._wait * 1000))}"
                )
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_CLUB_LOCK})")
            yield connection

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                try:
                    yield connection
                finally:
                    if not connection.invalidated:
                        close_streams(connection)
        except DBAPIError as error:
            raise explained(error.orig or error, self.label) from None
        except sqlite3.Error as error:
            raise explained(error, self.label) from None

    def _file(self, path: Path) -> Engine:
        def connect() -> sqlite3.Connection:
            # mode=rw never creates a file. The rollback journal stays, because with WAL a copied
            # or mailed file can lack the latest results.
            return sqlite3.connect(
                f"{path.as_uri()}?mode=rw", uri=True, timeout=self._wait, isolation_level=None
            )

        return create_engine("sqlite://", creator=connect, poolclass=NullPool)

    def _server(self, url: URL) -> Engine:
        try:
            return create_engine(url, poolclass=NullPool, connect_args={"connect_timeout": 10})
        except ArgumentError:
            raise StorageError(f"The options in the URL of {self.label} cannot be used.") from None
        except ImportError:
            raise StorageError(
                "PostgreSQL needs its driver. From ladder's folder, install it with the extra: "
                'pipx install --force ".[postgres]"'
            ) from None
