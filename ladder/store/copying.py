"""Copying a whole club to a new place, on the same engine or the other."""

import os

from sqlalchemy import Connection, func, insert, inspect, select

from ladder.errors import StorageError
from ladder.store.database import Database
from ladder.store.models import Base, Match, Player
from ladder.store.schema import creating
from ladder.store.snapshots import snapshot_file
from ladder.store.soundness import broken_references, damage

_BATCH = 10_000


def copy_club(source: Database, destination: Database) -> int:
    """Copy one consistent state of a club, check the copy, and return how many matches it holds."""
    check_vacant(destination)
    try:
        if source.path and destination.path:
            destination.path.touch(exist_ok=False)
            _copy_file(source, destination)
        else:
            _copy_rows(source, destination)
    except OSError as error:
        raise StorageError(f"Cannot write {destination.label}: {error.strerror}.") from None
    with destination.reading() as copy:
        return copy.execute(select(func.count()).select_from(Match)).scalar_one()


def check_vacant(destination: Database) -> None:
    """Refuse a destination that holds anything."""
    if destination.path:
        # SQLite deletes a file that has a journal's name.
        occupied = os.path.lexists(destination.path) or destination.path.name.endswith("-journal")
    else:
        with destination.reading() as connection:
            occupied = bool(inspect(connection).get_table_names())
    if occupied:
        raise StorageError(
            f"{destination.label} is already in use, and a backup overwrites nothing. "
            "Name a new file or an empty database."
        )


def _copy_file(source: Database, destination: Database) -> None:
    assert destination.path
    try:
        snapshot_file(source, destination.path)
        with destination.reading() as copy:
            _check(damage(copy) or broken_references(copy))
    except BaseException:
        destination.path.unlink()
        raise


def _copy_rows(source: Database, destination: Database) -> None:
    # Opened in this order, each database is named in its own errors of connection.
    with source.reading() as original, creating(destination) as copy:
        for table in Base.metadata.sorted_tables:
            query = select(table).order_by(*table.primary_key)
            if table is Player.__table__:
                query = query.with_only_columns(table.c.id, table.c.name)
            rows = original.execute(query.execution_options(yield_per=_BATCH)).mappings()
            for batch in rows.partitions():
                copy.execute(insert(table), [dict(row) for row in batch])
            count = select(func.count()).select_from(table)
            if copy.scalar(count) != original.scalar(count):
                _check([f"Rows of {table.name} are missing."])
        _copy_merges(original, copy)
        _check(damage(copy))
        copy.commit()


def _copy_merges(original: Connection, copy: Connection) -> None:
    # A player can be merged into one who was added later, so this waits until all are there.
    merged = select(Player.id, Player.merged_into_id).where(Player.merged_into_id.is_not(None))
    for player, into in original.execute(merged):
        copy.execute(Player.__table__.update().where(Player.id == player), {"merged_into_id": into})


def _check(faults: list[str]) -> None:
    if faults:
        raise StorageError(
            f"The copy failed its check and was not kept. {faults[0]} Run `ladder verify`."
        )
