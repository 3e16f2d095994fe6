import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder.rating.systems.elo import expected_score, goals_factor, log_factor, share


@pytest.mark.parametrize(
    ("gap", "expected"),
    [(0, 0.5), (50, 0.571), (100, 0.640), (200, 0.760), (400, 0.909), (500, 0.947), (600, 0.969)],
)
def test_expected_score(gap, expected):
    assert round(expected_score(gap, 400), 3) == expected


def test_equal_ratings_expect_exactly_half():
    assert expected_score(0, 400) == 0.5


def test_a_gap_of_a_million_does_not_overflow():
    assert (expected_score(1e6, 400), expected_score(-1e6, 400)) == (1.0, 0.0)


@given(st.floats(-5000, 5000), st.floats(100, 1000))
def test_expected_score_is_the_textbook_one_and_mirrors_exactly(gap, scale):
    assert expected_score(gap, scale) == pytest.approx(1 / (1 + 10 ** (-gap / scale)), abs=1e-15)
    assert expected_score(-gap, scale) == 1 - expected_score(gap, scale)


@pytest.mark.parametrize(("margin", "factor"), [(0, 1), (1, 1), (2, 1.5), (3, 1.75), (5, 2)])
def test_goals_factor(margin, factor):
    assert goals_factor(margin) == factor


@pytest.mark.parametrize(
    ("lead", "gap", "factor"),
    [
        (0, 300, 2.2 * math.log(2)),
        (7, 0, math.log(8)),
        (7, 200, math.log(8) * 2.2 / 2.4),
        (-7, 200, math.log(8) * 2.2 / 2.0),
        (1, -2200, math.log(2) * 2.2 / 0.2),
    ],
)
def test_log_factor(lead, gap, factor):
    assert log_factor(lead, gap) == pytest.approx(factor)


def test_share_is_half_at_nil_nil():
    assert (share(3, 1), share(0, 0)) == (0.75, 0.5)
