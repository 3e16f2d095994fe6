"""Labels on the pages, in the API and on the published site."""

from pathlib import Path

import pytest

from ladder.web.publishing import publish
from tests.web.forms import open_page


@pytest.fixture(autouse=True)
def _matches(club):
    club.record("A", "B", label="Pool", on="2026-06-01")
    club.record("C", "A", label="<i>Darts", on="2026-06-02")


def test_the_form_offers_the_labels_in_use_and_takes_one(club, phone):
    player = phone("D")
    assert '<option value="Pool">' in player.text("/enter")
    player.post("/enter", opponent="B", result="won", label="pool")
    assert club.matches(statuses=["waiting"])[0].label == "Pool"


def test_a_form_reads_the_score_as_its_label_has_it(club, phone):
    club.set_label("Golf", lowest_wins=True)
    phone("D").post("/enter", opponent="B", result="won", score="70-75", label="Golf")
    assert club.matches(statuses=["waiting"])[0].summary == "D beat B 70-75"


def test_each_label_has_a_table_and_a_list_of_matches(phone):
    table = open_page(phone(), "/").follow("Pool")
    assert ("A" in table.links, "C" in table.links) == (True, False)
    assert [row["player"] for row in phone().api_get("/standings?label=pool").json] == ["A", "B"]
    assert "C beat A" not in open_page(phone(), "/matches?label=Pool").text
    assert "By label" in open_page(phone(), "/player?name=A").text
    assert phone().get("/standings?label=Go").status_code == 404


def test_the_organiser_renames_one(club, phone):
    page = open_page(phone("Boss"), "/organise/labels").follow("Rename")
    page.press("Save", new="Arrows")
    assert club.label_names() == ["Arrows", "Pool"]


def test_a_published_site_has_each_labels_table(club):
    publish(club, "site")
    pages = [path.read_text("utf-8") for path in Path("site").glob("label-?.html")]
    assert len(pages) == 2
    assert not any("<i>Darts" in page for page in pages)
