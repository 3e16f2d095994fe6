"""Fixtures and tables as files."""

from datetime import UTC, date, datetime
from pathlib import Path

from icalendar import Calendar

from ladder import Club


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
