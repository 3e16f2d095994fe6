"""Real Chromium, which LADDER_TEST_CHROMIUM names, and what a finger does in it."""

import os

import pytest

CHROMIUM = os.environ.get("LADDER_TEST_CHROMIUM")
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="LADDER_TEST_CHROMIUM names no browser")


def next_page(control):
    """Wait for the page that a button or link leads to, once it is used within the block.

    Playwright's `expect_navigation` would also end when a script of this page changes the history.
    """
    control.wait_for()
    control.page.wait_for_load_state()
    return control.page.expect_event("load")


def press(page, label):
    button = page.get_by_role("button", name=label)
    with next_page(button):
        button.tap()


def double_tap(page, label):
    """Send a form twice, as a phone does whose first answer is slow to come."""
    button = page.get_by_role("button", name=label, exact=True)
    fields = button.evaluate("b => [...new FormData(b.form, b)]")
    action = button.evaluate("b => b.hasAttribute('formaction') ? b.formAction : b.form.action")
    assert page.request.post(action, form=dict(fields)).ok
    press(page, label)
    assert page.get_by_role("alert").count() == 0


def follow(page, *labels):
    for label in labels:
        link = page.get_by_role("link", name=label).first
        with next_page(link):
            link.tap()


def serious_faults(page):
    from axe_playwright_python.sync_playwright import Axe

    return [
        (page.url, fault["id"], fault["nodes"][0]["html"])
        for fault in Axe().run(page).response["violations"]
        if fault["impact"] in ("serious", "critical")
    ]
