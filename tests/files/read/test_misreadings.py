"""Sheets that are easily misread. In the tables here, "|" parts the lines of a file."""

import re
import shlex

import pytest

from tests.files.read.test_shapes import complaint, sheet
from tests.files.saving import problem, read, said, words
from tests.refusals import refused

BOX = "Ann beat Bo 3-1|Cy beat Ann 3-2|Bo beat Cy 3-2"
NIGHTS = "2026-03-01,30,20|2026-03-08,15,45"
TWO_NIGHTS = "Ann beat Bo 30-20|Bo beat Ann 45-15"
PAIRS = "Ann + Bo beat Cy + Di"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",Ann,Bo,Cy,Total|Ann,,3,2,5|Bo,1,,3,4|Cy,3,2,,5|Total,4,5,5,", BOX),
        (",Ann,Bo,Cy,Pts|Ann,,3,2,5|Bo,1,,3,4|Cy,3,2,,5|Pts,4,5,5,", BOX),
        (",Ann,Bo,Cy|Ann,,3,2|Bo,1,,3|Cy,3,2,|,4,5,5", BOX),
        (",Average Joes,Bo|Average Joes,,3|Bo,1,", "Average Joes beat Bo 3-1"),
        (",Name,A,B,C|A,Ann,,3,2|B,Bo,1,,3|C,Cy,3,2,", BOX),
        (",Name,A,B,C,Total|A,Ann,,3,2,5|B,Bo,1,,3,4|C,Cy,3,2,,5|,Total,4,5,5,", BOX),
        ("Name,,AL,BR,CF|Ann,AL,,3,2|Bo,BR,1,,3|Cy,CF,3,2,", BOX),
        ("Name,A,B,C|Ann,,3-1,2-3|Bo,1-3,,3-2|Cy,3-2,2-3,", BOX),
        (",A,B,C,Name|A,,3,2,Ann|B,1,,3,Bo|C,3,2,,Cy|```", BOX),
        (",A,B|A,,3|B,1,", "A beat B 3-1"),
        (f"Date,Ann,Bo|{NIGHTS}|,45,65", TWO_NIGHTS),
        ("Date,Pot,Ann,Bo|2026-03-01,50,30,20|2026-03-08,60,15,45|,110,45,65", TWO_NIGHTS),
        (f"Date,Ann,Bo|,45,65|{NIGHTS}", TWO_NIGHTS),
        (f"Date,Ann,Bo|{NIGHTS}|Grand total,45,65", TWO_NIGHTS),
        (f"Date,Ann,Bo|{NIGHTS}|,12,9", f"{TWO_NIGHTS}|Ann beat Bo 12-9"),
        ("Date,Ann,Bo,Pot,Hands|2026-03-01,30,20,50,12", "Ann beat Bo 30-20"),
        ("Date,Pär,Bo|2026-03-01,30,20", "Pär beat Bo 30-20"),
        ("P1,P2,Strokes 1,Strokes 2|Ann,Bo,72,85|Ann,Cy,80,80", "Ann beat Bo|Ann drew with Cy"),
        ("Game,Player,Strokes|1,Ann,80|1,Bo,72|1,Cy,75", "1st Bo, 2nd Cy, 3rd Ann"),
        ("P1,P2,Points 1,Points 2,Strokes 1,Strokes 2|Ann,Bo,36,30,9,2", "Ann beat Bo 36-30"),
        ("P1,P2,Score,Saisi par|Ann,Bo,3-1,Zoe", "Ann beat Bo 3-1"),
        ("Winner,Loser,Counts for ladder?|Ann,Bo,Yes|Bo,Ann,No|Cy,Bo,", "Ann beat Bo|Cy beat Bo"),
        ("P1,P2,Score,Friendly|Ann,Bo,3-1,|Bo,Ann,3-0,x", "Ann beat Bo 3-1"),
        ("Game,Ann,Bo,Rated|Dice,9,7,yes|Dice,7,9,no", "Ann beat Bo 9-7"),
        ("Winner,Loser,Ladder points|Ann,Bo,1|Bo,Ann,0", "Ann beat Bo|Bo beat Ann"),
        ("Winner,Loser,Notes|Ann,Bo,Bo nearly forfeited", "Ann beat Bo"),
        ("Winner,Loser,Notes|Ann,Bo,replay of abandoned match", "Ann beat Bo"),
        ("Winner,Loser,Notes|Ann,Bo,postponed from May", "Ann beat Bo"),
        ("Winner,Loser,Status|Ann,Bo,Entered|Bo,Cy,Paid", "Ann beat Bo|Bo beat Cy"),
        ("Winner,Loser,Ladder leader|Ann,Bo,Ann", "Ann beat Bo"),
        ("Winner,Loser,Top dog|Ann,Bo,Ann|Bo,Cy,Ann", "Ann beat Bo|Bo beat Cy"),
        ("Your name,Who did you play?,Your score,Their score|Ann,Bo,1,3", "Bo beat Ann 3-1"),
        ("Name,Opponent,Outcome|Ann,Bo,I won|Ann,Cy,I lost", "Ann beat Bo|Cy beat Ann"),
        ("Race,Driver,Grid,Pos|1,Ann,1,2|1,Bo,2,1", "Bo beat Ann"),
        ("Game,Player,Won?|1,Ann,|1,Bo,x|1,Cy,", "1st Bo, 2nd Ann = Cy"),
        ("Game,Player,Score,Won?|1,Ann,7,|1,Bo,9,x|1,Cy,8,", "1st Bo, 2nd Cy, 3rd Ann (9-8-7)"),
        ("Player,Opponent,For,Against|Ann,Bo,1,3", "Bo beat Ann 3-1"),
        ("Match,Score|Ann vs Bo,3-1|Cy v Di,0-2", "Ann beat Bo 3-1|Di beat Cy 2-0"),
        ("Begegnung;Ergebnis|Ann - Bo;1:3", "Bo beat Ann 3-1"),
        ("Home,Away,Score,Home points,Away points|Ann,Bo,1-3,3,3", "Bo beat Ann 3-1"),
        ("Winner,Loser|Ann y Bo,Cy y Di", PAIRS),
        ("Winner,Loser|Ann und Bo,Cy und Di", PAIRS),
        ('Winners,Losers|"Ann, Bo","Cy, Di"', PAIRS),
        ('Winner,Loser|"Lee, Ann","Ray, Bo"', "Lee, Ann beat Ray, Bo"),
    ],
)
def test_a_sheet_gives_its_matches_and_no_others(text, expected):
    assert words(sheet(text), known=()) == expected.split("|")


