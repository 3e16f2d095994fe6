import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladder.errors import LadderError
from ladder.scores.decisions import decide
from ladder.scores.formatter import score_text
from ladder.scores.parser import parse_score
from tests.refusals import refused
from tests.strategies import score_texts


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
        ("21-11/21-15", (1, 2), (2, 0), "21-11 21-15"),
        ("9-11,9-11", (2, 1), (0, 2), "9-11 9-11"),
        ("7-6(5) 6-4", (1, 2), (2, 0), "7-6(5) 6-4"),
        ("6-4 3-6 [8-10]", (2, 1), (1, 2), "6-4 3-6 [8-10]"),
        ("1-2 (1-0)", (2, 1), (1, 2), "1-2 (1-0)"),
        ("2-1 aet", (1, 2), (2, 1), "2-1"),
        ("3-6 1-1 ret.", (1, 2), (0, 1), "3-6 1-1 ret"),
        ("1-1 pens", (1, 2), (1, 1), "1-1 pens"),
        ("1-1 (4-3 pens)", (1, 2), (1, 1), "1-1 (4-3) pens"),
        ("4-3 pens (1-1)", (1, 2), (1, 1), "1-1 (4-3) pens"),
        ("1-1 (0-1) 4-3 pens", (1, 2), (1, 1), "1-1 (4-3) pens"),
        ("W/O", (1, 2), None, "w/o"),
        ("3 to −1", (1, 2), (3, -1), "3 to -1"),
        ("-15--1", (2, 1), (-15, -1), "-15 to -1"),
        ("6-2 4-6 (10-8)", (1, 2), (2, 1), "6-2 4-6 [10-8]"),
        ("25:20 15:10", (1, 2), (2, 0), "25-20 15-10"),
        ("6 -4 6 -3", (1, 2), (2, 0), "6-4 6-3"),
        ("2-2 (5-4 p)", (1, 2), (2, 2), "2-2 (5-4) pens"),
        ("14.233-13.9", (1, 2), (14.233, 13.9), "14.233-13.9"),
        ("2 x 1", (1, 2), (2, 1), "2-1"),
        ("DQ", (1, 2), None, "w/o"),
        ("4-6 1-0 DQ", (1, 2), (1, 1), "4-6 1-0 ret"),
        ("3-0 FF", (1, 2), (3, 0), "3-0 w/o"),
        ("+/-", (1, 2), None, "w/o"),
        ("-/+", (2, 1), None, "w/o"),
        ("0F-1F", (2, 1), None, "w/o"),
        ("6-4 3-6 (10-8)", (1, 2), (2, 1), "6-4 3-6 [10-8]"),
        ("6-4, 3-6, (8-10)", (2, 1), (1, 2), "6-4 3-6 [8-10]"),
        ("6-4 6-7 (10-8)", (1, 2), (2, 1), "6-4 6-7 [10-8]"),
        ("6-4 6-7(5) (8-10)", (2, 1), (1, 2), "6-4 6-7(5) [8-10]"),
        ("6-4 3-6 1-0 (10-8)", (1, 2), (2, 1), "6-4 3-6 1-0 (10-8)"),
        ("6-4 6-7(8)", (1, 1), (1, 1), "6-4 6-7(8)"),
        ("7-6 [7-5] 3-6 4-6", (2, 1), (1, 2), "7-6 [7-5] 3-6 4-6"),
        ("6-4 7-6 (7-5)", (1, 2), (2, 0), "6-4 7-6 (7-5)"),
        ("7/6(5) 6/4", (1, 2), (2, 0), "7-6(5) 6-4"),
        ("7-6 (7-5)", (1, 2), (7, 6), "7-6 (7-5)"),
        ("2-1 (HT 0-1)", (1, 2), (2, 1), "2-1 (HT 0-1)"),
        ("2-2 (1-0)", (1, 1), (2, 2), "2-2 (1-0)"),
        ("2-1 (6-4, 3-6, 7-5)", (1, 2), (2, 1), "2-1 (6-4 3-6 7-5)"),
        ("2-1 6-4 3-6 7-5", (1, 2), (2, 1), "2-1 (6-4 3-6 7-5)"),
        ("6-4 6-3 (2-0)", (1, 2), (2, 0), "6-4 6-3 (2-0)"),
        ("11:09 12:10", (1, 2), (2, 0), "11-9 12-10"),
        ("21:15 19:21 21:18", (1, 2), (2, 1), "21-15 19-21 21-18"),
        ("３－１", (1, 2), (3, 1), "3-1"),  # noqa: RUF001
    ],
)
def test_a_score_decides_unless_an_ending_lets_the_named_winner_stand(
    text, places, scores, written
):
    result = decide((1, 2), parse_score(text))
    assert (result.places, result.scores, score_text(result)) == (places, scores, written)


