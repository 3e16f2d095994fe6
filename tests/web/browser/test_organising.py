"""The organiser's main flows in real Chromium at phone size, and axe-core on every kind of page."""

from pathlib import Path

import pytest

from ladder import Club
from tests.observing import ratings, signed_in, summaries
from tests.web.browser.tapping import double_tap, follow, needs_browser, press, serious_faults
from tests.web.serving import served

pytestmark = needs_browser


def test_a_club_goes_from_an_empty_folder_to_a_table(new_phone):
    rows = [f"2026-01-{day:02},Ann,Bo,{'a long note ' * 80}" for day in range(1, 29)] * 2
    Path("spring.csv").write_text("\n".join(["date,winner,loser,note", *rows]))
    with served("--new") as link, new_phone() as page:
        page.goto(link)
        page.get_by_label("The club's name").fill("Riverside")
        page.get_by_label("A racket sport").tap()
        page.get_by_label("Your name").first.fill("Sam")
        assert serious_faults(page) == []
        press(page, "Create it and upload results")
        page.get_by_label("The file").set_input_files("spring.csv")
        press(page, "Read the file")
        page.reload()
        assert (serious_faults(page), Club().matches()) == ([], [])
        double_tap(page, "Import")
        page.reload()
        follow(page, "Table")
        assert "Ann" in page.get_by_role("row").nth(1).inner_text()
    assert (len(Club().matches()), list(ratings(Club()))) == (56, ["Ann", "Bo"])


def test_a_club_night_is_saved_once_whatever_is_pressed(club, phone_of):
    page = phone_of("Boss")
    follow(page, "Organise", "Club night")
    for at, (winner, loser) in enumerate([("Ann", "Bo"), ("Cy", "Newt")], 1):
        page.locator(f"[name=first-{at}]").fill(winner)
        page.locator(f"[name=second-{at}]").fill(loser)
    page.get_by_role("button", name="Save results").tap()
    page.get_by_label("Add Newt as a new player").tap()
    assert serious_faults(page) == []
    double_tap(page, "Save results")
    page.reload()
    assert summaries(club) == ["Ann beat Bo", "Cy beat Newt"]
    press(page, "Undo")
    press(page, "Save")
    assert summaries(club) == []


def test_a_change_of_the_past_is_seen_first_and_again_if_the_page_is_stale(club, phone_of):
    club.record("Ann", "Bo")
    page = phone_of("Boss")
    follow(page, "Organise", "Leagues, seasons and rules", "Rate all history under other rules")
    page.locator("[name=k]").fill("10")
    press(page, "Continue")
    page.go_back()
    page.locator("[name=k]").fill("16")
    press(page, "Continue")
    assert serious_faults(page) == []
    club.record("Cy", "Di")
    press(page, "Save")
    assert "has changed" in page.get_by_role("alert").inner_text()
    assert ratings(club)["Ann"] == 1516
    double_tap(page, "Save")
    page.reload()
    assert serious_faults(page) == []
    assert (ratings(club)["Cy"], [row.action for row in club.audit()].count("replay")) == (1508, 1)


PAGES = """
    / /?by=points /?since=2026-01-01 /players /player?name=Ann&vs=Bo /matches /matches/1
    /predict?a=Ann&b=Bo /what-if?k=16 /downloads /ladder /challenges/1 /competitions /embed/code
    /competition?name=Boxes /competition?name=Cup /competition/fixtures?name=Boxes /enter /embed
    /matches/2/edit /audit /organise /organise/matches /organise/members /organise/member?name=Ann
    /organise/league /organise/competitions /organise/competition?name=Boxes /organise/links
    /organise/chat
    /organise/notifications /organise/safety /organise/import /organise/night?competition=Cup
    /organise/do/add_competition?kind=boxes /organise/do/set_league
"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault(club, phone_of, scheme):
    club.add_competition("Squash", kind="challenge")
    club.add_competition("Boxes", kind="boxes", group_size=3)
    club.record("Ann", "Bo", score="3-1")
    club.add_competition("Cup", kind="knockout")
    club.issue_challenge("Di", "Cy")
    signed_in(club, "Cy").report_result(["Cy", "Boss"], {"friendly": True})
    signed_in(club, "Boss").dispute_match(2, score="1-3", reason="I won")
    page, faults = phone_of("Boss", color_scheme=scheme), []
    for path in PAGES.split():
        assert page.goto(path).ok, path
        faults += serious_faults(page)
    assert faults == []
    page.evaluate("document.body.append(document.createElement('input'))")
    assert [rule for _, rule, _ in serious_faults(page)] == ["label"]
