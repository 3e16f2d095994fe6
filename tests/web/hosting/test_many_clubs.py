"""One server for the clubs in a folder."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from werkzeug.test import create_environ

from ladder import Club
from ladder.web.hosting import jobs, many_clubs
from ladder.web.server.settings import Settings
from tests.effort import long_only
from tests.observing import summaries
from tests.store.freeze import fill
from tests.web.browsing import Browser, forwarding_to
from tests.web.serving import eventually, served

ANSWERS = {"name": "Ash Road", "game": "racket", "organiser": "Sec", "timezone": "UTC"}
SHEET = b"Date,Winner,Loser\n2020-03-01,A,B\n"


@pytest.fixture
def clubs(club, clock):
    """Oak and Elm, which start as copies of one club."""
    Path("clubs").mkdir()
    return [
        Club(shutil.copy("ladder.db", f"clubs/{name}.db"), clock=clock) for name in ("oak", "elm")
    ]


def host_with(**settings):
    shared = Settings("clubs", address="http://localhost", is_hosted=True, **settings)
    return many_clubs.Host(Path("clubs"), shared)


@pytest.fixture
def host(clubs):
    return host_with()


def organiser_of(host, club):
    browser, name = Browser(host), club.database.path.stem
    browser.open(f"/{name}/")
    browser.open_link(club.issue_links("Boss", organiser=True).rows[0].link)
    return browser


def test_an_organiser_sets_a_club_up_by_an_invitation_that_is_good_once(run, host):
    browser = Browser(host)
    assert browser.open("/ash/set-up").status == 404
    replaced, link = (run("host clubs --invite ash").stdout.strip() for _ in range(2))
    assert browser.open_link(replaced).status == 403
    page = browser.open_link(link).press("Create the club", **ANSWERS)
    assert (page.path.startswith("/ash/organise"), "Created Ash Road" in page.text) == (True, True)
    assert Club("clubs/ash.db").about().address == "http://localhost/ash"
    typed = {**ANSWERS, "token": link.partition("#")[2]}
    assert Browser(host).client.post("/ash/set-up", data=typed).status_code == 410
    assert "already" in run("host clubs --invite ash", exit_code=1).stderr
    Path("clubs/ash.db").unlink()
    assert Browser(host).client.post("/ash/set-up", data=typed).status_code == 404


def test_an_invitation_ends_once_a_club_is_there_by_any_means(run, host):
    link = run("host clubs --invite ash").stdout.strip()
    shutil.copy("ladder.db", "clubs/ash.db")
    assert Browser(host).open("/ash/").status == 200
    Path("clubs/ash.db").unlink()
    assert Browser(host).open(urlsplit(link).path).status == 404


def test_judging_a_large_request_neither_waits_for_a_club_nor_upgrades_it(host, clubs):
    token = clubs[0].add_organiser("Sec").rows[0].token
    fill("clubs/old.db", "0002")

    def largest(path, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return host.largest_body(create_environ(path, method="POST", headers=headers)) // 2**20

    asked = [("/oak/organise/restore", token), ("/oak/api/import", token), ("/old/enter", token)]
    assert [largest(*request) for request in asked] == [100, 10, 0]
    assert Club("clubs/old.db").upgraded
    with closing(sqlite3.connect("clubs/oak.db")) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        assert [largest("/oak/api/import", own) for own in (token, None)] == [10, 0]


def test_an_organiser_cannot_change_the_address_that_the_host_gives(host, clubs):
    form = organiser_of(host, clubs[0]).open("/oak/organise/do/set_address")
    assert form.press("Save", address="https://other.example").status == 403


def test_the_folder_keeps_its_address(run):
    run("host clubs --invite oak --address https://clubs.example/all")
    assert run("host clubs --invite elm").stdout.startswith("https://clubs.example/all/elm/set-up#")


@pytest.mark.parametrize("name", ["..", "../ladder", "%2e%2e%2fladder", "linked", "oak.db", "OAK"])
def test_a_name_reaches_nothing_but_its_own_file(run, host, name):
    Path("clubs/linked.db").symlink_to(Path("ladder.db").absolute())
    assert Browser(host).open(f"/{name}/").status == 404
    if name != "OAK":
        run(["host", "clubs", "--invite", name], exit_code=1)


def test_no_page_lists_the_clubs(host):
    pages = [Browser(host).open(path) for path in ("/", "/health", "/oka/")]
    assert [(page.status, "oak" in page.text) for page in pages] == [(200, False)] * 2 + [
        (404, False)
    ]


def test_clubs_share_no_token_cookie_upload_or_cache(host, clubs):
    oak, elm = clubs
    boss, other = (organiser_of(host, club) for club in clubs)
    page = boss.send_file(boss.open("/oak/organise/import"), "Read the file", SHEET, "club.csv")
    assert other.open(page.path.replace("/oak/", "/elm/")).status == 410
    page.press("Import")
    elm.record("C", "D")
    assert (summaries(oak), summaries(elm)) == (["A beat B"], ["C beat D"])
    assert boss.open("/elm/organise").status == 403
    assert boss.open_link(oak.issue_links("A").rows[0].link.replace("oak", "elm")).status == 403
    elm.issue_links("B")
    for club in clubs:  # Their latest entries are then alike, and a cache cannot go by those.
        club.add_players("Eve")
    assert oak.audit(last=1) == elm.audit(last=1)
    tops = [
        boss.client.get(f"/{name}/api/replay?k=20").json[0]["player"] for name in ("oak", "elm")
    ]
    assert tops == ["A", "C"]


def test_files_that_come_go_or_break_affect_only_themselves(host):
    browser = Browser(host)
    assert [browser.open(f"/{name}").status for name in ("oak", "elm", "old")] == [200, 200, 404]
    Path("clubs/oak.db").write_bytes(b"Not a club" * 200)
    fill("clubs/old.db", "0002")
    assert [browser.open(f"/{name}").status for name in ("oak", "elm", "old")] == [503, 200, 200]
    Path("clubs/elm.db").unlink()
    assert browser.open("/elm/").status == 404


def test_a_locked_club_takes_only_its_own_share_of_the_threads(host, monkeypatch):
    monkeypatch.setattr(many_clubs, "THREADS", 2)
    with closing(sqlite3.connect("clubs/oak.db")) as lock, ThreadPoolExecutor(5) as pool:
        lock.execute("BEGIN EXCLUSIVE")
        waiting = [pool.submit(Browser(host).open, "/oak/") for _ in range(5)]
        pages = as_completed(waiting)
        assert [page.result().status for page in islice(pages, 3)] == [503] * 3
        assert Browser(host).open("/elm/").status == 200
        lock.rollback()
        assert [page.result().status for page in pages] == [200] * 2


def test_a_club_at_its_limit_takes_no_more_and_can_still_be_read_and_taken_away(clubs):
    host = host_with(size_limit=1000)
    boss, token = organiser_of(host, clubs[0]), clubs[0].issue_links("A").rows[0].token
    boss.open("/oak/organise/do/revoke_links").press("Continue").press("Save")
    assert clubs[0].visitor(token) is None
    page = boss.open("/oak/organise/do/add_players").press("Save", names="Eve")
    assert ("past its limit" in page.text, len(clubs[0].players())) == (True, 5)
    form = boss.open("/oak/organise/safety").forms[0]
    with boss.client.post(form["action"], data=form["fields"]) as download:
        assert download.data.startswith(b"SQLite")


def test_each_club_gets_its_own_backups_and_messages(host, clubs, inbox, monkeypatch):
    monkeypatch.setattr(many_clubs, "_POLL_SECONDS", 0.01)
    Path("clubs/broken.db").write_bytes(b"Not a club" * 200)
    for club in clubs:
        club.add_channel(inbox.url(f"to={club.database.path.stem}@example.org"))
    with jobs.in_background(host.keep_up):
        for name in ("oak", "elm"):
            eventually(lambda name=name: next(Path(f"clubs/{name}.db.backups").glob("*.db")))
        clubs[1].record("C", "D")
        inbox.wait_for("C beat D")
    assert inbox.names() == ["elm"]


@long_only
def test_a_club_moves_to_a_real_host_in_a_browser(run, club):
    club.record("A", "B")
    link = run("host clubs --invite oak --address http://localhost").stdout.strip()
    with served("clubs", command="host") as address:
        boss = Browser(forwarding_to(address))
        page = boss.send_file(
            boss.open_link(link), "See what it holds", Path("ladder.db").read_bytes()
        )
        page = page.press("Restore this club", organiser="Boss")
        assert "Signed in as Boss, organiser" in page.text
        page = page.follow("Backups and checks", "Restore a backup")
        page = boss.send_file(page, "See what it holds", Path("ladder.db").read_bytes())
        assert "1 match" in page.text
    assert summaries(Club("clubs/oak.db")) == ["A beat B"]
