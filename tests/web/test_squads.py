"""Squads and their cards on the pages, in the API and on the published site."""

from pathlib import Path

import pytest

from ladder.web.publishing import publish
from tests.observing import summaries
from tests.web.forms import open_page

CARD = "/card?fixture=1"
FILLED = {"player-1-0": "A", "player-1-1": "C", "winner-1": "second", "score-1": "3-1"}
FILLED |= {"winner-2": "first"}


@pytest.fixture(autouse=True)
def _league(club):
    club.add_squad("<b>Crown", "A", "B", captain="A")
    club.add_squad("Anchor", "C", "D", captain="C")
    club.add_competition(
        "T", "<b>Crown", "Anchor", kind="round-robin", scorecard="2s", order="given"
    )


def test_only_the_captains_and_the_organiser_send_or_answer_a_card(club, phone):
    others = [phone(), phone("B"), phone("C")]
    club.revoke_links("C")
    captain, before = phone("A"), club.audit()
    for other in others:
        assert other.post(CARD, **FILLED, **{"score-2": ""}).status_code == 403
        assert other.api("/fixtures/1/score", score="2-0").status_code in (401, 403)
    assert captain.post(CARD, total="2-0", form_key="").status_code == 403
    assert club.audit() == before
    open_page(captain, CARD).press("Send the card", **FILLED)
    for other in (*others, captain):
        for verb in ("confirm", "dispute"):
            assert other.post(f"/card/{verb}?fixture=1").status_code == 403
            assert other.api(f"/fixtures/1/{verb}").status_code in (401, 403)
    assert club.fixture(1).status == "waiting"


def test_a_waiting_card_is_seen_by_its_squads_alone(club, phone):
    open_page(phone("A"), CARD).press("Send the card", **FILLED)
    assert "C beat A 3-1" in open_page(phone("D"), CARD).text
    assert "C beat A" not in open_page(phone(), CARD).text
    assert phone().api_get("/fixtures/1/card").json[0]["rubbers"] == []


def test_a_dispute_goes_to_the_organiser_who_settles_it(club, phone):
    open_page(phone("A"), CARD).press("Send the card", **FILLED)
    open_page(phone("C"), CARD).press("Send dispute", reason="D did come")
    page = open_page(phone("Boss"), "/organise")
    assert "D did come" in page.text
    page.follow("See the card").press("Confirm the card")
    assert (summaries(club), club.fixture(1).score) == (["C beat A 3-1"], "1-1")


def test_a_refused_card_keeps_what_was_chosen(club, phone):
    page = open_page(phone("A"), CARD).press("Send the card", **FILLED | {"player-2-1": "D"})
    assert "Choose all the players of rubber 2." in page.text
    page.press("Send the card", **{"player-2-0": "B"})
    assert [row.summary for row in club.card(1).rubbers] == ["C beat A 3-1", "B beat D"]


def test_the_published_site_has_cards_averages_and_squads_as_text(club, phone):
    club.score_fixture(1, rubbers=["A beat C", "D beat B"])
    for path in (CARD, "/competition/averages?name=T", "/player?name=Anchor", "/organise/squads"):
        assert "<b>Crown" not in (answer := phone("Boss").get(path)).text
        assert answer.status_code == 200
    assert "D beat B" in phone().text("/competition/rubbers.csv?name=T")
    publish(club, "site")
    pages = "".join(path.read_text("utf-8") for path in Path("site").glob("*.html"))
    assert "<b>Crown" not in pages
    assert ("Rubber 2 · to Anchor" in pages, "100.0%" in pages) == (True, True)
