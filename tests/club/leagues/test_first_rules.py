"""A change of rules in a league that has no match."""

from tests.observing import file, ratings

HISTORY = ("date,winner,loser", "2020-01-01,A,B")


def test_it_holds_for_history_that_is_imported_afterwards(club):
    receipt = club.set_rules(k=16)
    assert "from the league's beginning" in receipt.summary
    club.import_results(file(*HISTORY))
    assert ratings(club)["A"] == 1508
    assert [(row.since, row.k) for row in club.rules()] == [(None, 16)]


def test_it_can_be_undone(club):
    club.set_rules(k=16)
    club.undo()
    assert [(row.since, row.k) for row in club.rules()] == [(None, 32)]


def test_it_may_choose_the_rating_system(club):
    club.set_rules(decay=5, since="2026-01-01")
    club.set_rules(system="glicko2")
    assert club.rules_now().system == "glicko2"
    club.edit_rules(1, system="elo")
    assert club.rules_now().system == "elo"


def test_a_day_that_is_given_is_kept(club):
    club.set_rules(k=16, since="2026-01-01")
    club.import_results(file(*HISTORY))
    assert ratings(club)["A"] == 1516


def test_once_the_league_has_a_match_the_past_is_left_alone(club):
    club.add_league("Darts")
    club.record("A", "B")
    club.set_rules(k=16)
    club.in_league("Darts").set_rules(k=16)
    assert ratings(club)["A"] == 1516
    assert [row.k for row in club.in_league("Darts").rules()] == [16]


def test_it_overrides_changes_that_are_in_force_and_names_one_that_is_to_come(club):
    club.set_rules(k=20, since="2026-01-01")
    club.set_rules(k=24, since="2027-01-01")
    (notice,) = club.set_rules(k=16).notices
    assert [row.k for row in club.rules()] == [16, 16, 24]
    assert notice.startswith("Rule change 3 sets --k again")
