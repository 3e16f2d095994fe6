"""Who hears what of fixtures, rounds and winners."""

import json

import pytest

from tests.observing import signed_in, sql

pytestmark = pytest.mark.no_case_on_postgres


@pytest.fixture
def start(club, heard):
    def add(name, kind, sides="ABC", **options):
        club.add_competition(name, *sides, kind=kind, order="given", **options)
        return heard()

    return add


def remembered(club):
    rows = sql(club, "SELECT subject, CAST(state AS TEXT) FROM announced")
    return {name: json.loads(state) for name, state in rows if name.startswith("tournament ")}


def test_a_new_cycle_is_one_message_each_with_a_link(club, start):
    club.set_address("https://ladder.example")
    link = "https://ladder.example/competition?name=Boxes+%26+Co&league=" + club.leagues()[0].name
    got = start("Boxes & Co", "boxes")
    assert got["A"] == [f"To play in Boxes & Co:\nA v B by 2026-03-29\nA v C by 2026-03-29\n{link}"]
    assert got["club"] == [
        f"A new competition, Boxes & Co, starts on 2026-03-01, with 3 entrants.\n{link}"
    ]


def test_the_next_cycle_names_the_winner_and_the_closed_one_is_forgotten(club, start, heard):
    start("Boxes", "boxes")
    club.record("A", "B", score="3-0")
    heard()
    club.next_in_competition("Boxes")
    got = heard()
    assert got["club"] == [
        "A wins Boxes.\nThe next cycle, Boxes 2, starts on 2026-03-01, with 3 entrants."
    ]
    assert [text.splitlines()[0] for text in got["B"]] == ["To play in Boxes 2:"]
    assert [state["title"] for state in remembered(club).values()] == ["Boxes 2"]
    club.undo()
    assert heard() == {
        to: ["Boxes 2 was taken back.\nBoxes is open again."] for to in ("club", "A", "B")
    }


def test_a_dry_run_and_an_undone_result_announce_no_fixture(club, start, heard):
    assert start("Boxes", "boxes", dry_run=True) == {}
    start("Boxes", "boxes")
    club.record("A", "B")
    club.undo()
    assert heard().keys() == {"club"}


def test_a_postponement_and_its_undo_are_told_but_a_note_is_not(club, start, heard):
    start("League", "round-robin", "AB", every=7)
    club.edit_fixture(1, note="private")
    assert heard() == {}
    club.edit_fixture(1, on="2026-03-10 19:30", home="B")
    assert heard() == {
        "A": ["Rearranged in League:\nB v A (away) on 2026-03-10 at 19:30"],
        "B": ["Rearranged in League:\nB v A (at home) on 2026-03-10 at 19:30"],
    }
    club.undo()
    assert heard()["A"] == ["Rearranged in League:\nA v B (at home) on 2026-03-01"]


def test_a_withdrawal_calls_off_only_what_was_unplayed(club, start, heard):
    start("Boxes", "boxes")
    club.record("A", "C")
    heard()
    club.withdraw_entrant("Boxes", "C", expunge=True)
    assert heard() == {"B": ["No longer to be played in Boxes:\nB v C"]}


def test_a_walkover_calls_a_fixture_off_until_it_is_reopened(club, start, heard):
    start("Boxes", "boxes")
    club.award_fixture(2, "C")
    assert heard() == {"A": ["No longer to be played in Boxes:\nA v C"]}
    club.reopen_fixture(2)
    assert heard() == {"A": ["To play in Boxes:\nA v C by 2026-03-29"]}


def test_a_cup_tie_is_told_once_both_sides_are_known_and_the_winner_once(club, start, heard):
    assert "A" not in start("Cup", "knockout")
    club.record("B", "C")
    got = heard()
    assert got["A"] == got["B"] == ["To play in Cup:\nA v B"]
    assert "Final of Cup: A v B." in got["club"][0]
    club.undo()
    assert heard()["A"] == ["No longer to be played in Cup:\nA v B"]
    club.record("C", "B")
    club.record("A", "C")
    assert "A wins Cup." in heard()["club"][-1]
    club.undo()
    assert "Cup is no longer decided." in heard()["club"][0]
    club.record("C", "A")
    heard()
    club.close_competition("Cup")
    assert heard() == {}
    assert remembered(club) == {}


def test_a_swiss_round_goes_to_the_club_and_to_its_players(club, start, heard):
    start("Open", "swiss", "ABCD")
    club.record("A", "C")
    club.record("B", "D")
    assert "wins" not in "".join(heard()["club"])
    club.next_in_competition("Open")
    got = heard()
    assert got["club"] == ["Round 2 of Open: B v A and C v D."]
    assert got["A"] == ["To play in Open:\nB v A"]
    club.undo()
    assert heard()["club"] == ["The pairings of round 2 in Open no longer stand."]


def test_one_reminder_of_what_is_unplayed_and_then_one_report(club, clock, hook, start, heard):
    club.add_channel(hook.url("boss"), organiser=True)
    start("Boxes", "boxes")
    club.record("A", "C")
    clock.advance(days=22)
    assert heard().keys() == {"club"}
    signed_in(club, "A").report_result(["A", "B"], {})
    heard()
    clock.advance(hours=20)
    assert heard() == {}
    clock.advance(hours=1)
    assert heard() == {"B": ["Reminder, still to play in Boxes:\nB v C by 2026-03-29"]}
    clock.advance(days=5)
    assert heard().keys() == {"club"}
    clock.advance(days=1)
    assert heard() == {"boss": ["Overdue in Boxes: fixture 3 (B v C)."]}
    clock.advance(days=1)
    assert heard() == {}


def test_a_postponed_fixture_is_reminded_of_again(club, clock, start, heard):
    start("League", "round-robin", "AC", every=7, on="2026-03-05")
    for day in ("2026-03-05", "2026-03-07"):
        club.edit_fixture(1, on=day)
        heard()
        clock.advance(days=2)
        assert heard() == {"A": [f"Reminder, still to play in League:\nA v C (at home) on {day}"]}


def test_a_new_channel_hears_nothing_old(club, clock, hook, start, heard):
    start("Boxes", "boxes", "ABCD")
    assert len(remembered(club)["tournament 2"]["fixtures"]) == 5  # C and D have no channel.
    club.add_channel(hook.url("C"), player="C")
    assert heard() == {}
    for channel in club.channels():
        club.remove_channel(channel.channel)
    club.add_competition("Cup", kind="knockout")
    clock.advance(days=40)
    club.add_channel(hook.url("club"))
    assert heard() == {}


def test_an_old_season_that_is_typed_in_is_no_news(start):
    assert start("League", "round-robin", every=7, on="2025-01-01") == {}


def test_a_long_list_is_cut_short(start):
    [message] = start("League", "round-robin", "AB", meetings=14)["A"]
    assert message.splitlines()[11:] == ["and 4 more"]


def test_a_result_that_waits_at_the_close_is_awaited_before_the_winner_is_named(club, start, heard):
    start("Boxes", "boxes")
    club.record("A", "B", score="3-2")
    club.record("C", "A", score="3-2")
    signed_in(club, "C").report_result(["C", "B"], {"score": "3-0"})
    heard()
    club.close_competition("Boxes")
    assert "club" not in heard()
    club.confirm_match(3)
    assert "C wins Boxes." in heard()["club"][-1]
    assert remembered(club) == {}
