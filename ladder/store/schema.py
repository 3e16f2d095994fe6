"""Creating a club's tables, and opening them at whatever revision they were left."""

import shlex
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection, inspect

from ladder.errors import StorageError
from ladder.messages import Command, Option, Words
from ladder.store.database import Database
from ladder.store.failures import NoClubError, NotALadderError
from ladder.store.snapshots import OWNER_ONLY, keep_safety_copy, make_private
from ladder.store.soundness import broken_references

if TYPE_CHECKING:
    from alembic.config import Config

# Known here so that opening a current database need not import Alembic. A test keeps it true.
REVISIONS = tuple(f"{number:04}" for number in range(1, 22))
_START_ONE = Words("To start a new one, run {}.", Command("init"))


class ClubExistsError(StorageError):
    """Something is already where a new club was to go."""

    code = "club_exists"


class Upgrade(NamedTuple):
    """The format that a club had, and a notice of its upgrade."""

    revision: str
    notice: str


def open_club(database: Database) -> Upgrade | None:
    """Check that a club is there, and upgrade it if it is old."""
    if database.path and not is_file(database.path):
        raise NoClubError(
            f"There is no club at {database.label}.",
            Words(
                "If yours is in another folder, go there, or name it with {} or LADDER_DB.",
                Option("db"),
            ),
            _START_ONE,
        )
    with database.reading() as connection:
        revision = read_revision(connection, database)
    return None if revision == REVISIONS[-1] else _upgrade(database)


@contextmanager
def create_tables(database: Database, revision: str = "head") -> Iterator[Connection]:
    """Give a transaction with new, empty tables. Unless it is committed, nothing is left."""
    made_file = database.path is not None and _touch(database.path)
    try:
        with database.writing() as connection:
            if inspect(connection).get_table_names():
                raise ClubExistsError(f"{database.label} already holds a database.")
            if database.path:
                make_private(database.path)  # An empty file may have been there already.
            migrate(connection, revision)
            yield connection
    finally:
        if made_file and database.path and database.path.stat().st_size == 0:
            database.path.unlink()


def migrate(connection: Connection, revision: str = "head") -> None:
    """Run the revisions up to this one, inside the connection's transaction."""
    from alembic import command

    command.upgrade(alembic_config(connection), revision)


def alembic_config(connection: Connection | None = None) -> "Config":
    """Return Alembic's settings for the revisions that ship with the package."""
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "ladder.migrations:.")
    return config


def is_file(path: Path) -> bool:
    """Return whether a file is there. Refuse a path that cannot be looked at."""
    try:
        return stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False
    except OSError as error:
        raise StorageError(f"Cannot open {path}: {error.strerror}.") from None


def _touch(path: Path) -> bool:
    """Create an empty file, and return False if one was there already."""
    try:
        path.touch(OWNER_ONLY, exist_ok=False)
    except FileExistsError:
        return False
    except OSError as error:
        raise StorageError(
            f"Cannot create {path}: {error.strerror}.", code="cannot_write"
        ) from None
    return True


def read_revision(connection: Connection, database: Database) -> str:
    """Return a club's revision. Refuse a database that is not a club, or is too new."""
    tables = set(inspect(connection).get_table_names())
    if not tables and not database.path:
        raise NoClubError(
            f"There is no club in {database.label}.",
            Words("If yours is elsewhere, name it with {}.", Option("db")),
            _START_ONE,
        )
    revision = None
    if tables >= {"alembic_version", "club", "leagues"}:
        revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision is None:
        raise NotALadderError(database.label)
    if revision not in REVISIONS:
        raise StorageError(
            f"{database.label} was written by a newer ladder (format {revision}), and was left "
            "untouched. Upgrade ladder to open it.",
            code="newer_format",
        )
    return str(revision)


def _upgrade(database: Database) -> Upgrade | None:
    from ladder.store.blocks import pack_every_league
    from ladder.store.tournaments import outline_every_tournament

    # With foreign keys on, rebuilding a SQLite table deletes the rows that cascade from it.
    with database.writing(foreign_keys=False) as connection:
        revision = read_revision(connection, database)
        if revision == REVISIONS[-1]:
            return None  # Another process upgraded it while this one queued for the lock.
        copy = keep_safety_copy(database, connection, f"format_{revision}")
        migrate(connection)
        if broken := broken_references(connection):
            raise StorageError(f"{database.label} was not upgraded: {broken[0]}.", code="damaged")
        pack_every_league(connection)
        outline_every_tournament(connection)
        connection.commit()
    where = copy if database.path else f"the schema {copy}"
    notice = f"Upgraded {database.label} to format {REVISIONS[-1]}. The safety copy is {where}."
    if database.path and not make_private(database.path):
        notice += (
            "\nOther accounts on this computer can read the club's notes and passwords. To stop "
            f"that, its owner can run: chmod o= {shlex.quote(database.label)}"
        )
    return Upgrade(revision, notice)
