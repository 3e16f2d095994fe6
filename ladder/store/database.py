"""Connections and transactions, on either engine."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError, ProgrammingError

from ladder.errors import LadderError, StorageError
from ladder.rating.limits import Range
from ladder.store import location
from ladder.store.bulk import close_streams
from ladder.store.failures import DamagedError, refusal_for

_WAIT = Range(0, 2_000_000)  # Both engines keep it as milliseconds in 32 bits.
WAIT_SECONDS = 30.0
# The first version to take more than 999 values in a statement. Aggregates with FILTER need 3.30.
OLDEST_SQLITE = (3, 32)
# The memory is taken only as needed. SQLite's default of 2 MB doubles the time of a large import.
_READ_CACHE_KB, _WRITE_CACHE_KB = 64 * 1024, 256 * 1024
_CLUB_LOCK = int.from_bytes(b"ladder")
_file_opener: ContextVar[Callable[[], sqlite3.Connection]] = ContextVar("file_opener")
"""Opens the file to which the engine is being asked to connect."""


class _IdleConnections(threading.local):
    """The connections that a thread keeps between its transactions."""

    def __init__(self) -> None:
        self.users = 0
        self.idle: list[Connection] = []

    def close(self, leaving: int = 0) -> None:
        while len(self.idle) > leaving:
            self.idle.pop().close()


class Database:
    """The file or PostgreSQL database that holds a club, or is about to.

    A connection lasts for one transaction, or for one thread's `kept_open`. So there is nothing to
    close, threads can share one `Database`, and an idle one holds no lock.
    """

    def __init__(
        self,
        target: str | os.PathLike[str],
        wait: float = WAIT_SECONDS,
        *,
        label: str | None = None,
        read_only: bool = False,
    ) -> None:
        """`label` names it in messages. A `read_only` file is never written, even to recover."""
        place = location.locate(target)
        self.target = place if isinstance(place, Path) else target
        """What opens it again. A URL may hold a password."""
        self.label = label or location.label(place)
        self.path = place if isinstance(place, Path) else None
        self._kept = _IdleConnections()
        self._wait = _WAIT.check("wait", wait)
        if isinstance(place, Path):
            self._engine, self._open_file = _sqlite_engine(), self._opener(place, read_only)
        else:
            self._engine = _postgres_engine(place)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Read from one consistent state. Keep it short: on SQLite, it holds up a commit."""
        with self._connected(may_keep=True) as connection:
            if self.path:
                connection.exec_driver_sql(f"PRAGMA cache_size = -{_READ_CACHE_KB}")
                connection.exec_driver_sql("BEGIN")
            else:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                # A snapshot taken before a restore commits would show the restored tables as empty.
                # LOCK waits for the restore without taking one. A new database lacks the table.
                with suppress(ProgrammingError), connection.begin_nested():
                    connection.exec_driver_sql("LOCK TABLE alembic_version IN ACCESS SHARE MODE")
            yield connection

    @contextmanager
    def writing(self, *, foreign_keys: bool = True, may_keep: bool = False) -> Iterator[Connection]:
        """Hold the club's lock for one transaction, which rolls back unless it is committed.

        With `may_keep`, it shares the connection of `kept_open`. Do not pass that if a lock or a
        setting that it makes would harm the next transaction.
        """
        # A writer may wait long, and should hold one connection meanwhile.
        self._kept.close(leaving=1)
        with self._connected(may_keep) as connection:
            if self.path:
                begin_writing(connection, foreign_keys)
            else:
                # Each statement must see what the writer before this one committed.
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
                connection.exec_driver_sql(
                    f"SET LOCAL lock_timeout = {max(1, int(self._wait * 1000))}"
                )
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_CLUB_LOCK})")
            yield connection

    @contextmanager
    def outside_a_transaction(self) -> Iterator[Connection]:
        """Give a connection on which each statement stands alone, as VACUUM must."""
        with self._connected() as connection:
            if not self.path:
                connection.execution_options(isolation_level="AUTOCOMMIT")
                connection.exec_driver_sql(f"SET lock_timeout = {max(1, int(self._wait * 1000))}")
            yield connection

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Let this thread's transactions share a connection, as opening one is slower than most."""
        self._kept.users += 1
        try:
            yield
        finally:
            self._kept.users -= 1
            if not self._kept.users:
                self._kept.close()

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        """Turn a driver's errors into refusals that name this database."""
        try:
            yield
        except DBAPIError as error:
            raise refusal_for(error.orig or error, self.label) from None
        except self._engine.dialect.loaded_dbapi.Error as error:
            raise refusal_for(error, self.label) from None
        except UnicodeDecodeError as error:
            # SQLite's message quotes the damaged bytes, and sqlite3 fails as it decodes them.
            if not error.object.startswith(b"malformed database schema"):
                raise
            raise DamagedError(self.label, "malformed database schema") from None

    @contextmanager
    def _connected(self, may_keep: bool = False) -> Iterator[Connection]:
        kept = self._kept
        with self.translating_errors(), ExitStack() as closing:
            if not may_keep:
                kept.close()
            connection = closing.enter_context(kept.idle.pop() if kept.idle else self._connect())
            try:
                yield connection
            finally:
                if not connection.invalidated:
                    close_streams(connection)
            if may_keep and kept.users:
                connection.rollback()
                kept.idle.append(connection)
                closing.pop_all()

    def _connect(self) -> Connection:
        if not self.path:
            return self._engine.connect()
        before = _file_opener.set(self._open_file)
        try:
            return self._engine.connect()
        finally:
            _file_opener.reset(before)

    def _opener(self, path: Path, read_only: bool) -> Callable[[], sqlite3.Connection]:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise StorageError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and ladder needs "
                f"{'.'.join(map(str, OLDEST_SQLITE))} or later. {self.label} was left untouched. "
                "Install ladder with a newer Python, or update the system's SQLite.",
                code="not_installed",
            )
        # Neither mode creates a file. The rollback journal stays, because with WAL a copied or
        # mailed file can lack the latest results.
        uri = f"{location.file_uri(path)}?mode={'ro' if read_only else 'rw'}"

        return partial(sqlite3.connect, uri, uri=True, timeout=self._wait, isolation_level=None)


