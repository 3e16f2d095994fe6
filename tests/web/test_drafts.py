"""Drafts on the pages, and the question of which fixture a result is for."""

from pathlib import Path

import pytest

from ladder.web.publishing import publish
from tests.observing import groups, play
from tests.web.forms import open_page

SECRET = "Hushed"


@pytest.mark.parametrize("kind", ["challenge", "round-robin", "knockout"])
def test_no_page_list_or_file_shows_a_draft_to_others(club, phone, kind):
    club.add_competition("Open", kind="table")
    options = {} if kind == "challenge" else {"every": 7}
    club.add_competition(SECRET, kind=kind, draft=True, **options)
    paths = """
        / /competitions /competition /ladder /enter /player?name=A /downloads /fixtures.ics
        /fixtures.ics?player=A /embed /api/competitions /api/fixtures /api/fixtures/1 /api/draft
        /enter?fixture=1 /competition?name=x /competition?name=hushed /ladder?name=hushed
        /api/overview?competition=hushed /fixtures.ics?name=hushed
    """
    for reader in (phone(), phone("A")):
        assert [path for path in paths.split() if SECRET in reader.text(path)] == []
    assert SECRET in open_page(phone("Boss"), "/organise").follow(SECRET).text
    publish(club, Path("site"))
    assert not any(SECRET.encode() in path.read_bytes() for path in Path("site").rglob("*.*"))


def test_a_draft_that_results_have_overtaken_can_follow_them(club, phone):
    club.add_competition("T", *"ABCD", kind="boxes", order="given", group_size=2, up=1, down=1)
    play(club, "AB CD")
    club.next_in_competition("T", "U", draft=True)
    page = open_page(phone("Boss"), "/organise").follow("U")
    club.edit_match(2, "D", "C")
    assert "D would be in box 1, not box 2." in page.press("Publish").text
    page = open_page(phone("Boss"), "/organise").follow("U")
    page.press("Make these changes").press("Publish").press("Save")
    assert groups(club, "U") == "AD CB"


@pytest.fixture
def two_open(club, clock):
    club.add_competition("L", "A", "B", kind="round-robin", order="given", meetings=2, every=49)
    clock.advance(days=40)


def test_a_phone_is_asked_which_fixture_and_keeps_what_was_typed(club, phone, two_open):
    form = open_page(phone("A"), "/enter")
    asked = form.press("Enter result", opponent="B", result="won", score="2-1")
    assert (asked.status, club.matches(statuses=["waiting"])) == (400, [])
    assert "L, round 1, 2026-06-15, A at home" in asked.text
    assert asked.forms[0]["fields"]["counts"] is None
    asked.press("Enter result", counts="fixture:1")
    assert [row.status for row in club.fixtures()] == ["waiting", "open"]


def test_club_night_asks_in_the_row(club, phone, two_open):
    form = open_page(phone("Boss"), "/organise/night")
    asked = form.press("Save results", **{"first-1": "A", "second-1": "B"})
    assert "Where does it count?" in asked.text
    asked.press("Save results", **{"counts-1": "fixture:2"})
    assert [row.match for row in club.fixtures()] == [None, 1]
