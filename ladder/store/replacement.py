"""Replacing a club with a checked copy of a backup, and keeping a safety copy of what was there.

A club that can be locked is rewritten where it is, in one transaction, so a server and waiting
writers simply go on with the new one. Only a file that no process can use is swapped for another.
"""

import os
import shutil
import sqlite3
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, inspect

from ladder.atomic import drafts_folder, put_in_place
from ladder.errors import StorageError
from ladder.messages import Command, Option, Words
from ladder.store.database import Database
from ladder.store.failures import DamagedError, NoClubError, NotALadderError, RollbackNeededError
from ladder.store.location import journal_of
from ladder.store.models import metadata
from ladder.store.schema import REVISIONS, is_file, migrate, read_revision
from ladder.store.snapshots import (
    OWNER_ONLY,
    copy_pages,
    driver_of,
    keep_safety_copy,
    make_private,
    new_file,
    safety_copy_path,
)
from ladder.store.soundness import broken_contents, damage, missing_parts
from ladder.store.transfer import copy_rows, fill_tables

_UNCHANGED = "so nothing was changed"
_SAFETY_COPY_PURPOSE = "replaced"


@contextmanager
def working_copy_of(backup: Database, club: Database) -> Iterator[Database]:
    """Yield an upgraded and checked copy of a backup, or refuse. The backup is only read."""
    if backup.path and not is_file(backup.path):
        raise StorageError(
            f"There is no backup at {backup.label}, {_UNCHANGED}. Check its name.", code="no_club"
        )
    if _is_same_place(backup, club):
        raise StorageError(
            f"{backup.label} is the club itself, {_UNCHANGED}.",
            Words("Name the backup, and if need be the club with {}.", Option("db")),
            code="bad_location",
        )
    # Beside the club, it can take the club's place in one step.
    folder = club.path.parent if club.path else Path(tempfile.gettempdir())
    try:
        with drafts_folder(folder) as drafts:
            yield _checked_copy(backup, drafts / "club.db")
    except OSError as error:
        raise StorageError(
            f"Cannot write to {folder}: {error.strerror}.", code="cannot_write"
        ) from None


def _is_same_place(one: Database, other: Database) -> bool:
    if one.path and other.path:
        return is_file(other.path) and os.path.samefile(one.path, other.path)  # noqa: PTH121
    return not one.path and not other.path and _server_place(one) == _server_place(other)


def _server_place(database: Database) -> tuple[object, ...]:
    # Many URLs name one database, so the server is asked.
    query = "SELECT pg_postmaster_start_time(), current_database(), current_schema()"
    with database.reading() as connection:
        return tuple(connection.exec_driver_sql(query).one())


def _checked_copy(backup: Database, draft: Path) -> Database:
    copy = Database(draft, label=f"the copy of {backup.label} in {draft.parents[2]}")
    try:
        _copy(backup, copy)
        _upgrade_and_check(backup, copy)
    except DamagedError as error:
        raise StorageError(
            f"{backup.label} is damaged ({error.cause}), {_UNCHANGED}. Try an earlier backup.",
            code="damaged",
        ) from None
    except (NoClubError, NotALadderError):
        raise StorageError(
            f"{backup.label} is not a ladder database, {_UNCHANGED}.",
            Words("Name a copy that {} made.", Command("backup")),
            code="not_a_club",
        ) from None
    return copy


def _copy(backup: Database, copy: Database) -> None:
    assert copy.path
    if not backup.path:
        copy_rows(backup, copy)
        return
    try:
        copy_pages(backup, copy.path, copy.label)
    except RollbackNeededError:
        # It was copied by hand after a crash. With its journal, the copy rolls itself back.
        shutil.copyfile(backup.path, copy.path)
        shutil.copyfile(journal_of(backup.path), journal_of(copy.path))


def _upgrade_and_check(backup: Database, copy: Database) -> None:
    with copy.writing(foreign_keys=False) as connection:
        if faults := damage(connection):
            raise DamagedError(backup.label, faults[0])
        read_revision(connection, backup)
        migrate(connection)
        if faults := broken_contents(connection):
            raise DamagedError(backup.label, faults[0])
        connection.commit()


class RestoreTarget(NamedTuple):
    """A club's location, locked against other writers."""

    club: Connection | None
    """The club that is there, if it is sound. It may be of an older format."""
    is_empty: bool
    replace_with: Callable[[Database], str | None]
    """Replaces the club with a copy, and returns the file or the schema of any safety copy."""


