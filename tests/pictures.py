"""Take the README's pictures, of invented clubs: `python -m tests.pictures`.

It needs the browser that LADDER_TEST_CHROMIUM names.
"""

import base64
import tempfile
from contextlib import chdir, contextmanager
from datetime import date, timedelta
from pathlib import Path
from random import Random

from playwright.sync_api import sync_playwright

from ladder import Club
from tests.web.browser.tapping import CHROMIUM
from tests.web.serving import served

DOCS = Path(__file__).resolve().parents[1] / "docs"
PHONE, LAPTOP = {"width": 360, "height": 700}, {"width": 1104, "height": 700}
TEAMS = ("Ashby", "Brook", "Crale", "Dunn Rovers", "Elmstead", "Fenwick", "Garth", "Holm United")
SHEET = """Date,Winner,Loser,Score
13/01/2026,Noor,Tomasz,3-2
13/01/2026,Priya,Kwame,3-0
20/01/2026,Wren,Astrid,3-1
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
    page = browser.new_context(
        base_url=address, viewport=size, device_scale_factor=1.5, **options
    ).new_page()
    if link:
        page.goto(link.rows[0].link)
        page.get_by_text("Signed in").wait_for()
    return page


def taken(page, path):
    page.goto(path)
    return page.screenshot()


def upload(page):
    page.goto("/organise")
    page.get_by_role("link", name="Import a file").click()
    sheet = {"name": "january.csv", "mimeType": "text/csv", "buffer": SHEET.encode()}
    page.locator("input[type=file]").set_input_files(sheet)
    with page.expect_navigation():
        page.locator("main button").first.click()
    return page.screenshot()


def side_by_side(browser, shots, name):
    images = "".join(
        f'<img height=700 src="data:image/png;base64,{base64.b64encode(each).decode()}">'
        for each in shots
    )
    page = browser.new_page(device_scale_factor=1.5)
    page.set_content(
        f'<div style="display:inline-flex;gap:12px;padding:12px;background:#c9d1cf">{images}'
    )
    page.locator("div").screenshot(path=DOCS / name)


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        with new_folder():
            club = Club.demo()
            with served() as address:
                ratings = taken(opened(browser, address, PHONE), "/")
                link = club.issue_links("Noor", address=address)
                phone = opened(browser, address, PHONE, link, color_scheme="dark")
                ladder = taken(phone, "/competition?name=Ladder")
                laptop = opened(browser, address, LAPTOP, club.add_organiser("Secretary"))
                organising = upload(laptop)
        with new_folder():
            football_league()
            with served() as address:
                season = taken(opened(browser, address, PHONE), "/competition?name=Division+1")
        side_by_side(browser, [ratings, ladder, season], "phones.png")
        side_by_side(browser, [organising], "organising.png")


if __name__ == "__main__":
    main()
