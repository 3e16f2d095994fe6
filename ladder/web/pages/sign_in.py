"""Signing a browser in with a personal link, and out again."""

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.web.context import cookie_name, visit, with_sign_in_cookie
from ladder.web.server.parameters import check_form
from ladder.web.server.security import allow

blueprint = Blueprint("signing_in", __name__)


@blueprint.route("/sign-in", methods=["GET", "POST"])
@allow("anyone")
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html")
    check_form("token")
    token = request.form.get("token", "").strip().rpartition("#")[2]
    if not visit().site.club.visitor(token):
        problem = "This link is not valid, or has been replaced. Ask the organiser for a new one."
        return render_template("sign_in.html", problem=problem), 403
    return with_sign_in_cookie(
        redirect(visit().url("pages.standings"), 303), token, visit().address
    )


@blueprint.post("/sign-out")
@allow("player")
def sign_out() -> ResponseReturnValue:
    check_form("sure")
    if visit().signed_in.organiser and "sure" not in request.form:
        organisers = [row for row in visit().club.link_holders() if row.organiser]
        if len(organisers) == 1:
            return render_template("organise/sign_out.html")
    response = redirect(visit().url("pages.standings"), 303)
    response.delete_cookie(cookie_name(), request.script_root or "/")
    return response
