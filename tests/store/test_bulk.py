import subprocess
import sys

import pytest
from sqlalchemy import select

from ladder import Club
from ladder.store import bulk
from ladder.store.models import History, Player
from tests.observing import faults, file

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
@pytest.mark.parametrize("ahead", [False, True])
def test_rows_arrive_as_given_whichever_columns_have_one_value(empty, monkeypatch, venues, ahead):
    monkeypatch.setattr(bulk, "ROWS_A_WRITE", 3)
    rows = [(number, venue, f"P{number}") for number, venue in enumerate(venues, 1)]
    with empty.database.writing() as connection:
        bulk.insert_rows(
            connection, Player, ("id", "venue", "name"), rows, ahead=ahead, is_squad=True
        )
        query = select(Player.id, Player.venue, Player.name).where(Player.is_squad)
        assert list(bulk.tuples(connection, query.order_by(Player.id))) == rows


def test_building_indexes_leaves_the_cache_to_spill_as_it_did(clock):
    """Otherwise the rest of a large import reads its players from the file again and again."""
    with Club.create("other.db", clock=clock).database.writing() as connection:
        with bulk.deferred_indexes(connection, History, 1_000_000, of=1_000_000):
            pass
        connection.exec_driver_sql("PRAGMA cache_size = 100")
        assert connection.exec_driver_sql("PRAGMA cache_spill").scalar_one() == 100


@pytest.mark.parametrize("count", range(5))
def test_items_that_are_made_ahead_come_in_order(count):
    assert list(bulk.made_ahead(range(count))) == list(range(count))


def test_a_failure_in_making_them_reaches_the_writer():
    with pytest.raises(ZeroDivisionError):
        list(bulk.made_ahead(1 / number for number in range(-5, 5)))


def test_they_come_in_a_thread_that_outlives_the_main_one():
    program = """
import threading
def count():
    threading.main_thread().join()
    from ladder.store.bulk import made_ahead
    print(sum(made_ahead(range(5000))))
threading.Thread(target=count).start()
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "12497500\n"


def test_an_import_of_several_batches_is_rated_as_a_replay_rates_it(empty):
    empty.start_season("Later", on="2026-01-15", reset=True)
    count = 2 * bulk.ROWS_A_WRITE + 100
    rows = (f"2026-01-{n % 28 + 1:02},W{n % 7},L{n % 11},Court {n % 2}" for n in range(count))
    assert empty.import_results(file("date,winner,loser,label", *rows)).added == count
    assert faults(empty) == []
