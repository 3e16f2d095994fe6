"""The organiser's pages for the club's mail sender, its poster, and its list of members."""

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.notifications.mail import sender_url
from ladder.errors import LadderError, StorageError
from ladder.web.context import visit
from ladder.web.forms import refusal_status
from ladder.web.organise.previews import finish
from ladder.web.organise.receipts import done_of
from ladder.web.pages.selection import csv_download
from ladder.web.server.parameters import check_form
from ladder.web.server.security import allow

blueprint = Blueprint("members", __name__, url_prefix="/organise")
_SENDER_FIELDS = ("server", "name", "password", "sender")


@blueprint.route("/mail-sender", methods=["GET", "POST"])
@allow("organiser")
def sender() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("organise/mail_sender.html")
    check_form(*_SENDER_FIELDS)
    try:
        url = sender_url(*(request.form.get(name, "") for name in _SENDER_FIELDS))
        receipt = visit().club.set_mail_sender(url, trial=True)
    except StorageError:
        raise
    except LadderError as error:
        page = render_template("organise/mail_sender.html", problem=error.message)
        return page, refusal_status(error)
    return finish(done_of(receipt), visit().url("organise.notifications"))


@blueprint.get("/poster")
@allow("organiser")
def poster() -> str:
    return render_template("organise/poster.html", poster=visit().club.poster())


@blueprint.get("/members.csv")
@allow("organiser")
def download() -> Response:
    row_type, rows, _ = visit().club.export_rows("players")
    response = csv_download("members", row_type, rows)
    response.cache_control.no_store = True
    return response
