"""Fixtures and tables as files."""

from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from icalendar import Calendar

from ladder import Club
from tests.observing import signed_in


def events(club, *side, **options):
    found = Calendar.from_ical(club.calendar(*side, **options)).walk("VEVENT")
    return {str(each["uid"]): each for each in found}


def one(club):
    (event,) = events(club).values()
    return event


def start(club, kind="round-robin", sides="AB", **options):
    club.add_competition("L", *sides, kind=kind, order="given", **options)


def test_an_event_keeps_its_identity_and_its_sequence_rises_with_each_change(club):
    start(club, every=7)
    club.backup("copy.db")
    seen = [one(club)]
    for change in (
        lambda: club.edit_fixture(1, on="2026-07-01"),
        club.undo,
        lambda: club.set_competition("L", name="M"),
        lambda: club.rename_player("A", "Ann"),
        lambda: club.withdraw_entrant("M", "B"),
    ):
        change()
        seen.append(one(club))
    assert len({each["uid"] for each in seen}) == 1
    numbers = [each["sequence"] for each in seen]
    assert numbers == sorted(set(numbers))
    assert [each["status"] for each in seen[-2:]] == ["CONFIRMED", "CANCELLED"]


def test_a_restored_club_has_the_same_events_and_a_higher_sequence(run):
    def event():
        return Calendar.from_ical(run("export fixtures --format ics").stdout_bytes).walk("VEVENT")[
            0
        ]

    for line in ("init", "player add A B", "competition add L --kind boxes", "backup copy.db"):
        run(line)
    run("fixture edit 1 --note Late")
    before = event()
    run("restore copy.db")
    assert event()["uid"] == before["uid"]
    assert event()["sequence"] > before["sequence"]


def test_two_clubs_that_are_alike_have_other_events_in_their_own_zone(club, clock):
    other = Club.create("other.db", timezone="Europe/London", clock=clock)
    other.add_players(*"ABCD")
    for each in (club, other):
        start(each)
        each.edit_fixture(1, on="2026-07-01 19:30")
    assert one(club)["uid"] != one(other)["uid"]
    assert one(other).start == datetime(2026, 7, 1, 18, 30, tzinfo=UTC)
    assert b"BEGIN:VTIMEZONE" in other.calendar()


def test_a_box_fixture_is_on_the_closing_day_and_others_without_a_day_are_counted(club):
    start(club, "boxes", ends="2026-07-10")
    club.add_competition("Cup", kind="knockout")
    assert one(club).start == date(2026, 7, 10)
    notices = club.export("fixtures", "all.ics")
    assert notices == ["Wrote 1 event to all.ics.", "Left out 5 fixtures without a day."]
    assert Path("all.ics").read_bytes() == club.calendar()


def test_text_stays_text_and_strangers_get_no_notes(club):
    start(club, sides="ABC", every=7)
    note = r"Court 2; bring balls, END:VEVENT C:\new\North"
    club.edit_fixture(club.fixtures("A")[0].fixture, note=note)
    first, _ = events(club, "A").values()
    assert first["description"].replace("\N{WORD JOINER}", "").splitlines()[1:] == [note]
    assert b"Court" not in club.for_visitor(None).calendar()


def test_the_command_exports_any_competition(run):
    run("init")
    run("player add A B C D")
    run("competition add Boxes --kind boxes --group-size 2")
    run("competition add Ladder --kind challenge")
    run("record A B --in Boxes")
    assert [row["player"] for row in run.rows("export standings --in Boxes --group 2")] == [*"CD"]
    assert len(run.rows("export standings --in Ladder")) == 4
    assert [row["side1"] for row in run.rows("export fixtures --open")] == ["C"]
    assert [row["match"] for row in run.rows("export fixtures --in Boxes --player B")] == [1]
    assert "Only fixtures" in run("export matches -o matches.ics", 1).output
    assert "--open does not apply" in run("export standings --open", 2).output


@pytest.mark.parametrize("kind", ["boxes", "round-robin"])
def test_a_match_is_on_the_day_that_it_was_played(club, kind):
    start(club, kind, on="2026-02-20")
    if kind == "round-robin":
        club.edit_fixture(1, on="2026-03-05 19:30")
    planned = one(club)
    club.record("A", "B", on="2026-02-25")
    played = one(club)
    assert (played["uid"], played.start) == (planned["uid"], date(2026, 2, 25))
    assert played["summary"] == "A v B (L)"


def test_a_match_played_on_its_own_day_keeps_its_hour(club):
    start(club)
    club.edit_fixture(1, on="2026-03-01 09:30")
    club.record("A", "B")
    assert one(club).start == datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
    assert "Result: A won" in one(club)["description"]


def test_a_cup_tie_without_a_day_appears_once_it_is_played(club):
    start(club, "knockout", "ABC")
    club.record("B", "C")
    club.record("A", "B")
    assert [len(events(club, player)) for player in "ABCD"] == [1, 2, 1, 0]


def test_a_result_that_waits_moves_no_event(club):
    start(club, "boxes", ends="2026-03-10")
    signed_in(club, "A").report_result(["A", "B"], {"score": "3-0"})
    assert one(club.for_visitor(None)).start == date(2026, 3, 10)


def test_the_sequence_rises_whenever_a_result_moves_or_cancels_an_event(club):
    start(club, "boxes", on="2026-02-20", ends="2026-03-10")
    seen = [one(club)]
    for change in (
        lambda: club.record("A", "B", on="2026-02-25"),
        lambda: club.edit_match(1, on="2026-02-24"),
        lambda: club.edit_match(1, friendly=True),
        lambda: club.close_competition("L"),
    ):
        change()
        seen.append(one(club))
    assert [each.start.day for each in seen] == [10, 25, 24, 10, 10]
    numbers = [each["sequence"] for each in seen]
    assert numbers == sorted(set(numbers))


def test_a_played_match_stays_when_its_cycle_closes(club, clock):
    start(club, "boxes")
    club.record("A", "B")
    (played,) = events(club, "A")
    club.next_in_competition("L")
    assert played in events(club, "A").keys() & events(club).keys()
    clock.advance(days=365)
    assert played in events(club, "A").keys() & events(club).keys()
    clock.advance(days=1)
    assert played not in events(club, "A").keys() | events(club).keys()
    assert played in events(club, competition="L")


@pytest.mark.parametrize("zone", ["UTC", "Europe/London", "Asia/Tokyo"])
def test_a_calendar_without_events_still_has_a_component(club, zone):
    club.set_league(timezone=zone)
    (component,) = Calendar.from_ical(club.calendar("A")).subcomponents
    assert (component.name, component["tzid"]) == ("VTIMEZONE", zone)
    assert component.subcomponents


def test_a_pair_and_a_league_are_found_by_their_former_names(club):
    club.add_league("Doubles")
    doubles = club.in_league("Doubles")
    start(doubles, sides=["A+B", "C+D"], every=7)
    before = events(doubles, "A+B").keys()
    club.rename_player("B", "Bo")
    doubles.set_league(name="Pairs")
    assert len(before) == 1
    assert events(doubles, "A+B").keys() == events(doubles, "B").keys() == before
