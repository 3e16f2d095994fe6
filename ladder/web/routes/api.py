"""The JSON API. Its rows are those of `--format json`; docs/web.md has examples."""

import io
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, cast

from flask import Blueprint, Response, abort, jsonify, request
from flask.typing import ResponseReturnValue

from ladder.club.competitions.tournaments.fixtures import FixtureRow
from ladder.club.competitions.tournaments.overview import TournamentOverview
from ladder.club.matches.confirmation import OpenResult
from ladder.club.matches.details import MatchDetails
from ladder.club.matches.reporting import AlreadyEnteredError, SameMatch
from ladder.errors import LadderError
from ladder.files.write.reports import write_json
from ladder.text import listed, quoted
from ladder.web.access import allow
from ladder.web.context import visit, whole_number
from ladder.web.forms import AnswerBody, AwardBody, ChallengeBody, ReplyBody, ResultBody, checked
from ladder.web.routes.entry import settle
from ladder.web.routes.ladders import reply
from ladder.web.routes.pages import replayed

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


@dataclass
class _Overview:
    """A tournament as nested objects. `fixtures` has each in full, and elsewhere it is a number."""

    overview: TournamentOverview

    def _asdict(self) -> dict[str, Any]:
        return {
            **_nested(self.overview._replace(fixtures=[])),
            "fixtures": [row._asdict() for row in self.overview.fixtures],
        }


def _nested(value: Any) -> Any:
    if isinstance(value, FixtureRow):
        return value.fixture
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: _nested(each) for name, each in value.items()}
    return list(map(_nested, value)) if isinstance(value, list | tuple) else value


def _rows(rows: Iterable[Any], status: int = 200) -> Response:
    text = io.StringIO()
    write_json(text, rows)
    return Response(text.getvalue(), status, mimetype="application/json")


def _asked(texts: Sequence[str] = (), numbers: Sequence[str] = ()) -> dict[str, Any]:
    """Return the query's values. An unknown one is refused, or a typo would widen the answer."""
    known = visit().fields = [*texts, *numbers, "league"]
    for name in request.args.keys() - known:
        raise LadderError(f"There is no parameter {quoted(name)}. This takes {listed(known)}.")
    values = {name: request.args.get(name) or None for name in texts}
    return values | {name: whole_number(name) for name in numbers}


def _flag(asked: dict[str, Any], name: str) -> bool:
    if asked[name] not in (None, "true", "false"):
        raise LadderError(f"{name} must be true or false.")
    return bool(asked[name] == "true")


def _unless_few(asked: dict[str, Any]) -> Any:
    is_few = asked["player"] or (asked["last"] or _FEW_ROWS + 1) <= _FEW_ROWS
    return nullcontext() if is_few else visit().long_job()


@blueprint.get("/standings")
@allow("reader")
def standings() -> Response:
    if not request.args.keys().isdisjoint({"since", "until"}):
        asked = _asked(["since", "until"], ["top", "min_games"])
        with visit().long_job():
            return _rows(visit().club.grading(**asked))
    asked = _asked(["as_of", "season", "by"], ["top", "min_games", "active"])
    by = asked.pop("by")
    if by not in (None, "rating", "points"):
        raise LadderError("by must be rating or points.")
    if by != "points":
        return _rows(visit().club.standings(**asked))
    with visit().long_job():
        return _rows(visit().club.points_table(**asked))


@blueprint.get("/players")
@allow("reader")
def players() -> Response:
    name = _asked(["name"])["name"]
    return _rows([visit().club.player(name).row] if name else visit().club.players())


@blueprint.get("/history")
@allow("reader")
def history() -> Response:
    asked = _asked(["player", "vs", "since", "until"], ["last"])
    with _unless_few(asked):
        return _rows(visit().club.history(**asked))


@blueprint.get("/matches")
@allow("reader")
def matches() -> Response:
    asked = _asked(["player", "since", "until", "season"], ["last"])
    with _unless_few(asked):
        return _rows(visit().club.matches(**asked))


@blueprint.get("/matches/<int:match_id>")
@allow("reader")
def match(match_id: int) -> Response:
    _asked()
    return _rows(visit().club.match(match_id).players)


@blueprint.get("/predict")
@allow("reader")
def predict() -> Response:
    asked = _asked(["a", "b", "home"], ["best_of"])
    sides = asked.pop("a") or "", asked.pop("b") or ""
    with visit().long_job():
        return _rows(visit().club.predict(*sides, **asked).stakes.rows)


@blueprint.get("/replay")
@allow("reader")
def replay() -> Response:
    return _rows(replayed(_asked(["k"])["k"] or "").rows)


@blueprint.get("/audit")
@allow("organiser")
def audit() -> Response:
    asked = _asked(["player", "since", "until"], ["match", "last"])
    return _rows(visit().club.audit(**asked))


@blueprint.get("/waiting")
@allow("player")
def waiting() -> Response:
    return _rows(map(_Waiting, visit().club.open_results()))


