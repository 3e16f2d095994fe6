"""The API's description is valid, whole, and true."""

import io
import json
import re

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from ladder.web.organise.tasks.catalogue import TASKS
from tests.observing import signed_in, sql

QUERIES = {
    "/api/predict": {"a": "A", "b": "B"},
    "/api/scorelines": {"a": "A", "b": "B"},
    "/api/odds": {"sport": "football", "a": "1.625", "b": "1.1"},
    "/api/replay": {"k": 16},
    "/api/targets": {"player": "D"},
    "/api/table": {"competition": "Season"},
    "/api/overview": {"competition": "Season"},
    "/api/proposals": {"competition": "Squash"},
    "/api/averages": {"competition": "Darts"},
    "/api/rubbers": {"competition": "Darts"},
}
# Each follows from those before it.
ACTIONS = [
    ("add_players", {"names": ["E", "F"], "rating": 1600}),
    ("rename_player", {"old": "E", "new": "Eve"}),
    ("edit_player", {"name": "Eve", "games": 3}),
    ("adjust_player", {"name": "Eve", "by": -2.5}),
    ("merge_players", {"source": "F", "into": "Eve"}),
    ("retire_player", {"name": "Eve"}),
    ("reinstate_player", {"name": "Eve"}),
    ("issue_links", {"player": "Eve", "organiser": True}),
    ("revoke_links", {"player": "Eve"}),
    ("add_organiser", {"name": "Sec"}),
    ("remove_organiser", {"name": "Sec"}),
    ("confirm_match", {"match_id": 1}),
    ("settle_match", {"match_id": 2}),
    ("edit_match", {"match_id": 1, "sides": ["B", "A"], "score": "3-1"}),
    ("void_match", {"match_id": 1}),
    ("restore_match", {"match_id": 1}),
    ("record_many", {"results": [{"sides": ["A", ["Eve"]]}]}),
    ("set_league", {"sport": "squash"}),
    ("add_league", {"name": "Chess", "preset": "chess"}),
    ("remove_league", {"name": "Chess"}),
    ("start_season", {"name": "One"}),
    ("edit_season", {"season": "One", "name": "Two"}),
    ("void_season", {"season": "Two"}),
    ("apply_replay", {"k": 16}),
    ("set_rules", {"regress": "1/3", "since": "2030-01-01"}),
    ("edit_rules", {"change_id": 3, "k_until": ["30=40"]}),
    ("void_rules", {"change_id": 3}),
    ("add_competition", {"name": "Box", "kind": "boxes", "sides": ["A", "B", "C"]}),
    ("set_competition", {"competition": "Box", "win_points": 4}),
    ("edit_fixture", {"fixture_id": 1, "note": "Court 2"}),
    ("award_fixture", {"fixture_id": 1, "neither": True}),
    ("reopen_fixture", {"fixture_id": 1}),
    ("deduct_points", {"competition": "Box", "side": "A", "points": 1}),
    ("replace_entrant", {"competition": "Box", "side": "C", "new": "D"}),
    ("next_in_competition", {"competition": "Box", "name": "Next", "draft": True}),
    ("swap_entrants", {"competition": "Next", "side": "A", "other": "B"}),
    ("redraw_draft", {"competition": "Next"}),
    ("publish_competition", {"competition": "Next", "keep": True}),
    ("add_competition", {"name": "Cup", "kind": "knockout", "source": "Box", "top": 2}),
    ("reschedule_round", {"competition": "Cup", "round": 1, "on": "2026-07-01"}),
    ("void_competition", {"competition": "Next"}),
    ("add_competition", {"name": "Open", "kind": "swiss", "sides": list("ABCD")}),
    ("unpair_round", {"competition": "Open", "dry_run": True}),
    ("fix_board", {"competition": "Open", "white": "A", "black": "B", "board": 1}),
    ("request_bye", {"competition": "Open", "side": "A", "round": 2, "points": 0}),
    ("record_boards", {"competition": "Open", "results": ["1=+/-"]}),
    (
        "add_competition",
        {"name": "L", "kind": "challenge", "sides": list("ABCD"), "order": "given"},
    ),
    ("issue_challenge", {"competition": "L", "challenger": "B", "defender": "A"}),
    ("accept_challenge", {"challenge_id": 1}),
    ("cancel_challenge", {"challenge_id": 1, "dry_run": True}),
    ("decline_challenge", {"challenge_id": 1, "dry_run": True}),
    ("award_challenge", {"challenge_id": 1, "side": "B"}),
    ("join_competition", {"competition": "L", "side": "Eve"}),
    ("move_entrant", {"competition": "L", "side": "Eve", "to": 1}),
    ("mark_away", {"competition": "L", "side": "Eve", "until": "2026-07-01"}),
    ("withdraw_entrant", {"competition": "L", "side": "Eve"}),
    ("close_competition", {"competition": "L"}),
    ("set_label", {"label": "Golf", "lowest_wins": True}),
    ("edit_match", {"match_id": 1, "label": "Darts"}),
    ("rename_label", {"old": "Darts", "new": "Arrows"}),
    ("merge_labels", {"source": "Arrows", "into": "Golf"}),
    ("add_squad", {"name": "Crown", "players": ["A"], "captain": "A"}),
    ("edit_squad", {"squad": "Crown", "venue": "The Crown"}),
    ("join_squad", {"squad": "Crown", "player": "B"}),
    ("leave_squad", {"squad": "Crown", "player": "B"}),
    ("undo", {"entry_id": 30, "dry_run": True}),
    ("repair", {}),
    ("add_channel", {"url": "json://hook.test"}),
    ("remove_channel", {"channel_id": 1}),
    (
        "add_slack_bot",
        {"channel": "C0GENERAL", "bot_token": "xoxb-invented", "app_token": "xapp-invented"},
    ),
    ("add_discord_bot", {"channel": "https://discord.com/channels/1/2", "bot_token": "in.ven.ted"}),
    ("add_bot_channel", {"channel": "C0RESULTS"}),
    ("remove_bot_channel", {"channel": "C0RESULTS"}),
    ("remove_bot", {"service": "slack"}),
    ("set_address", {"address": "http://localhost"}),
    ("set_mail_sender", {"url": "mailto://mail.test?from=club@example.org"}),
    ("edit_player", {"name": "A", "email": "a@example.org", "fields": ["Box=1"]}),
    ("mail_invitations", {}),
    ("write_to_members", {"subject": "Hello", "text": "All"}),
    ("invite_newcomers", {}),
    ("admit_newcomer", {"newcomer_id": 1}),
    ("decline_newcomer", {"newcomer_id": 2}),
    ("revoke_invitation", {}),
    ("forget_player", {"name": "Eve", "yes": True}),
]


