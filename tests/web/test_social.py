"""A social evening on the pages, in the API and on the published site."""

from pathlib import Path

import pytest

from ladder.web.publishing import publish
from tests.observing import points
from tests.web.forms import open_page

PAGE = "/competition?name=T"


@pytest.fixture
def court(club):
    """The first court's four, of whom the first two are partners, and then the one who rests."""
    club.add_players("E")
    club.add_competition("T", *"ABCDE", kind="social", total=24)
    row = club.fixture(1)
    playing = f"{row.side1} + {row.side2}".split(" + ")
    return [*playing, *set("ABCDE") - set(playing)]


def test_everyone_sees_the_courts_and_who_rests(phone, court):
    page = open_page(phone(), PAGE)
    assert "Court 1 {} + {} {} + {} Resting: {}".format(*court) in page.text
    assert not any("first" in form["fields"] for form in page.forms)


def test_only_a_player_of_the_court_or_the_organiser_enters_its_score(club, phone, court):
    revoked, player = phone(court[1]), phone(court[3])
    club.revoke_links(court[1])
    for other in (phone(), revoked, phone(court[4])):
        assert other.post("/courts/1?name=T", first="15").status_code == 403
        assert other.api("/fixtures/1/score", score="15").status_code in (401, 403)
    assert player.post("/courts/1?name=T", first="15", form_key="").status_code == 403
    assert club.matches() == []
    open_page(player, PAGE).press("Enter", second="9")
    assert [points(club)[name] for name in court] == [15, 15, 9, 9, 0]


def test_a_second_score_that_differs_is_a_dispute(club, phone, court):
    first, second = (open_page(phone(name), PAGE) for name in (court[0], court[2]))
    first.press("Enter", first="15")
    assert "dispute" in second.press("Enter", first="13").text.lower()
    assert (len(club.matches()), len(club.open_results())) == (1, 1)


def test_a_score_for_a_round_that_was_drawn_again_is_not_taken(club, phone, court):
    page = open_page(phone("Boss"), PAGE)
    club.join_competition("T", "Boss")
    assert "drawn again" in page.press("Enter", first="15").text
    assert club.matches() == []


def test_the_organiser_draws_a_mexicanos_next_round_from_the_same_page(club, phone):
    club.add_competition("T", *"ABCD", kind="social", pairing="mexicano")
    page = open_page(phone("Boss"), PAGE).press("Enter", first="15", second="9")
    assert "Round 2 Court 1" in page.press("Draw round 2").text


def test_a_draft_is_looked_at_and_published(club, phone):
    club.add_competition("T", *"ABCD", kind="social", draft=True)
    page = open_page(phone("Boss"), "/organise/competition?name=T").press("Publish").press("Save")
    assert "Round 1 of 3" in page.text


def test_every_page_of_an_evening_is_drawn_and_published(club, phone, court):
    club.score_fixture(1, "15")
    paths = ["/competition/fixtures", "/fixtures.ics", "/organise/competition"]
    for path in [*(f"{path}?name=T" for path in paths), "/embed?competition=T", "/me", "/enter"]:
        assert phone("Boss").get(path).status_code == 200, path
    assert phone().api_get("/table?competition=T").json[0]["points_a_match"] == 15
    publish(club, "site")
    page = Path("site/competition-1.html").read_text("utf-8")
    assert "Resting" in page
    assert "live.js" not in page
