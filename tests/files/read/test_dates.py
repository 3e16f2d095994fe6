from datetime import UTC, date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder.errors import LadderError
from ladder.files.read.dates import detect_date_order, parse_clock, parse_day_and_time
from ladder.files.read.values import parse_number
from tests.refusals import refused

MARCH_4 = date(2026, 3, 4)


@pytest.mark.parametrize(
    ("text", "stamp"),
    [
        *(
            (text, (MARCH_4, None))
            for text in (
                "2026-03-04",
                "2026/3/4",
                "20260304",
                "4.3.26",
                "Wed 04/03/2026",
                "4-Mar-26",
            )
        ),
        *(
            (text, (MARCH_4, None))
            for text in ("March 4th, 2026", "Wed Mar 4 2026(P)", "46085", "2026-03-04 00:00:00")
        ),
        ("2026.03.??", (date(2026, 3, 1), None)),
        ("2026", (date(2026, 1, 1), None)),
        ("March 2026", (date(2026, 3, 1), None)),
        ("????.??.??", (None, None)),
        ("46085.75", (MARCH_4, time(18))),
        ("4/3/2026 7:30 PM", (MARCH_4, time(19, 30))),
        ("2026-03-04T19:30:05.123Z", (MARCH_4, time(19, 30, 5, tzinfo=UTC))),
    ],
)
def test_dates(text, stamp):
    assert parse_day_and_time(text, "dmy") == stamp


@pytest.mark.parametrize(
    "text", ["2026-02-30", "4 March", "3/4", "Tuesday", "19:30", "7", "2026-03-04 25:00"]
)
def test_what_is_no_whole_real_date_is_refused(text):
    with refused("bad_date"):
        parse_day_and_time(text, "dmy")


@pytest.mark.parametrize("text", ["19:30", "19.30", "1930", "19h30", "7:30pm", "0.8125"])
def test_times(text):
    assert parse_clock(text) == time(19, 30)


@pytest.mark.parametrize(
    ("texts", "order"),
    [
        (["1/2/2026", "13/2/2026"], "dmy"),
        (["1/2/2026", "2/13/2026"], "mdy"),
        (["1/1/2026"], "dmy"),
        (["2026-01-02"], None),
    ],
)
def test_the_order_of_day_and_month_is_settled_once_for_a_file(texts, order):
    assert detect_date_order(texts, None) == order


@pytest.mark.parametrize("texts", [["1/2/2026", "3/4/2026"], ["26-03-04"]])
def test_an_order_that_stays_in_doubt_is_asked_for(texts):
    with refused("ambiguous_date"):
        detect_date_order(texts, None)
    assert detect_date_order(texts, "mdy") == "mdy"


@pytest.mark.parametrize("text", ["1503.9", "1503,9", "1,503.9", "1.503,9", "1 503,9"])
def test_numbers(text):
    assert parse_number(text, may_be_thousands=True) == 1503.9


@pytest.mark.parametrize("text", ["1,500", "1.500", "nan", "1.2.3"])
def test_a_doubtful_number_is_refused(text):
    with refused("bad_number"):
        parse_number(text, may_be_thousands=True)


PIECES = [*"0123456789-./: T?,+²", "2026", "Mar", "mon ", "pm", "99999999999", "Z"]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_date_or_a_clear_error(text):
    try:
        day, clock = parse_day_and_time(text, detect_date_order([text], None))
    except LadderError:
        return
    assert isinstance(day, date) or (day, clock) == (None, None)
