"""The JSON API for squads, their cards, and any fixture's score."""

from flask import Blueprint, Response
from pydantic import with_config
from typing_extensions import TypedDict

from ladder.club import public
from ladder.web.api.competitions import CompetitionQuery, as_json
from ladder.web.api.operations import Operation, json_rows, read_body, read_query
from ladder.web.context import visit
from ladder.web.server.security import allow

blueprint = Blueprint("api_squads", __name__, url_prefix="/api")


class _NameQuery(TypedDict, total=False):
    name: str


@with_config(extra="forbid", strict=True)
class _CardAnswerBody(TypedDict, total=False):
    version: str
    reason: str
    request_key: str


@with_config(extra="forbid", strict=True)
class _ScoreBody(_CardAnswerBody, total=False):
    score: str
    rubbers: list[str]
    on: str
    add: bool


@blueprint.get("/squads")
@allow("reader")
@Operation(
    "Every squad, or the players of one by name.",
    [public.SquadRow, public.SquadMemberRow],
    [_NameQuery],
)
def squads() -> Response:
    name = read_query(_NameQuery).get("name")
    return json_rows(visit().club.squad(name).members if name else visit().club.squads())


@blueprint.get("/averages")
@allow("reader")
@Operation(
    "Each player's record in a competition between squads.",
    [public.AverageRow],
    [CompetitionQuery],
)
def averages() -> Response:
    return json_rows(visit().club.averages(**read_query(CompetitionQuery)))


@blueprint.get("/rubbers")
@allow("reader")
@Operation("The rubbers of a competition between squads.", [public.RubberRow], [CompetitionQuery])
def rubbers() -> Response:
    return json_rows(visit().club.rubbers(**read_query(CompetitionQuery)))


@blueprint.get("/fixtures/<int:fixture_id>/card")
@allow("reader")
@Operation("The card of a fixture between squads, as one object.", [public.CardView])
def card(fixture_id: int) -> Response:
    shown = visit().club.card(fixture_id)
    return json_rows([{name: as_json(part) for name, part in shown._asdict().items()}])


@blueprint.post("/fixtures/<int:fixture_id>/score")
@allow("player")
@Operation("Enter a fixture's score, or its card.", [public.FixtureRow], body=_ScoreBody)
def score(fixture_id: int) -> Response:
    visit().club.score_fixture(fixture_id, **read_body(_ScoreBody, '{"score": "15-9"}'))
    return json_rows([visit().club.fixture(fixture_id)])


@blueprint.post("/fixtures/<int:fixture_id>/<any(confirm, dispute):verb>")
@allow("player")
@Operation("Answer the other captain's card.", [public.FixtureRow], body=_CardAnswerBody)
def answer(fixture_id: int, verb: str) -> Response:
    club = visit().club
    act = club.confirm_card if verb == "confirm" else club.dispute_card
    act(fixture_id, **read_body(_CardAnswerBody, '{"reason": "Di won the second"}'))
    return json_rows([club.fixture(fixture_id)])
