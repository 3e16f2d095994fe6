import re
from contextlib import ExitStack

import pytest

from ladder import Club
from tests.web.browser.tapping import CHROMIUM, press
from tests.web.serving import served


@pytest.fixture
def keeps_pages():
    """Whether Back shows a page from the browser's cache, as a phone does. A test may say so."""
    return False


@pytest.fixture
def new_phone(keeps_pages):
    """Gives pages. Close each before its server, or a late request for the icon fails."""
    from playwright.sync_api import sync_playwright

    errors = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM,
            args=["--disable-quic"],
            ignore_default_args=["--disable-back-forward-cache"] * keeps_pages,
        )

        def note(message):
            # A question, a refused form and a stale page have a status that the console mentions.
            if message.type == "error" and not re.search("status of 40[09]", message.text):
                errors.append(message.text)

        def new_phone(**options):
            page = browser.new_context(
                viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True, **options
            ).new_page()
            page.on("console", note)
            page.on("pageerror", errors.append)
            page.on(
                "requestfailed",
                lambda request: "ABORTED" in request.failure or errors.append(request.url),
            )
            return page

        yield new_phone
        browser.close()
    assert errors == []


@pytest.fixture
def club():
    club = Club.create("ladder.db", timezone="UTC")
    club.add_players("Ann", "Bo", "Cy", "Di", "Boss")
    return club


@pytest.fixture
def phone_of(club, new_phone):
    """Gives a signed-in phone on a running server."""
    with served() as address, ExitStack() as pages:

        def phone_of(name, **options):
            page = new_phone(base_url=address, **options)
            pages.callback(page.close)
            page.goto("/sign-in")
            token = club.issue_links(name, organiser=name == "Boss").rows[0].token
            page.get_by_label("paste your link").fill(token)
            press(page, "Sign in")
            return page

        yield phone_of
