"""The rules hold however facts arrive: backdated, undone, redone or corrected."""

import pytest

from tests.observing import faults, order, pairings, play, points, signed_in
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


def statuses(club):
    return {row.challenge: row.status for row in club.challenges()}


def test_a_backdated_challenge_cannot_give_a_side_two_at_once(club, clock):
    clock.advance(days=4)
    club.issue_challenge("E", "B")
    with refused("cannot_challenge", "on", naming="challenge 1"):
        club.issue_challenge("D", "B", on="2026-03-03")
    assert statuses(club) == {1: "open"}


def test_nor_can_a_backdated_acceptance(club, clock):
    club.issue_challenge("D", "B")
    clock.advance(days=7)
    club.issue_challenge("E", "B")
    with refused("cannot_challenge", naming="challenges 1 and 2"):
        club.accept_challenge(1, on="2026-03-02")


@pytest.mark.parametrize("confirm_days", [0, 3])
@pytest.mark.parametrize("confirms", ["E", None])
def test_a_forfeit_stands_until_the_defenders_late_result_is_confirmed(
    club, clock, confirm_days, confirms
):
    club.set_league(confirm_days=confirm_days)
    club.issue_challenge("E", "B")
    clock.advance(days=7)
    signed_in(club, "B").report_result(["B", "E"], {"on": "2026-03-03"})
    for _ in range(2):
        assert (order(club), statuses(club)) == ("AEBCDF", {1: "forfeited"})
        clock.advance(days=30)
    (signed_in(club, confirms) if confirms else club).confirm_match(1)
    assert (order(club), statuses(club), faults(club)) == ("ABCDEF", {1: "played"}, [])


def test_an_absence_that_is_backdated_over_a_forfeit_cancels_the_challenge(club, clock):
    club.issue_challenge("E", "B")
    clock.advance(days=7)
    receipt = club.mark_away("Squash", "B", on="2026-03-02", until="2026-03-20")
    assert receipt.notices == ["The rules cancel challenge 1: a side has gone away."]
    assert (order(club), statuses(club)) == ("ABCDEF", {1: "cancelled"})
    club.undo()
    assert order(club) == "AEBCDF"


def test_undoing_a_cancel_leaves_one_challenge_even_once_that_is_played(club, clock):
    club.issue_challenge("E", "B")
    cancelled = club.cancel_challenge(1)
    clock.advance(days=1)
    club.issue_challenge("D", "B")
    (notice,) = club.undo(cancelled.entry).notices
    assert notice == "The rules cancel challenge 2: a side still had challenge 1 to play."
    assert statuses(club) == {1: "open", 2: "cancelled"}
    clock.advance(days=1)
    club.record("B", "E")
    clock.advance(days=9)
    assert (order(club), statuses(club)) == ("ABCDEF", {1: "played", 2: "cancelled"})


@pytest.mark.parametrize(
    "correct",
    [
        lambda club: club.void_match(1),
        lambda club: club.edit_match(1, on="2026-03-04"),
        lambda club: club.edit_match(1, friendly=True),
        lambda club: club.edit_match(1, "B", "E"),
        lambda club: club.undo(club.audit()[-2].id),
    ],
    ids=["void", "day", "friendly", "winner", "undo"],
)
def test_correcting_an_old_result_unmakes_no_later_challenge(club, clock, correct):
    club.issue_challenge("E", "B")
    club.record("E", "B")
    clock.advance(days=1)
    club.issue_challenge("E", "A")
    clock.advance(days=3)
    correct(club)
    assert statuses(club)[2] == "open"


@pytest.mark.parametrize("is_awarded", [False, True])
def test_nor_does_a_result_that_takes_back_a_forfeit_or_an_award(club, clock, is_awarded):
    club.issue_challenge("E", "B")
    if is_awarded:
        club.accept_challenge(1)
        club.award_challenge(1, "E")
    clock.advance(days=7)
    club.issue_challenge("E", "A")
    clock.advance(days=1)
    club.record("E", "B")
    assert statuses(club) == {1: "played", 2: "open"}


@pytest.mark.parametrize("kind", ["challenge", "boxes"])
def test_a_redo_does_not_enter_a_retired_player(draw, kind):
    club = draw(kind)
    club.add_players("Z")
    club.join_competition("T", "Z")
    undone = club.undo()
    club.retire_player("Z")
    assert club.undo(undone.entry).notices == ["Z left T."]
    assert club.competition("T").entrants == 4


@pytest.mark.parametrize("kind", ["challenge", "table"])
def test_a_redo_counts_no_result_after_the_close(draw, clock, kind):
    club = draw(kind)
    clock.advance(days=5)
    club.record("B", "A", competition="T")
    undone = club.undo()
    club.close_competition("T", on="2026-03-03")
    assert club.undo(undone.entry).notices == ["T does not count match 1: it had closed by then."]
    assert order(club) == "ABCD" if kind == "challenge" else points(club)["B"] == 0


def test_a_backdated_withdrawal_says_that_an_award_no_longer_holds(club, clock):
    club.issue_challenge("E", "B")
    clock.advance(days=3)
    club.award_challenge(1, "E")
    notices = club.withdraw_entrant("Squash", "B", on="2026-03-02").notices
    assert "The award or forfeit of challenge 1 no longer holds." in notices
    assert order(club) == "ACDEF"


@pytest.mark.parametrize("winner", ["A", "B"])
def test_a_cups_award_lapses_when_a_correction_changes_either_side(draw, winner):
    club = draw("knockout")
    play(club, "AD BC")
    club.award_fixture(3, winner)
    assert club.edit_match(1, "D", "A").notices == ["In T, the award of fixture 3 no longer holds."]
    assert pairings(club, to_play=True) == "DB"


@pytest.mark.parametrize(("lapses", "free_on"), [(False, "2026-03-08"), (True, "2026-03-23")])
def test_a_challenger_who_cancels_or_lets_it_lapse_waits_for_that_side(
    club, clock, lapses, free_on
):
    club.issue_challenge("E", "B")
    (club.accept_challenge if lapses else club.cancel_challenge)(1)
    clock.advance(days=6 + 15 * lapses)
    with refused("cannot_challenge", naming=free_on):
        club.issue_challenge("E", "B")
    assert club.issue_challenge("E", "C", dry_run=True).challenge == 2
    assert club.issue_challenge("D", "B", dry_run=True).challenge == 2
    clock.advance(days=1)
    assert club.issue_challenge("E", "B").challenge == 2
