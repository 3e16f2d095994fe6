"""A player's page opens in a league in which they play."""

import re
from pathlib import Path

import pytest

from ladder.web.publishing import publish


@pytest.fixture(autouse=True)
def _darts(club):
    """A plays in both leagues, B only in the first, and C only darts. E has only joined darts."""
    club.add_league("Darts")
    club.record("A", "B")
    club.in_league("Darts").record("C", "A")
    club.in_league("Darts").add_players("E")


@pytest.mark.parametrize(
    ("searched_in", "name", "opens_in"),
    [
        ("", "A", ""),
        ("", "C", "Darts"),
        ("", "D", ""),
        ("", "E", "Darts"),
        ("Darts", "A", "Darts"),
        ("Darts", "B", "main"),
    ],
)
def test_the_search_leads_there(phone, searched_in, name, opens_in):
    found = phone().text(f"/players?q={name}&league={searched_in}")
    link = re.search(rf'<li><a href="([^"]*)">{name}<', found)[1]
    assert link == f"/player?{f'league={opens_in}&' if opens_in else ''}name={name}"


def test_an_address_that_names_no_league_leads_there(phone):
    stranger = phone()
    assert stranger.get("/player?name=C").location == "/player?league=Darts&name=C"
    assert stranger.get("/player?name=B").status_code == 200
    assert "No matches yet" in stranger.text("/player?name=C&league=main")


def test_the_published_search_leads_there(club):
    publish(club, "site")
    links = re.findall(
        r'href="([\w-]*player-\d+\.html)">([CE])<', Path("site/search.html").read_text()
    )
    assert links == [("league-2-player-3.html", "C"), ("league-2-player-6.html", "E")]


def test_the_terminal_says_where_to_look(run):
    assert "C plays in Darts. To see that, pass --league Darts." in run("player show C").stderr
    assert run("player show A").stderr == ""