@pytest.mark.parametrize(
    ("text", "cause", "expected"),
    [
        ("Game,Ann,Bo,Bank|a,30,20,50|b,15,45,60", "adds up the others", TWO_NIGHTS),
        (
            "Game,Ann,Bo,Bank|a,30,20,10|b,15,45,10|c,9,7,10",
            "always has the same number",
            f"{TWO_NIGHTS}|Ann beat Bo 9-7",
        ),
        (
            "Game,Ann,Bo,Cy|a,10,5,|b,12,15,4|c,20,15,9|d,21,22,9",
            "running totals",
            "Ann beat Bo 10-5|1st Bo, 2nd Cy, 3rd Ann (10-4-2)|Ann beat Cy 8-5|Bo beat Ann 7-1",
        ),
        (
            "P1,P2,Points 1,Points 2|A,B,3,0|A,B,4,1|A,B,5,2|A,B,5,5|A,B,8,5",
            "running totals",
            "A beat B 3-0|A drew with B 1-1|A drew with B 1-1|B beat A 3-0|A beat B 3-0",
        ),
        ("Date,Course,Par,Ann,Bo|2026-03-01,Links,72,-2,3", "as in golf", "Ann beat Bo"),
        ("Round,Golfer,Score|1,Ann,80|1,Bo,72", "more than one way", "Bo beat Ann"),
        (
            "P1,P2,Winner,Score|Ann,Bo,Ann,3-1|Ann,Cy,Cy,3-0|Bo,Cy,Cy,6-4 2-3 ret|Ann,Di,Di,3-2",
            "winner's number first",
            "Ann beat Bo 3-1|Cy beat Ann 3-0|Cy beat Bo 6-4 2-3 ret|Di beat Ann 3-2",
        ),
    ],
)
def test_a_doubt_names_its_cause_and_its_first_hint_is_right(text, cause, expected):
    message = complaint(sheet(text))
    assert cause in message
    options = shlex.split(re.search("right, pass (.*)", message)[1])
    columns = dict(each.split("=") for each in options if "=" in each)
    assert words(sheet(text), columns=columns) == expected.split("|")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Date,Ann,Bo|{NIGHTS}|,45,65|2026-04-01,9,7", "seems to add up others"),
        ("Game,Ann,Bo,Cy|a,30,20,10|b,15,45,20|,45,65,31", "seems to add up others"),
        ("Winner,Loser,Rated|Ann,Bo,x|Bo,Ann,", "Write yes or no"),
        ('P1,P2,Score,Note|Ann,Bo,1-0,"abandoned, to be replayed"', "may change the result"),
        ("Winner,Loser,Status|Ann,Bo,Disputed", "may change the result"),
        ("Game,Player,Score,Won?|1,Ann,7,x|1,Bo,9,", "contradict"),
    ],
)
def test_a_row_that_may_be_no_match_is_not_taken(text, cause):
    assert cause in complaint(sheet(text))


