from pathlib import Path

import pytest

from ladder.web.publishing import publish
from tests.web.forms import open_page

ARBITER = "/organise/competition?name=Open"


@pytest.fixture
def swiss(club):
    """A plays C, and D plays B."""
    club.set_league(sport="chess", win_points=1, draw_points=0.5)
    club.add_competition("Open", *"ABCD", kind="swiss", order="given", rounds=3)
    return club


@pytest.fixture
def page(swiss, phone):
    return open_page(phone("Boss"), ARBITER)


def tap(page, **results):
    return page.press("Save the results", **{k.replace("_", "-"): v for k, v in results.items()})


def results(club, **which):
    return [row.result for row in club.pairings("Open", **which).boards]


def test_a_round_is_entered_drafted_changed_and_published(swiss, page, phone):
    page = tap(page, board_1="1-0", board_2="-/+").press("Pair round 2")
    assert "Round 2 of 3, a draft" in page.text
    assert open_page(phone("A"), "/competition/pairings?name=Open&round=2").status == 404
    assert "Round 2" not in open_page(phone(), "/competition?name=Open").text
    page = page.follow("Fix a board").press("Save", white="C", black="A")
    assert "A and C meet again" in page.text
    page = page.press("Publish round 2")
    assert "C (0) v A (1)" in open_page(phone(), "/competition?name=Open").text


def test_a_stale_page_sends_only_what_was_tapped_on_it(swiss, page):
    swiss.record_boards("Open", "1=draw")
    tap(page, board_2="0-1")
    assert results(swiss) == ["½-½", "0-1"]


def test_a_tap_on_a_board_that_has_changed_saves_nothing_and_keeps_the_other_taps(swiss, page):
    swiss.record_boards("Open", "1=0-1")
    page = tap(page, board_1="1-0", board_2="1-0")
    assert ("changed board 1 meanwhile" in page.text, results(swiss)) == (True, ["0-1", None])
    page.press("Save the results")
    assert results(swiss) == ["0-1", "1-0"]


def test_a_refused_form_keeps_its_taps(swiss, page):
    page = page.press("Save the results", **{"board-1": "1-0", "on": "2031-01-01"})
    assert (page.status, page.forms[-1]["fields"]["board-1"]) == (400, "1-0")


def test_a_draft_that_a_correction_has_overtaken_says_so(swiss, page):
    page = tap(page, board_1="1-0", board_2="0-1").press("Pair round 2")
    page = tap(page.follow("1"), board_1="0-1").follow("2")
    assert "have changed since you drafted this" in page.text
    page.press("Pair it again").press("Publish round 2")
    top = swiss.pairings("Open").boards[0]
    assert {top.side1, top.side2} == {"B", "C"}


def test_a_swiss_without_a_round_still_has_its_pages(swiss, page, phone):
    page = page.follow("Take the round back").press("Take the round back")
    for path in ("/competition?name=Open", "/competition/wall-chart?name=Open"):
        assert open_page(phone(), path).status == 200
    assert "Round 1 of 3, a draft" in page.press("Pair round 1").text


def test_the_wall_has_the_chart_and_the_pairings_by_board_and_by_name(swiss, phone):
    swiss.record_boards("Open", "1=1-0", "2=draw")
    swiss.next_in_competition("Open")
    page = open_page(phone(), "/competition?name=Open")
    assert "3w1" in page.follow("Wall chart").text
    sheet = page.follow("Pairings for the wall").text
    assert (
        sheet.index("round 2: by board")
        < sheet.index("round 2: by name")
        < sheet.index("A 1 Black")
    )


def test_only_an_organiser_downloads_the_report(swiss, page, phone):
    address = page.links["Report for a federation (TRF)"]
    assert page.phone.get(address).data == swiss.tournament_report("Open").data
    assert phone("A").get(address).status_code == 403


def test_a_published_site_has_the_wall_but_no_draft(swiss):
    swiss.record_boards("Open", "1=1-0", "2=draw")
    swiss.next_in_competition("Open", draft=True)
    publish(swiss, "site")
    pages = {path.name: path.read_text() for path in Path("site").glob("competition-1*.html")}
    assert "3w1" in pages["competition-1-wall-chart.html"]
    assert [name for name in pages if "pairings" in name] == ["competition-1-pairings-1.html"]
    assert not any("ound 2" in text for text in pages.values())
