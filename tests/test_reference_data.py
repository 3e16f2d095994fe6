"""Published figures, reproduced from public data through the commands alone."""

import csv
import io
from statistics import fmean

import pytest


def exported(run, report):
    return list(csv.DictReader(io.StringIO(run(f"export {report}").stdout)))


def test_international_football_gives_the_known_top_three(run, reference):
    run("init")
    run(["import", reference / "international-football/results.csv"])
    top = [(row["player"], round(row["rating"], 2)) for row in run.rows("standings --top 3")]
    assert top == [("Spain", 2112.06), ("Argentina", 2083.31), ("France", 2011.19)]
    replayed = [round(row["replay_rating"], 2) for row in run.rows("replay --k 16")[:3]]
    assert replayed == [1980.39, 1970.51, 1920.73]
    assert len(exported(run, "standings")) == 337
    assert "99,040 history rows" in run("verify").stdout


def test_the_nfl_preset_reproduces_fivethirtyeight(run, reference):
    run("init --preset nfl")
    run(["player", "import", reference / "nfl/initial_elos.csv"])
    run(["player", "import", reference / "nfl/adjustments.csv"])
    run(["import", reference / "nfl/nfl_games.csv"])
    ours = {
        (row["date"], row["player"]): float(row["rating_before"])
        for row in exported(run, "history")
        if row["match"]
    }
    games = list(csv.DictReader((reference / "nfl/nfl_games.csv").read_text().splitlines()))
    gaps = [
        abs(ours[game["date"], game[f"team{n}"]] - float(game[f"elo{n}"]))
        for game in games
        for n in "12"
    ]
    assert len(gaps) == 2 * 16_810
    assert max(gaps) < 0.01


def test_the_premier_league_table(run, reference):
    run("init")
    run(["import", reference / "premier-league/season-2324.csv"])
    top = [(row["player"], row["points"]) for row in run.rows("standings --by points --top 3")]
    assert top == [("Man City", 91), ("Arsenal", 89), ("Liverpool", 82)]
    champion = run.rows("simulate --round-robin 2")[0]
    assert (champion["remaining"], champion["mean_points"], champion["title"]) == (0, 91, 1)


@pytest.mark.parametrize(
    ("name", "matches"),
    [
        ("english-league/eng.1.2019-20.csv", 380),
        ("english-league/eng.1.2020-21.csv", 380),
        ("premier-league/season-2324.csv", 380),
        ("chess/uzchesscup.pgn", 45),
        ("chess/FWWRC.pgn", 605),
        ("chess/linares_2002.pgn", 42),
        ("chess/Morphy_UTF8.pgn", 211),
    ],
)
def test_a_real_file_imports_with_no_options_and_only_once(run, reference, name, matches):
    run("init")
    run(["import", reference / name])
    run(["import", reference / name])
    assert len(run.rows("match list")) == matches
    if name.endswith(".csv"):
        assert [row["games"] for row in run.rows("standings")] == [38] * 20


@pytest.mark.parametrize(
    ("name", "until", "later", "system", "most"),
    [
        ("nfl/nfl_games.csv", "2000-07-01", 5593, "elo", 0.2200),
        ("nfl/nfl_games.csv", "2000-07-01", 5593, "glicko2", 0.2188),
        ("international-football/results.csv", "2010-01-01", 15_929, "elo", 0.1305),
        ("international-football/results.csv", "2010-01-01", 15_929, "glicko2", 0.1292),
    ],
)
def test_tuned_rules_predict_the_matches_that_were_hidden(
    run, reference, name, until, later, system, most
):
    run("init")
    run(["import", reference / name])
    run(f"tune --system {system} --until {until} --apply")
    rows = {row["match"]: row for row in exported(run, f"history --since {until}") if row["match"]}
    errors = [
        ({"W": 1, "D": 0.5, "L": 0}[row["outcome"]] - float(row["expected"])) ** 2
        for row in rows.values()
    ]
    assert len(errors) == later
    assert fmean(errors) <= most


def test_a_premier_league_season_fills_every_fixture(run, reference):
    season = reference / "premier-league/season-2324.csv"
    teams = {row["HomeTeam"] for row in csv.DictReader(season.read_text().splitlines())}
    run("init")
    run(["player", "add", *sorted(teams)])
    run("competition add PL --kind round-robin --meetings 2 --on 2023-08-01")
    run(["import", season, "--in", "PL"])
    assert [bool(row["match"]) for row in run.rows("fixture list")] == [True] * 380
    top = [(row["player"], row["points"]) for row in run.rows("standings --in PL --top 3")]
    assert top == [("Man City", 91), ("Arsenal", 89), ("Liverpool", 82)]


def test_euro_2004_group_c_goes_by_head_to_head(run, reference):
    teams = {"Sweden", "Denmark", "Italy", "Bulgaria"}
    header, *lines = (reference / "international-football/results.csv").read_text().splitlines()
    group = [x for x in lines if x.startswith("2004-06") and teams.issuperset(x.split(",")[1:3])]
    run("init")
    run("import - --in C --create", stdin="\n".join([header, *group]))
    run("competition set C --tiebreaks head-to-head")
    table = [(row["rank"], row["player"], row["points"]) for row in run.rows("standings --in C")]
    assert table == [(1, "Sweden", 5), (2, "Denmark", 5), (3, "Italy", 5), (4, "Bulgaria", 0)]
