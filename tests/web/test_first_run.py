"""Setting a club up in the browser."""

import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

import pytest
from werkzeug.test import Client

from ladder import Club, StorageError
from ladder.club.set_up import SetUpAnswers, is_vacant, set_up
from ladder.web.hosting.club_server import ClubServer
from ladder.web.hosting.set_up import link_token
from ladder.web.server.settings import Settings
from tests.observing import faults
from tests.refusals import refused
from tests.web.forms import open_page

ANSWERS = {"name": "Oak Lane", "game": "racket", "organiser": "Sec", "timezone": "Europe/Paris"}


@pytest.fixture
def server():
    return ClubServer(Settings("ladder.db"))


def opened(server, token):
    return open_page(SimpleNamespace(client=Client(server)), "/").press("Continue", token=token)


def test_only_the_link_sets_the_club_up(server):
    assert opened(server, "guess").status == 403
    assert Client(server).post("/set-up", data=ANSWERS).status_code == 403
    assert not Path("ladder.db").exists()


def test_a_mistake_or_a_double_tap_does_not_spend_the_link(server):
    form = opened(server, f"http://localhost/set-up#{link_token('ladder.db')}")
    form = form.press("Create the club", **ANSWERS, players="Ann\r\nann")
    assert (form.status, "named twice" in form.text, Path("ladder.db").exists()) == (
        400,
        True,
        False,
    )
    typed = form.forms[0]["fields"] | {"players": "Ann\r\n\r\nBo", "plays": None}
    lost = Client(server).post("/set-up", data=typed | {"then": "import"})
    assert lost.location.startswith("/organise/import?")
    for _ in range(2):
        assert "Signed in as Sec, organiser" in form.press("Create the club").text
    assert [row.player for row in Club("ladder.db").players()] == ["Ann", "Bo"]
    assert Client(server).post("/set-up", data=typed).status_code == 410


@pytest.mark.parametrize(
    ("game", "setting", "value", "k"),
    [
        ("chess", "sport", "chess", 20),
        ("football", "players_are", "teams", 30),
        ("football", "sport", "football", 30),
        ("golf", "lowest_wins", True, 32),
        ("racket", "win_points", 1, 32),
        ("other", "win_points", 3, 32),
    ],
)
def test_what_it_plays_chooses_its_settings(db, game, setting, value, k):
    assert is_vacant(db)
    _, token = set_up(db, SetUpAnswers("Oak", game, "UTC", "Ann", plays=True, members_only=True))
    club = Club(db)
    assert (getattr(club.about().league, setting), club.rules_now().k) == (value, k)
    assert (club.visitor(token)[:3], club.about().readers) == ((1, "Ann", True), "members")
    assert (is_vacant(db), faults(club)) == (False, [])


def test_a_place_that_cannot_hold_a_club_is_refused_at_once():
    with refused("cannot_write", kind=StorageError):
        is_vacant("no/ladder.db")


def test_a_service_can_always_pass_new():
    def first_line(use):
        command = [sys.executable, "-m", "ladder", "serve", "--new", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                return use(server.stdout.readline())
            finally:
                server.terminate()

    def set_it_up(link):
        address, token = link.strip().split("#")
        body = urlencode({**ANSWERS, "token": token}).encode()
        with build_opener(HTTPCookieProcessor()).open(address, body) as page:
            return page.read().decode()

    assert "Created Oak Lane" in first_line(set_it_up)
    assert re.fullmatch(r"Oak Lane is at http://127.0.0.1:\d+/\n", first_line(str))
    assert len(list(Path("ladder.db.backups").glob("*.db"))) == 1
