"""The API's description is valid, whole, and true."""

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from ladder.web.organise.tasks.catalogue import TASKS

QUERIES = {
    "/api/predict": "?a=A&b=B",
    "/api/scorelines": "?a=A&b=B",
    "/api/odds": "?sport=football&a=1.625&b=1.1",
    "/api/replay": "?k=16",
    "/api/targets": "?player=D",
    "/api/table": "?competition=Season",
}


@pytest.fixture
def described(phone):
    return phone().get("/api/openapi.json").json


def conforms(value, schema, described):
    Draft202012Validator({**schema, "components": described["components"]}).validate(value)


def answer_of(operation):
    return operation["responses"]["2XX"]["content"].get("application/json", {}).get("schema")


def test_it_is_valid_and_has_every_task(described):
    validate(described)
    assert {f"/api/actions/{name}" for name in TASKS} <= described["paths"].keys()
    assert "/api/matches/{match_id}/dispute" in described["paths"]


def test_every_list_is_as_it_is_described(club, phone, described):
    club.add_competition("Squash", kind="challenge", on="2026-06-01")
    club.add_competition("Season", *"ABCD", kind="round-robin", every=7, on="2026-06-01")
    club.start_season("Spring", on="2026-06-01")
    club.record("B", "A", score="3-1", competition="Squash")
    club.set_league(sport="squash")
    club.issue_challenge("D", "C")
    club.add_channel("json://127.0.0.1:9")
    phone("A").api("/matches", sides=["A", "C"])
    boss, checked = phone("Boss"), 0
    for path, methods in described["paths"].items():
        if "get" in methods and (schema := answer_of(methods["get"])):
            own = path.format(match_id=1, fixture_id=1, challenge_id=1) + QUERIES.get(path, "")
            answer = boss.api_get(own.removeprefix("/api"))
            assert (answer.status_code, bool(answer.json)) == (200, True), (own, answer.text)
            conforms(answer.json, schema, described)
            checked += 1
    assert checked > 20


def test_a_task_takes_and_answers_what_is_described(club, phone, described):
    club.record("A", "B")
    operation, body = described["paths"]["/api/actions/apply_replay"]["post"], {"k": 16}
    conforms(body, operation["requestBody"]["content"]["application/json"]["schema"], described)
    answer = phone("Boss").api("/actions/apply_replay", **body).json
    conforms(answer, answer_of(operation), described)
    assert len(answer[0]["moves"]) == 2