def test_running_totals_are_not_read_past_a_bad_row():
    text = sheet("Game,Ann,Bo|a,10,5|b,12,oops|c,20,19")
    with refused("bad_rows", naming="Line 3"):
        read(text, columns={"running-from": "B"})


def test_one_mistyped_score_is_not_taken_for_another_way_of_writing_them():
    reading = read(sheet("P1,P2,Winner,Score|Ann,Bo,Bo,1-3|Ann,Cy,Cy,3-0"))
    assert said(reading) == ["Bo beat Ann 3-1"]
    assert "winner-first" not in reading.problems[0].cause


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("Defender,Challenger", {"player2": "A"}),
        ("Blue,Red", {"player2": "A"}),
        ("Player 2,Challenger", {}),
        ("B,Left", {}),
    ],
)
def test_a_numbered_side_settles_the_order_of_sides_whose_words_do_not(header, columns):
    assert words(f"{header},Score\nAl,Bo,3-1", columns=columns) == ["Bo beat Al 3-1"]


def test_two_columns_that_fall_to_one_side_are_refused():
    with refused("unclear_file"):
        read("Blue,Red,Result,Partner 1,Blue partner\nAl,Bo,W,Cy,Di")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P1,P2,Score 1,Score 2|Al,Bo,2.5E+00,5.0E-01", "Al beat Bo 2.5-0.5"),
        ("P1,P2,Set 1 P1,Set 1 P2,Set 2 P1,Set 2 P2|Al,Bo,1.1E+01,9,11,7", "Al beat Bo 11-9 11-7"),
    ],
)
def test_a_score_may_be_in_scientific_form(text, expected):
    assert words(sheet(text)) == [expected]


@pytest.mark.parametrize("scores", ["n/a,1.5", "3,null", "postponed,2", "N/A,DNF"])
def test_a_word_for_no_score_is_not_joined_to_the_other_score(scores):
    cause = problem(f"P1,P2,Score 1,Score 2\nAl,Bo,{scores}")
    assert cause == "C2 and D2: Only one side has a score."


def test_two_columns_for_one_partner_are_refused():
    with refused("unclear_file"):
        read("Challenger,Player 2,Partner,Partner 2,Score\nAl,Bo,Cy,Di,3-1")