@contextmanager
def locked_for_restore(database: Database) -> Iterator[RestoreTarget]:
    """Lock a club's location for a restore. Refuse another program's database or a newer club."""
    path = database.path
    if path and path.is_dir():
        raise StorageError(
            f"{path} is a folder.",
            Words("Name the club's file with {}.", Option("db")),
            code="bad_location",
        )
    # SQLite deletes a journal as it opens the file, even one that turns out to be unreadable.
    journal = _read_journal(path) if path else None
    if path and not os.path.lexists(path):
        yield RestoreTarget(None, True, partial(_swap_file, path, None, journal))
        return
    if path and not is_file(path):
        raise NotALadderError(database.label)
    status = path.stat() if path else None
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(database.writing(foreign_keys=False))
        except (DamagedError, NotALadderError):
            assert path
            place = RestoreTarget(None, False, partial(_swap_file, path, status, journal))
        else:
            place = _locked_place(database, connection)
        yield place


def _locked_place(database: Database, connection: Connection) -> RestoreTarget:
    revision = None
    if database.path:
        # The lock then outlasts the transaction, which must end before pages can be copied in.
        connection.exec_driver_sql("PRAGMA locking_mode = EXCLUSIVE")
    try:
        with database.translating_errors():
            is_empty = not inspect(connection).get_table_names()
            if not is_empty and not damage(connection):
                revision = read_revision(connection, database)
            if revision == REVISIONS[-1] and missing_parts(connection):
                revision = None
    except DamagedError:
        is_empty, revision = False, None

    def replace_with(copy: Database) -> str | None:
        kept = None if is_empty else keep_safety_copy(database, connection, _SAFETY_COPY_PURPOSE)
        if database.path:
            make_private(database.path)  # A club of an older format gets no upgrade here.
            _rewrite_pages(connection, copy, kept)
        else:
            _rewrite_tables(database, connection, copy, revision == REVISIONS[-1])
        return kept

    return RestoreTarget(connection if revision else None, is_empty, replace_with)


def _rewrite_pages(connection: Connection, copy: Database, kept: str | None) -> None:
    assert copy.path
    pages = driver_of(connection)
    try:
        pages.rollback()
        # This waits for readers, but not for ever as `backup` would.
        pages.execute("BEGIN EXCLUSIVE")
        pages.rollback()
        with closing(sqlite3.connect(copy.path)) as source:
            source.backup(pages)
    except sqlite3.Error:
        if kept:
            Path(kept).unlink()  # The club is as it was.
        raise


def _rewrite_tables(
    database: Database, connection: Connection, copy: Database, is_current: bool
) -> None:
    quote = connection.dialect.identifier_preparer.quote
    # Readers lock alembic_version first, so taking it first cannot deadlock with them.
    tables = ", ".join(map(quote, metadata.tables))
    if is_current:
        connection.exec_driver_sql("LOCK TABLE alembic_version")
        connection.exec_driver_sql(f"TRUNCATE {tables}")  # Grants and views on them stay.
    else:
        # Formats 0004 to 0011 also have imported_files.
        connection.exec_driver_sql(
            f"DROP TABLE IF EXISTS alembic_version, imported_files, {tables}"
        )
        migrate(connection)
    with copy.reading() as original, database.translating_errors():
        fill_tables(copy, original, connection)
    connection.commit()


def _swap_file(
    path: Path, status: os.stat_result | None, journal: bytes | None, copy: Database
) -> str | None:
    assert copy.path
    aside = safety_copy_path(path, _SAFETY_COPY_PURPOSE)
    if status:
        with new_file(aside) as draft:
            shutil.copyfile(path, draft)
    if journal is not None:
        with new_file(journal_of(aside)) as draft:
            draft.write_bytes(journal)
    if not (os.path.samestat(status, path.stat()) if status else not path.exists()):
        raise StorageError(
            f"Another program has just put a club at {path}, which was left there.",
            code="club_exists",
        )
    journal_of(path).unlink(missing_ok=True)  # SQLite would play it into the restored club.
    for_group = status.st_mode & stat.S_IRWXG if status else 0
    put_in_place(copy.path, path, overwrite=bool(status), mode=OWNER_ONLY | for_group)
    if status:
        return str(aside)
    return None if journal is None else str(journal_of(aside))


def _read_journal(path: Path) -> bytes | None:
    try:
        return journal_of(path).read_bytes()
    except FileNotFoundError:
        return None
