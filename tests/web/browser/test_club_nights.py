"""A padel evening and a pool night, in real Chromium at phone size."""

from collections import Counter
from datetime import UTC, datetime, timedelta

from tests.observing import faults, points
from tests.web.browser.tapping import follow, needs_browser, press
from tests.web.browser.test_members import is_sound
from tests.web.browser.test_seasons import fill

pytestmark = needs_browser


def on_court(club, number):
    rows = club.fixtures(competition="Padel", round=number)
    return [name for row in rows for name in f"{row.side1} + {row.side2}".split(" + ")]


def enter_court(page, court, score):
    card = page.locator(".court", has_text=f"Court {court}")
    card.locator("[name=first]").fill(score)
    press(page, f"Enter the score of court {court}")


def test_a_padel_evening_of_fourteen_on_three_courts_with_a_latecomer(club, phone_of, new_phone):
    names = [f"Player {letter}" for letter in "ABCDEFGHIJKLMN"]
    club.add_players(*names)
    latecomer, page = names.pop(), phone_of("Boss")
    follow(page, "Organise", "Competitions", "A social evening")
    fill(page, name="Padel", sides="\n".join(names), courts="3", rounds="4", total="24")
    press(page, "Save")
    assert is_sound(page)

    screen = new_phone()
    screen.clock.install()
    screen.goto(page.url)
    player = phone_of(on_court(club, 1)[0])
    player.goto("/competition?name=Padel")
    assert player.locator(".court form").count() == 1
    enter_court(player, 1, "25")
    assert "add up to 24" in player.get_by_role("alert").inner_text()
    enter_court(player, 1, "15")
    screen.clock.fast_forward(5000)
    screen.locator(".court .winner", has_text="15").wait_for()
    assert is_sound(screen)

    page.reload()
    for number in range(1, 5):
        if number == 2:
            follow(page, "Someone arrives")
            fill(page, side=latecomer)
            press(page, "Save")
        for court in range(1 + (number == 1), 4):
            assert page.get_by_role("heading", name=f"Round {number} of 4").count() == 1
            enter_court(page, court, str(9 + number + court))
    screen.clock.fast_forward(5000)
    screen.get_by_role("heading", name="Round 4 of 4").wait_for()
    screen.close()

    games = Counter(name for number in range(1, 5) for name in on_court(club, number))
    assert latecomer in on_court(club, 2)
    assert {games[name] for name in names} == {3, 4}
    assert sum(points(club, "Padel").values()) == 12 * 48
    assert is_sound(page)
    assert faults(club) == []


def fill_rubber(page, number, first, second, winner, score=""):
    rubber = page.get_by_role("group", name=f"Rubber {number}")
    for side, players in enumerate((first, second)):
        for at, name in enumerate(players):
            rubber.locator(f"[name=player-{number}-{side}]").nth(at).select_option(name)
    rubber.get_by_role("radio", name=winner).check()
    rubber.get_by_label("Score").fill(score)


def test_a_pool_night_with_one_rubber_corrected_a_week_later(club, phone_of):
    night, boss = datetime.now(UTC).date() - timedelta(7), phone_of("Boss")
    for name, players in (("Crown", ["Ann", "Bo"]), ("Anchor", ["Cy", "Di"])):
        follow(boss, "Organise", "Competitions", "Squads", "Add a squad")
        fill(boss, name=name, players="\n".join(players), captain=players[0])
        press(boss, "Save")
    options = {"scorecard": "2s,1d", "order": "given", "on": night}
    club.add_competition("Pool", "Crown", "Anchor", kind="round-robin", **options)

    ann = phone_of("Ann")
    ann.goto("/competition?name=Pool")
    ann.get_by_role("main").get_by_role("link", name="Enter").first.tap()
    fill_rubber(ann, 1, ["Ann"], ["Cy"], "Crown")
    ann.get_by_text("A new player, another rubber").tap()
    ann.get_by_label("New player for Crown").fill("Eve")
    press(ann, "Add to the menus")
    fill_rubber(ann, 2, ["Eve"], ["Di"], "Anchor", "3-1")
    fill_rubber(ann, 3, ["Ann", "Bo"], ["Cy", "Di"], "Crown")
    ann.get_by_label("Day, if not today").fill(str(night))
    assert is_sound(ann)
    press(ann, "Send the card")
    assert club.matches() == []

    cy = phone_of("Cy")
    cy.goto("/")
    assert "Crown beat Anchor 2-1" in cy.inner_text("main")
    follow(cy, "See the card")
    assert is_sound(cy)
    press(cy, "Confirm the card")
    assert points(club, "Pool") == {"Crown": 3, "Anchor": 0}

    boss.goto("/card?fixture=1")
    boss.get_by_text("Correct the card").tap()
    boss.get_by_role("group", name="Rubber 1").get_by_role("radio", name="Anchor").check()
    press(boss, "Save the card")
    assert "Anchor beat Crown 2-1" in boss.inner_text("main")
    press(boss, "Save")
    assert points(club, "Pool") == {"Anchor": 3, "Crown": 0}
    assert [(row.match, row.date) for row in club.matches()] == [(at, night) for at in (1, 2, 3)]
    follow(boss, "Pool", "Averages")
    assert [row.player for row in club.averages("Pool")] == ["Bo", "Ann", "Cy", "Di", "Eve"]
    assert "100.0%" in boss.locator("tbody tr").first.inner_text()
    assert is_sound(boss)
    assert faults(club) == []
