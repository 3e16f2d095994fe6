"""A club that 0.2.0 wrote, with competitions that its rules got wrong.

`0011-competitions.json` was written through 0.2.0's own `Club`, by the actions that its audit
lists, and is never edited. The ladders Shut and Ladder have the same facts, and so have the tables
Old and Open. The first of each is closed. Whatever is expected to stay is what 0.2.0 showed.
"""

from datetime import UTC, datetime

import pytest

from ladder import Club
from tests.observing import faults, groups, order, pairings, points, sql
from tests.refusals import refused
from tests.store.freeze import fill


@pytest.fixture
def old(db, clock):
    fill(db, "0011", "0011-competitions")
    clock.now = datetime(2026, 3, 20, 13, tzinfo=UTC)
    return Club(db, clock=clock)


def ranks(club, name):
    return [(row.rank, row.player) for row in club.competition_table(name)]


def test_it_keeps_its_fixtures_and_its_closed_tables(old, clock):
    for _ in range(2):
        assert order(old, "Shut") == "AEBCD"
        assert ranks(old, "Old") == [(1, "A"), (2, "B"), (2, "C")]
        assert points(old, "Boxes") == {"A": 14, "B": 12, "C": 3, "F": 3, "D": 1, "E": 0}
        assert pairings(old, "Season") == "AD BC DB CA CD AB DA CB BD AC DC BA"
        assert faults(old) == []
        clock.advance(days=60)
        old.record("A", "B", friendly=True)  # Now the ladders have checkpoints.


def test_the_upgrade_stores_the_counts_of_each_tournament(old):
    tournaments = [row for row in old.competitions() if row.kind != "challenge"]
    assert sql(old, "SELECT count(*) FROM outlines") == [(len(tournaments),)]


def test_the_upgrade_lists_what_mended_rules_change(old):
    assert old.upgraded.split("\n")[1:-1] == [
        "Mended rules change Ladder, in main:",
        "  B is 2nd, and was 3rd.",
        "  C is 3rd, and was 4th.",
        "  D is 4th, and was 5th.",
        "  E is 5th, and was 2nd.",
        "  Challenge 3 is cancelled, and was forfeited.",
        "Mended rules change Open, in main:",
        "  B is 3rd with 3 points, and was 2nd with 3 points.",
    ]
    assert "competition set 'Boxes 2' --scores-are games" in old.upgraded
    assert (order(old, "Ladder"), groups(old, "Open")) == ("ABCDE", "ACB")


def test_what_is_opened_again_comes_under_the_mended_rules(old, clock):
    clock.advance(days=60)
    old.record("A", "B", friendly=True)
    for row in old.audit():
        if row.action == "competition close":
            old.undo(row.id)
    assert (order(old, "Shut"), groups(old, "Old"), faults(old)) == ("ABCDE", "ACB", [])
    old.close_competition("Shut")
    assert (order(old, "Shut"), faults(old)) == ("ABCDE", [])


def test_stored_results_keep_their_points_until_the_organiser_says_what_scores_are(old):
    assert (points(old, "Boxes 2")["C"], old.competition_settings("Boxes 2")["scores_are"]) == (
        3,
        None,
    )
    old.record("A", "B", score="8-1", competition="Boxes 2")
    assert points(old, "Boxes 2")["A"] == 10
    with refused("bad_score"):
        old.record("A", "F", score="11-7", competition="Boxes 2")
    old.set_competition("Boxes 2", scores_are="games")
    assert points(old, "Boxes 2")["C"] == 10


def test_a_correction_says_once_whom_it_would_move_in_a_cycle_that_it_drew(old):
    before = groups(old, "Boxes 2")
    (notice,) = old.deduct_points("Boxes", "B", 20).notices
    assert notice.startswith("From Boxes, C would stay and B would go down. Boxes 2 stays")
    assert (old.deduct_points("Boxes", "B", 1).notices, groups(old, "Boxes 2")) == ([], before)
