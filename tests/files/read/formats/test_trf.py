from datetime import date

import pytest

from tests.files.grids import case, finishes, grid
from tests.files.saving import read
from tests.refusals import refused


def player(number, name, *rounds, rating=""):
    start = f"001 {number:4}      {name:33} {rating:>4}"
    return f"{start:89}" + "".join(f"  {each:>8}" for each in rounds)


def report(*players, dates=(), start="2026/03/01"):
    return "\r".join(["012 Spring", f"042 {start}", f"{'132':91}{'  '.join(dates)}", *players])


def test_a_game_on_two_lines_is_read_once():
    assert finishes(case("swiss.trf")) == ["Ann Bo"]
    assert read(case("swiss.trf")).rows[0].day == date(2026, 3, 1)


def test_games_come_round_by_round_with_colours_dates_byes_and_ratings():
    text = report(
        player(1, "Lee, Ann", "2 b 1", "0000 - H", "3 w 0", rating="1800"),
        player(2, "A+B", "1 w 0", "3 w =", "0000 - Z"),
        player(3, "Cy", "0000 - U", "2 b =", "1 b 1", rating="0"),
        dates=["26/03/02", "26/03/09"],
    )
    assert grid(text) == [
        ["Date", "White", "Black", "Result", "WhiteElo", "BlackElo"],
        ["2026/03/02", "A+B", "Lee, Ann", "0-1", "", "1800"],
        ["2026/03/02", "Cy", "bye", "", "", ""],
        ["2026/03/09", "Lee, Ann", "bye", "", "1800", ""],
        ["2026/03/09", "A+B", "Cy", "1/2-1/2", "", ""],
        ["2026/03/09", "Lee, Ann", "Cy", "0-1", "1800", ""],
    ]
    assert [row.sides[0] for row in read(text).rows] == [("A+B",), ("A+B",), ("Lee, Ann",)]


@pytest.mark.parametrize(
    ("ann", "bo", "walkovers"),
    [
        ("w +", "b -", ["Ann Bo"]),
        ("- -", "- +", ["Bo Ann"]),
        ("b W", "w L", ["Ann Bo"]),
        ("w -", "b -", []),
        ("w D", "b D", []),
        ("w  ", "b  ", []),
    ],
)
def test_a_forfeit_or_an_unrated_game_is_never_rated(ann, bo, walkovers):
    text = report(player(1, "Ann", f"2 {ann}"), player(2, "Bo", f"1 {bo}"))
    assert finishes(text) == walkovers
    assert all(row.result.ending == "w/o" for row in read(text).rows)


def test_a_round_date_that_misses_the_starting_year_is_not_read_year_first():
    players = player(1, "Ann", "2 w 1"), player(2, "Bo", "1 b 0")
    assert read(report(*players, dates=["14/03/26"])).rows[0].day == date(2026, 3, 14)


@pytest.mark.parametrize(
    ("second", "code", "named", "cause"),
    [
        (
            player(2, "Bo", "1 b 1"),
            "contradictory_result",
            ["Lines 4 and 5", "round 1"],
            "the result",
        ),
        (player(2, "Bo", "1 w 0"), "contradictory_result", [], "colours"),
        (player(2, "Bo"), "contradictory_result", [], "who played whom"),
        (player(3, "Bo", "1 b 0"), "unreadable_file", ["Line 4", "number 2"], ""),
        (player(2, "ann", "1 b 0"), "repeated", "Lines 4 and 5", ""),
        (player(2, "Bo", "1 b 0").replace("Bo", "Bob"), "unreadable_file", "Line 5", "columns"),
    ],
)
def test_lines_that_do_not_agree_are_refused(second, code, named, cause):
    with refused(code, naming=named, saying=cause):
        grid(report(player(1, "Ann", "2 w 1"), second))