def without_undeclared_fields(schema):
    """The document lets a later release add fields to an answer. This release must have none."""
    if isinstance(schema, list):
        return list(map(without_undeclared_fields, schema))
    if not isinstance(schema, dict):
        return schema
    closed = {name: without_undeclared_fields(part) for name, part in schema.items()}
    return {"additionalProperties": False, **closed} if schema.get("type") == "object" else closed


class CheckedApi:
    """Makes requests, and checks each request and its answer against the document."""

    def __init__(self, document):
        self.document, self.used = without_undeclared_fields(document), set()

    def paths(self, method):
        return {path for path, methods in self.document["paths"].items() if method in methods}

    def get(self, phone, path, status=200, number=1, **query):
        parameters = self.document["paths"][path]["get"]["parameters"]
        required = {row["name"] for row in parameters if row["required"] and row["in"] == "query"}
        assert required <= query.keys() <= {row["name"] for row in parameters}
        return self._ask(phone, "get", path, number, status, query_string=query)

    def post(self, phone, path, body=None, status=200, number=1):
        content = self.document["paths"][path]["post"].get("requestBody", {}).get("content")
        if content and status < 400:
            self._validate(body or {}, content["application/json"]["schema"])
        return self._ask(phone, "post", path, number, status, json=body or {})

    def upload(self, phone, path, content, **options):
        form = self.document["paths"][path]["post"]["requestBody"]["content"]["multipart/form-data"]
        self._validate({"file": content, "options": options}, form["schema"])
        data = {"file": (io.BytesIO(content.encode()), "club.csv"), "options": json.dumps(options)}
        return self._ask(phone, "post", path, 1, 200, data=data)

    def _ask(self, phone, method, path, number, status, **options):
        headers = {"Authorization": f"Bearer {phone.token}"} if phone.token else {}
        address = re.sub("{.*}", str(number), path)
        with phone.client.open(address, method=method, headers=headers, **options) as answer:
            assert answer.status_code == status, (path, answer.text)
            responses = self.document["paths"][path][method]["responses"]
            content = responses["2XX" if status < 400 else "default"]["content"][answer.mimetype]
            self.used.add(path)
            if "schema" not in content:
                return answer.data
            self._validate(answer.json, content["schema"])
            return answer.json

    def _validate(self, value, schema):
        Draft202012Validator({**schema, "components": self.document["components"]}).validate(value)