@cache
def _sqlite_engine() -> Engine:
    """Return the engine of all files. So a host of many clubs compiles each query only once."""
    return create_engine(
        "sqlite://", creator=lambda: _file_opener.get()(), poolclass=NullPool, query_cache_size=2000
    )


def begin_writing(connection: Connection, foreign_keys: bool = True) -> None:
    """Start a SQLite transaction that holds the write lock."""
    connection.exec_driver_sql(f"PRAGMA cache_size = -{_WRITE_CACHE_KB}")
    # This pragma does nothing inside a transaction.
    connection.exec_driver_sql(f"PRAGMA foreign_keys = {int(foreign_keys)}")
    # A deferred transaction that reads and then writes fails at once if it meets another, whatever
    # the timeout.
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def check_size(connection: Connection, limit: int) -> None:
    """Refuse a transaction that leaves more than this many bytes in use in a SQLite file."""
    if connection.dialect.name != "sqlite":
        return
    pages, free, page_size = (
        connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
        for name in ("page_count", "freelist_count", "page_size")
    )
    if (pages - free) * page_size > limit:
        raise LadderError(
            f"This would take the club past its limit of {limit / 2**20:g} MB, so nothing was "
            "changed. Whoever hosts it can raise the limit.",
            code="over_limit",
        )


def _postgres_engine(server: location.Server) -> Engine:
    # Left to the database's own encoding, psycopg gives bytes for SQL_ASCII and raises for LATIN1.
    parameters = {"connect_timeout": 10, **server.parameters, "client_encoding": "utf8"}
    return create_engine("postgresql+psycopg://", poolclass=NullPool, connect_args=parameters)
