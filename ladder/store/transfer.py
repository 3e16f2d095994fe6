"""Copying a whole club to a new place, on the same engine or the other."""

import os
from collections.abc import Iterator

from sqlalchemy import Connection, Executable, MetaData, Table, func, insert, inspect, select

from ladder.errors import StorageError
from ladder.messages import Command, Words
from ladder.store.database import Database
from ladder.store.failures import ALREADY_EXISTS, DamagedError
from ladder.store.models import Match, metadata
from ladder.store.schema import REVISIONS, create_tables, read_revision
from ladder.store.snapshots import copy_pages, is_taken, new_file
from ladder.store.soundness import broken_contents, broken_matches, damage, missing_parts

_BATCH = 10_000


def copy_club(source: Database, destination: Database) -> int:
    """Copy one consistent state of a club, check the copy, and return how many matches it holds."""
    check_vacant(destination)
    try:
        if not destination.path:
            copy_rows(source, destination)
            return _check_and_count(destination)
        with new_file(destination.path) as draft:
            copy = Database(draft, label=destination.label)
            if source.path:
                copy_pages(source, draft, destination.label)
            else:
                copy_rows(source, copy)
            return _check_and_count(copy)
    except DamagedError as error:
        raise _failed_check(error.cause) from None


def check_vacant(destination: Database) -> None:
    """Refuse a destination that holds anything, or whose folder does not exist."""
    if path := destination.path:
        if not os.path.isdir(path.parent):  # noqa: PTH112
            raise StorageError(
                f"Cannot write {path}: there is no folder {path.parent}.", code="cannot_write"
            )
        # SQLite deletes a file that has a journal's name.
        occupied = is_taken(path) or path.name.endswith("-journal")
    else:
        with destination.reading() as connection:
            occupied = bool(inspect(connection).get_table_names())
    if occupied:
        raise StorageError(ALREADY_EXISTS.format(where=destination.label), code="file_exists")


def copy_rows(source: Database, destination: Database) -> None:
    """Copy a club into new tables of the format that it has, whichever that is."""
    with source.reading() as original:
        revision = read_revision(original, source)
        is_current = revision == REVISIONS[-1]
        if is_current and (faults := missing_parts(original) or broken_matches(original)):
            raise DamagedError(source.label, faults[0])
        with create_tables(destination, revision) as copy:
            fill_tables(source, original, copy)
            copy.commit()


def fill_tables(source: Database, original: Connection, copy: Connection) -> None:
    """Copy every row into the empty tables of a club of the same format."""
    with source.translating_errors():
        tables = _reflect(original).tables
    for table in _reflect(copy).sorted_tables:
        source_table = tables[table.name]
        # A player can be merged into one who was added later, so that waits until all are there.
        columns = [source_table.c[name] for name in table.c.keys() if name != "merged_into_id"]  # noqa: SIM118
        query = select(*columns).order_by(*(source_table.c[key.name] for key in table.primary_key))
        for batch in _batches(source, original, query):
            copy.execute(insert(table), batch)
        with source.translating_errors():
            count = _count(original, source_table)
        if _count(copy, table) != count:
            raise _failed_check(f"rows of {table.name} are missing")
        if "merged_into_id" in table.c:
            merged_into = source_table.c.merged_into_id
            merged = select(source_table.c.id, merged_into).where(merged_into.is_not(None))
            for batch in _batches(source, original, merged):
                for row in batch:
                    copy.execute(table.update().where(table.c.id == row["id"]), row)


def _reflect(connection: Connection) -> MetaData:
    reflected = MetaData()
    # Anything else in the database is the organiser's own, and no part of the club.
    reflected.reflect(connection, only=lambda name, _: name in metadata.tables)
    return reflected


def _batches(
    source: Database, original: Connection, query: Executable
) -> Iterator[list[dict[str, object]]]:
    # Otherwise an error in reading would be reported under the name of the copy.
    with source.translating_errors():
        rows = original.execute(query.execution_options(yield_per=_BATCH)).mappings()
        for batch in rows.partitions():
            yield [dict(row) for row in batch]


def _count(connection: Connection, table: Table) -> int:
    return connection.execute(select(func.count()).select_from(table)).scalar_one()


def _check_and_count(copy: Database) -> int:
    with copy.reading() as connection:
        if faults := damage(connection) or broken_contents(connection):
            raise _failed_check(faults[0])
        return _count(connection, Match.__table__)


def _failed_check(cause: str) -> StorageError:
    return StorageError(
        f"The copy failed its check and was not kept ({cause}).",
        Words("Run {}.", Command("verify")),
        code="damaged",
    )
