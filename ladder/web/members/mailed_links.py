"""The pages that a mail links to. Each acts only on a press, because mail scanners open links."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ladder.errors import LadderError, NotAllowedError, StorageError
from ladder.web.context import visit
from ladder.web.pages.sign_in import device_words, signed_in_with, typed_token
from ladder.web.server.parameters import check_form
from ladder.web.server.security import allow

blueprint = Blueprint("mailed", __name__)


@blueprint.post("/sign-in/mail-me")
@allow("anyone")
def ask() -> ResponseReturnValue:
    check_form("email")
    try:
        visit().club.ask_for_link(request.form.get("email", ""))
    except StorageError:
        raise
    except LadderError as error:
        return render_template("sign_in.html", problem=error.message), 400
    return render_template("members/mailed.html", step="asked")


@blueprint.route("/sign-in/by-mail", methods=["GET", "POST"])
@allow("anyone")
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("members/mailed.html", step="sign in")
    check_form("token", "player")
    club, token = visit().club, typed_token()
    try:
        names = club.mailed_link_names(token)
        if names[1:] and "player" not in request.form:
            return render_template("members/mailed.html", step="who", names=names, token=token)
        player = request.form.get("player", names[0])
        return signed_in_with(club.sign_in_by_mail(token, player, device_words()))
    except NotAllowedError as error:
        return render_template("sign_in.html", problem=error.message), 403


@blueprint.route("/confirm-address", methods=["GET", "POST"])
@allow("anyone")
def confirm() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("members/mailed.html", step="confirm")
    check_form("token")
    try:
        visit().club.confirm_address(typed_token())
    except NotAllowedError as error:
        return render_template("members/mailed.html", step="confirm", problem=error.message), 403
    return render_template("members/mailed.html", step="confirmed")


@blueprint.route("/stop/<key>", methods=["GET", "POST"])
@allow("anyone")
def stop(key: str) -> str:
    if request.method != "POST":
        return render_template("members/mailed.html", step="stop")
    check_form("List-Unsubscribe")  # What a mail program sends, by RFC 8058.
    visit().club.stop_mail(key)
    return render_template("members/mailed.html", step="stopped")
