"""From a poster to a confirmed result, in real Chromium at phone size."""

import re
from datetime import date, timedelta

from tests.observing import faults, statuses
from tests.web.browser.tapping import follow, needs_browser, press, serious_faults
from tests.web.browser.test_swiss import fits

pytestmark = needs_browser


def is_sound(page):
    return (serious_faults(page), fits(page)) == ([], True)


def test_from_a_poster_to_a_confirmed_result(club, phone_of, new_phone, inbox):
    boss = phone_of("Boss")
    site = re.match("http://[^/]+", boss.url)[0]
    club.set_league(timezone="Europe/London")
    club.edit_player("Ann", email="ann@example.org", phone="07700 900001")
    inbox.serve(club, site)
    club.mail_invitations()
    link = club.invite_newcomers().link

    eve, ann = new_phone(), new_phone()
    eve.goto(link)
    eve.get_by_label("Your name").fill("Eve")
    eve.get_by_label("Phone number").fill("07700 900002")
    eve.get_by_label("Opponents").tap()
    assert is_sound(eve)
    press(eve, "Ask to join")

    boss.goto("/organise")
    press(boss, "Let in")
    boss.goto("/organise/do/add_competition?kind=boxes")
    boss.get_by_label("Name", exact=True).fill("Autumn")
    boss.get_by_role("textbox", name="Entrants").fill("Ann\nEve")
    boss.get_by_label("A score counts").select_option("games")
    for step in ("Make a draft", "Publish", "Save"):
        press(boss, step)

    # Ann has a new phone, and asks for a link. Opening it signs nobody in.
    ann.goto(f"{site}/sign-in")
    ann.get_by_label("mail address").fill("ann@example.org")
    press(ann, "Mail me a link")
    ann.goto(inbox.wait_for(r"http\S+by-mail#\S+"))
    assert ann.context.cookies() == []
    press(ann, "Sign in on this device")
    press(ann, "Opponents")

    follow(eve, "Look again")
    assert eve.get_by_role("link", name="Call Ann").get_attribute("href") == "tel:+447700900001"
    assert is_sound(eve)
    follow(eve, "Arrange the match with Ann")
    eve.get_by_label("A time").fill(f"{date.today() + timedelta(3)}T19:30")
    press(eve, "Propose")
    ann.reload()
    follow(ann, "Answer the proposal of Eve")
    assert is_sound(ann)
    press(ann, "19:30")
    assert str(club.fixture(1).time) == "19:30:00"

    eve.goto(site)
    follow(eve, "Enter the result of")
    eve.get_by_label("I won").tap()
    eve.locator("[name=score]").fill("3-1")
    press(eve, "Enter")
    ann.goto(site)
    press(ann, "Confirm")
    assert (statuses(club), club.fixture(1).winner, faults(club)) == (["counted"], "Eve", [])
    follow(ann, "Your page")
    assert is_sound(ann)
    for page in (eve, ann):
        page.close()