@blueprint.post("/matches")
@allow("player")
def enter() -> ResponseReturnValue:
    _asked()
    visit().fields = ResultBody.__annotations__.keys()
    body: dict[str, Any] = dict(checked(ResultBody, _json('{"sides": ["Alice", "Bob"]}')))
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
        return jsonify(error=f"{error} {advice}", match=error.match.match, version=version), 409
    return _rows([reported.match], 201 if reported.done in ("entered", "replace") else 200)


def _json(example: str) -> dict[str, Any]:
    """Return the request's object, without its nulls."""
    try:
        body = request.get_json()
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        abort(400, f"Send an object, as in {example}.")
    return {name: value for name, value in body.items() if value is not None}


@blueprint.post("/matches/<int:match_id>/<any(confirm, dispute, withdraw):verb>")
@allow("player")
def answer(match_id: int, verb: str) -> Response:
    visit().fields = AnswerBody.__annotations__.keys()
    has_body = request.is_json and request.data.strip() not in (b"", b"null", b"[]")
    body = _json('{"reason": "It was 3-2"}') if has_body else {}
    settle(match_id, verb, checked(AnswerBody, body))
    return _rows([visit().club.match(match_id).match])


@blueprint.get("/competitions")
@allow("reader")
def competitions() -> Response:
    _asked()
    return _rows(visit().club.competitions())


@blueprint.get("/table")
@allow("reader")
def table() -> Response:
    asked = _asked(["competition", "as_of"], ["group", "top"])
    return _rows(visit().club.competition_table(**asked))


@blueprint.get("/overview")
@allow("reader")
def overview() -> Response:
    asked = _asked(["competition", "as_of"], ["group"])
    with visit().long_job():
        return _rows([_Overview(visit().club.tournament_overview(**asked))])


@blueprint.get("/fixtures")
@allow("reader")
def fixtures() -> Response:
    asked = _asked(["player", "competition", "to_play", "overdue"], ["group", "round"])
    asked |= {name: _flag(asked, name) for name in ("to_play", "overdue")}
    with nullcontext() if asked["player"] else visit().long_job():
        return _rows(visit().club.fixtures(asked.pop("player"), **asked))


@blueprint.get("/fixtures/<int:fixture_id>")
@allow("reader")
def fixture(fixture_id: int) -> Response:
    _asked()
    return _rows([visit().club.fixture(fixture_id)])


@blueprint.get("/positions")
@allow("reader")
def positions() -> Response:
    return _rows(visit().club.positions(**_asked(["competition", "as_of"], ["top"])))


@blueprint.get("/position-history")
@allow("reader")
def position_history() -> Response:
    asked = _asked(["player", "competition", "since", "until"])
    with visit().long_job():
        return _rows(visit().club.position_history(asked.pop("player"), **asked))


@blueprint.get("/targets")
@allow("reader")
def targets() -> Response:
    asked, visitor = _asked(["player", "competition"]), visit().visitor
    side = asked.pop("player") or (visitor and [visitor.name])
    if not side:
        raise LadderError('Name the challenger with "player", or send a token.')
    return _rows(visit().club.targets(side, **asked))


@blueprint.get("/challenges")
@allow("reader")
def challenges() -> Response:
    asked = _asked(["player", "competition", "unsettled"])
    asked["unsettled"] = _flag(asked, "unsettled")
    with nullcontext() if asked["unsettled"] else visit().long_job():
        return _rows(visit().club.challenges(asked.pop("player"), **asked))


@blueprint.get("/challenges/<int:challenge_id>")
@allow("reader")
def challenge(challenge_id: int) -> Response:
    _asked()
    return _challenge(challenge_id)


def _challenge(challenge_id: int, status: int = 200) -> Response:
    return _rows([visit().club.challenge_state(challenge_id).row], status)


def _body(shape: type[Any], example: str) -> dict[str, Any]:
    """Return the request's checked object. A request without a body sends an empty one."""
    _asked()
    visit().fields = shape.__annotations__.keys()
    return dict(checked(shape, _json(example) if request.get_data() else {}))


@blueprint.post("/challenges")
@allow("player")
def issue_challenge() -> Response:
    body = _body(ChallengeBody, '{"defender": "Bob"}')
    sides = body.pop("challenger", [visit().signed_in.name]), body.pop("defender")
    return _challenge(visit().club.issue_challenge(*sides, **body).challenge, 201)


@blueprint.post("/challenges/<int:challenge_id>/<any(accept, decline, cancel):verb>")
@allow("player")
def answer_challenge(challenge_id: int, verb: str) -> Response:
    reply(challenge_id, verb, **_body(ReplyBody, '{"reason": "Injured"}'))
    return _challenge(challenge_id)


@blueprint.post("/challenges/<int:challenge_id>/award")
@allow("organiser")
def award_challenge(challenge_id: int) -> Response:
    visit().club.award_challenge(challenge_id, **_body(AwardBody, '{"side": "Bob"}'))
    return _challenge(challenge_id)
