"""Restoring a backup: sending it, seeing what it holds, and saying yes."""

from pathlib import Path

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.core.action import Receipt
from ladder.club.records.backups import restore
from ladder.club.records.uploaded_backups import contents_of
from ladder.errors import LadderError
from ladder.web.context import visit
from ladder.web.organise.previews import finish, form_digest, form_lock, own_receipts
from ladder.web.organise.receipts import done_of
from ladder.web.organise.uploads.backups import GONE, SentBackups
from ladder.web.server import limits
from ladder.web.server.parameters import check_form
from ladder.web.server.security import allow

blueprint = Blueprint("restoring", __name__, url_prefix="/organise/restore")


def _backups() -> SentBackups:
    return SentBackups(visit().site.work, visit().token)


def _start_page(problem: str | None = None) -> str:
    return render_template("organise/restore.html", limits=limits, problem=problem)


@blueprint.route("", methods=["GET", "POST"])
@allow("organiser")
def start() -> ResponseReturnValue:
    if request.method != "POST":
        return _start_page()
    check_form("file")
    try:
        key = _backups().keep_sent_file(visit().site.settings)
    except LadderError as error:
        return _start_page(error.message), 400
    return redirect(visit().url("restoring.check", key=key, league=None), 303)


@blueprint.route("/<key>", methods=["GET", "POST"])
@allow("organiser")
def check(key: str) -> ResponseReturnValue:
    check_form()
    with form_lock():
        if done := own_receipts().get(form_digest()):  # This is a second tap.
            return redirect(done.address, 303)
        if not (backup := _backups().find(key)):
            return _start_page(GONE), 410
        # What has come in since the page was drawn would be lost unseen.
        seen = str(visit().club.size().entries)
        if request.form.get("seen") != seen:
            return render_template(
                "organise/restore.html",
                contents=contents_of(backup),
                trial=_restore(backup, dry_run=True),
                seen=seen,
                problem=request.form and "The club has changed since you looked. Look again.",
            )
        receipt = _restore(backup, dry_run=False)
        backup.unlink(missing_ok=True)
        return finish(done_of(receipt), visit().url("organise.index", league=None))


def _restore(backup: Path, dry_run: bool) -> Receipt:
    club = visit().site.club
    return restore(
        backup,
        db=club.database.target,
        uploader=visit().signed_in,
        clock=club.clock,
        dry_run=dry_run,
    )
