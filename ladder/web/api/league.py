"""The JSON API for readers and players. Its rows are those of `--format json`."""

from contextlib import AbstractContextManager, nullcontext
from typing import Literal, Required

from flask import Blueprint, Response, jsonify, request
from flask.typing import ResponseReturnValue
from pydantic import with_config
from typing_extensions import TypedDict

from ladder.club import public
from ladder.club.inputs.reports import AuditFilters, HistoryFilters, MatchFilters, TableFilters
from ladder.club.matches.details import MatchDetails, SameMatch
from ladder.club.matches.reports.second_reports import AlreadyEnteredError
from ladder.errors import LadderError
from ladder.files.read.values import parse_number
from ladder.web.api.operations import (
    Operation,
    json_object,
    json_rows,
    read_body,
    read_query,
)
from ladder.web.context import visit
from ladder.web.forms import AnswerBody, checked
from ladder.web.pages.match_page import answer_result
from ladder.web.pages.selection import replay_for_query
from ladder.web.server.security import allow
from ladder.web.wording import for_api

blueprint = Blueprint("api", __name__, url_prefix="/api")

_FEW_ROWS = 1000


class PlayerQuery(TypedDict, total=False):
    player: str


class _NameQuery(TypedDict, total=False):
    name: str


class _RankingQuery(TypedDict, total=False):
    by: Literal["rating", "points"]
    since: str
    until: str


class _SidesQuery(TypedDict, total=False):
    a: Required[str]
    b: Required[str]
    best_of: int


class _PredictionQuery(_SidesQuery, total=False):
    home: str
    label: str


class _OddsQuery(_SidesQuery, total=False):
    sport: Required[str]
    to: int


class _ReplayQuery(TypedDict, total=False):
    k: str
    volatility: str
    system: str
    label: str


class _WaitingFields(TypedDict):
    """What someone needs in order to answer a result, besides its row."""

    version: str
    disputes: list[public.DisputeRow]
    competition: str | None
    challenge: int | None
    fixture: int | None


@with_config(extra="forbid", strict=True)
class _ResultBody(MatchDetails, SameMatch, total=False):
    sides: Required[list[str | list[str]]]
    request_key: str | None


@with_config(extra="forbid", strict=True)
class _AnotherBody(TypedDict, total=False):
    reason: str
    request_key: str


def query_player() -> str | None:
    """Return the player whom the address names."""
    return read_query(PlayerQuery).get("player")


def _queue_if_long(player: str | None, last: int | None) -> AbstractContextManager[None]:
    is_short = player or (last and last <= _FEW_ROWS)
    return nullcontext() if is_short else visit().long_job()


def _stakes() -> public.Stakes:
    query = read_query(_PredictionQuery)
    home, best_of = query.get("home"), query.get("best_of")
    return (
        visit()
        .club.predict(query["a"], query["b"], home=home, best_of=best_of, label=query.get("label"))
        .stakes
    )


@blueprint.get("/standings")
@allow("reader")
@Operation(
    "The table by rating or by points. With since or until, a grader's list.",
    [public.StandingRow, public.PointsRow, public.GradingRow],
    [TableFilters, _RankingQuery],
)
def standings() -> Response:
    club, filters, query = visit().club, read_query(TableFilters), read_query(_RankingQuery)
    if request.args.keys() & {"since", "until"}:
        for name in request.args.keys() & {"as_of", "season", "by", "active", "label"}:
            raise LadderError(
                f"{name} does not go with since or until.", code="conflicting_options"
            )
        since, until = query.get("since"), query.get("until")
        top, min_games = filters.get("top"), filters.get("min_games")
        with visit().long_job():
            return json_rows(club.grading(since=since, until=until, top=top, min_games=min_games))
    if query.get("by") != "points":
        with visit().long_job() if filters.get("label") else nullcontext():
            return json_rows(club.standings(**filters))
    return json_rows(club.points_table(**filters))


@blueprint.get("/players")
@allow("reader")
@Operation("Every player, or one by name.", [public.PlayerRow, public.ProfileRow], [_NameQuery])
def players() -> Response:
    name = read_query(_NameQuery).get("name")
    return json_rows([visit().club.player(name).row] if name else visit().club.players())


@blueprint.get("/labels")
@allow("reader")
@Operation(
    "The labels in use, or one player's record under each.",
    [public.LabelRow, public.LabelRecord],
    [PlayerQuery],
)
def labels() -> Response:
    if player := query_player():
        return json_rows(visit().club.player(player).labels)
    return json_rows(visit().club.labels())


