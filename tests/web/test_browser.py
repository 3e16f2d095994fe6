"""Real Chromium at phone size. LADDER_TEST_CHROMIUM names the program."""

import os
from pathlib import Path

import pytest

from ladder import Club
from ladder.web.publishing import publish
from tests.web.serving import served

CHROMIUM = os.environ.get("LADDER_TEST_CHROMIUM")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="LADDER_TEST_CHROMIUM does not name a browser")


@pytest.fixture
def new_phone():
    from playwright.sync_api import sync_playwright

    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])

        def new_phone():
            page = browser.new_context(
                viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True
            ).new_page()
            page.on(
                "console", lambda message: message.type == "error" and errors.append(message.text)
            )
            page.on("pageerror", errors.append)
            page.on(
                "requestfailed",
                lambda request: "ABORTED" in request.failure or errors.append(request.url),
            )
            return page

        yield new_phone
        browser.close()
    assert errors == []


def row_of(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    return page.get_by_role("row").filter(has_text=name).inner_text().split()


def test_two_players_sign_in_enter_and_confirm_a_result_and_see_the_table_change(new_phone):
    club = Club.create("ladder.db")
    club.add_players("Zoë", "Bo")
    with served() as address:
        zoe, bo = new_phone(), new_phone()
        for page, name in ((zoe, "Zoë"), (bo, "Bo")):
            page.goto(club.issue_links(name, address=address).rows[0].link)
            page.get_by_text(f"Signed in as {name}").wait_for()
            assert page.url == f"{address}/"

        zoe.get_by_role("link", name="Enter").tap()
        zoe.get_by_role("combobox", name="Opponent", exact=True).select_option("Bo")
        zoe.get_by_label("I won").tap()
        zoe.get_by_label("Score").fill("3-1")
        zoe.get_by_role("button", name="Enter result").tap()
        zoe.get_by_text("The result is entered.").wait_for()
        zoe.reload()

        bo.reload()
        assert "1500?" in row_of(bo, "Zoë")
        bo.get_by_role("button", name="Confirm").tap()
        bo.get_by_role("link", name="See the table").tap()
        bo.get_by_role("heading", name="Standings").wait_for()
        assert "1516?" in row_of(bo, "Zoë")
    assert len(club.matches()) == 1


def test_the_published_site_works_from_disk(new_phone):
    publish(Club.demo(), "some/folder", matches=5)
    page = new_phone()
    page.goto(Path("some/folder/index.html").resolve().as_uri())
    assert "1688" in row_of(page, "Priya")
    assert (
        page.evaluate("getComputedStyle(document.querySelector('.sections')).position") == "fixed"
    )
    page.get_by_role("link", name="Priya").tap()
    assert page.get_by_role("img", name="Rating from 1500 to 1688").bounding_box()["height"] > 100
