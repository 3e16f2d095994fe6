import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder.errors import LadderError
from ladder.rating.scores import decide, parse_score, score_text


@pytest.mark.parametrize(
    ("text", "places", "scores", "written"),
    [
        ("3-1", (1, 2), (3, 1), "3-1"),
        ("1 – 3", (2, 1), (1, 3), "1-3"),
        ("2:2", (1, 1), (2, 2), "2-2"),
        ("2½-1½", (1, 2), (2.5, 1.5), "2.5-1.5"),
        ("1/2-1/2", (1, 1), (0.5, 0.5), "0.5-0.5"),
        ("2,5-1,5", (1, 2), (2.5, 1.5), "2.5-1.5"),
        ("11-9 9-11 11-7", (1, 2), (2, 1), "11-9 9-11 11-7"),
        ("21-11/21-15", (1, 2), (2, 0), "21-11/21-15"),
        ("9-11,9-11", (2, 1), (0, 2), "9-11,9-11"),
        ("7-6(5) 6-4", (1, 2), (2, 0), "7-6(5) 6-4"),
        ("6-4 3-6 [8-10]", (2, 1), (1, 2), "6-4 3-6 [8-10]"),
        ("1-2 (1-0)", (2, 1), (1, 2), "1-2 (1-0)"),
        ("2-1 aet", (1, 2), (2, 1), "2-1"),
        ("3-6 1-1 ret.", (1, 2), (0, 1), "3-6 1-1 ret"),
        ("1-1 pens", (1, 2), (1, 1), "1-1 pens"),
        ("1-1 (4-3 pens)", (1, 2), (1, 1), "1-1 (4-3) pens"),
        ("W/O", (1, 2), None, "w/o"),
    ],
)
def test_a_score_decides_unless_an_ending_lets_the_named_winner_stand(
    text, places, scores, written
):
    result = decide((1, 2), parse_score(text))
    assert (result.places, result.scores, score_text(result)) == (places, scores, written)


def test_a_walkover_has_no_weight():
    assert decide((1, 2), parse_score("w/o")).weight == 0


def test_three_sides_are_placed_by_score():
    assert decide((1, 2, 3), parse_score("40-50-40", 3)).places == (2, 1, 2)


@pytest.mark.parametrize(
    "text",
    ["3--1", "3 to −1", "-1-3", "3", "3-1-2", "nan-1", "11-11 11-9", "1,200-900", "9" * 400 + "-1"],
)
def test_an_impossible_score_is_refused(text):
    with pytest.raises(LadderError):
        parse_score(text)


@pytest.mark.parametrize("text", ["3-1", "1-1 pens"])
def test_a_draw_cannot_have_a_winning_score(text):
    with pytest.raises(LadderError, match=r"tied|no draw"):
        decide((1, 1), parse_score(text))


PIECES = [*"0123456789-–:½,.()[]/+ ", "ret", "pens", "w/o", "11-9 ", "1-1 ", "٣"]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_is_refused_or_gives_a_score_that_reads_back_either_way_round(text):
    try:
        result = decide((1, 2), parse_score(text))
    except LadderError:
        return
    assert decide((1, 2), parse_score(score_text(result))) == result
    turned = parse_score(score_text(result, (1, 0))).totals
    assert turned == (result.scores and result.scores[::-1])
