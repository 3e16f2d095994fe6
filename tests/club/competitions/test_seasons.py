"""A season's fixture list: venues, holidays, and rounds that move."""

from collections import Counter
from pathlib import Path

import pytest

from tests.observing import file, pairings, play
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


def days(club, name="T"):
    rows = club.fixtures(competition=name)
    return " ".join(dict.fromkeys(f"{row.date:%m-%d}" for row in rows))


def bookings(club, name="T"):
    rows = club.fixtures(competition=name)
    return Counter((row.round, row.venue.lower()) for row in rows if row.venue)


def test_a_venue_is_on_fixtures_and_calendars_and_an_export_reads_back_unchanged(draw):
    club = draw("round-robin", "AB", meetings=2, every=7)
    assert club.edit_player("A", venue=" The  Crown ").after == "the venue The Crown"
    assert [row.venue for row in club.fixtures()] == ["The Crown", None]
    assert club.calendar().count(b"LOCATION:The Crown") == 1
    club.export("fixtures", "fixtures.csv")
    before = club.fixtures()
    club.import_results(Path("fixtures.csv"), competition="T")
    assert club.fixtures() == before
    assert club.edit_player("A", venue="The Crown").entry is None
    club.edit_player("A", venue="none")
    assert club.player("A").venue is None


def test_an_exported_list_is_known_with_tidied_titles(draw):
    club = draw("round-robin", every=7)
    play(club, "AD2-1")
    club.export("fixtures", "fixtures.csv")
    header, *rows = Path("fixtures.csv").read_text("utf-8-sig").splitlines()
    before = club.fixtures()
    club.import_results(file(header.replace("_", " ").title(), *rows), competition="T")
    assert (club.fixtures(), len(club.matches())) == (before, 1)


def test_teams_that_share_a_venue_take_turns_across_divisions(draw):
    club = draw("round-robin", "ABCDEFGHIJKL", groups=2, meetings=2, draft=True)
    for venue, teams in {"Crown": "AG", "Bell": "BC", "Swan": "FH"}.items():
        club.edit_player(teams[0], venue=venue)
        assert (
            "The draft T has been drawn again."
            in club.edit_player(teams[1], venue=venue.upper()).notices
        )
    assert club.publish_competition("T").notices == []
    assert set(bookings(club).values()) == {1}


def test_clashes_that_cannot_be_avoided_are_listed(draw, empty):
    empty.add_players(*"ABCD")
    for team in "ABC":
        empty.edit_player(team, venue="Crown")
    (notice,) = empty.add_competition("T", kind="round-robin", meetings=2).notices
    clashes = sum(count == 2 for count in bookings(empty).values())
    assert notice.count("Crown, in round") == clashes > 0


def test_a_postponement_onto_a_taken_venue_is_pointed_out(draw):
    club = draw("round-robin", "AB", meetings=2, every=7)
    for team in "AB":
        assert club.edit_player(team, venue="Crown").notices == []
    (notice,) = club.edit_fixture(1, on="2026-03-08").notices
    assert "Crown, on 2026-03-08: A (fixture 1) and B (fixture 2)" in notice


def test_the_next_season_has_the_other_home_sides(draw):
    club = draw("round-robin", "ABCDEF")
    play(club, "FA")
    club.next_in_competition("T", "U")
    assert {pair[::-1] for pair in pairings(club).split()} == set(pairings(club, "U").split())


def test_holidays_are_left_out(draw):
    club = draw("round-robin", "ABCDEF", every=7, skip=["2026-03-08", "2026-03-20..2026-03-30"])
    assert days(club) == "03-01 03-15 04-05 04-12 04-19"
    assert club.competition_settings()["skip"] == ["2026-03-08", "2026-03-20 to 2026-03-30"]
    club.set_competition("T", skip=["none"])
    assert days(club) == "03-01 03-08 03-15 03-22 03-29"


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"skip": ["2026-03-08"]}, "missing"),
        ({"every": 7, "skip": ["2026-03-09 to 2026-03-08"]}, "dates_out_of_order"),
        ({"every": 7, "skip": ["Easter"]}, "bad_date"),
        ({"every": 7, "skip": ["2026-03-08"], "ends": "2026-03-20"}, "dates_out_of_order"),
    ],
)
def test_holidays_that_make_no_sense_are_refused(draw, options, code):
    with refused(code):
        draw("round-robin", **options)


@pytest.mark.parametrize(
    ("on", "with_later", "after"),
    [
        ("2026-03-10", False, "03-01 03-10 03-15 03-29 04-05"),
        ("2026-03-15", True, "03-01 03-15 03-29 04-05 04-12"),
        ("2026-03-03", True, "03-01 03-03 03-10 03-17 03-24"),
    ],
)
def test_a_round_moves_with_the_later_ones_or_without(draw, on, with_later, after):
    club = draw("round-robin", "ABCDEF", every=7, skip=["2026-03-22"])
    club.reschedule_round("T", 2, on=on, with_later=with_later)
    assert days(club) == after


def test_a_round_that_moves_onto_a_holiday_or_another_round_is_pointed_out(draw):
    club = draw("round-robin", every=7, skip=["2026-03-22"])
    assert "holidays" in club.reschedule_round("T", 1, on="2026-03-22").notices[0]
    assert "also has round 3" in club.reschedule_round("T", 2, on="2026-03-15").notices[0]


def test_a_round_moves_without_what_is_played_or_has_a_day_of_its_own(draw):
    club = draw("round-robin", "ABCDEFGH", every=7)
    played, own, timed, plain = club.fixtures(round=1)
    play(club, played.side1 + played.side2)
    club.edit_fixture(own.fixture, on="2026-03-04")
    club.edit_fixture(timed.fixture, on="2026-03-01 19:30")
    (notice,) = club.reschedule_round("T", 1, on="2026-03-05").notices
    assert f"fixture {own.fixture}" in notice
    assert [club.fixture(row.fixture).when for row in (played, own, timed, plain)] == [
        *["2026-03-01", "2026-03-04", "2026-03-05 19:30", "2026-03-05"]
    ]
    with refused("not_found", "round"):
        club.reschedule_round("T", 8, on="2026-03-05")
