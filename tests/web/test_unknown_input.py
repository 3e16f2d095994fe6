"""Every route honours its input or refuses it, and then writes nothing."""

import pytest

from tests.observing import statuses
from tests.web.forms import open_page

EXAMPLES = {
    "match_id": 1,
    "challenge_id": 1,
    "fixture_id": 1,
    "method": "add_players",
    "key": "none",
}
VERBS = {
    "entry.answer": "confirm",
    "api.answer": "confirm",
    "corrections.change_status": "void",
    "squads.answer": "confirm",
    "api_squads.answer": "confirm",
    "own.entry": "enter",
    "ladders.answer": "accept",
    "api_competitions.reply_to_challenge": "accept",
}


@pytest.fixture
def boss(club, phone):
    """The organiser's phone, with a waiting result and an open challenge to act on."""
    club.add_competition("Ladder", "C", "D", kind="challenge", order="given")
    club.issue_challenge("D", "C")
    phone("A").api("/matches", sides=["A", "B"])
    return phone("Boss")


def posted_to(app, in_api):
    addresses = app.url_map.bind("localhost")
    for rule in app.url_map.iter_rules():
        if "POST" in rule.methods and rule.rule.startswith("/api/") == in_api:
            values = EXAMPLES | {"verb": VERBS.get(rule.endpoint)}
            wanted = {name: values[name] for name in rule.arguments}
            yield addresses.build(rule.endpoint, wanted, method="POST")


def test_every_form_refuses_what_it_would_ignore(app, club, boss):
    before, paths = club.audit(), list(posted_to(app, in_api=False))
    assert "/matches/1/confirm" in paths
    for path in paths:
        for answer in (boss.post(path, dry_run="true"), boss.post(f"{path}?dry_run=true")):
            assert answer.status_code == 400, path
            assert "called &#34;dry_run&#34;" in answer.text, path
    assert club.audit() == before


def test_every_request_to_the_api_refuses_what_it_would_ignore(app, club, boss):
    before, paths = club.audit(), list(posted_to(app, in_api=True))
    assert "/api/matches/1/confirm" in paths
    bearer = {"Authorization": f"Bearer {boss.token}"}
    for path in paths:
        in_address = boss.client.post(f"{path}?dry_run=true", json={}, headers=bearer)
        assert in_address.json["code"] == "unknown_field", path
        for body in ({"json": {"dryrun": True}}, {"data": {"version": "stale"}}):
            assert boss.client.post(path, **body, headers=bearer).status_code in (400, 415), path
    assert club.audit() == before


@pytest.mark.parametrize(("name", "verb"), [("B", "confirm"), ("B", "dispute"), ("A", "withdraw")])
def test_an_answer_with_a_dry_run_or_a_stale_version_changes_nothing(club, phone, name, verb):
    phone("A").api("/matches", sides=["A", "B"])
    player, path = phone(name), f"/matches/1/{verb}"
    assert player.api(path, dry_run=True).json["code"] == "unknown_field"
    assert player.api(f"{path}?dry_run=true").status_code == 400
    assert player.api(path, version="stale").status_code == 409
    bearer = {"Authorization": f"Bearer {player.token}"}
    as_a_form = player.client.post(f"/api{path}", data={"version": "stale"}, headers=bearer)
    assert (as_a_form.status_code, statuses(club)) == (415, ["waiting"])


@pytest.mark.parametrize("path", ["/waiting?player=A", "/standings?top=1&top=2"])
def test_a_report_refuses_what_it_would_ignore(phone, path):
    assert phone("A").api_get(path).status_code == 400


def test_no_form_that_a_page_draws_is_refused_for_its_fields(club, boss):
    club.record("A", "C")
    club.void_match(2)
    club.add_competition("Cup", "A", "B", kind="round-robin")
    pages = [
        *("/", "/enter", "/enter?fixture=1", "/matches/1/edit", "/matches/2/edit", "/audit"),
        *("/challenges/1", "/organise/night", "/organise/night?competition=Cup&round=1"),
        *("/organise/links", "/organise/member?name=A", "/organise/safety", "/organise/import"),
        "/organise/do/set_rules?k=20",
    ]
    pressed = 0
    for page in (open_page(boss, path) for path in pages):
        for form in page.forms:
            for button in form["buttons"].keys() - {"Sign out", "Download a backup"}:
                assert "has no field called" not in page.press(button).text, (page.path, button)
                pressed += 1
    assert pressed > len(pages)
