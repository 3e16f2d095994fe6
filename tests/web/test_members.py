"""Members' own pages, their ways in, and who is shown their details."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from ladder.web.organise.tasks.catalogue import TASKS
from ladder.web.publishing import publish
from tests.effort import long_only
from tests.mail_server import stop_key_in, token_in
from tests.observing import sql
from tests.web.conftest import Phone
from tests.web.forms import open_page

EMAIL, PHONE, FIELD = "planted@example.org", "+44 7700 900777", "Planted field"
_PLANTED = re.compile(r"planted@|planted%40|7700\W?900777|Planted field")


@pytest.fixture
def planted(club, inbox):
    """A has details, and has B to play in a box and on a ladder. C is just another member."""
    inbox.serve(club)
    club.edit_player("A", email=EMAIL, phone=PHONE, fields=[f"Note={FIELD}"])
    club.add_competition("Box", "A", "B", "D", kind="boxes")
    club.add_competition("Rungs", kind="challenge", order="given")
    club.issue_challenge("B", "A")
    club.record("A", "C")
    club.add_channel("json://127.0.0.1:9/club")
    return club


def walk(app, visitor):
    """Ask for every route in each way that may be about A. Return those that show her details."""
    queries = [
        "",
        "name=A",
        "player=A",
        "name=Box",
        "competition=Box",
        "competition=Rungs",
        "fixture=1",
        "challenge=1",
        "q=A",
        "a=A&b=B",
    ]
    paths = set()
    for rule in (rule for rule in app.url_map.iter_rules() if "GET" in rule.methods):
        choices = re.search(r"<any\((.*?)\)", rule.rule)
        for choice in (
            re.findall(r"\w+", choices[1])
            if choices
            else TASKS
            if "<method>" in rule.rule
            else ["1"]
        ):
            paths.add(re.sub("<.*?>", "1", re.sub("<any.*?>|<method>", choice, rule.rule)))
    club = app.extensions["ladder"].club
    opponent = club.for_visitor(club.visitor(club.issue_links().rows[1].token))
    paths |= {
        f"/calendar/{opponent.calendar_key()}.ics",
        urlsplit(club.invite_newcomers().link).path,
    }
    found = {}
    headers = {"Authorization": f"Bearer {visitor.token}"} if visitor.token else {}
    for path in paths - {"/api/tune", "/organise/tune", "/api/openapi.json"}:
        for query in queries[: 2 if "/do/" in path else None]:
            with visitor.get(f"{path}?{query}", headers=headers) as answer:
                assert answer.status_code < 500, (path, query)
                if hits := _PLANTED.findall(answer.data.decode("latin-1") + str(answer.headers)):
                    found.setdefault(path, set()).update(hits)
                if not query and answer.status_code in (401, 403):
                    break  # The route itself is not for them.
    assert len(paths) > 100
    return found


@pytest.mark.parametrize(
    ("share", "name"),
    [
        ("opponents", "C"),
        pytest.param("members", None, marks=long_only),
        pytest.param("organisers", "B", marks=long_only),
    ],
)
def test_no_route_shows_details_to_someone_who_may_not_see_them(app, planted, phone, share, name):
    planted.edit_player("A", share=share)
    assert walk(app, phone(name)) == {}


@pytest.mark.parametrize(("share", "name"), [("opponents", "B"), ("members", "C")])
@long_only
def test_those_who_may_see_them_do_but_not_the_clubs_own_fields(app, planted, phone, share, name):
    planted.edit_player("A", share=share)
    found = walk(app, phone(name))
    beside_a_match = (
        {"/", "/arrange", "/challenges/1", "/competition", "/ladder"} if name == "B" else set()
    )
    assert found.keys() == {"/player", "/api/contacts", *beside_a_match}
    assert FIELD not in set().union(*found.values())


@long_only
def test_an_organiser_sees_them_where_they_belong_and_not_in_the_audit(app, planted, phone):
    assert walk(app, phone("Boss")).keys() == {
        *("/player", "/arrange", "/me/data.json", "/api/contacts", "/api/backup"),
        *("/organise/member", "/organise/members.csv", "/organise/do/edit_player"),
    }


def test_they_are_in_no_published_site_and_no_message_to_a_channel(planted):
    planted.edit_player("A", share="members")
    publish(planted, "site")
    files = [path for path in Path("site").rglob("*") if path.is_file()]
    assert [path for path in files if _PLANTED.search(path.read_text())] == []
    planted.record("A", "B", competition="Box")
    assert not _PLANTED.search(str(sql(planted, "SELECT * FROM outbox")))


def test_the_first_sign_in_asks_who_may_see_them_until_that_is_answered(planted, phone):
    page = open_page(phone("A"), "/")
    assert "Who may see how to reach you?" in page.text
    assert "Who may see" not in page.press("Opponents").text
    links = open_page(phone("B"), "/").links
    assert [links[word] for word in ("Call", "Message", "Mail")] == [
        "tel:+447700900777",
        "sms:+447700900777",
        f"mailto:{EMAIL}",
    ]


def test_asking_for_a_link_answers_alike_and_links_to_the_stored_address(app, planted, inbox):
    planted.issue_links("A")
    client = app.test_client()
    known, unknown = (
        client.post("/sign-in/mail-me", data={"email": email}, headers={"Host": "10.0.0.9"})
        for email in (EMAIL, "nobody@example.org")
    )
    assert (known.status_code, known.text) == (200, unknown.text)
    text = inbox.take(planted)[EMAIL]
    assert "http://localhost/sign-in/by-mail#" in text
    page = open_page(Phone(app), "/sign-in/by-mail")
    assert "Signed in as A" in page.press("Sign in on this device", token=token_in(text)).text
    page = open_page(Phone(app), "/sign-in/by-mail")
    assert "no longer works" in page.press("Sign in on this device", token=token_in(text)).text


def test_a_family_is_asked_who_is_signing_in(app, planted, inbox):
    planted.edit_player("B", email=EMAIL)
    planted.issue_links()
    open_page(Phone(app), "/sign-in").press("Mail me a link", email=EMAIL)
    token = token_in(inbox.take(planted)[EMAIL])
    page = open_page(Phone(app), "/sign-in/by-mail").press("Sign in on this device", token=token)
    assert "Signed in as B" in page.press("B").text


def test_mail_is_stopped_by_a_mail_programs_post_and_not_by_a_scanners_visit(app, planted, inbox):
    planted.set_league(readers="members")
    planted.mail_invitations()
    path = f"/stop/{stop_key_in(inbox.take(planted)[EMAIL])}"
    assert (app.test_client().get(path).status_code, len(planted.member("A").hears)) == (200, 5)
    answer = app.test_client().post(path, data={"List-Unsubscribe": "One-Click"})
    assert (answer.status_code, planted.member("A").hears) == (200, [])


def test_a_member_runs_their_own_affairs_from_their_page(app, planted, phone, inbox):
    planted.add_competition("Cup", kind="knockout", draft=True, open_entries=True)
    page = open_page(phone("A"), "/").follow("Your page")
    page = page.press("Enter").press("Sit out the next cycle")
    page = page.press("Say that I am away", until="2026-07-01").press("I am back")
    page = page.press("Save my details", phone="+44 12")
    assert (page.status, "not a phone number" in page.text) == (400, True)
    page = page.press("Save my details", phone="", email="new@example.org")
    token = token_in(inbox.take(planted)["new@example.org"])
    page.press("Save my details", share="members")
    open_page(Phone(app), "/confirm-address").press("Confirm this address", token=token)
    assert planted.member("A")[1:4] == ("new@example.org", None, "members")
    assert [row.player for row in planted.draft().rows] == ["A"]
    assert "A sits out" in str(planted.audit())
    assert (
        page.phone.get(page.links["Download what the club holds about you"]).json["player"] == "A"
    )


def test_a_calendar_works_in_a_club_for_members_and_signs_nobody_in(app, planted, phone):
    planted.set_league(readers="members")
    path = open_page(phone("A"), "/me").links["Subscribe"].removeprefix("webcal://localhost")
    stranger = app.test_client()
    answer = stranger.get(path)
    assert (answer.text.count("BEGIN:VEVENT"), "Set-Cookie" in answer.headers) == (3, False)
    assert stranger.post("/sign-in", data={"token": Path(path).stem}).status_code == 403
    assert stranger.get(path.replace("/1-", "/2-")).status_code == 404


def test_a_lost_phone_is_signed_out_from_another(app, club):
    link = club.issue_links("A").rows[0].token
    lost, other = Phone(app, link), Phone(app, link)
    open_page(other, "/me").press("Sign it out")
    assert (lost.get("/me").status_code, other.get("/me").status_code) == (403, 200)


def test_a_time_is_arranged_and_the_organiser_sees_who_tried(planted, phone):
    page = open_page(phone("A"), "/arrange?fixture=1")
    page = page.press("Propose", **{"time-1": "2026-09-01T19:00"})
    assert (page.status, "the last day to play" in page.text) == (400, True)
    page.press("Propose", **{"time-1": "2026-06-20T19:00", "time-3": "2026-06-21T10:00"})
    boss = phone("Boss")
    for path in ("/organise/competition?name=Box", "/organise/do/award_fixture?fixture_id=1"):
        assert "A proposed Sat 20 Jun 19:00 or Sun 21 Jun 10:00." in open_page(boss, path).text
    page = open_page(phone("B"), "/").follow("Answer").press("Sun 21 Jun 10:00")
    assert ("It is set for" in page.text, planted.fixture(1).when) == (True, "2026-06-21 10:00")


def test_a_newcomer_of_a_club_for_members_sees_its_name_and_nothing_else(app, club, phone):
    club.set_league(readers="members", club_name="Ours")
    boss, newcomer = phone("Boss"), Phone(app)
    poster = open_page(boss, "/organise/members").follow("Invite newcomers")
    path = re.search(r"/join/\w+", poster.press("Make an invitation").text)[0]
    page = open_page(newcomer, path).press("Ask to join", name="Eve", email="eve@")
    assert ("Join Ours" in page.text, page.status) == (True, 400)
    page = page.press("Ask to join", email="")
    assert ("still to let you in" in page.text, newcomer.get("/").status_code) == (True, 403)
    open_page(boss, "/organise").press("Let in")
    assert "Signed in as Eve" in page.follow("Look again").text


def test_the_page_for_a_sender_sends_a_trial_and_never_shows_the_password(club, phone, monkeypatch):
    trials, failures = [], ["The service did not answer, or refused", None]
    services = "ladder.club.notifications.services"
    monkeypatch.setattr(f"{services}._destinations", lambda plugin: [])
    monkeypatch.setattr(
        f"{services}.deliver", lambda url, *_, **how: trials.append(how) or failures.pop(0)
    )
    page = open_page(phone("Boss"), "/organise/notifications").follow("Set up mail")
    typed = {"server": "smtp.example.org", "name": "club@example.org", "password": "hunter2"}
    page = page.press("Send a trial, and save", **typed)
    assert (club.channels(), page.forms[-1]["fields"]["password"]) == ([], "")
    page = page.press("Send a trial, and save", **typed)
    assert (trials, club.channels()[0].recipient) == ([{"public_only": True}] * 2, "the members")
    assert "hunter2" not in page.text + str(club.audit())


def test_the_organiser_invites_and_writes_after_seeing_to_whom(planted, phone, inbox):
    page = open_page(phone("Boss"), "/organise/links").follow("Mail everyone their link")
    page.press("Continue").press("Save")
    page = open_page(page.phone, "/organise/notifications").follow("Write to members")
    page = page.press("Continue", subject="Night", text="One\r\nTwo", competition="Box")
    assert "Left out, with no mail address: B and D." in page.text
    page.press("Send")
    assert "One\nTwo" in inbox.take(planted)[EMAIL]


def test_the_page_that_forgets_asks_twice(planted, phone):
    page = open_page(phone("Boss"), "/organise/member?name=D").follow("Forget")
    assert page.press("Continue").status == 400
    page = page.press("Continue", yes="yes")
    assert planted.present_name("D")
    assert "Forgetting D cannot be undone" in page.text
    page = page.press("Forget them for good")
    assert (planted.present_name("D"), "Undo" in page.text) == (None, False)


def test_the_organiser_finds_a_member_by_a_former_name_and_the_retired_last(club, phone):
    club.add_players("Anna", "Annie", "Joanne")
    club.rename_player("Joanne", "Jo")
    club.retire_player("Anna")
    page = open_page(phone("Boss"), "/organise/members?q=ann")
    assert re.search("Annie.*Jo.*Formerly Joanne.*Anna.*Retired on", page.text, re.DOTALL)
