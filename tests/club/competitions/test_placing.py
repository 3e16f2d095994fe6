"""Where a result counts, by every way that it comes in."""

import pytest

from ladder import AlreadyEnteredError, BadRowsError, StaleError
from tests.observing import file, order, signed_in
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


def test_without_a_challenge_a_match_is_a_friendly_unless_it_is_put_in(club):
    assert "`ladder match edit 1 --in Squash`" in club.record("E", "B").receipt.notices[0]
    assert order(club) == "ABCDEF"
    receipt = club.edit_match(1, competition="squash")
    assert (order(club), receipt.after[-19:]) == ("AEBCDF", ", a match in Squash")
    assert club.edit_match(1, competition="Squash").entry is None
    club.edit_match(1, friendly=True)
    assert order(club) == "ABCDEF"
    club.undo()
    assert order(club) == "AEBCDF"


def test_a_friendly_leaves_the_challenge_open_even_when_it_is_moved(club, clock):
    club.issue_challenge("E", "B")
    club.record("E", "B", friendly=True)
    clock.advance(days=1)
    club.edit_match(1, on="today")
    assert (order(club), club.challenges()[0].status) == ("ABCDEF", "open")


def test_a_corrected_name_finds_its_challenge_and_leaves_the_wrong_one(club):
    club.issue_challenge("E", "B")
    club.issue_challenge("F", "C")
    club.record("E", "C")
    club.edit_match(1, "E", "B")
    assert [row.status for row in club.challenges()] == ["played", "open"]
    club.edit_match(1, "F", "C")
    assert (order(club), [row.status for row in club.challenges()]) == (
        "ABFCDE",
        ["open", "played"],
    )
    notices = club.edit_match(1, on="2026-02-01").notices
    assert notices == ["Match 1 was the result of challenge 2 in Squash, and is now a friendly."]


def test_out_of_reach_a_player_is_refused_and_the_organiser_told(club):
    with refused("cannot_challenge", "competition", naming="4 places"):
        signed_in(club, "A").report_result(["F", "A"], {"competition": "Squash"})
    assert club.record("F", "B", competition="Squash", dry_run=True).receipt.notices == []
    assert (
        "out of each other's reach"
        in club.record("F", "A", competition="Squash").receipt.notices[0]
    )
    assert order(club) == "FABCDE"


@pytest.mark.parametrize(
    ("sides", "details", "code"),
    [
        ("ABC", {}, "bad_sides"),
        ("AG", {"add": True}, "not_an_entrant"),
        ("AB", {"on": "2026-02-28"}, "outside_dates"),
        ("AB", {"friendly": True}, "conflicting_options"),
    ],
)
def test_a_match_that_cannot_be_in_the_ladder_is_refused(club, sides, details, code):
    with refused(code):
        club.record(*sides, competition="Squash", **details)
    assert club.matches() == []


def test_two_challenges_between_the_same_sides_are_asked_about(start):
    start()
    club = start("Tennis")
    for name in ("Squash", "Tennis"):
        club.issue_challenge("E", "B", competition=name)
    with refused("missing", "competition", naming=["Squash and Tennis", "--in NAME"]):
        club.record("E", "B")
    club.record("E", "B", competition="Tennis")
    assert (order(club, "Squash"), order(club, "Tennis")) == ("ABCDEF", "AEBCDF")


def test_a_loser_gains_nothing_by_calling_a_challenge_a_friendly(club, clock):
    club.issue_challenge("E", "B")
    assert (
        signed_in(club, "E").report_result(["B", "E"], {"friendly": True}).match.status == "waiting"
    )
    winner = signed_in(club, "B")
    with pytest.raises(AlreadyEnteredError) as asked:
        winner.report_result(["B", "E"], {})
    assert asked.value.found[0].answer == "dispute"
    winner.report_result(["B", "E"], {}, same_as=1)
    assert club.open_results()[0].disputes[0].correction.endswith("challenge 1 in Squash")
    winner.confirm_match(1)
    clock.advance(days=30)
    assert (order(club), club.challenges()[0].status) == ("ABCDEF", "accepted")
    club.confirm_match(1)
    assert club.challenges()[0].status == "played"


