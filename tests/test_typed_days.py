from datetime import date, datetime

import pytest

from ladder.typed_days import read_day
from tests.refusals import refused

THURSDAY = date(2026, 12, 31)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-12-28", "2026-12-28"),
        ("20261228", "2026-12-28"),
        ("2026-W53-1", "2026-12-28"),
        ("2026/3/4", "2026-03-04"),
        ("28/12/2026", "2026-12-28"),
        ("12/28/2026", "2026-12-28"),
        ("28.12.2026", "2026-12-28"),
        ("4/4/2026", "2026-04-04"),
        ("3rd April 2026", "2026-04-03"),
        ("Apr 3, 2026", "2026-04-03"),
        ("1 August 2026", "2026-08-01"),
        (" Monday ", "2026-12-28"),
        ("tues", "2026-12-29"),
        ("fri", "2026-12-25"),
        ("Yesterday", "2026-12-30"),
        ("tomorrow", "2027-01-01"),
        ("monday 9:05", "2026-12-28 09:05:00"),
        ("yesterday 19:30", "2026-12-30 19:30:00"),
        ("28/12/2026 19:30", "2026-12-28 19:30:00"),
        ("2026-12-28T19:30:15+01:00", "2026-12-28 19:30:15+01:00"),
    ],
)
def test_a_day_as_people_write_it(typed, meant):
    assert str(read_day(typed, THURSDAY)) == meant


def test_a_weekday_for_what_is_to_come_is_the_next_one():
    assert read_day("wednesday 19:30", THURSDAY, "ahead") == datetime(2027, 1, 6, 19, 30)


@pytest.mark.parametrize(
    ("typed", "looking", "choices"),
    [
        ("03/04/2026", "back", ["2026-03-04 for 4 March", "2026-04-03 for 3 April"]),
        ("thursday", "back", ["2026-12-24 for 24 December", "2026-12-31 for 31 December"]),
        ("thursday", "ahead", ["2026-12-31 for 31 December", "2027-01-07 for 7 January"]),
        ("mon 19:30", "either way", ["2026-12-28 for 28 December", "2027-01-04 for 4 January"]),
    ],
)
def test_what_could_be_two_days_names_both(typed, looking, choices):
    with refused("ambiguous_date", naming=choices):
        read_day(typed, THURSDAY, looking)


@pytest.mark.parametrize(
    "typed", ["", "28/12", "28/12/26", "31/02/2026", "13/13/2026", "2026", "mo"]
)
def test_what_is_no_whole_day_is_refused(typed):
    with refused("bad_date"):
        read_day(typed, THURSDAY)


def test_a_result_looks_back_and_a_fixture_ahead_and_both_say_so(club):
    club.add_competition("Box", "A", "B", kind="boxes", on="2026-06-01")
    assert 'Took "friday" as Friday 19 June 2026.' in club.edit_fixture(1, on="friday").notices
    receipt = club.record("C", "D", on="friday").receipt
    assert receipt.notices == ['Took "friday" as Friday 12 June 2026.']
    assert club.matches()[0].date == date(2026, 6, 12)
    with refused("ambiguous_date"):
        club.set_rules(k=20, since="friday")


@pytest.mark.parametrize("report", ["matches", "history", "audit", "grading"])
def test_a_period_that_ends_before_it_starts_is_refused(club, report):
    with refused(
        "dates_out_of_order", "since", naming=["--since 2026-06-14", "--until 2026-06-12"]
    ):
        getattr(club, report)(since="sunday", until="2026-06-12")


def test_a_weekday_ends_a_period_after_its_start(club):
    club.record("A", "B")
    assert len(club.matches(since="sunday", until="friday")) == 1
    assert club.day("friday", since="sunday") == date(2026, 6, 19)
    assert club.day("friday", since="2026-01-01") == date(2026, 6, 12)


@pytest.mark.parametrize(
    ("since", "until", "day"),
    [("tuesday", "monday", 15), ("friday", "friday", 12), ("2026-06-18", "tuesday", 23)],
)
def test_a_week_may_end_on_todays_weekday_or_on_its_first_day(club, since, until, day):
    assert club.day(until, since=since) == date(2026, 6, day)


def test_a_title_gives_the_day_and_not_the_word(run):
    run("demo")
    for options in ("--as-of", "--since", "--in Ladder --as-of"):
        assert "2025-12-28\n" in run(f"standings {options} '28 Dec 2025'").stdout


def test_a_day_before_a_tournament_starts_is_moved_with_a_notice(club):
    club.add_competition("Box", "A", "B", kind="boxes")
    notices = club.close_competition("Box", on="friday").notices
    assert "This is dated 2026-06-15, which is the first day of Box." in notices
