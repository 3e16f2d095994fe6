"""The pages that only the organiser gets: corrections and the audit."""

from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.api import Club
from ladder.club.working import MatchDetail
from ladder.errors import LadderError, StorageError
from ladder.text import number
from ladder.web.context import PAGE_ROWS, decimal, page_number, page_of, visit
from ladder.web.entry import lines

blueprint = Blueprint("organiser", __name__)


def _club() -> Club:
    return visit().club.as_organiser(visit().signed_in)


@blueprint.get("/audit")
def audit() -> str:
    rows = _club().audit(last=PAGE_ROWS + 1, skip=(page_number() - 1) * PAGE_ROWS)
    return render_template("audit.html", page=page_of(rows[::-1], skipped=True))


@blueprint.post("/matches/<int:match_id>/<any(void, restore):verb>")
def change_status(match_id: int, verb: str) -> ResponseReturnValue:
    act = _club().void_match if verb == "void" else _club().restore_match
    act(match_id, reason=request.form.get("reason"))
    return redirect(visit().url("pages.match", match_id=match_id, done=verb), 303)


@blueprint.route("/matches/<int:match_id>/edit", methods=["GET", "POST"])
def edit(match_id: int) -> ResponseReturnValue:
    club = _club()
    detail = club.match(match_id)
    shown = _as_form(detail)
    if request.method != "POST":
        return render_template("edit.html", match=detail.match, form=shown, shown=shown)
    # Compared with what the page showed, so that a correction made since then is not reverted.
    shown = {name: _field(f"was_{name}", value) for name, value in shown.items()}
    typed = {name: _field(name, value) for name, value in shown.items()}
    changed = {name for name in shown if typed[name] != shown[name]}
    # What was left alone is not sent, so that a time keeps its seconds and a match its place.
    changes: dict[str, Any] = {name: typed[name] for name in changed & {"on", "note"}}
    sides = lines(typed["sides"]) if changed & {"sides", "score"} else []
    try:
        if sides:
            changes["score"] = typed["score"]
        if "home" in changed:
            changes |= {"home": typed["home"]} if typed["home"] else {"neutral": True}
        if "weight" in changed:
            changes["weight"] = decimal(typed["weight"], "A weight", example=1)
        club.edit_match(match_id, *sides, **changes, reason=request.form.get("reason"))
    except StorageError:
        raise
    except LadderError as error:
        return render_template(
            "edit.html", match=detail.match, form=request.form, shown=shown, problem=str(error)
        ), 400
    return redirect(visit().url("pages.match", match_id=match_id, done="edit"), 303)


def _field(name: str, default: str) -> str:
    return "\n".join(lines(request.form.get(name, default)))


def _as_form(detail: MatchDetail) -> dict[str, str]:
    match = detail.match
    return {
        "sides": "\n".join(detail.sides),
        "score": detail.score,
        "on": match.when,
        "home": next((each.player for each in detail.players if each.home), ""),
        "weight": number(match.weight),
        "note": match.note or "",
    }
