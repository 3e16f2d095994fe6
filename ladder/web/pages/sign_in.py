"""Signing a browser in with a personal link, and out again."""

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ladder.web.context import visit, with_sign_in_cookie, without_sign_in_cookie
from ladder.web.server.parameters import check_form
from ladder.web.server.security import allow

blueprint = Blueprint("signing_in", __name__)

# Each browser also claims to be those after it.
_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "FxiOS": "Firefox", "Samsung": "Samsung Internet"}
_BROWSERS |= {"Chrome": "Chrome", "CriOS": "Chrome", "Safari": "Safari"}
_SYSTEMS = {"iPhone": "an iPhone", "iPad": "an iPad", "Android": "Android", "Windows": "Windows"}
_SYSTEMS |= {"Mac": "a Mac", "CrOS": "a Chromebook", "Linux": "Linux"}


@blueprint.route("/sign-in", methods=["GET", "POST"])
@allow("anyone")
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html")
    check_form("token")
    if not (token := visit().club.sign_in(typed_token(), device_words())):
        problem = "This link is not valid, or has been replaced. Ask the organiser for a new one."
        return render_template("sign_in.html", problem=problem), 403
    return signed_in_with(token)


def typed_token() -> str:
    """Return the token that a form has, by itself or at the end of its link."""
    return request.form.get("token", "").strip().rpartition("#")[2]


def device_words() -> str:
    """Say what kind of browser this is, well enough for its owner to know it in a list."""
    agent = request.user_agent.string
    browser, system = (
        next((words for mark, words in known.items() if mark in agent), None)
        for known in (_BROWSERS, _SYSTEMS)
    )
    return (browser or "A browser") + (f" on {system}" if system else "")


def signed_in_with(token: str) -> Response:
    """Give this browser a device's token, in place of any that it had, and go to the front page."""
    if visit().visitor:
        visit().club.sign_out()
    front_page = redirect(visit().url("pages.standings"), 303)
    return with_sign_in_cookie(front_page, token)


@blueprint.post("/sign-out")
@allow("player")
def sign_out() -> ResponseReturnValue:
    check_form("sure")
    if visit().signed_in.organiser and "sure" not in request.form:
        organisers = [row for row in visit().club.link_holders() if row.organiser and row.has_link]
        if len(organisers) == 1:
            return render_template("organise/sign_out.html")
    visit().club.sign_out()
    return without_sign_in_cookie(redirect(visit().url("pages.standings"), 303))
