"""Take the manual's pictures, of invented clubs: `python -m tests.pictures`.

It follows the browser steps of the walk-throughs, so it fails if one of their buttons is renamed.
It needs the browser that LADDER_TEST_CHROMIUM names.
"""

import base64
import re
import tempfile
from contextlib import chdir, contextmanager
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from random import Random

from playwright.sync_api import sync_playwright

from ladder import Club
from tests.web.browser.tapping import CHROMIUM, next_page
from tests.web.serving import served

PICTURES = Path(__file__).resolve().parents[1] / "docs/pictures"
PHONE, LAPTOP = {"width": 360, "height": 600}, {"width": 720, "height": 700}
TEAMS = ("Ashby", "Brook", "Crale", "Dunn Rovers", "Elmstead", "Fenwick", "Garth", "Holm United")
SHEET = """Date,Winner,Loser,Score
14/09/2026,Maya,Owen,3-1
14/09/2026,Priya,Quinn,3-0
21/09/2026,Owen,Priya,3-2
"""
MEMBERS = """Name,Rating,Games
Ana,1920,200
Boris,1780,85
Chidi,1650,40
Dara,1540,12
Elif,,
"""


def football_league():
    """Write a season that is two thirds played."""
    club, random = Club.create(name="Sunday League (invented)", preset="football"), Random(3)
    club.set_league(sport="football", players_are="teams")
    club.add_players(*TEAMS)
    first_day = date.today() - timedelta(60)
    club.add_competition(
        "Division 1", kind="round-robin", meetings=2, every=7, up=1, down=2, on=first_day
    )
    for each in club.fixtures(overdue=True):
        goals = random.choice([0, 1, 1, 2, 2, 3]), random.choice([0, 0, 1, 1, 2, 3])
        club.record(each.side1, each.side2, score=goals, on=each.date)


@contextmanager
def new_folder():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


def opened(browser, address, size, link=None, **options):
    page = browser.new_context(base_url=address, viewport=size, **options).new_page()
    if link:
        page.goto(link.rows[0].link)
        page.get_by_text("Signed in").wait_for()
    return page


def phone_of(name, organiser):
    address = "/".join(organiser.url.split("/")[:3])
    link = Club().issue_links(name, address=address)
    return opened(organiser.context.browser, address, PHONE, link)


def follow(page, *labels):
    for label in labels:
        link = page.get_by_role("link", name=label).first
        with next_page(link):
            link.click()


def press(page, *labels):
    for label in labels:
        button = page.get_by_role("button", name=label).first
        with next_page(button):
            button.click()


def field(page, label):
    return page.locator("main").get_by_label(re.compile(rf"^\s*{label}")).first


def fill(page, values):
    for label, value in values.items():
        field(page, label).fill(value)


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)
    press(page, "Read the file")


def describe_club(page, name, sport, players=(), organiser=None):
    """Fill in the set-up page. An organiser who is named plays too."""
    fill(page, {"The club's name": name, "Your name": organiser or "Sam"})
    fill(page, {"Its players or teams": "\n".join(players)})
    field(page, sport).check()
    field(page, "I play too").set_checked(bool(organiser))


def start_competition(page, kind, values):
    follow(page, "Organise", "Competitions", kind)
    fill(page, values)


def without_receipt(page):
    page.goto(re.sub(r"&receipt=[^&#]*", "", page.url))
    return page.screenshot()


def office(page):
    describe_club(page, "Third floor", "A racket sport", ["Bob", "Carol", "Dev"], "Alice")
    page.evaluate("scrollTo(0, 0)")
    shot = page.screenshot()
    press(page, "Create the club")
    follow(page, "Organise", "Club night")
    fill(page, {"Winner": "Carol", "Loser": "Dev"})
    press(page, "Save results")
    follow(page, "Table", "Matches", "Carol beat Dev", "Edit or void")
    press(page, "Swap", "Save")
    follow(page, "Organise", "Links and organisers")
    press(page, "Make a sheet for everyone")
    return [shot]


def squash_club(page):
    players = ["Ann", "Bob", "Cat", "Dev", "Eve", "Fay", "Gil", "Hal"]
    describe_club(page, "Riverside Squash", "A racket sport", players)
    press(page, "Create the club")
    follow(page, "Leagues, seasons and rules", "Change the settings")
    field(page, "Sport").select_option("squash")
    press(page, "Save")
    start_competition(
        page, "A challenge ladder", {"Name": "Ladder", "Entrants": "\n".join(players)}
    )
    field(page, "Seeds").select_option(label="As listed")
    press(page, "Save")
    sizes = {"Size of a box": "4", "Going up": "1", "Going down": "1"}
    start_competition(page, "Boxes", {"Name": "March", **sizes})
    field(page, "A score counts").select_option("games")
    press(page, "Make a draft")
    shot = without_receipt(page)
    press(page, "Publish", "Save")
    follow(page, "Start the next cycle")
    press(page, "Make a draft")
    return [shot]


def chess_club(page):
    describe_club(page, "Rook Street", "Chess")
    press(page, "Create the club")
    follow(page, "Members", "Import a list")
    upload(page, "members.csv", MEMBERS)
    press(page, "Import")
    start_competition(page, "A Swiss", {"Name": "Open", "Rounds": "3"})
    press(page, "Make a draft", "Publish", "Save")
    without_receipt(page)
    page.locator("[name=board-1][value='1-0']").check()
    page.locator("[name=board-2][value='½-½']").check()
    shot = scrolled_to(page, "h2:has-text('Round 1')")
    press(page, "Save the results", "Pair round 2", "Publish round 2")
    follow(page, "Ratings", "Period")
    fill(page, {"From": date.today().isoformat()})
    press(page, "Show")
    return [shot]


