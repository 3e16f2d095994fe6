"""Who hears of what."""

from pathlib import Path

import pytest

from tests.observing import signed_in, sql

WHICH = "challenge 1 (B v A) in Squash"


def test_the_club_hears_of_a_result_and_the_top_but_never_a_note(club, heard):
    club.set_address("https://ladder.example")
    club.issue_challenge("B", "A")
    issued = "B challenges A in Squash. Reply by 2026-03-06, and play by 2026-03-15."
    assert heard() == {name: [f"{issued}\nhttps://ladder.example/challenges/1"] for name in "AB"}
    club.record("B", "A", score="3-1", note="private")
    [message] = heard().pop("club")
    assert message.splitlines() == [
        "B beat A 3-1.",
        "B goes from 2nd to 1st in Squash.",
        "Top of Squash is now B.",
        "Top of the ratings is now B.",
        "https://ladder.example/matches/1",
    ]


def test_the_club_hears_of_corrections(club, heard):
    club.record("C", "D", score="3-1")
    heard()
    club.edit_match(1, note="private")
    club.edit_match(1, score="3-2")
    club.void_match(1)
    assert heard() == {"club": ["Corrected: C beat D 3-2.", "Match 1 no longer counts."]}


def test_a_waiting_result_goes_to_the_opponent_and_to_the_club_once_time_counts_it(
    club, clock, heard
):
    signed_in(club, "A").report_result(["A", "B"], {})
    assert heard() == {"B": ["A entered match 1: A beat B. Please confirm or dispute it."]}
    clock.advance(days=4)
    assert heard() == {"club": ["A beat B on 2026-03-01.\nTop of the ratings is now A."]}


def test_a_dispute_stays_out_of_the_clubs_channel(club, hook, heard):
    club.add_channel(hook.url("boss"), organiser=True)
    signed_in(club, "A").report_result(["A", "C"], {})
    signed_in(club, "C").dispute_match(1, reason="private")
    assert heard() == {
        "A": ["Your result is disputed: A beat C."],
        "boss": ["A entered match 1: A beat C. It is disputed."],
    }


@pytest.mark.parametrize(
    ("act", "text"),
    [
        (lambda club: club.accept_challenge(1), f"A accepted {WHICH}. Play by 2026-03-15."),
        (lambda club: club.decline_challenge(1), f"A declined {WHICH}, and forfeits."),
        (lambda club: club.cancel_challenge(1), f"Cancelled: {WHICH}."),
        (lambda club: club.withdraw_entrant("Squash", "B"), f"Cancelled: {WHICH}."),
        (lambda club: club.award_challenge(1, "A"), f"The organiser awarded {WHICH} to A."),
        (lambda club: club.undo(), "Challenge 1 was taken back."),
        (lambda club: club.void_competition("Squash"), "Challenge 1 was taken back."),
    ],
    ids=["accept", "decline", "cancel", "withdraw", "award", "undo", "void"],
)
def test_both_sides_hear_what_becomes_of_a_challenge(club, heard, act, text):
    club.issue_challenge("B", "A")
    heard()
    act(club)
    got = heard()
    assert got["A"] == got["B"] == [text]


def test_one_reminder_comes_before_a_forfeit(club, clock, heard):
    club.issue_challenge("B", "A")
    heard()
    clock.advance(days=3)
    assert heard() == {}
    clock.advance(days=1)
    assert heard() == {"A": [f"Reminder: answer {WHICH} by the end of 2026-03-06, or forfeit it."]}
    clock.advance(days=1)
    assert heard() == {}
    clock.advance(days=1)
    forfeit = [f"A did not answer {WHICH}, and forfeits."]
    assert heard() == {"A": forfeit, "B": forfeit, "club": ["Top of Squash is now B."]}
    club.record("A", "B", on="2026-03-04")
    assert heard()["B"] == [f"The forfeit of {WHICH} is taken back, because it was played."]
    club.void_match(1)
    assert heard()["B"] == [f"After a correction, {WHICH} is still to be played, by 2026-03-15."]


@pytest.mark.parametrize("told", ["club", "boss"])
def test_the_organiser_hears_of_a_lapse_and_may_award_it_later(club, clock, hook, heard, told):
    if told == "boss":
        club.add_channel(hook.url("boss"), organiser=True)
    club.accept_challenge(club.issue_challenge("B", "A").challenge)
    heard()
    clock.advance(days=13)
    assert heard() == {name: [f"Reminder: play {WHICH} by the end of 2026-03-15."] for name in "AB"}
    clock.advance(days=2)
    lapsed = f"Nobody played {WHICH} by 2026-03-15, so it has lapsed."
    assert heard() == {
        "A": [lapsed],
        "B": [lapsed],
        told: [f"{lapsed} The organiser may award it."],
    }
    clock.advance(days=40)
    assert heard() == {}
    club.award_challenge(1, "B")
    assert heard()["B"] == [f"The organiser awarded {WHICH} to B."]


def test_last_springs_challenge_and_a_dry_run_send_nothing(club, heard):
    club.issue_challenge("C", "B", on="2025-04-01")
    club.accept_challenge(1, on="2025-04-02")
    club.record("A", "B", dry_run=True)
    assert heard() == {}


def test_an_import_and_a_replay_send_one_message_each(club, heard):
    rows = [f"2026-02-{day:02},A,B" for day in range(1, 21)]
    Path("results.csv").write_text("\n".join(["date,winner,loser", *rows]))
    club.import_results("results.csv")
    assert heard() == {"club": ["20 new results count.\nTop of the ratings is now A."]}
    club.apply_replay(k=10)
    assert heard() == {"club": [f"{club.leagues()[0].name} was rated again under new rules."]}


def test_a_first_channel_hears_nothing_of_the_past(club, hook, heard):
    for number in (1, 2, 3):
        club.remove_channel(number)
    club.record("D", "C")
    club.issue_challenge("B", "A")
    assert sql(club, "SELECT count(*) FROM outbox") == [(0,)]
    club.add_channel(hook.url("club"))
    club.add_channel(hook.url("A"), player="A")
    assert heard() == {}
