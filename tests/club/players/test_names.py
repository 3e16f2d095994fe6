"""Which new names are lists, and which two spellings are one name."""

import shlex
import sqlite3
from contextlib import closing

import pytest

from ladder.web.app import create_app
from tests.observing import faults, file, sql, summaries
from tests.refusals import refused
from tests.store.freeze import fill
from tests.web.conftest import Phone

STRAIGHT, CURLY = "O'Brien", "O’Brien"
WAYS_TO_ADD = {
    "add": lambda club, name: club.add_players(name),
    "record": lambda club, name: club.record(name, "A", add=True).receipt,
    "club night": lambda club, name: (
        club.record_many([{"sides": [name, "A"]}], newcomers=[name]).receipt
    ),
    "results": lambda club, name: (
        club.import_results(file("winner;loser", f"{name};A"), add=True).receipt
    ),
    "players": lambda club, name: club.import_players(file("name;rating", f"{name};1400")),
}


def names(club):
    return [row.player for row in club.players()]


@pytest.mark.parametrize("way", WAYS_TO_ADD)
def test_a_new_name_with_two_commas_is_refused_as_a_list(club, way):
    code = {"add": "bad_text", "record": "bad_text", "club night": "bad_results"}.get(
        way, "bad_rows"
    )
    with refused(code, naming=['"Ann, Bo, Cy"', "player rename"]):
        WAYS_TO_ADD[way](club, "Ann, Bo, Cy")
    assert names(club) == list("ABCD")


@pytest.mark.parametrize("way", WAYS_TO_ADD)
def test_a_name_with_one_comma_is_shown_to_be_one(club, way):
    receipt = WAYS_TO_ADD[way](club, "Lee, Cy")
    said = " ".join([receipt.summary, *receipt.notices])
    assert '"Lee, Cy" (one name)' in said or "1 new player: Lee, Cy." in said
    assert names(club) == [*"ABCD", "Lee, Cy"]


def test_a_player_can_be_renamed_to_a_name_with_two_commas_and_then_imported(club):
    club.rename_player("B", "King, M. L., Jr.")
    club.import_results(file("winner;loser", "King, M. L., Jr.;A"))
    assert summaries(club) == ["King, M. L., Jr. beat A"]


@pytest.mark.parametrize("typed", [CURLY, "o‘brien", "OʼBrien", "O´Brien", "O`Brien"])  # noqa: RUF001
def test_the_shape_of_an_apostrophe_makes_no_second_player(club, typed):
    club.add_players(STRAIGHT)
    club.record(typed, "A", add=True)
    club.import_results(file("winner,loser", f"B,{typed}"))
    assert summaries(club) == ["O'Brien beat A", "B beat O'Brien"]
    with refused("name_taken"):
        club.add_players(typed)


def test_nor_does_it_in_the_names_of_leagues_seasons_and_competitions(club):
    club.add_league("Women’s")
    womens = club.in_league("women's")
    womens.start_season("Spring ’26")
    womens.add_competition("Ann’s “Cup”", "A", "B", kind="knockout")
    assert womens.matches(season="Spring '26") == []
    assert womens.competition('Ann\'s "Cup"').competition == "Ann’s “Cup”"


def as_stored_by_0_2(club, table, old, name):
    quoted_name = name.replace("'", "''")
    changes = f"name = '{quoted_name}', key = '{quoted_name.lower()}'"
    sql(club, f"UPDATE {table} SET {changes} WHERE name = '{old}'")
    if table == "player_names":
        sql(club, f"UPDATE players SET name = '{quoted_name}' WHERE name = '{old}'")


def test_a_name_that_was_stored_with_a_curly_apostrophe_is_found_by_either(club):
    club.add_competition("Cup", "A", "B", kind="table")
    as_stored_by_0_2(club, "player_names", "A", CURLY)
    as_stored_by_0_2(club, "competitions", "Cup", "Ann’s Cup")
    club.record(STRAIGHT, "B", competition="Ann's Cup")
    sheet = file("winner,loser,competition", f"C,{STRAIGHT},Ann's Cup")
    club.import_results(sheet, columns={"competition": "competition"})
    assert summaries(club) == [f"{CURLY} beat B", f"C beat {CURLY}"]
    club.rename_player(STRAIGHT, STRAIGHT)
    assert club.player(CURLY).row.former_names is None


def test_a_club_that_has_both_keeps_them_apart_until_they_are_merged(club):
    as_stored_by_0_2(club, "player_names", "A", STRAIGHT)
    as_stored_by_0_2(club, "player_names", "B", CURLY)
    club.record(CURLY, "C")
    club.import_results(file("winner,loser", f"D,{CURLY}", f"D,{STRAIGHT}"))
    assert summaries(club) == [f"{CURLY} beat C", f"D beat {CURLY}", f"D beat {STRAIGHT}"]
    assert club.duplicate_names() == [(CURLY, STRAIGHT)]
    organiser = Phone(create_app(club), club.add_organiser("Secretary").rows[0].token)
    assert "are one name, but two players" in organiser.text("/organise")

    club.merge_players(CURLY, STRAIGHT, duplicates="add")
    assert (club.duplicate_names(), club.player(CURLY).row.games) == ([], 3)
    club.undo()
    assert (club.player(CURLY).row.games, faults(club)) == (2, [])


def test_once_one_of_them_is_renamed_either_spelling_is_the_other(club):
    as_stored_by_0_2(club, "player_names", "A", STRAIGHT)
    as_stored_by_0_2(club, "player_names", "B", CURLY)
    club.rename_player(CURLY, "Pat")
    assert club.player(CURLY).row.player == STRAIGHT
    notices = club.import_results(file("winner,loser", f"D,{CURLY}")).receipt.notices
    assert f'"{CURLY}" now goes by "Pat", and was read so.' in notices


def test_two_such_leagues_seasons_or_competitions_stay_usable(club):
    for name, day in (("Men's", "2026-01-01"), ("Other", "2026-02-01")):
        club.add_league(name)
        club.start_season(name, on=day)
        club.add_competition(name, kind="table", on=day)
    for table in ("leagues", "seasons", "competitions"):
        as_stored_by_0_2(club, table, "Other", "Men’s")
    club.in_league("Men’s").set_league(confirm_days=5)
    club.edit_season("Men’s", reset=True)
    club.import_results(file("winner,loser,competition", "A,B,Men's", "C,D,Men’s"))
    assert [league.confirm_days for league in club.leagues()] == [3, 3, 5]
    assert club.reset_seasons() == ["Men’s"]
    assert [row.competition for row in club.matches()] == ["Men's", "Men’s"]


def test_the_upgrade_of_such_a_club_says_to_merge_them(run):
    fill("ladder.db", "0011")
    with closing(sqlite3.connect("ladder.db")) as old, old:
        for number, name in enumerate([STRAIGHT, CURLY], 100):
            old.execute("INSERT INTO players (id, name) VALUES (?, ?)", (number, name))
            values = number, number, name.lower(), name
            old.execute("INSERT INTO player_names VALUES (?, ?, ?, ?)", values)
    merge = shlex.join(["player", "merge", CURLY, STRAIGHT])
    assert f"ladder {merge}" in run("verify").stderr
    assert f"ladder {merge}" in run("player list").stderr
    run(merge)
    assert "merge" not in run("player list").stderr
