"""The JSON API for competitions: their tables, fixtures and challenges."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, Response

from ladder.club import public
from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import TournamentOverview
from ladder.errors import LadderError
from ladder.web.api.operations import Operation, described, json_body, json_rows, query
from ladder.web.context import visit
from ladder.web.forms import (
    AwardBody,
    ChallengeBody,
    ReplyBody,
)
from ladder.web.pages.ladders import reply
from ladder.web.server.access import allow

blueprint = Blueprint("api_competitions", __name__, url_prefix="/api")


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


@blueprint.get("/competitions")
@allow("reader")
@described(Operation("The league's competitions.", [public.CompetitionRow]))
def competitions() -> Response:
    return json_rows(visit().club.competitions())


@blueprint.get("/table")
@allow("reader")
@described(
    Operation(
        "The table of a competition that is no ladder.",
        [public.TableRow],
        ["competition", "as_of"],
        ["group", "top"],
    )
)
def table() -> Response:
    asked = query()
    return json_rows(visit().club.competition_table(**asked))


@blueprint.get("/overview")
@allow("reader")
@described(
    Operation(
        "A competition's groups, grids, rounds and bracket, as one object.",
        [],
        ["competition", "as_of"],
        ["group"],
    )
)
def overview() -> Response:
    asked = query()
    with visit().long_job():
        return json_rows([_Overview(visit().club.tournament_overview(**asked))])


@blueprint.get("/fixtures")
@allow("reader")
@described(
    Operation(
        "Fixtures, by day.",
        [FixtureRow],
        ["player", "competition"],
        ["group", "round"],
        ["to_play", "overdue"],
    )
)
def fixtures() -> Response:
    asked = query()
    with nullcontext() if asked["player"] else visit().long_job():
        return json_rows(visit().club.fixtures(asked.pop("player"), **asked))


@blueprint.get("/fixtures/<int:fixture_id>")
@allow("reader")
@described(Operation("One fixture.", [FixtureRow]))
def fixture(fixture_id: int) -> Response:
    return json_rows([visit().club.fixture(fixture_id)])


@blueprint.get("/positions")
@allow("reader")
@described(
    Operation("A challenge ladder.", [public.PositionRow], ["competition", "as_of"], ["top"])
)
def positions() -> Response:
    return json_rows(visit().club.positions(**query()))


@blueprint.get("/position-history")
@allow("reader")
@described(
    Operation(
        "Each change of position, with its cause.",
        [public.PositionChangeRow],
        ["player", "competition", "since", "until"],
    )
)
def position_history() -> Response:
    asked = query()
    with visit().long_job():
        return json_rows(visit().club.position_history(asked.pop("player"), **asked))


@blueprint.get("/targets")
@allow("reader")
@described(Operation("Whom a player may challenge.", [public.TargetRow], ["player", "competition"]))
def targets() -> Response:
    asked, visitor = query(), visit().visitor
    side = asked.pop("player") or ([visitor.name] if visitor and visitor.players else None)
    if not side:
        raise LadderError(
            'Name the challenger with "player", or send a player\'s token.', code="missing"
        )
    return json_rows(visit().club.targets(side, **asked))


@blueprint.get("/challenges")
@allow("reader")
@described(
    Operation(
        "Challenges, oldest first.",
        [public.ChallengeRow],
        ["player", "competition"],
        flags=["unsettled"],
    )
)
def challenges() -> Response:
    asked = query()
    with nullcontext() if asked["unsettled"] else visit().long_job():
        return json_rows(visit().club.challenges(asked.pop("player"), **asked))


@blueprint.get("/challenges/<int:challenge_id>")
@allow("reader")
@described(Operation("One challenge.", [public.ChallengeRow]))
def challenge(challenge_id: int) -> Response:
    return _challenge(challenge_id)


def _challenge(challenge_id: int, status: int = 200) -> Response:
    return json_rows([visit().club.challenge_state(challenge_id).row], status)


@blueprint.post("/challenges")
@allow("player")
@described(Operation("Issue a challenge.", [public.ChallengeRow], body=ChallengeBody))
def issue_challenge() -> Response:
    body = json_body('{"defender": "Bob"}')
    if "challenger" not in body and not visit().signed_in.players:
        raise LadderError(
            'You do not play, so name the "challenger".', code="missing", field="challenger"
        )
    sides = body.pop("challenger", [visit().signed_in.name]), body.pop("defender")
    return _challenge(visit().club.issue_challenge(*sides, **body).challenge, 201)


@blueprint.post("/challenges/<int:challenge_id>/<any(accept, decline, cancel):verb>")
@allow("player")
@described(Operation("Answer a challenge.", [public.ChallengeRow], body=ReplyBody))
def answer_challenge(challenge_id: int, verb: str) -> Response:
    reply(challenge_id, verb, **json_body('{"reason": "Injured"}'))
    return _challenge(challenge_id)


@blueprint.post("/challenges/<int:challenge_id>/award")
@allow("organiser")
@described(Operation("Award a challenge to one side.", [public.ChallengeRow], body=AwardBody))
def award_challenge(challenge_id: int) -> Response:
    visit().club.award_challenge(challenge_id, **json_body('{"side": "Bob"}'))
    return _challenge(challenge_id)