@pytest.mark.parametrize("tie_break", [(10, 8), (8, 10), (10, 6), (7, 10), (12, 10)])
def test_after_any_two_level_sets_a_match_tie_break_decides(tie_break):
    for won, lost in product(range(5), repeat=2):
        text = "6-{} {}-6 ({}-{})".format(won, lost, *tie_break)
        assert parse_score(text).totals == ((2, 1) if tie_break[0] > tie_break[1] else (1, 2))


def test_many_halves_are_refused_without_trying_every_way_to_group_them():
    with refused("bad_score"):
        parse_score("1 ½ " * 199 + "x", 200)


def test_a_walkover_has_no_weight():
    assert decide((1, 2), parse_score("w/o")).weight == 0


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("40-50-40", (2, 1, 2)),
        ("10 -3 -7", (1, 2, 3)),
        ("-7, 10, -3", (3, 1, 2)),
        ("10 - 3 - 7", (1, 3, 2)),
    ],
)
def test_three_sides_are_placed_by_score(text, places):
    result = decide((1, 2, 3), parse_score(text, 3))
    assert result.places == places
    assert parse_score(score_text(result), 3).totals == result.scores


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [
        ("3", "bad_score", "Cannot read"),
        ("3-1-2", "bad_score", "Cannot read"),
        ("nan-1", "bad_score", "Cannot read"),
        ("1ret2-3", "bad_score", "Cannot read"),
        ("3-1 ret w/o", "bad_score", "Cannot read"),
        ("1-1 (4-3 pens) and more", "bad_score", "Cannot read"),
        ("3-1 (", "bad_score", "Cannot read"),
        ("9" * 400 + "-1", "out_of_range", ""),
        ("3 -10", "ambiguous_score", "3 to -1"),
        ("11-11 11-9", "bad_score", "nobody won"),
        ("1-1 (4-4 pens)", "bad_score", "nobody won"),
        ("1,200-900", "ambiguous_score", "thousands"),
        ("1.000-999", "ambiguous_score", "thousands"),
        ("1:10 1:11", "ambiguous_score", "--lowest-wins"),
        ("1:02 1:04", "ambiguous_score", "--lowest-wins"),
        ("1:12 1:14", "ambiguous_score", "--lowest-wins"),
        ("1:02.4-1:04.1", "ambiguous_score", "--lowest-wins"),
        ("1-1 (4-3)", "ambiguous_score", "different results"),
        ("1-1 (2-1 aet)", "ambiguous_score", "different results"),
        ("2-0 (9-11 9-11)", "ambiguous_score", "different results"),
        ("6-4 6-7 (8-10)", "ambiguous_score", "6-7(8)"),
        ("6-4 3-6 (8)", "ambiguous_score", "7-6(5)"),
        ("6-4 6-3 (8-10)", "ambiguous_score", "7-6(5)"),
        ("0-3 w/o", "contradictory_result", "named winner"),
        ("1-1 (3-4 pens)", "contradictory_result", "named winner"),
        ("3-4 pens", "contradictory_result", "named winner"),
    ],
)
def test_a_doubtful_score_is_refused_with_its_cause(text, code, cause):
    with refused(code, saying=cause):
        decide((1, 2), parse_score(text))


@pytest.mark.parametrize("text", ["10 -3-7", "1:02 1:04 1:07", "1:02:03"])
def test_among_three_sides_no_sign_vanishes_and_no_time_is_a_score(text):
    with pytest.raises(LadderError):
        parse_score(text, 3)


@pytest.mark.parametrize("text", ["3-1", "1-1 pens"])
def test_a_draw_cannot_have_a_winning_score(text):
    with refused("contradictory_result"):
        decide((1, 1), parse_score(text))


@settings(max_examples=500)
@given(st.text() | score_texts)
def test_any_text_is_refused_or_gives_a_score_that_reads_back_either_way_round(text):
    try:
        result = decide((1, 2), parse_score(text))
    except LadderError:
        return
    assert decide(result.places, parse_score(score_text(result))) == result
    turned = decide(result.places[::-1], parse_score(score_text(result, (1, 0))))
    assert turned.places == result.places[::-1]
    assert turned.scores == (result.scores and result.scores[::-1])


def numbers(text):
    return sorted(map(int, re.findall("[0-9]+", text)))


@settings(max_examples=500)
@given(score_texts)
def test_a_score_that_is_taken_keeps_every_number_that_was_written(text):
    try:
        result = decide((1, 2), parse_score(text))
    except LadderError:
        return
    # Halves are written back as decimals, and a shoot-out keeps no score at half time.
    if not re.search("½|1/2|[0-9][.,][0-9]", text) and result.ending != "pens":
        assert numbers(score_text(result)) == numbers(text)


@settings(max_examples=300)
@given(score_texts, st.integers(0, 40), st.sampled_from("yé?*=#%$&<٣"))
def test_one_stray_character_anywhere_has_a_score_refused(text, at, stray):
    with pytest.raises(LadderError):
        parse_score(text[:at] + stray + text[at:])