@blueprint.get("/history")
@allow("reader")
@Operation("How ratings moved.", [public.HistoryRow], [PlayerQuery, HistoryFilters])
def history() -> Response:
    player, filters = query_player(), read_query(HistoryFilters)
    with visit().long_job() if "label" in filters else _queue_if_long(player, filters.get("last")):
        return json_rows(visit().club.history(player, **filters))


@blueprint.get("/matches")
@allow("reader")
@Operation("Matches, oldest first.", [public.MatchRow], [PlayerQuery, MatchFilters])
def matches() -> Response:
    player, filters = query_player(), read_query(MatchFilters)
    with _queue_if_long(player, filters.get("last")):
        return json_rows(visit().club.matches(player, **filters))


@blueprint.get("/matches/<int:match_id>")
@allow("reader")
@Operation("The players of a match.", [public.ParticipantRow])
def match(match_id: int) -> Response:
    return json_rows(visit().club.match(match_id).players)


@blueprint.get("/predict")
@allow("reader")
@Operation("What each result of a match would do.", [public.StakeRow], [_PredictionQuery])
def predict() -> Response:
    return json_rows(_stakes().rows)


@blueprint.get("/scorelines")
@allow("reader")
@Operation(
    "The likely scores of a series, or of a match in a league with a sport.",
    [public.OddsRow],
    [_PredictionQuery],
)
def scorelines() -> Response:
    stakes = _stakes()
    return json_rows(stakes.series_rows or (stakes.scorelines.scores if stakes.scorelines else []))


@blueprint.get("/odds")
@allow("reader")
@Operation("The exact chances in a sport.", [public.OddsRow], [_OddsQuery])
def odds() -> Response:
    query = read_query(_OddsQuery)
    a, b = parse_number(query["a"]), parse_number(query["b"])
    best_of, to = query.get("best_of"), query.get("to")
    return json_rows(visit().club.odds(query["sport"], a, b, best_of=best_of, to=to))


@blueprint.get("/replay")
@allow("reader")
@Operation("The table under other rules.", [public.ReplayRow], [_ReplayQuery])
def replay() -> Response:
    return json_rows(replay_for_query(request.args).rows)


@blueprint.get("/audit")
@allow("organiser")
@Operation("Who did what.", [public.AuditRow], [AuditFilters])
def audit() -> Response:
    return json_rows(visit().club.audit(**read_query(AuditFilters)))


@blueprint.get("/waiting")
@allow("player")
@Operation(
    "The results that wait for the token's holder, with what it takes to answer them.",
    [(public.MatchRow, _WaitingFields)],
)
def waiting() -> Response:
    return json_rows(map(_waiting_row, visit().club.open_results()))


def _waiting_row(result: public.OpenResult) -> dict[str, object]:
    return {
        **result.match._asdict(),
        "version": result.version,
        "disputes": [dispute._asdict() for dispute in result.disputes],
        "competition": result.competition,
        "challenge": result.challenge,
        "fixture": result.fixture,
    }


@blueprint.post("/matches")
@allow("player")
@Operation("Enter a result.", [public.MatchRow], body=_ResultBody)
def enter() -> ResponseReturnValue:
    visit().fields = _ResultBody.__annotations__.keys()
    body = checked(_ResultBody, {"sides": []} | json_object('{"sides": ["Alice", "Bob"]}'))
    # Each of these keeps the fields that it declares.
    details, same = checked(MatchDetails, body), checked(SameMatch, body)
    try:
        reported = visit().club.report_result(
            body["sides"], details, request_key=body.get("request_key"), **same
        )
    except AlreadyEnteredError as error:
        sentence, version = for_api(error.message, visit().fields), error.found[0].state.version
        return jsonify(
            error=sentence, code=error.code, match=error.match.match, version=version
        ), 409
    return json_rows([reported.match], 201 if reported.done == "entered" else 200)


@blueprint.post("/matches/<int:match_id>/another")
@allow("player")
@Operation(
    "Enter by itself a result that was taken for this match.", [public.MatchRow], body=_AnotherBody
)
def enter_as_another(match_id: int) -> Response:
    club = visit().club
    entered = club.enter_as_another(match_id, **read_body(_AnotherBody, '{"reason": "A rematch"}'))
    return json_rows([club.match(entered.match).match], 201)


@blueprint.post("/matches/<int:match_id>/<any(confirm, dispute, withdraw):verb>")
@allow("player")
@Operation("Answer a result that someone entered.", [public.MatchRow], body=AnswerBody)
def answer(match_id: int, verb: str) -> Response:
    answer_result(match_id, verb, read_body(AnswerBody, '{"reason": "It was 3-2"}'))
    return json_rows([visit().club.match(match_id).match])
