from pathlib import Path

import pytest

from ladder import Club
from ladder.web.app import create_app
from tests.observing import file
from tests.refusals import refused
from tests.web.conftest import Phone


@pytest.fixture
def chess(run):
    """A club whose second league is chess, and gives White 35 points."""
    run("init --timezone UTC")
    run("league add chess --preset chess --home-advantage 35")
    run("record Ann Bo --white Bo --add --league chess --on 2026-03-01")
    return Club(league="chess")


@pytest.fixture
def football(run):
    run("init --timezone UTC")
    run("league set --players-are teams")
    run("record Rovers United --score 2-1 --add")
    return Club()


def phone(club, name):
    return Phone(create_app(club), club.issue_links(name, organiser=True).rows[0].token)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("match show 1", "Ann (Black)"),
        ("match show 1", "Bo (White)"),
        ("match show 1", "− 35 with Black"),
        ("match edit 1 --white Ann", "After:  Ann beat Bo on 2026-03-01, Ann with White"),
        (
            "record Ann Bo --league chess",
            "White 35 rating points, so say who had White. Pass --white",
        ),
        ("predict Ann Bo --league chess", "neither side White. Otherwise, pass --white NAME"),
        ("import games.csv --league chess", "who had White. Pass --white first"),
        ("import games.csv --league chess --white first --dry-run", "Bo with White"),
    ],
)
def test_chess_says_white_and_black(chess, run, line, words):
    Path("games.csv").write_text("date,winner,loser\n2026-04-01,Bo,Ann")
    said = run(line, None).output
    assert words in said
    assert "home" not in said


def test_chess_pages_say_white(chess):
    ann = phone(chess, "Ann")
    for path in ("/matches/1", "/matches/1/edit", "/enter", "/predict"):
        assert "White" in ann.text(path)
        assert "at home" not in ann.text(path).lower()
    assert "with Black" in ann.text("/matches/1?league=main")
    refusal = ann.api("/matches", sides=["Ann", "Bo"]).json
    assert (refusal["code"], refusal["field"]) == ("missing", "home")
    assert all(named in refusal["error"] for named in ("White", '"home"', '"neutral"'))


def test_the_form_offers_colours_even_where_they_move_no_rating(chess):
    chess.apply_replay(home_advantage=0)
    assert 'name="home" value="own">' in phone(chess, "Ann").text("/enter")


def test_chess_shows_scores_only_once_it_has_some(chess, run):
    def shown():
        page = phone(chess, "Ann").text("/?by=points")
        return "Against" in run("standings --by points --league chess").output, "Against" in page

    assert shown() == (False, False)
    assert run.rows("standings --by points --league chess")[0]["goals_for"] == 0
    chess.record("Ann", "Bo", score="2½-1½", neutral=True)
    assert shown() == (True, True)


@pytest.mark.parametrize(
    "line", ["standings", "player list", "match show 1", "stats", "record Rovers United"]
)
def test_a_league_of_teams_heads_its_tables_so(football, run, line):
    said = run(line).stdout
    assert "Team" in said
    assert "Player" not in said


def test_teams_are_called_so_in_pages_and_messages_but_not_in_files(football, run):
    rovers = phone(football, "Rovers")
    for path in ("/", "/matches/1", "/enter", "/predict"):
        assert ">Team" in rovers.text(path)
        assert ">Player" not in rovers.text(path)
    run("publish site")
    assert ">Team<" in Path("site/index.html").read_text("utf-8")
    assert 'No team "City". To add a new team' in run("record City Rovers", 1).output
    imported = football.import_results(file("date,winner,loser", "2026-01-01,City,Rovers"))
    assert "1 new team: City." in imported.receipt.notices
    assert run("standings --format csv").stdout.startswith("rank,player,")


def test_each_league_keeps_its_own_words(football, run):
    run("league add darts")
    assert "Player" in run("record Rovers United --league darts").stdout
    assert "Player" in run("match show 2").stdout
    assert "Team" in run("match show 1 --league darts").stdout


def test_a_receipt_is_printed_for_the_league_that_was_removed(football, run):
    run("league add darts")
    assert "Removed" in run("league remove darts --league darts").stdout


def test_another_word_is_refused(club):
    with refused("invalid_choice", "players_are"):
        club.set_league(players_are="crews")
