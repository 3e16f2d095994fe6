"""Faults that other ladders have shipped, through the commands. K is 32 and all start at 1500."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest

from tests.observing import file


@pytest.fixture
def play(run):
    """Start a club and run commands in it. "A>B" records a win for A."""

    def play(*lines, rules=""):
        run(f"init {rules}")
        for line in lines:
            run(f"record {line.replace('>', ' ')} --add" if ">" in line else line)
        assert "FAILED" not in run("verify").stdout

    return play


def column(run, name):
    return {row["player"]: row[name] for row in run.rows("standings")}


@pytest.mark.parametrize(
    ("line", "expected", "changes"),
    [
        ("1500 1500", 0.5, [16.0, 0, -16.0]),
        ("1500 1500 --k 30", 0.5, [15.0, 0, -15.0]),
        ("1600 1500", 0.640, [11.5, -4.5, -20.5]),
        ("1600 1500 --k 20", 0.640, [7.2, -2.8, -12.8]),
        ("1600 1500 --k 10", 0.640, [3.6, -1.4, -6.4]),
        ("1001500 1500", 1.0, [0, -16, -32]),
    ],
)
def test_calc(run, line, expected, changes):
    rows = run.rows(f"calc {line}")
    assert round(rows[0]["expected"], 3) == expected
    assert [round(row["change_a"], 1) for row in rows] == changes


@pytest.mark.parametrize(("best_of", "chance"), [(3, 0.7046), (5, 0.7492), (7, 0.7835)])
def test_a_series(run, best_of, chance):
    rows = run.rows(f"calc 1600 1500 --best-of {best_of}")
    assert [round(row["series"], 4) for row in rows] == [chance, 0, round(1 - chance, 4)]


@pytest.mark.parametrize(
    ("rules", "lines", "expected"),
    [
        pytest.param("", ["A>B"], {"A": 1516, "B": 1484}, id="both are rated from before"),
        pytest.param(
            "--k 30",
            ["player add A --rating 1200", "player add B --rating 1600", "A>B"],
            {"A": 1227.27, "B": 1572.73},
            id="an upset",
        ),
        pytest.param(
            "",
            ["A>B", "B>C", "C>A", "match void 1"],
            {"A": 1483.26, "B": 1516, "C": 1500.74},
            id="a void leaves nothing stale",
        ),
        pytest.param(
            "",
            ["A>B", "A>B", "match void 1", "match void 2"],
            {"A": 1500, "B": 1500},
            id="voids add up",
        ),
        pytest.param(
            "",
            ["A>B", "player rename A Z", "replay --k 32 --apply"],
            {"Z": 1516, "B": 1484},
            id="a rename changes no result",
        ),
        pytest.param(
            "",
            ["A>B", "D>C", "player merge A D"],
            {"D": 1531.26, "B": 1484, "C": 1484.74},
            id="a merged player does not linger",
        ),
        pytest.param(
            "",
            ["player add A --rating 1700", "player add B --rating 1300", "C+D>A+B"],
            {"A": 1684, "B": 1284, "C": 1516, "D": 1516},
            id="losers lose in doubles",
        ),
        pytest.param(
            "",
            ["player add A --rating 1700", "player add C --rating 1300", "A>B>C"],
            {"A": 1705.30, "B": 1500, "C": 1294.70},
            id="three sides use starting ratings",
        ),
        pytest.param(
            "--scale 200",
            ["player add A --rating 1600", "A>B"],
            {"A": 1607.69, "B": 1492.31},
            id="the scale is used",
        ),
        pytest.param(
            "--regress 0.5",
            ["player add C --rating 1700", "A>B", "season start Two"],
            {"A": 1508, "B": 1492, "C": 1700},
            id="a season moves only those who played",
        ),
    ],
)
def test_ratings(run, play, rules, lines, expected):
    play(*lines, rules=rules)
    assert run.ratings() == expected


def test_a_void_takes_the_match_out_of_the_record(run, play):
    play("A>B", "B>C", "C>A", "match void 1")
    assert column(run, "games") == {"A": 1, "B": 1, "C": 2}


def test_rounding_leaks_no_points(run, play):
    play("A>B", rules="--k 25")
    assert run.ratings() == {"A": 1512.5, "B": 1487.5}
    more = ["winner,loser", *("B,A" if number % 3 else "A,B" for number in range(1000))]
    run("import - --duplicates add", stdin=file(*more).read())
    assert sum(column(run, "games").values()) == 2002
    assert sum(column(run, "rating").values()) == pytest.approx(3000, abs=1e-9)


@pytest.mark.parametrize("sides", ["A B --draw", "B A --draw", "A=B", "A B --score 2-2"])
def test_a_draw_is_no_win(run, play, sides):
    play("player add A --rating 1600", "player add B --rating 1400", f"record {sides}")
    assert run.ratings() == {"A": 1591.69, "B": 1408.31}
    assert column(run, "draws") == {"A": 1, "B": 1}


def test_history_follows_play_and_not_entry(run, play):
    play("A>B --on 2025-03-02", "B>A --on 2025-03-01")
    assert [round(row["rating_after"], 2) for row in run.rows("history A")] == [1484, 1501.47]


def test_a_game_is_rated_once_and_a_rematch_again(run, play):
    Path("one.csv").write_text("winner,loser\nA,B\n")
    play("import one.csv", "import one.csv")
    assert len(run.rows("match list")) == 1
    run("record A B --another")
    assert run.ratings()["A"] == 1530.53


def test_writers_do_not_race(run, play):
    play("player add A B C")
    command = [sys.executable, "-m", "ladder", "record", "A"]
    writers = [subprocess.Popen([*command, loser], stdout=subprocess.DEVNULL) for loser in "BC"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert run.ratings()["A"] == 1531.26


@pytest.mark.parametrize(
    "line", ["A a", "A+B B+C", "A B --on 2999-01-01", "A B --score 3-1-2", "A B --score 1e99-1"]
)
def test_an_impossible_match_is_refused_and_nothing_is_written(run, play, line):
    play()
    before = Path("ladder.db").read_bytes()
    run(f"record {line} --add", exit_code=1)
    assert Path("ladder.db").read_bytes() == before


def test_one_player_does_not_become_two(run, play):
    play("Zoë>B", "ZOË>B", "' zoë '>B", "Zoe\u0308>B")
    assert column(run, "wins") == {"Zoë": 4, "B": 0}
    assert '"Zoe" looks like "Zoë"' in run("player add Zoe").stderr
    assert len(run.rows("player list")) == 3


def test_an_import_that_uses_a_former_name_means_the_renamed_player(run, play):
    play("A>B", "player rename A Z")
    assert (
        '"A" now goes by "Z"' in run("import -", stdin="date,winner,loser\n2025-01-01,A,B").stderr
    )
    assert column(run, "wins") == {"Z": 2, "B": 0}


def test_two_who_have_met_cannot_be_merged(run, play):
    play("A>B", "C>D", "B>A", "match void 3")
    assert "matches 1 and 3" in run("player merge A B", exit_code=1).stderr


def test_retiring_leaves_others_results_alone(run, play):
    play("A>B --score 3-1", "B>C", "player retire A", "player retire B")
    assert "A beat B 3-1" in run("match show 1").stdout
    assert run.ratings() == {"C": 1483.26}


def test_tied_players_share_a_place(run, play):
    play("A>B", "C>D")
    assert list(column(run, "rank").values()) == [1, 1, 3, 3]


def test_awkward_names_survive_csv_and_no_spreadsheet_runs_them(run, play):
    names = ['Muñoz, "Pepe"', "=1+1", "+A", "[/x]"]
    play()
    run(["player", "add", *names])
    run(["record", *names[:2]])
    run(["record", *names[2:]])
    for report in ("standings", "history", "matches"):
        run(f"export {report} -o out.csv --force")
        cells = [
            cell
            for row in csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines())
            for cell in row
        ]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]
    run("init --db other.db")
    run("import out.csv --db other.db")
    assert {row["player"] for row in run.rows("standings --db other.db")} == set(names)


def test_changing_k_does_not_mix_two_rules(run, play):
    play("A>B", "rules set --k 16", "A>B")
    assert run.ratings()["A"] == 1523.27
    assert round(run.rows("replay")[0]["replay_rating"], 2) == 1523.27
    run("replay --k 16 --apply")
    assert run.ratings()["A"] == 1515.63


def test_the_starting_rating_does_not_mean_never_played(run, play):
    play("player add A B C", "record A B --draw")
    assert column(run, "rank") == {"A": 1, "B": 1, "C": None}
    shown = run("player show C").stdout
    assert "1500.00" in shown
    assert "nan" not in shown
