"""The page on which the two sides of a match find a time for it."""

from datetime import datetime

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.competitions.members.proposals import time_words
from ladder.errors import LadderError, NotAllowedError, NotFoundError, StorageError
from ladder.web.context import visit
from ladder.web.forms import refusal_status
from ladder.web.server.parameters import check_form, query_number
from ladder.web.server.security import allow

blueprint = Blueprint("arranging", __name__)
blueprint.add_app_template_filter(time_words)


@blueprint.route("/arrange", methods=["GET", "POST"])
@allow("player")
def page() -> ResponseReturnValue:
    club, fixture, challenge = visit().club, query_number("fixture"), query_number("challenge")
    problem, status = None, 200
    if request.method == "POST":
        check_form("time-*", "proposal", "take", in_address=["fixture", "challenge"])
        form = request.form
        try:
            if "take" in form:
                club.agree_time(form.get("proposal", 0, type=int), _typed_time(form["take"]))
            else:
                typed = (form.get(f"time-{number}", "").strip() for number in (1, 2, 3))
                times = map(_typed_time, filter(None, typed))
                club.propose_times(*times, fixture=fixture, challenge=challenge)
            return redirect(
                visit().url("arranging.page", fixture=fixture, challenge=challenge), 303
            )
        except (StorageError, NotAllowedError, NotFoundError):
            raise
        except LadderError as error:
            problem, status = error.message, refusal_status(error)
    state = club.arrangement(fixture=fixture, challenge=challenge)
    return render_template("members/arrange.html", state=state, problem=problem), status


def _typed_time(text: str) -> datetime | str:
    """Read what a browser's own picker sends. Where it has none, the club reads what was typed."""
    try:
        return datetime.fromisoformat(text) if "T" in text else text
    except ValueError:
        return text
