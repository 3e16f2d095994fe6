"""A checked working copy of a backup, upgraded to the current format. The backup is only read."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ladder.atomic import drafts_folder
from ladder.errors import StorageError
from ladder.messages import Command, Option, Words
from ladder.store.copies.transfer import copy_rows
from ladder.store.database import Database
from ladder.store.failures import DamagedError, NoClubError, NotALadderError, RollbackNeededError
from ladder.store.location import journal_of
from ladder.store.schema import is_file, migrate, read_revision
from ladder.store.snapshots import copy_pages
from ladder.store.soundness import broken_contents, damage

_UNCHANGED = "so nothing was changed"


@contextmanager
def working_copy_of(backup: Database, club: Database) -> Iterator[Database]:
    """Yield a working copy of a backup, or refuse a backup that cannot be restored."""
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
