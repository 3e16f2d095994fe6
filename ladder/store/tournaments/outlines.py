"""The stored outline of each tournament, which saves reading it whole. A missing one costs time."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select

from ladder.formats.tournament import Outline
from ladder.store.models import StoredOutline


def read_outlines(connection: Connection, competition_ids: Collection[int]) -> dict[int, Outline]:
    """Read the outlines of these tournaments, by their ids."""
    query = select(StoredOutline.competition_id, *StoredOutline.columns(Outline._fields))
    rows = connection.execute(query.where(StoredOutline.competition_id.in_(competition_ids)))
    return {competition_id: Outline(*values) for competition_id, *values in rows}


def store_outline(connection: Connection, competition_id: int, outline: Outline) -> None:
    """Store a tournament's outline, in place of any that it had."""
    connection.execute(delete(StoredOutline).filter_by(competition_id=competition_id))
    connection.execute(
        insert(StoredOutline), {"competition_id": competition_id, **outline._asdict()}
    )
