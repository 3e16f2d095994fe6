"""The JSON API for competitions: their tables, fixtures and challenges."""

from typing import Required

from flask import Blueprint, Response
from pydantic import with_config
from typing_extensions import TypedDict

from ladder.club import public
from ladder.club.inputs.reports import FixtureFilters
from ladder.errors import LadderError
from ladder.web.api.league import PlayerQuery, query_player
from ladder.web.api.operations import Operation, json_rows, read_body, read_query
from ladder.web.context import visit
from ladder.web.pages.ladders import answer_challenge
from ladder.web.server.security import allow

blueprint = Blueprint("api_competitions", __name__, url_prefix="/api")


class CompetitionQuery(TypedDict, total=False):
    competition: str


class _OverviewQuery(CompetitionQuery, total=False):
    as_of: str
    group: int


class _PositionsQuery(CompetitionQuery, total=False):
    as_of: str
    top: int


class _TableQuery(_OverviewQuery, total=False):
    top: int


class _RoundQuery(CompetitionQuery, total=False):
    round: int


class _PeriodQuery(CompetitionQuery, total=False):
    since: str
    until: str


class _ChallengesQuery(CompetitionQuery, total=False):
    unsettled: bool


@with_config(extra="forbid", strict=True)
class _ReplyBody(TypedDict, total=False):
    """Accepting, declining or cancelling a challenge."""

    on: str
    reason: str
    request_key: str


@with_config(extra="forbid", strict=True)
class _AwardBody(_ReplyBody, total=False):
    side: Required[str | list[str]]


@with_config(extra="forbid", strict=True)
class _ChallengeBody(_ReplyBody, total=False):
    challenger: str | list[str]
    defender: Required[str | list[str]]
    competition: str


def as_json(value: object) -> object:
    """Write named tuples as objects, however deep they lie, and a fixture as its number."""
    if isinstance(value, public.FixtureRow):
        return value.fixture
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: as_json(part) for name, part in value.items()}
    return list(map(as_json, value)) if isinstance(value, list | tuple) else value


@blueprint.get("/competitions")
@allow("reader")
@Operation("The league's competitions.", [public.CompetitionRow])
def competitions() -> Response:
    return json_rows(visit().club.competitions())


@blueprint.get("/table")
@allow("reader")
@Operation("The table of a competition that is no ladder.", [public.TableRow], [_TableQuery])
def table() -> Response:
    return json_rows(visit().club.competition_table(**read_query(_TableQuery)))


@blueprint.get("/overview")
@allow("reader")
@Operation(
    "A competition's groups, grids, rounds and bracket, as one object.",
    [public.TournamentOverview],
    [_OverviewQuery],
)
def overview() -> Response:
    query = read_query(_OverviewQuery)
    overview = visit().club.tournament_overview(**query)
    fields = {name: as_json(part) for name, part in overview._asdict().items()}
    fields["fixtures"] = [row._asdict() for row in overview.fixtures]
    return json_rows([fields])


@blueprint.get("/draft")
@allow("organiser")
@Operation(
    "A draft, with what has come in since, as one object.", [public.Draft], [CompetitionQuery]
)
def draft() -> Response:
    shown = visit().club.draft(read_query(CompetitionQuery).get("competition"))
    return json_rows([{name: as_json(part) for name, part in shown._asdict().items()}])


@blueprint.get("/boards")
@allow("reader")
@Operation("One round of a Swiss, or its latest.", [public.BoardRow], [_RoundQuery])
def boards() -> Response:
    return json_rows(visit().club.pairings(**read_query(_RoundQuery)).boards)


@blueprint.get("/wall-chart")
@allow("reader")
@Operation("The wall chart of a Swiss.", [public.WallChartRow], [CompetitionQuery])
def wall_chart() -> Response:
    return json_rows(visit().club.wall_chart(**read_query(CompetitionQuery)))


@blueprint.get("/fixtures")
@allow("reader")
@Operation("Fixtures, by day.", [public.FixtureRow], [PlayerQuery, FixtureFilters])
def fixtures() -> Response:
    player, filters = query_player(), read_query(FixtureFilters)
    return json_rows(visit().club.fixtures(player, **filters))


@blueprint.get("/fixtures/<int:fixture_id>")
@allow("reader")
@Operation("One fixture.", [public.FixtureRow])
def fixture(fixture_id: int) -> Response:
    return json_rows([visit().club.fixture(fixture_id)])


@blueprint.get("/positions")
@allow("reader")
@Operation("A challenge ladder.", [public.PositionRow], [_PositionsQuery])
def positions() -> Response:
    return json_rows(visit().club.positions(**read_query(_PositionsQuery)))


@blueprint.get("/position-history")
@allow("reader")
@Operation(
    "Each change of position, with its cause.",
    [public.PositionChangeRow],
    [PlayerQuery, _PeriodQuery],
)
def position_history() -> Response:
    return json_rows(visit().club.position_history(query_player(), **read_query(_PeriodQuery)))


@blueprint.get("/targets")
@allow("reader")
@Operation("Whom a player may challenge.", [public.TargetRow], [PlayerQuery, CompetitionQuery])
def targets() -> Response:
    visitor = visit().visitor
    side = query_player() or ([visitor.name] if visitor and visitor.players else None)
    if not side:
        raise LadderError(
            'Name the challenger with "player", or send a player\'s token.', code="missing"
        )
    return json_rows(visit().club.targets(side, **read_query(CompetitionQuery)))


@blueprint.get("/challenges")
@allow("reader")
@Operation("Challenges, oldest first.", [public.ChallengeRow], [PlayerQuery, _ChallengesQuery])
def challenges() -> Response:
    query = read_query(_ChallengesQuery)
    return json_rows(visit().club.challenges(query_player(), **query))


@blueprint.get("/challenges/<int:challenge_id>")
@allow("reader")
@Operation("One challenge.", [public.ChallengeRow])
def challenge(challenge_id: int) -> Response:
    return _challenge(challenge_id)


def _challenge(challenge_id: int, status: int = 200) -> Response:
    return json_rows([visit().club.challenge_state(challenge_id).row], status)


@blueprint.post("/challenges")
@allow("player")
@Operation("Issue a challenge.", [public.ChallengeRow], body=_ChallengeBody)
def issue_challenge() -> Response:
    body = read_body(_ChallengeBody, '{"defender": "Bob"}')
    if "challenger" not in body and not visit().signed_in.players:
        raise LadderError(
            'You do not play, so name the "challenger".', code="missing", field="challenger"
        )
    body.setdefault("challenger", [visit().signed_in.name])
    return _challenge(visit().club.issue_challenge(**body).challenge, 201)


@blueprint.post("/challenges/<int:challenge_id>/<any(accept, decline, cancel):verb>")
@allow("player")
@Operation("Answer a challenge.", [public.ChallengeRow], body=_ReplyBody)
def reply_to_challenge(challenge_id: int, verb: str) -> Response:
    answer_challenge(challenge_id, verb, **read_body(_ReplyBody, '{"reason": "Injured"}'))
    return _challenge(challenge_id)


@blueprint.post("/challenges/<int:challenge_id>/award")
@allow("organiser")
@Operation("Award a challenge to one side.", [public.ChallengeRow], body=_AwardBody)
def award_challenge(challenge_id: int) -> Response:
    visit().club.award_challenge(challenge_id, **read_body(_AwardBody, '{"side": "Bob"}'))
    return _challenge(challenge_id)
