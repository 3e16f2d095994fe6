"""The pages on which the organiser corrects a match."""

from collections.abc import Mapping

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.competitions.tournaments.fixtures import FixtureRow
from ladder.club.matches.explanation import MatchDetail
from ladder.errors import LadderError, StaleError, StorageError
from ladder.messages import Message
from ladder.text import listed, number, quoted
from ladder.web.access import allow
from ladder.web.context import visit
from ladder.web.forms import EditForm, checked
from ladder.web.routes.pages import match_page

blueprint = Blueprint("corrections", __name__)


@blueprint.post("/matches/<int:match_id>/<any(void, restore):verb>")
@allow("organiser")
def change_status(match_id: int, verb: str) -> ResponseReturnValue:
    act = visit().club.void_match if verb == "void" else visit().club.restore_match
    try:
        act(match_id, version=request.form.get("version"), reason=request.form.get("reason"))
    except StaleError as error:
        return match_page(match_id, error.message), 409
    return redirect(visit().url("pages.match", match_id=match_id, done=verb), 303)


@blueprint.route("/matches/<int:match_id>/edit", methods=["GET", "POST"])
@allow("organiser")
def edit(match_id: int) -> ResponseReturnValue:
    club = visit().club
    detail = club.match(match_id)
    stored = _as_form(detail)
    if request.method != "POST":
        return _edit_page(detail, stored, detail.version)
    typed = checked(EditForm, stored | request.form.to_dict())
    try:
        # A version does not cover where a match counts, so only a choice that was changed is sent.
        was_shown = {"counts": request.form.get("counted", stored["counts"])}
        sides, details = typed.changes(checked(EditForm, stored | was_shown))
        receipt = club.edit_match(
            match_id, *sides, **details, in_order=True, version=typed.version, reason=typed.reason
        )
    except StorageError:
        raise
    except StaleError as error:
        detail = club.match(match_id)
        now = _as_form(detail)
        yours = [
            f"{name} {quoted(request.form[name])}"
            for name in typed.differences(checked(EditForm, now))
            if name in request.form
        ]
        shown = f"The form now shows it as it stands. Yours had {listed(yours)}."
        problem = Message(error.message, shown)
        return _edit_page(detail, now, detail.version, problem), 409
    except LadderError as error:
        return _edit_page(detail, request.form, typed.version or detail.version, error.message), 400
    done = "edit" if receipt.entry else "unchanged"
    return redirect(visit().url("pages.match", match_id=match_id, done=done), 303)


def _edit_page(
    detail: MatchDetail, form: Mapping[str, str], version: str, problem: str | None = None
) -> str:
    return render_template(
        "edit.html",
        detail=detail,
        form=form,
        version=version,
        problem=problem,
        fixtures=_other_fixtures(detail),
    )


def _other_fixtures(detail: MatchDetail) -> list[FixtureRow]:
    """Return the open fixtures of a match's players in its competition, such as the return leg."""
    if not (detail.competition and detail.fixture):
        return []
    overview = visit().competitions.overview(detail.competition, detail.league)
    players = {each.player for each in detail.players}
    sides = {side for side, own in overview.players.items() if players.issuperset(own)}
    return [row for row in overview.fixtures if row.is_to_play and {row.side1, row.side2} <= sides]


def _as_form(detail: MatchDetail) -> dict[str, str]:
    match = detail.match
    return {
        "sides": "\n".join(detail.sides),
        "score": detail.score,
        "on": match.when,
        "home": next((each.player for each in detail.players if each.home), ""),
        "weight": number(match.weight),
        "note": match.note or "",
        "counts": f"in:{detail.competition}" if detail.competition else "friendly",
    }
