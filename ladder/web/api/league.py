"""The JSON API for readers and players. Its rows are those of `--format json`."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, cast

from flask import Blueprint, Response, jsonify, request
from flask.typing import ResponseReturnValue

from ladder.club import public
from ladder.club.matches.confirmation import OpenResult
from ladder.club.matches.details import MatchDetails, SameMatch
from ladder.club.matches.reports import AlreadyEnteredError
from ladder.errors import LadderError
from ladder.files.read.values import parse_number
from ladder.web.api.operations import Operation, described, json_body, json_object, json_rows, query
from ladder.web.context import visit
from ladder.web.forms import (
    AnswerBody,
    ResultBody,
    checked,
)
from ladder.web.pages.entry import settle
from ladder.web.pages.league import WHAT_IF, replayed
from ladder.web.server.access import allow

blueprint = Blueprint("api", __name__, url_prefix="/api")

_FEW_ROWS = 1000


@dataclass
class _Waiting:
    """A match's row, with what someone needs in order to answer it."""

    result: OpenResult

    def _asdict(self) -> dict[str, Any]:
        disputes = [dispute._asdict() for dispute in self.result.disputes]
        return {
            **self.result.match._asdict(),
            "version": self.result.version,
            "disputes": disputes,
            "competition": self.result.competition,
            "challenge": self.result.challenge,
            "fixture": self.result.fixture,
        }


def _unless_few(asked: dict[str, Any]) -> Any:
    is_few = asked["player"] or (asked["last"] or _FEW_ROWS + 1) <= _FEW_ROWS
    return nullcontext() if is_few else visit().long_job()


@blueprint.get("/standings")
@allow("reader")
@described(
    Operation(
        "The table by rating or by points. With since or until, a grader's list.",
        [public.StandingRow, public.PointsRow, public.GradingRow],
        ["as_of", "season", "by", "since", "until"],
        ["top", "min_games", "active"],
    )
)
def standings() -> Response:
    asked = query()
    period = {name: asked.pop(name) for name in ("since", "until")}
    if not request.args.keys().isdisjoint(period):
        for name in request.args.keys() & {"as_of", "season", "by", "active"}:
            raise LadderError(
                f"{name} does not go with since or until.", code="conflicting_options"
            )
        with visit().long_job():
            return json_rows(
                visit().club.grading(**period, top=asked["top"], min_games=asked["min_games"])
            )
    by = asked.pop("by")
    if by not in (None, "rating", "points"):
        raise LadderError("by must be rating or points.", code="invalid_choice")
    if by != "points":
        return json_rows(visit().club.standings(**asked))
    with visit().long_job():
        return json_rows(visit().club.points_table(**asked))


@blueprint.get("/players")
@allow("reader")
@described(
    Operation("Every player, or one by name.", [public.PlayerRow, public.ProfileRow], ["name"])
)
def players() -> Response:
    name = query()["name"]
    return json_rows([visit().club.player(name).row] if name else visit().club.players())


@blueprint.get("/history")
@allow("reader")
@described(
    Operation(
        "How ratings moved.", [public.HistoryRow], ["player", "vs", "since", "until"], ["last"]
    )
)
def history() -> Response:
    asked = query()
    with _unless_few(asked):
        return json_rows(visit().club.history(**asked))


@blueprint.get("/matches")
@allow("reader")
@described(
    Operation(
        "Matches, oldest first.",
        [public.MatchRow],
        ["player", "vs", "since", "until", "season", "competition"],
        ["last"],
    )
)
def matches() -> Response:
    asked = query()
    with _unless_few(asked):
        return json_rows(visit().club.matches(**asked))


@blueprint.get("/matches/<int:match_id>")
@allow("reader")
@described(Operation("The players of a match.", [public.ParticipantRow]))
def match(match_id: int) -> Response:
    return json_rows(visit().club.match(match_id).players)


@blueprint.get("/predict")
@allow("reader")
@described(
    Operation(
        "What each result of a match would do.", [public.StakeRow], ["a", "b", "home"], ["best_of"]
    )
)
def predict() -> Response:
    asked = query()
    sides = asked.pop("a") or "", asked.pop("b") or ""
    with visit().long_job():
        return json_rows(visit().club.predict(*sides, **asked).stakes.rows)


@blueprint.get("/scorelines")
@allow("reader")
@described(
    Operation(
        "The likely scores of a series, or of a match in a league with a sport.",
        [public.OddsRow],
        ["a", "b", "home"],
        ["best_of"],
    )
)
def scorelines() -> Response:
    asked = query()
    sides = asked.pop("a") or "", asked.pop("b") or ""
    with visit().long_job():
        stakes = visit().club.predict(*sides, **asked).stakes
    return json_rows(stakes.series_rows or (stakes.scorelines.scores if stakes.scorelines else []))


@blueprint.get("/odds")
@allow("reader")
@described(
    Operation(
        "The exact chances in a sport.", [public.OddsRow], ["sport", "a", "b"], ["best_of", "to"]
    )
)
def odds() -> Response:
    asked = query()
    a, b = (parse_number(asked.pop(side) or "") for side in "ab")
    return json_rows(visit().club.odds(asked.pop("sport") or "", a, b, **asked))


@blueprint.get("/replay")
@allow("reader")
@described(Operation("The table under other rules.", [public.ReplayRow], [*WHAT_IF]))
def replay() -> Response:
    return json_rows(replayed(query()).rows)


@blueprint.get("/audit")
@allow("organiser")
@described(
    Operation("Who did what.", [public.AuditRow], ["player", "since", "until"], ["match", "last"])
)
def audit() -> Response:
    asked = query()
    return json_rows(visit().club.audit(**asked))


@blueprint.get("/waiting")
@allow("player")
@described(
    Operation(
        "The results that wait for the token's holder, with what it takes to answer them.",
        [public.MatchRow],
    )
)
def waiting() -> Response:
    return json_rows(map(_Waiting, visit().club.open_results()))


@blueprint.post("/matches")
@allow("player")
@described(Operation("Enter a result.", [public.MatchRow], body=ResultBody))
def enter() -> ResponseReturnValue:
    visit().fields = ResultBody.__annotations__.keys()
    body: dict[str, Any] = dict(checked(ResultBody, json_object('{"sides": ["Alice", "Bob"]}')))
    same = {name: body.pop(name) for name in SameMatch.__annotations__ if name in body}
    try:
        reported = visit().club.report_result(
            body.pop("sides", ()), cast(MatchDetails, body), **same
        )
    except AlreadyEnteredError as error:
        advice = (
            'If this is a different match, send "another": true. '
            'If it is the same, send its number as "same_as".'
        )
        version = error.found[0].state.version
        return jsonify(
            error=f"{error} {advice}", code=error.code, match=error.match.match, version=version
        ), 409
    return json_rows([reported.match], 201 if reported.done in ("entered", "replace") else 200)


@blueprint.post("/matches/<int:match_id>/<any(confirm, dispute, withdraw):verb>")
@allow("player")
@described(Operation("Answer a result that someone entered.", [public.MatchRow], body=AnswerBody))
def answer(match_id: int, verb: str) -> Response:
    settle(match_id, verb, cast(AnswerBody, json_body('{"reason": "It was 3-2"}')))
    return json_rows([visit().club.match(match_id).match])