def football(page):
    describe_club(page, "Sunday League", "Football", TEAMS[:4])
    press(page, "Create the club")
    rounds = {"Meetings": "2", "Days between rounds": "7", "Going down": "1"}
    start_competition(page, "A season of fixtures", {"Name": "League", **rounds})
    press(page, "Make a draft", "Publish", "Save")
    shot = without_receipt(page)
    follow(page, "See the table", "Put it on a website")
    return [shot]


def padel_evening(page):
    players = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy"]
    describe_club(page, "Thursday padel", "A racket sport", players)
    press(page, "Create the club")
    evening = {"Name": "Thursday", "Rounds": "5", "Courts": "2", "Total": "24"}
    start_competition(page, "A social evening", evening)
    press(page, "Save")
    page.locator("main [name=first]").first.fill("15")
    press(page, "Enter")
    shot = without_receipt(page)
    follow(page, "Someone arrives")
    fill(page, {"Who": "Jo"})
    field(page, "Add").check()
    press(page, "Save")
    page.locator("main").get_by_role("link", name="More").first.click()
    page.get_by_text("Entrants, points and rules").click()
    follow(page, "Close")
    press(page, "Continue", "Save")
    return [shot]


def pool_league(page):
    describe_club(page, "Town pool league", "Something else")
    press(page, "Create the club")
    for name, players in {"Crown": ["Ann", "Bo"], "Anchor": ["Cy", "Di"]}.items():
        follow(page, "Organise", "Competitions", "Squads", "Add a squad")
        fill(page, {"Name": name, "Players": "\n".join(players)})
        fill(page, {"Captain": players[0], "Venue": f"The {name}"})
        field(page, "Add").check()
        press(page, "Save")
    season = {"Meetings": "2", "Days between rounds": "7", "Scorecard": "2s,1d"}
    start_competition(
        page, "A season of fixtures", {"Name": "Pool", "Entrants": "Crown\nAnchor", **season}
    )
    press(page, "Make a draft", "Publish", "Save")
    home = phone_of("Ann", page)
    home.locator("main").get_by_role("link", name="Enter").first.click()
    for menu, player in enumerate(["Ann", "Cy", "Bo", "Di", "Ann", "Bo", "Cy", "Di"]):
        home.locator("main select").nth(menu).select_option(label=player)
    for rubber, winner in enumerate(["first", "second", "first"], 1):
        home.locator(f"[name=winner-{rubber}][value={winner}]").check()
    home.evaluate("scrollTo(0, 0)")
    filled = home.screenshot()
    press(home, "Send the card")
    away = phone_of("Cy", page)
    follow(away, "See the card")
    asked = away.screenshot()
    press(away, "Confirm the card")
    follow(away, "← Pool", "Averages")
    return [filled, asked]


def shared_spreadsheet(page):
    describe_club(page, "Monday Club", "A racket sport")
    press(page, "Create it and upload results")
    upload(page, "results.csv", SHEET)
    shot = page.screenshot()
    press(page, "Import")
    follow(page, "Organise", "Import a file")
    upload(page, "results.csv", SHEET.replace("Maya,Owen", "Owen,Maya"))
    follow(page, "Follow the sheet")
    press(page, "Import")
    return [shot]


WALK_THROUGHS = {
    "set-up.png": office,
    "boxes.png": squash_club,
    "swiss.png": chess_club,
    "fixtures.png": football,
    "padel.png": padel_evening,
    "card.png": pool_league,
    "import.png": shared_spreadsheet,
}


def scrolled_to(page, selector):
    page.locator(selector).first.evaluate("top => { top.scrollIntoView(); scrollBy(0, -14) }")
    return page.screenshot()


def taken(page, path):
    page.goto(path)
    return scrolled_to(page, "h1")


def three_phones(browser):
    small = partial(opened, browser, size=PHONE, device_scale_factor=0.75)
    with new_folder():
        club = Club.demo()
        with served() as address:
            ratings = taken(small(address), "/")
            link = club.issue_links("Noor", address=address)
            phone = small(address, link=link, color_scheme="dark")
            ladder = taken(phone, "/competition?name=Ladder")
    with new_folder():
        football_league()
        with served() as address:
            season = taken(small(address), "/competition?name=Division+1")
    return [ratings, ladder, season]


def side_by_side(browser, shots, name):
    images = "".join(
        f'<img src="data:image/png;base64,{base64.b64encode(shot).decode()}">' for shot in shots
    )
    page = browser.new_page()
    page.set_content(
        f'<div style="display:inline-flex;gap:12px;padding:12px;background:#c9d1cf">{images}'
    )
    page.locator("div").screenshot(path=PICTURES / name)


def main():
    with sync_playwright() as playwright:
        options = ["--disable-quic", "--disable-lcd-text"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=options)
        side_by_side(browser, three_phones(browser), "phones.png")
        for name, walk_through in WALK_THROUGHS.items():
            with new_folder(), served("--new") as link:
                page = opened(browser, link, LAPTOP)
                page.goto(link)
                side_by_side(browser, walk_through(page), name)


if __name__ == "__main__":
    main()
