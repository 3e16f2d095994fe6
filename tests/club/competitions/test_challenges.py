"""Challenges, their deadlines, and how they move positions."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from ladder import LadderError, NotAllowedError
from ladder.rating.moments import start_of
from tests.observing import faults, order, ratings, signed_in, sql
from tests.refusals import refused


def statuses(club):
    return [row.status for row in club.challenges()]


@pytest.mark.parametrize(("movement", "after"), [("leapfrog", "AEBCDF"), ("swap", "AECDBF")])
def test_a_challenger_who_wins_takes_the_losers_place(start, movement, after):
    club = start(movement=movement)
    club.issue_challenge("E", "B")
    receipt = club.record("E", "B").receipt
    assert receipt.summary == "Match 1: E beat B. It is the result of challenge 1 in Squash."
    assert (order(club), statuses(club), club.challenges()[0].match) == (after, ["played"], 1)
    moved = {move.player: move.rank_after for move in receipt.moves if move.table == "Squash"}
    assert moved == {name: at for at, name in enumerate(after, 1) if "ABCDEF"[at - 1] != name}


@pytest.mark.parametrize("draw", [False, True])
def test_a_defence_or_a_draw_moves_nobody(club, draw):
    club.issue_challenge("E", "B")
    club.record(*("EB" if draw else "BE"), draw=draw)
    assert (order(club), statuses(club)) == ("ABCDEF", ["played"])


def test_silence_forfeits_and_a_late_entry_of_the_result_takes_that_back(club, clock):
    before = ratings(club)
    club.issue_challenge("E", "B")
    clock.advance(days=19)
    assert order(club, as_of="2026-03-06") == "ABCDEF"
    assert order(club, as_of="2026-03-07") == order(club) == "AEBCDF"
    assert (ratings(club), statuses(club)) == (before, ["forfeited"])
    club.record("B", "E", on="2026-03-04")
    assert (order(club), statuses(club)) == ("ABCDEF", ["played"])


def test_voiding_an_old_result_moves_the_later_ones(club):
    for winner, loser in ("EB", "FC"):
        club.issue_challenge(winner, loser)
        club.record(winner, loser)
    club.void_match(1)
    assert (order(club), statuses(club)) == ("ABFCDE", ["accepted", "played"])
    club.undo()
    assert order(club) == "AEBFCD"


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        ("FA", "A is more than 4 places above F. F can challenge B, C, D or E."),
        ("CC", "Nobody can challenge themselves. C can challenge A or B."),
        (
            "AB",
            "B is below A, and a challenge goes upwards. A is first, and waits to be challenged.",
        ),
    ],
)
def test_a_challenge_that_cannot_be_is_refused_with_what_can(club, sides, message):
    with refused("cannot_challenge") as refusal:
        club.issue_challenge(*sides)
    assert (str(refusal.value), club.challenges()) == (message, [])


def test_targets_say_why_not(club, clock):
    club.record("E", "F", competition="Squash")
    club.issue_challenge("D", "C")
    club.mark_away("Squash", "B", until="2026-03-10")
    rows = club.targets("F")
    assert [row.why_not for row in rows] == [
        None,  # B is away, and so does not count towards the reach.
        "B is away until 2026-03-10.",
        "C has a challenge with D, to be played by 2026-03-15.",
        "D has a challenge with C, to be played by 2026-03-15.",
        "F and E met on 2026-03-01, and may meet again from 2026-03-08.",
    ]
    assert rows[0].chance == pytest.approx(1 / (1 + 10 ** (16 / 400)))
    with refused("cannot_challenge", "defender", naming="challenge 1"):
        club.issue_challenge("D", "A")
    clock.advance(days=6)
    assert club.targets("F")[-1].why_not
    clock.advance(days=1)
    assert club.targets("F")[-1].why_not is None


def test_an_accepted_challenge_lapses_and_can_be_awarded(club, clock):
    club.accept_challenge(club.issue_challenge("E", "B").challenge)
    clock.advance(days=14)
    assert statuses(club) == ["accepted"]
    clock.advance(days=1)
    assert (order(club), [row.status for row in club.challenges(unsettled=True)]) == (
        "ABCDEF",
        ["lapsed"],
    )
    with refused("not_a_side"):
        club.award_challenge(1, "A")
    clock.advance(days=100)
    club.record("A", "C")
    assert club.challenges(unsettled=True) == []
    club.award_challenge(1, "E")
    assert (order(club), statuses(club), faults(club)) == ("AEBCDF", ["awarded"], [])
    club.record("B", "E", on="2026-03-15")
    assert (order(club), statuses(club), faults(club)) == ("ABCDEF", ["played"], [])


@pytest.mark.parametrize(
    ("answer", "after", "status"),
    [("decline", "AEBCDF", "forfeited"), ("cancel", "ABCDEF", "cancelled")],
)
def test_a_challenge_that_was_called_off_takes_no_result_or_answer(club, answer, after, status):
    club.issue_challenge("E", "B")
    getattr(club, f"{answer}_challenge")(1)
    assert club.record("B", "E").receipt.summary == "Match 1: B beat E."
    assert (order(club), statuses(club)) == (after, [status])
    with refused("closed", naming=["Challenge 1", status]):
        club.accept_challenge(1)


def test_a_disputed_result_holds_off_both_deadlines(club, clock):
    club.issue_challenge("E", "B")
    signed_in(club, "E").report_result(["E", "B"], {})
    loser = signed_in(club, "B")
    loser.dispute_match(1)
    clock.advance(days=60)
    club.record("A", "C")
    assert (order(club), statuses(club)) == ("ABCDEF", ["accepted"])
    with refused("results_outstanding"):
        club.cancel_challenge(1)
    club.confirm_match(1)
    assert (order(club), faults(club)) == ("AEBCDF", [])


def test_a_voided_result_has_still_accepted_its_challenge(club, clock):
    club.issue_challenge("E", "B")
    club.void_match(club.record("E", "B").match)
    clock.advance(days=10)
    assert (order(club), statuses(club)) == ("ABCDEF", ["accepted"])
    club.record("E", "B")
    assert club.challenges()[0].match == 2


def test_after_a_forfeit_a_result_fills_the_return_challenge(club, clock):
    club.issue_challenge("E", "B")
    clock.advance(days=7)
    club.issue_challenge("B", "E")
    club.record("B", "E")
    assert (order(club), statuses(club)) == ("ABECDF", ["forfeited", "played"])


def test_the_organiser_can_enter_an_answer_that_came_in_time(club, clock):
    club.issue_challenge("E", "B")
    clock.advance(days=8)
    with refused("closed", naming="--on"):
        club.accept_challenge(1)
    club.accept_challenge(1, on="2026-03-03")
    assert (order(club), statuses(club)) == ("ABCDEF", ["accepted"])


def test_players_act_only_for_themselves_and_only_now(club):
    e, b = signed_in(club, "E"), signed_in(club, "B")
    for attempt in (
        lambda: e.issue_challenge("D", "C"),
        lambda: e.issue_challenge("E", "B", on="today"),
        lambda: club.for_visitor(None).issue_challenge("E", "B"),
    ):
        with pytest.raises(NotAllowedError):
            attempt()
    e.issue_challenge("E", "B")
    for attempt in (e.accept_challenge, e.decline_challenge, b.cancel_challenge):
        with pytest.raises(NotAllowedError):
            attempt(1)
    with pytest.raises(NotAllowedError):
        e.award_challenge(1, "E")
    assert [bool(b.accept_challenge(1).entry) for _ in "12"] == [True, False]


def test_two_who_challenge_one_player_at_once_get_one_challenge(club):
    def attempt(name):
        try:
            return club.issue_challenge(name, "B").challenge
        except LadderError as error:
            return str(error)[:22]

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(attempt, "CD")) == {1, "B has a challenge with"}


def test_new_rules_leave_the_past_and_its_deadlines_alone(club):
    club.record("E", "B", competition="Squash")
    club.issue_challenge("F", "B")
    club.set_competition("Squash", movement="swap", reply_days=1, play_days=2)
    club.record("F", "B")
    assert (order(club), club.challenges()[0].play_by) == ("AEFCDB", date(2026, 3, 15))


@pytest.mark.parametrize(
    ("options", "code", "field"),
    [
        ({"reply_days": 0}, "out_of_range", "reply_days"),
        ({"play_days": 0}, "out_of_range", "play_days"),
        ({"play_days": 4}, "conflicting_options", None),
        ({"reach": -1}, "out_of_range", "reach"),
        ({"movement": "up"}, "invalid_choice", "movement"),
    ],
)
def test_rules_that_cannot_work_are_refused(club, options, code, field):
    with refused(code, field, naming="--" + next(iter(options)).replace("_", "-")):
        club.set_competition("Squash", **options)


def test_every_change_of_position_has_its_cause(club, clock):
    club.record("E", "B", competition="Squash")
    club.decline_challenge(club.issue_challenge("F", "B").challenge)
    club.move_entrant("Squash", "B", to=1)
    club.withdraw_entrant("Squash", "B")
    assert [(row.rank_before, row.rank_after, row.cause) for row in club.position_history("B")] == [
        (None, 2, "B joined"),
        (2, 3, "E beat B"),
        (3, 4, "B forfeited to F"),
        (4, 1, "The organiser moved B"),
        (1, None, "B left"),
    ]
    assert [row.movement for row in club.positions()] == [0, 3, 3, -1, -1]
    clock.advance(days=7)
    assert not any(row.movement for row in club.positions())


def test_verify_finds_wrong_stored_positions_and_repair_mends_them(club, clock):
    clock.advance(days=60)
    club.record("A", "B")
    state = sql(club, "SELECT CAST(state AS TEXT) FROM checkpoints")[0][0]
    swapped = state.replace("[[1],", "[[0],").replace("[[2],", "[[1],").replace("[[0],", "[[2],")
    sql(club, f"UPDATE checkpoints SET state = '{swapped}'")
    assert order(club) == "BACDEF"
    assert "stored positions of Squash" in faults(club)[0]
    club.repair()
    assert (order(club), faults(club)) == ("ABCDEF", [])


def test_a_result_after_the_checkpoint_takes_back_a_forfeit_before_it(club, clock):
    club.issue_challenge("E", "B")
    clock.advance(days=9)
    club.accept_challenge(club.issue_challenge("D", "C").challenge)
    clock.advance(days=25)
    club.record("A", "C")
    assert sql(club, "SELECT moment FROM checkpoints") == [(start_of(date(2026, 3, 10)),)]
    for change, after in (
        (lambda: club.record("B", "E", on="2026-03-12"), "ABCDEF"),
        (lambda: club.edit_match(2, on="2026-03-16"), "ABECDF"),
        (club.undo, "ABCDEF"),
        (club.undo, "AEBCDF"),
    ):
        change()
        assert (order(club), faults(club)) == (after, [])


def test_a_quiet_ladder_still_lists_its_latest_challenges(club, clock):
    club.issue_challenge("E", "B")
    clock.advance(days=200)
    club.record("A", "C")
    assert len(sql(club, "SELECT moment FROM checkpoints")) == 2
    assert [row.challenge for row in club.ladder_overview().recent] == [1]


def test_a_challenge_from_before_the_checkpoints_is_told_without_a_replay(club, clock, monkeypatch):
    for sides in ("BA", "DC", "FE"):
        club.issue_challenge(*sides)
    club.record("B", "A")
    club.cancel_challenge(2)
    clock.advance(days=30)
    club.accept_challenge(club.issue_challenge("D", "C").challenge)
    clock.advance(days=200)
    club.record("A", "C")
    club.award_challenge(4, "D")
    monkeypatch.setattr("ladder.formats.challenge_fold._issue", None)
    told = [club.challenge_state(number).row.status for number in range(1, 5)]
    assert told == ["played", "cancelled", "forfeited", "awarded"]


def test_repair_gets_past_a_checkpoint_that_is_no_ladder(club, clock):
    clock.advance(days=60)
    club.record("E", "B", competition="Squash")
    sql(club, "UPDATE checkpoints SET state = '{}'")
    assert "stored positions of Squash" in faults(club)[0]
    club.repair()
    assert (order(club), faults(club)) == ("AEBCDF", [])


def test_a_result_on_a_ladder_does_not_load_the_other_formats(club, db):
    record = f"ladder.Club({str(db)!r}).record('B', 'A', competition='Squash', on='2026-03-01')"
    line = [sys.executable, "-c", f"import sys, ladder; {record}; print(*sys.modules)"]
    modules = subprocess.run(line, capture_output=True, text=True, check=True).stdout.split()
    assert "ladder.formats.challenge_fold" in modules
    assert "ladder.formats.catalogue" not in modules
