"""A newcomer's way in: the page that the poster leads to, and the wait."""

from typing import cast

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.contact import Share
from ladder.errors import LadderError, NotFoundError, StorageError
from ladder.web.context import visit, with_sign_in_cookie
from ladder.web.forms import refusal_status
from ladder.web.pages.sign_in import device_words
from ladder.web.server.parameters import check_form
from ladder.web.server.security import allow

blueprint = Blueprint("joining", __name__)


@blueprint.route("/join/<key>", methods=["GET", "POST"])
@allow("anyone")
def join(key: str) -> ResponseReturnValue:
    check_form("name", "email", "phone", "share")
    here, form = visit(), request.form
    if not (poster := here.club.poster(key)):
        raise NotFoundError("This invitation has ended. Ask the organiser for a new one.")
    if request.method != "POST":
        is_waiting = here.token and not here.visitor and here.club.is_waiting(here.token)
        if is_waiting:
            return redirect(here.url("joining.waiting"), 303)
        return render_template("members/join.html", poster=poster)
    try:
        token = here.club.ask_to_join(
            *(key, form.get("name", ""), device_words()),
            email=form.get("email", ""),
            phone=form.get("phone", ""),
            share=cast(Share, form.get("share", "organisers")),  # The club checks it.
        )
    except (StorageError, NotFoundError):
        raise
    except LadderError as error:
        page = render_template("members/join.html", poster=poster, problem=error.message)
        return page, refusal_status(error)
    if here.visitor:  # Someone has lent their phone, and stays signed in on it.
        return render_template("members/waiting.html", is_waiting=True, is_lent=True)
    return with_sign_in_cookie(redirect(here.url("joining.waiting"), 303), token)


@blueprint.get("/join")
@allow("anyone")
def waiting() -> ResponseReturnValue:
    here = visit()
    if here.visitor:
        return redirect(here.url("pages.standings"), 303)
    is_waiting = bool(here.token) and here.club.is_waiting(here.token or "")
    page = render_template("members/waiting.html", is_waiting=is_waiting)
    return page, {"Refresh": "20"} if is_waiting else {}
