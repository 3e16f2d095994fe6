import pytest
from sqlalchemy import select

from ladder.store import bulk
from ladder.store.models import Player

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
