"""Real Chromium, which LADDER_TEST_CHROMIUM names, and what a finger does in it."""

import os

import pytest

CHROMIUM = os.environ.get("LADDER_TEST_CHROMIUM")
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="LADDER_TEST_CHROMIUM names no browser")


def press(page, label):
    with page.expect_navigation():
        page.get_by_role("button", name=label).tap()


def double_tap(page, label):
    """Send a form twice, as a phone does whose first answer is slow to come."""
    button = page.get_by_role("button", name=label, exact=True)
    fields = button.evaluate("b => [...new FormData(b.form, b)]")
    action = button.evaluate("b => b.hasAttribute('formaction') ? b.formAction : b.form.action")
    assert page.request.post(action, form=dict(fields)).ok
    press(page, label)
    assert page.get_by_role("alert").count() == 0