@pytest.fixture
def described(phone):
    return phone().get("/api/openapi.json").json


@pytest.fixture
def api(described, monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda *args, **options: [])  # No channel is reached.
    return CheckedApi(described)


def test_it_is_valid_and_has_every_task(described):
    validate(described)
    assert {f"/api/actions/{name}" for name in TASKS} <= described["paths"].keys()
    assert "/api/matches/{match_id}/dispute" in described["paths"]


def test_what_is_marked_as_required_is_refused_when_left_out(described, api, phone):
    boss, refused = phone("Boss"), 0
    for name, body in dict(ACTIONS).items():
        path = f"/api/actions/{name}"
        request = described["paths"][path]["post"]["requestBody"]
        for field in request["content"]["application/json"]["schema"].get("required", ()):
            answer = api.post(boss, path, body | {field: None}, 400)
            assert (answer["code"], answer["field"]) == ("missing", field)
            refused += 1
    assert refused > 50
    parameters = described["paths"]["/api/odds"]["get"]["parameters"]
    assert {row["name"] for row in parameters if row["required"]} == {"sport", "a", "b"}
    assert boss.api_get("/odds?a=1&b=1").json["field"] == "sport"


def have_newcomers_wait(club):
    key = club.invite_newcomers().link.rpartition("/")[2]
    for name in ("Yan", "Zoe"):
        club.ask_to_join(key, name, "A phone")


def add_squads(club):
    """Return the fixture of two squads whose captains are A and B."""
    club.add_squad("Rose", "A", captain="A")
    club.add_squad("Swan", "B", captain="B")
    club.add_competition("Darts", "Rose", "Swan", kind="round-robin", scorecard="1s")
    return club.fixtures(competition="Darts")[0].fixture


def test_every_list_is_as_it_is_described(club, phone, api):
    club.add_competition("Squash", kind="challenge", on="2026-06-01")
    club.add_competition("Season", *"ABCD", kind="round-robin", every=7, on="2026-06-01")
    club.deduct_points("Season", "A", 1, reason="Late")
    club.next_in_competition("Season", draft=True)
    club.add_players(*"EFG")
    club.add_competition("Open", *"EFG", kind="swiss")
    club.start_season("Spring", on="2026-06-01")
    club.record("B", "A", score="3-1", competition="Squash")
    club.set_league(sport="squash")
    club.issue_challenge("D", "C")
    club.add_channel("json://hook.test")
    club.add_slack_bot("C0GENERAL", "xoxb-invented", "xapp-invented")
    club.note_bot_connected(*club.bot_logins(), "T0OFFICE")
    have_newcomers_wait(club)
    club.edit_player("A", email="a@example.org")
    club.set_mail_sender("mailto://mail.test?from=club@example.org")
    club.mail_invitations(address="http://localhost")
    sql(club, "UPDATE outbox SET failure = 'Refused'")
    signed_in(club, "D").propose_times("2026-06-20 19:00", challenge=1)
    phone("A").api("/matches", sides=["A", "C"])
    phone("C").api("/matches/2/dispute", reason="I won")
    club.score_fixture(card := add_squads(club), rubbers=["B drew with A"])
    club.edit_match(1, label="Pool")
    boss = phone("Boss")
    for path in api.paths("get"):
        number = card if "fixture_id" in path else 1
        assert api.get(boss, path, number=number, **QUERIES.get(path, {})), path
    assert len(api.used) > 20
    assert api.get(boss, "/api/waiting")[0]["disputes"]
    assert api.get(boss, "/api/players", name="A")
    assert api.get(boss, "/api/standings", by="points")
    assert api.get(boss, "/api/standings", since="2026-06-01")
    for kind in ("boxes", "knockout", "swiss"):
        club.add_competition(kind, kind=kind)
        assert api.get(boss, "/api/overview", competition=kind)


