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
        ("w -", "b -", []),
        ("w  ", "b  ", []),
    ],
)
def test_a_forfeit_is_never_rated(ann, bo, walkovers):
    text = report(player(1, "Ann", f"2 {ann}"), player(2, "Bo", f"1 {bo}"))
    assert finishes(text) == walkovers
    assert all(row.result.ending == "w/o" for row in read(text).rows)


@pytest.mark.parametrize(("ann", "bo", "places"), [("b W", "w L", (1, 2)), ("w D", "b D", (1, 1))])
def test_an_unrated_game_has_no_weight(ann, bo, places):
    (row,) = read(report(player(1, "Ann", f"2 {ann}"), player(2, "Bo", f"1 {bo}"))).rows
    assert row.result.places[row.sides.index(("Ann",))] == 1
    assert (tuple(sorted(row.result.places)), row.result.weight, row.result.ending) == (
        places,
        0,
        None,
    )


@pytest.mark.parametrize(
    ("record", "field", "value"),
    [
        ("142 7", "rounds", 7),
        ("XXR 5", "rounds", 5),
        ("142 many", "rounds", 1),
        ("152 W", "first_colour", "white"),
        ("XXC rank white1", "first_colour", "white"),
        ("### Without a record, it is the colour that was played", "first_colour", "black"),
        ("162  W 3.0    D 1.0    P 1.0", "points", (3, 1, 0, 1)),
        ("162  W 2.0    D 1.0", "points", (2, 1, 0, 2)),
        ("212 PTS,BH-C1,sb", "tiebreaks", ["BH/C1", "SB"]),
        ("022 São Paulo", "details", {"place": "São Paulo"}),
        ("092 Individual: Round Robin", "is_round_robin", True),
    ],
)
def test_the_events_own_records_are_read(record, field, value):
    text = report(record, player(1, "Ann", "2 b 1"), player(2, "Bo", "1 w 0"))
    assert getattr(read(text).report, field) == value


def test_byes_to_come_and_deductions_go_on_their_players_lines():
    records = (
        "142 4",
        "240 H 003    1    9",
        "240 H 005    1",
        "XXZ 2",
        "299     0.0  -1.5    1    2",
    )
    ann, bo = read(
        report(*records, player(1, "Ann", "2 b 1"), player(2, "Bo", "1 w 0"))
    ).report.players.values()
    assert [[own.code for own in side.rounds] for side in (ann, bo)] == [list("1 H"), list("0Z")]
    assert (ann.adjustment, bo.adjustment) == (0, -1.5)


def test_a_comment_gives_a_full_name_unless_the_line_was_changed_since():
    players = player(1, "Muller", "2 b 1"), player(2, "Bo", "1 w 0")
    text = report(*players, "### Name of 1: Müller", "### Name of 2: Bö Old")
    assert [own.name for own in read(text).report.players.values()] == ["Müller", "Bo"]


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