def test_the_organiser_is_told_of_confirming_a_friendly_in_place_of_a_challenge(club):
    club.issue_challenge("E", "B")
    signed_in(club, "B").report_result(["B", "E"], {"friendly": True})
    notices = " ".join(club.record("B", "E").receipt.notices)
    assert "It is a friendly, and moves no position in Squash" in notices


def test_a_defender_cannot_wipe_out_a_forfeit_with_an_entry_that_they_withdraw(club, clock):
    club.issue_challenge("E", "B")
    clock.advance(days=25)
    defender = signed_in(club, "B")
    defender.report_result(["B", "E"], {"on": "2026-03-10"})
    defender.withdraw_match(1)
    assert (order(club), club.challenges()[0].status) == ("AEBCDF", "forfeited")
    club.restore_match(1)
    club.confirm_match(1)
    assert (order(club), club.challenges()[0].status) == ("ABCDEF", "played")


def test_without_a_challenge_a_player_must_still_wait_for_a_rematch_or_a_return(club, clock):
    club.mark_away("Squash", "A", until="2026-04-30")
    club.record("B", "E", competition="Squash")
    clock.advance(days=4)
    for rival, day in (("A", "2026-04-30"), ("B", "2026-03-08")):
        with refused("cannot_challenge", "competition", naming=day):
            signed_in(club, "E").report_result(["E", rival], {"competition": "Squash"})


def test_a_result_can_name_the_earlier_of_two_challenges(club, clock):
    club.issue_challenge("E", "B")
    clock.advance(days=7)
    club.issue_challenge("B", "E")
    club.record("B", "E", challenge=1)
    assert [row.status for row in club.challenges()] == ["played", "open"]
    with refused("not_a_side", "challenge"):
        club.record("B", "E", challenge=1)


def test_a_restored_match_does_not_share_a_challenge_and_an_edit_is_checked_for_reach(club):
    club.issue_challenge("F", "B")
    club.void_match(club.record("F", "B").match)
    club.record("B", "F")
    assert club.restore_match(1).notices[0].endswith("and is now a match in Squash.")
    assert "out of each other's reach" in club.edit_match(1, "F", "A").notices[-1]


def test_a_column_says_where_each_row_counts(club):
    club.issue_challenge("D", "C")
    rows = "winner,loser,Competition", "D,C,Friendly", "F,A,squash", "E,B,Club night"
    notices = club.import_results(file(*rows)).receipt.notices
    assert (order(club), club.challenges()[0].status) == ("FABCDE", "open")
    assert any("match 2 were out of each other's reach" in each for each in notices)


def test_a_challenge_that_is_entered_late_takes_its_result(club, clock):
    clock.advance(days=20)
    club.record("B", "E", competition="Squash", on="2026-03-04")
    club.issue_challenge("E", "B", on="2026-03-02")
    assert (order(club), club.challenges()[0].match) == ("ABCDEF", 1)


def test_an_import_fills_each_challenge_once(club, clock):
    club.issue_challenge("E", "B")
    clock.advance(days=4)
    rows = "date,winner,loser", "2026-03-02,E,B", "2026-03-03,B,E", "2026-03-03,F,A"
    assert "Counted 1 new match in Squash." in club.import_results(file(*rows)).receipt.notices
    assert order(club) == "AEBCDF"
    club.undo()
    assert club.challenges()[0].status == "open"
    club.import_results(file(*rows), competition="Squash")
    assert order(club) == "FABECD"


def test_an_import_into_a_ladder_names_the_rows_that_cannot_be_in_it(club):
    with pytest.raises(BadRowsError) as refusal:
        club.import_results(file("winner,loser", "E,B", "Guest,A"), competition="Squash")
    assert [problem.line for problem in refusal.value.problems] == [3]
    assert club.matches() == []
    club.import_results(file("winner,loser", "E,B", "Guest,A"), competition="Squash", skip_bad=True)
    assert (order(club), len(club.players())) == ("AEBCDF", 6)


def test_a_player_cannot_confirm_a_result_that_has_since_been_put_in_the_ladder(club):
    signed_in(club, "E").report_result(["E", "B"], {})
    loser = signed_in(club, "B")
    seen = loser.result_state(1).version
    club.edit_match(1, competition="Squash")
    with pytest.raises(StaleError):
        loser.confirm_match(1, version=seen)
