"""One reading of a time, for what is typed and for files."""

import io
from datetime import date, datetime, time

import pytest

from ladder.files.read.dates import parse_clock, parse_day_and_time
from ladder.typed_days import read_day
from tests.refusals import refused

DAY, TODAY = date(2026, 12, 20), date(2026, 12, 31)
DAYS = ("2026-12-20", "20/12/2026", "20.12.2026", "20 Dec 2026", "Dec 20, 2026 at")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("19:30", "19:30"),
        ("19.30", "19:30"),
        ("19h30", "19:30"),
        ("19 h 30", "19:30"),
        ("19.30 Uhr", "19:30"),
        ("7.30pm", "19:30"),
        ("7:30 P.M.", "19:30"),
        ("7pm", "19:00"),
        ("19h", "19:00"),
        ("12.05am", "00:05"),
        ("19:30:15.250", "19:30:15"),
        ("19:30Z", "19:30+00:00"),
        ("19.30 +01:00", "19:30+01:00"),
        ("19:30 UTC-5", "19:30-05:00"),
        ("09:00:00-10:00", "09:00-10:00"),
    ],
)
def test_a_time_is_read_alike_wherever_it_stands(written, meant):
    clock = time.fromisoformat(meant)
    assert parse_clock(written) == clock
    for day in DAYS:
        assert read_day(f"{day} {written}", TODAY) == datetime.combine(DAY, clock)
        assert parse_day_and_time(f"{day} {written}", "dmy") == (DAY, clock)


@pytest.mark.parametrize(
    "written",
    [
        *("19", "19.3", "19,30", "19-30", "19:30.5", "19h30m", "24:00", "13pm", "evening", "12345"),
        *("19:30-20:30", "09:00-10:00", "19.30-20.30", "7-9pm", "19:30+1", "19:30+20:30"),
    ],
)
def test_a_time_that_is_not_read_in_full_is_refused(written):
    with refused("bad_date"):
        parse_clock(written)
    for day in DAYS:
        with refused("bad_date"):
            read_day(f"{day} {written}", TODAY)
        with refused("bad_date"):
            parse_day_and_time(f"{day} {written}", "dmy")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2026-12-20T19:30-05:00", "2026-12-20 19:30:00-05:00"),
        ("20261220T193000Z", "2026-12-20 19:30:00+00:00"),
        ("2026-12-20 1930", "2026-12-20 19:30:00"),
        ("20.12.2026 19.30.15", "2026-12-20 19:30:15"),
    ],
)
def test_stamps_as_programs_write_them(written, meant):
    assert str(read_day(written, TODAY)) == meant
    assert str(datetime.combine(*parse_day_and_time(written, "dmy"))) == meant


@pytest.mark.parametrize("written", ["2026-12-20+01:00", "sunday 20.12.26"])
def test_a_zone_or_a_day_is_not_taken_for_a_time(written):
    with refused("bad_date", naming=f'"{written}"', saying="is not a date"):
        read_day(written, TODAY)


def test_a_day_with_dots_has_no_time():
    assert (
        parse_day_and_time("20. 12.26", "dmy")
        == parse_day_and_time("So. 20.12.26", "dmy")
        == (DAY, None)
    )


def test_the_command_stores_the_whole_time(run):
    run("init")
    run("record A B --add --on '2020-12-20 19.30'")
    assert run.rows("match list")[0]["time"] == "19:30:00"
    refusal = run("record A B --on '2020-12-20 19:30-20:30'", 1).output
    assert '"19:30-20:30" is not a time of day such as 19:30' in refusal


def test_a_pgn_time_is_read_or_refused(club):
    game = '[White "A"]\n[Black "B"]\n[UTCDate "2026.03.01"]\n[UTCTime "{}"]\n[Result "1-0"]\n1-0\n'
    with refused("bad_rows", naming=['"19:3"', "19:30"]):
        club.import_results(io.StringIO(game.format("19:3")))
    club.import_results(io.StringIO(game.format("19:30")))
    assert club.matches()[0].time == time(19, 30)


def test_a_month_and_day_after_a_year_are_no_time():
    with refused("bad_date", naming='"2026 12.20"'):
        parse_day_and_time("2026 12.20", None)
