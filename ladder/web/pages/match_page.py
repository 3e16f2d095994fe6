"""A match's page, which the routes that answer or correct a result also draw or return to."""

from collections.abc import Callable

from flask import render_template
from flask.typing import ResponseReturnValue

from ladder.club.core.action import Receipt
from ladder.web.context import visit
from ladder.web.organise.previews import decide


def match_page(match_id: int, problem: str | None = None) -> str:
    """Draw a match as it stands, with what the visitor may do about it."""
    club, visitor = visit().club, visit().visitor
    detail = club.match(match_id)
    state = club.result_state(match_id) if visitor else None
    stage = None
    if detail.competition and detail.fixture:
        rows = visit().competitions.overview(detail.competition, detail.league).fixtures
        stage = next((row.stage for row in rows if row.fixture == detail.fixture), None)
    return render_template(
        "match.html", detail=detail, match=detail.match, state=state, stage=stage, problem=problem
    )


def decide_on_match(
    match_id: int, attempt: Callable[[bool], Receipt], can_be_changed: bool = False
) -> ResponseReturnValue:
    """Change a match as the organiser, and return to its page."""
    page = visit().url("pages.match", match_id=match_id)
    return decide(attempt, lambda _: page, back=page, only_past=True, can_be_changed=can_be_changed)
