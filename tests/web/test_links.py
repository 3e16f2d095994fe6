"""Organisers, and links on the pages."""

import re

import pytest

from ladder import Club
from tests.observing import faults
from tests.refusals import refused
from tests.web.conftest import Phone
from tests.web.forms import open_page


@pytest.fixture
def sec(app, club):
    """An organiser who does not play."""
    return Phone(app, club.add_organiser("Sec").rows[0].token)


@pytest.fixture
def go(sec):
    return lambda *words: open_page(sec, "/organise").follow(*words)


def tokens(page):
    return re.findall(r"/sign-in#([\w-]{32})", page.text)


def roles(club):
    return {row.name: row.role for row in club.link_holders()}


def test_a_link_is_shown_once_and_a_reload_makes_no_other(club, clock, go, sec):
    member = go("Members", "A")
    page = member.press("Give them a link")
    (token,) = tokens(page)
    assert f"http://localhost/sign-in#{token}" in page.text
    assert "works only on this computer" in page.text
    assert "The Organise page says how to let phones in" in page.text
    assert "--" not in page.text.replace(token, "")
    assert tokens(member.press("Give them a link")) == [token]  # A double tap.
    shown = sec.get(page.path)
    assert (shown.headers["Cache-Control"], "<svg" in shown.text) == ("no-store", True)
    clock.advance(seconds=6)
    assert tokens(open_page(sec, page.path)) == tokens(member.press("Give them a link")) == []
    assert (club.visitor(token).name, club.about().address) == ("A", None)


def test_a_role_is_given_kept_and_taken_away(club, go):
    go("Members", "A", "Make them an organiser").press("Save")
    go("Members", "A", "Give a new link").press("Save")
    sheet = go("Links and organisers").press("Make a sheet for everyone")
    assert [club.visitor(each).organiser for each in tokens(sheet)] == [True, *[False] * 4]
    assert "an organiser's link for A" in sheet.text
    go("Members", "A", "Take the organiser's role away").press("Save")
    assert roles(club)["A"] == "player"
    go("Members", "A", "Revoke their link").press("Continue").press("Save")
    assert "A" not in roles(club)
    go("Links and organisers", "Sign everyone else out").press("Continue").press("Save")
    assert roles(club) == {"Sec": "organiser, not playing"}


def test_renewing_ones_own_link_keeps_one_in_and_ends_the_old(club, go, sec):
    assert sec.api("/actions/add_organiser", name="Sec").status_code == 200  # Its answer is lost.
    (token,) = tokens(go("Links and organisers", "New link").press("Save"))
    assert "Signed in as Sec" in go().text
    assert (club.visitor(sec.token), club.visitor(token).name) == (None, "Sec")


@pytest.mark.parametrize(
    ("method", "body"),
    [
        ("revoke_links", {"player": "Boss"}),
        ("issue_links", {"player": "Boss", "organiser": False}),
        ("retire_player", {"name": "Boss"}),
        ("merge_players", {"source": "Boss", "into": "A"}),
        ("undo", {"entry_id": 2}),
    ],
)
def test_the_only_organiser_cannot_lock_the_club(club, phone, method, body):
    answer = phone("Boss").api(f"/actions/{method}", **body)
    assert (answer.status_code, answer.json["code"]) == (400, "last_organiser")
    assert roles(club) == {"Boss": "organiser"}


def test_the_only_organiser_is_asked_before_signing_out(sec):
    asked = open_page(sec, "/downloads").press("Sign out")
    assert "Signed in as Sec" in asked.text
    assert "Signed in" not in asked.press("Sign out anyway").text


def test_the_api_answers_with_the_links(club, sec):
    (answer,) = sec.api("/actions/issue_links", player="B", organiser=True).json
    assert club.visitor(answer["links"][0]["token"])[1:3] == ("B", True)


def test_an_organiser_who_does_not_play_enters_and_settles_results(club, sec, phone):
    club.add_competition("Ladder", kind="challenge")
    club.add_competition("Boxes", kind="boxes")
    body = {"sides": ["A", "B"], "request_key": "one", "friendly": True}
    assert [sec.api("/matches", **body).status_code for _ in range(2)] == [201, 200]
    form = open_page(sec, "/enter")
    assert "In Ladder" in form.text
    entered = form.press("Enter result", player="C", opponent="D", result="won", counts="friendly")
    assert "C beat D" in entered.text
    assert (club.result_state(1).reporter, club.audit()[-1].actor) == ("Sec", "Sec (web)")
    assert phone("B").api("/matches/1/dispute", reason="no").status_code == 200
    phone("A").api("/matches", sides=["A", "C"], friendly=True)
    assert sec.api("/matches/3/dispute", reason="I saw it").status_code == 200
    assert [row.player for row in club.result_state(3).disputes] == ["Sec"]
    assert sec.api("/matches/3/confirm").json[0]["status"] == "counted"
    sec.api("/matches/1/confirm")
    for path in ("/", "/ladder", "/predict", "/enter", "/organise/members"):
        page = open_page(sec, path)
        assert (page.status, len(re.findall(r"\bSec\b", page.text))) == (200, 1), (
            path
        )  # The footer.
    assert faults(club) == []


def test_a_namesake_is_not_handed_the_role(club, sec):
    with refused("name_taken"):
        club.add_organiser("a")
    club.add_players("Sec")
    assert not club.issue_links("Sec").rows[0].organiser
    assert club.visitor(sec.token).organiser


def test_a_restore_keeps_organisers_and_who_may_read(club):
    club.backup("before.db")
    token = club.add_organiser("Sec").rows[0].token
    club.set_league(readers="members")
    Club.restore("before.db", db="ladder.db")
    assert (club.visitor(token).name, club.about().readers) == ("Sec", "members")


def test_in_the_terminal(club, run):
    assert "--not-playing" in run("player link Sec --organiser", exit_code=1).stderr
    (lost,) = run.rows("player link Sec --not-playing")
    (new,) = run.rows("player link sec")
    assert (club.visitor(lost["token"]), club.visitor(new["token"]).organiser) == (None, True)
    assert "does not play" in run("player link Sec --no-organiser", exit_code=1).stderr
    given = ("--organiser", "", "--no-organiser", "")
    kept = [run.rows(f"player link A {each}")[0]["organiser"] for each in given]
    assert kept == [True, True, False, False]
    assert "organiser, not playing" in run("player link --list").stdout
    run("player link Sec --revoke")
    assert roles(club) == {"A": "player"}


def test_an_organiser_who_does_not_play_is_asked_for_the_challenger(app, club):
    club.add_competition("Rungs", "A", "B", kind="challenge", order="given")
    sec = Phone(app, club.add_organiser("Sec").rows[0].token)
    assert sec.api_get("/targets").json["code"] == "missing"
    assert sec.api("/challenges", defender="A").json["field"] == "challenger"
    assert sec.api("/challenges", challenger="B", defender="A").status_code == 201


def test_the_holders_can_be_asked_for_among_some_players(club):
    club.issue_links()
    club.add_organiser("Sec")
    club.revoke_links("B")
    assert [row.name for row in club.link_holders(["C", "B", "A", "Sec"])] == ["A", "C"]
