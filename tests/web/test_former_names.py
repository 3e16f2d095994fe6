"""A former name is for the organiser and for imports."""

import re
from pathlib import Path

import pytest

from ladder import NotFoundError
from ladder.web.publishing import publish
from tests.observing import file, summaries
from tests.refusals import refused

OLD, MERGED = "cy.lee@example.org", "Cyrus Quayle"
SECRET = re.compile(r"cy\.lee|Quayle", re.IGNORECASE)


@pytest.fixture(autouse=True)
def _renamed(club, phone):
    """Cy has done a little of everything under an old name, and has been merged with another."""
    club.add_players(OLD, MERGED)
    club.record(MERGED, "B")
    club.add_competition("Ladder", "A", OLD, "B", kind="challenge", order="given")
    club.add_competition("League", "C", OLD, "D", kind="round-robin", every=7)
    club.issue_challenge(OLD, "A")
    club.record(OLD, "C", competition="League")
    club.adjust_player(OLD, by=5)
    phone(OLD).api("/matches", sides=[OLD, "A"], score="3-1")
    phone("A").api("/matches", sides=["A", OLD], score="3-2", same_as=3)
    club.rename_player(OLD, "Cy")
    club.merge_players(MERGED, "Cy")


@pytest.mark.parametrize("reader", [None, "A"], ids=["a stranger", "an opponent"])
def test_no_page_or_file_that_a_link_leads_to_has_it(phone, reader):
    visitor, seen = phone(reader), set()
    waiting = {"/", "/players", "/players?q=cy", "/players?q=lee", "/players?q=quale"}
    while waiting:
        seen.add(path := waiting.pop())
        page = visitor.text(path)
        assert not SECRET.search(page), path
        links = re.findall(r'href="(/[^"#]*)', page)
        waiting |= {link for link in links if not re.search("vs=|as_of=|static", link)} - seen
    assert {"/player?name=Cy", "/matches/2", "/challenges/1"} <= seen


def test_no_answer_of_the_api_has_it(app, phone):
    opponent = phone("A")
    reports = [rule.rule for rule in app.url_map.iter_rules() if not rule.arguments]
    paths = [path.removeprefix("/api") for path in reports if path.startswith("/api/")]
    for path in [*paths, "/players?name=Cy", "/overview?competition=League"]:
        assert not SECRET.search(opponent.api_get(path).text), path
    (dispute,) = opponent.api_get("/waiting").json[0]["disputes"]
    assert dispute["correction"].startswith("A beat Cy 3-2")


def test_nobody_but_the_organiser_finds_a_player_by_it(club, phone):
    stranger = club.for_visitor(None)
    assert stranger.find_players("example") == []
    assert club.find_players("example") == [("Cy", OLD, False)]
    with refused("unknown_player", kind=NotFoundError):
        stranger.history(MERGED)
    assert f"Formerly {OLD}; {MERGED}." in phone("Boss").text("/player?name=Cy")


def test_no_published_file_has_it(club):
    publish(club, "site")
    assert "Cy" in Path("site/search.html").read_text()
    assert [path for path in Path("site").iterdir() if SECRET.search(path.read_text())] == []


def test_an_old_bookmark_and_an_old_sheet_still_work(club, phone):
    assert phone().get(f"/player?name={OLD}").location == "/player?name=Cy"
    club.import_results(file("date,winner,loser", f"2026-01-01,D,{OLD}"))
    assert summaries(club)[0] == "D beat Cy"
