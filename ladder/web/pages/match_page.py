"""A match's page, and the answers and corrections that return to it."""

from collections.abc import Callable

from flask import render_template
from flask.typing import ResponseReturnValue

from ladder.club.core.action import Receipt
from ladder.club.inputs.matches import Versioned
from ladder.errors import LadderError
from ladder.web.context import visit
from ladder.web.forms import AnswerBody
from ladder.web.organise.previews import decide


def match_page(match_id: int, problem: str | None = None) -> str:
    """Draw a match as it stands, with what the visitor may do about it."""
    club, visitor = visit().club, visit().visitor
    detail = club.match(match_id)
    state = club.result_state(match_id) if visitor else None
    stage = None
    if detail.competition and detail.fixture and visit().is_published:
        # A static site reads each tournament once, for all of its matches.
        rows = visit().competitions.overview(detail.competition, detail.league).fixtures
        stage = next((row.stage for row in rows if row.fixture == detail.fixture), None)
    elif detail.competition and detail.fixture:
        stage = club.fixture(detail.fixture).stage
    return render_template(
        "match.html", detail=detail, match=detail.match, state=state, stage=stage, problem=problem
    )


def decide_on_match(
    match_id: int, attempt: Callable[[bool], Receipt], can_be_changed: bool = False
) -> ResponseReturnValue:
    """Change a match as the organiser, and return to its page."""
    page = visit().url("pages.match", match_id=match_id)
    return decide(attempt, lambda _: page, back=page, only_past=True, can_be_changed=can_be_changed)


def answer_result(match_id: int, verb: str, answer: AnswerBody, dry_run: bool = False) -> Receipt:
    """Confirm, dispute or withdraw a result as the visitor."""
    club, score = visit().club, (answer.get("score") or "").strip()
    options: Versioned = {
        "version": answer.get("version"),
        "reason": answer.get("reason"),
        "request_key": answer.get("request_key"),
        "dry_run": dry_run,
    }
    if verb == "dispute":
        return club.dispute_match(match_id, score=score, **options)
    if score:
        raise LadderError(
            "A score goes only with a dispute.", code="conflicting_options", field="score"
        )
    action = club.confirm_match if verb == "confirm" else club.withdraw_match
    return action(match_id, **options)
