import pytest
from sqlalchemy import select

from ladder import Club
from ladder.store import bulk
from ladder.store.models import History, Player

pytestmark = pytest.mark.every_case_on_postgres


@pytest.mark.parametrize(
    "venues",
    [
        ["Hall"],
        [None, None, None],
        ["It's ?", "It's ?", "It's ?"],
        ["Hall", None, "Hall"],
        [None, "Hall", None],
        ["Hall", "Hall", "Hall", "Park", None, "Park", None],
    ],
)
def test_rows_arrive_as_given_whichever_columns_have_one_value(empty, monkeypatch, venues):
    monkeypatch.setattr(bulk, "_ROWS_A_WRITE", 3)
    rows = [(number, venue, f"P{number}") for number, venue in enumerate(venues, 1)]
    with empty.database.writing() as connection:
        bulk.insert_rows(connection, Player, ("id", "venue", "name"), rows, is_squad=True)
        query = select(Player.id, Player.venue, Player.name).where(Player.is_squad)
        assert list(bulk.tuples(connection, query.order_by(Player.id))) == rows


def test_building_indexes_leaves_the_cache_to_spill_as_it_did(clock):
    """Otherwise the rest of a large import reads its players from the file again and again."""
    with Club.create("other.db", clock=clock).database.writing() as connection:
        with bulk.deferred_indexes(connection, History, 1_000_000, of=1_000_000):
            pass
        connection.exec_driver_sql("PRAGMA cache_size = 100")
        assert connection.exec_driver_sql("PRAGMA cache_spill").scalar_one() == 100
