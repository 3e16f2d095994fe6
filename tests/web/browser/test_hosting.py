"""Moving a club to a host, and on to a home screen, in real Chromium at phone size."""

from pathlib import Path

from ladder.web.hosting.many_clubs import invite
from tests.web.browser.tapping import needs_browser, press
from tests.web.browser.test_members import is_sound
from tests.web.serving import served

pytestmark = needs_browser


def test_a_club_moves_to_a_host_and_can_go_on_a_home_screen(club, new_phone):
    club.set_league(club_name="Oak Lane", readers="members")
    Path("clubs").mkdir()
    with served("clubs", command="host") as address, new_phone(base_url=address) as page:
        page.goto(invite(Path("clubs").absolute(), "oak"))
        page.get_by_label("The backup").set_input_files("ladder.db")
        press(page, "See what it holds")
        assert is_sound(page)
        page.get_by_label("Your name").fill("Boss")
        press(page, "Restore this club")
        assert page.get_by_text("Signed in as Boss, organiser").is_visible()
        assert is_sound(page)

        read = page.context.new_cdp_session(page).send("Page.getAppManifest")
        assert (read["errors"], read["manifest"]["name"]) == ([], "Oak Lane")
        page.goto(read["manifest"]["startUrl"])
        assert (page.url, "Signed in as Boss" in page.content()) == (f"{address}/oak/", True)