def test_every_task_takes_and_answers_what_is_described(club, phone, api):
    player, boss = phone("A"), phone("Boss")
    have_newcomers_wait(club)
    for opponent in "BC":
        player.api("/matches", sides=["A", opponent])
    answers = {name: api.post(boss, f"/api/actions/{name}", body) for name, body in ACTIONS}
    phone("A").api(f"/fixtures/{(card := add_squads(club))}/score", rubbers=["A beat B"])
    api.post(boss, "/api/actions/confirm_card", {"fixture_id": card})
    api.post(boss, "/api/actions/score_fixture", {"fixture_id": card, "rubbers": ["B beat A"]})
    assert api.used == {path for path in api.paths("post") if "/actions/" in path}
    assert len(answers["apply_replay"][0]["moves"]) == 4
    assert answers["issue_links"][0]["links"]


def test_every_other_request_takes_and_answers_what_is_described(club, phone, api):
    club.add_competition("L", *"ABCD", kind="challenge", order="given", rematch_days=0)
    club.add_channel("json://hook.test")
    a, b, boss = phone("A"), phone("B"), phone("Boss")
    for number, (who, verb) in enumerate([(b, "confirm"), (b, "dispute"), (a, "withdraw")], 1):
        api.post(a, "/api/matches", {"sides": ["A", "B"], "another": True, "friendly": True}, 201)
        api.post(who, f"/api/matches/{{match_id}}/{verb}", number=number)
    for who, status in ((phone("C"), 201), (d := phone("D"), 200)):
        api.post(who, "/api/matches", {"sides": ["C", "D"]}, status)
    api.post(d, "/api/matches/{match_id}/another", {"request_key": "k"}, 201, number=4)
    api.post(b, "/api/challenges", {"defender": "A"}, 201)
    api.post(a, "/api/challenges/{challenge_id}/accept")
    api.post(boss, "/api/challenges/{challenge_id}/award", {"side": "A"})
    for number, verb in enumerate(["cancel", "decline"], 2):
        api.post(boss, "/api/challenges", {"challenger": "D", "defender": "C"}, 201)
        api.post(boss, f"/api/challenges/{{challenge_id}}/{verb}", number=number)
    api.upload(boss, "/api/import", "winner,loser\nC,Zed\n", columns={"winner": "A"}, new=[2])
    api.upload(boss, "/api/import-players", "Yan,1700\n", dry_run=True)
    card = add_squads(club)
    api.post(a, "/api/fixtures/{fixture_id}/score", {"rubbers": ["A beat B 3-1"]}, number=card)
    for verb in ("dispute", "confirm"):
        api.post(b, f"/api/fixtures/{{fixture_id}}/{verb}", number=card)
    assert api.post(boss, "/api/channels/test")
    api.post(boss, "/api/channels/send")
    assert api.used == {path for path in api.paths("post") if "/actions/" not in path}


def test_every_refusal_has_its_code_and_is_as_it_is_described(phone, api):
    player, boss, result = phone("A"), phone("Boss"), {"sides": ["A", "B"]}
    api.post(player, "/api/matches", result, 201)
    refusals = {
        "needs_link": api.post(phone(), "/api/matches", result, 401),
        "organiser_only": api.get(player, "/api/audit", 403),
        "same_match": api.post(boss, "/api/matches", {"sides": ["B", "A"]}, 409),
        "not_found": api.get(player, "/api/fixtures/{fixture_id}", 404),
        "out_of_range": api.get(player, "/api/standings", 400, top="-1"),
        "wrong_type": api.post(boss, "/api/actions/add_players", {"names": "E"}, 400),
        "invalid_choice": api.post(boss, "/api/actions/set_league", {"sport": "polo"}, 400),
        "unknown_field": api.post(boss, "/api/actions/add_players", {"nmes": ["E"]}, 400),
        "over_limit": api.post(player, "/api/matches", {"note": "x" * 40_000}, 413),
        "bad_results": api.post(boss, "/api/actions/record_many", {"results": [{}]}, 400),
    }
    assert [refusal["code"] for refusal in refusals.values()] == list(refusals)
    assert refusals["bad_results"]["problems"][0]["code"] == "missing"
    answer = api.post(boss, "/api/actions/record_many", {"results": [{"sides": ["A", "Z"]}]}, 400)
    assert answer["problems"][0]["code"] == "unknown_player"
