"""A ladder's pages, and issuing and answering challenges on them."""

from typing import Literal, Unpack

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.competitions.ladder.overview import ChallengeState
from ladder.errors import LadderError, NotAllowedError, NotFoundError, StorageError
from ladder.inputs import ActionOptions
from ladder.web.context import visit
from ladder.web.forms import AwardForm, ChallengeForm, checked
from ladder.web.server.parameters import check_form, page_of, query_day, takes
from ladder.web.server.security import allow

blueprint = Blueprint("ladders", __name__)


@blueprint.get("/ladder")
@allow("reader")
@takes("name", "as_of", "page")
def ladder() -> str:
    return ladder_page(request.args.get("name") or visit().competitions.main_ladder)


def ladder_page(name: str | None, problem: str | None = None) -> str:
    """Draw a ladder as it stands, with what the visitor may do on it."""
    as_of = query_day("as_of")
    overview = visit().club.ladder_overview(name, as_of=as_of)
    return render_template(
        "ladder.html", ladder=overview, page=page_of(overview.table), as_of=as_of, problem=problem
    )


@blueprint.get("/ladder/history")
@allow("reader")
@takes("name", "player", "page")
def history() -> str:
    name, player = request.args.get("name") or None, request.args.get("player", "")
    rows = visit().club.position_history([player], competition=name)
    return render_template("positions.html", name=name, player=player, page=page_of(rows[::-1]))


@blueprint.get("/challenges/<int:challenge_id>")
@allow("reader")
def challenge(challenge_id: int) -> str:
    return render_template("challenge.html", state=visit().club.challenge_state(challenge_id))


@blueprint.post("/challenges")
@allow("player")
def issue() -> ResponseReturnValue:
    check_form(*ChallengeForm.model_fields)
    club, form = visit().club, checked(ChallengeForm, request.form.to_dict())
    try:
        number = club.issue_challenge(
            [visit().signed_in.name], [form.defender], competition=form.competition
        ).challenge
    except (StorageError, NotAllowedError):
        raise
    except LadderError as error:
        # The second tap of two finds the challenge that the first one issued.
        for state in club.open_challenges():
            if (
                state.league == visit().about.league.name
                and state.row.competition == form.competition
                and state.is_challenger
                and form.defender in state.defenders
                and state.row.status != "lapsed"
            ):
                return _redirect_to_challenge(state.row.challenge, "issue")
        return ladder_page(form.competition, error.message), 409
    return _redirect_to_challenge(number, "issue")


@blueprint.post("/challenges/<int:challenge_id>/<any(accept, decline, cancel):verb>")
@allow("player")
def answer(challenge_id: int, verb: Literal["accept", "decline", "cancel"]) -> ResponseReturnValue:
    check_form()
    try:
        answer_challenge(challenge_id, verb)
    except (StorageError, NotAllowedError, NotFoundError):
        raise
    except LadderError as error:
        state = visit().club.challenge_state(challenge_id)
        if not (verb == "decline" and state.was_declined):
            return _refusal_page(state, error)
    return _redirect_to_challenge(challenge_id, verb)


@blueprint.post("/challenges/<int:challenge_id>/award")
@allow("organiser")
def award(challenge_id: int) -> ResponseReturnValue:
    check_form(*AwardForm.model_fields)
    club = visit().club
    form, state = checked(AwardForm, request.form.to_dict()), club.challenge_state(challenge_id)
    players = state.challengers if form.to == "challenger" else state.defenders
    try:
        club.award_challenge(challenge_id, players)
    except StorageError:
        raise
    except LadderError as error:
        state = club.challenge_state(challenge_id)
        winner = state.row.challenger if form.to == "challenger" else state.row.defender
        if state.awarded_to != winner:
            return _refusal_page(state, error)
    return _redirect_to_challenge(challenge_id, "award")


def _redirect_to_challenge(
    challenge_id: int, done: Literal["issue", "accept", "decline", "cancel", "award"]
) -> ResponseReturnValue:
    return redirect(visit().url("ladders.challenge", challenge_id=challenge_id, done=done), 303)


def _refusal_page(state: ChallengeState, error: LadderError) -> ResponseReturnValue:
    return render_template("challenge.html", state=state, problem=error.message), 409


def answer_challenge(
    challenge_id: int, verb: str, on: str | None = None, **acting: Unpack[ActionOptions]
) -> None:
    """Accept, decline or cancel a challenge as the visitor."""
    club = visit().club
    actions = {
        "accept": club.accept_challenge,
        "decline": club.decline_challenge,
        "cancel": club.cancel_challenge,
    }
    actions[verb](challenge_id, on=on, **acting)
