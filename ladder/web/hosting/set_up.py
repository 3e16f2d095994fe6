"""The set-up page, which stands in for a club until there is one.

Its link is spent once the organiser's browser has come back signed in. So neither a mistake, a
double tap nor a lost answer locks them out.
"""

import json
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Blueprint, Flask, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.http import parse_cookie

from ladder.club.access.accounts import hash_of, is_same_key, new_token
from ladder.club.api import Club
from ladder.club.core.action import Receipt
from ladder.club.core.session import Target, Visitor
from ladder.club.leagues.new_club import local_zone
from ladder.club.leagues.settings import time_zones
from ladder.club.records.backups import restore
from ladder.club.records.uploaded_backups import contents_of
from ladder.club.set_up import GAMES, SetUpAnswers, is_vacant, place_of, set_up
from ladder.errors import LadderError, about_field
from ladder.text import clean_name, counted, listed
from ladder.web.app import bare_app
from ladder.web.context import with_cookie
from ladder.web.organise.receipts import Receipts, done_of
from ladder.web.organise.uploads.backups import GONE, SentBackups
from ladder.web.pages.sign_in import typed_token
from ladder.web.server import limits
from ladder.web.server.security import add_headers
from ladder.web.server.settings import Settings
from ladder.web.server.site import Site, cookie_name_for
from ladder.web.server.work_folder import PrivateFiles, WorkFolder
from ladder.web.wording import for_page

PATH = "/set-up"
_SETTINGS = "ladder.settings"
_TOKEN_FILE = "set-up"
_COOKIE = "set_up"
"""It has the link's token too, which lets the server take a large upload before it reads it."""
_COOKIE_SECONDS = 24 * 3600

blueprint = Blueprint("set_up", __name__)


def _work(db: Target) -> WorkFolder:
    return WorkFolder(*place_of(db))


def link_token(db: Target, *, renew: bool = False) -> str:
    """Return the token of the link that sets a club up. Every worker gets the same one."""
    work = _work(db)
    with work.lock("set-up"):
        if renew or not work.lasting.find(_TOKEN_FILE):
            work.lasting.write(_TOKEN_FILE, new_token().encode())
        return (work.lasting.read(_TOKEN_FILE) or b"").decode()


def has_link(db: Target) -> bool:
    return _work(db).lasting.find(_TOKEN_FILE) is not None


def end_link(work: WorkFolder) -> None:
    work.lasting.delete(_TOKEN_FILE)


def _is_valid(db: Target, token: str) -> bool:
    true_token = _work(db).lasting.read(_TOKEN_FILE)
    return true_token is not None and is_same_key(token, true_token.decode())


def largest_body(settings: Settings, environ: WSGIEnvironment) -> int:
    """Say how large a request may be while there is no club."""
    has_token = _is_valid(settings.db, parse_cookie(environ).get(_COOKIE, ""))
    return limits.BACKUP.size if has_token else limits.LARGEST_REQUEST


def serve(settings: Settings, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
    return _app()(environ | {_SETTINGS: settings}, start)


@cache
def _app() -> Flask:
    app = bare_app()
    app.jinja_env.filters.update(counted=counted, listed=listed)
    app.register_blueprint(blueprint)
    app.register_error_handler(404, lambda _: redirect(url_for("set_up.page"), 303))
    app.after_request(add_headers)
    return app


def _settings() -> Settings:
    settings: Settings = request.environ[_SETTINGS]
    return settings


@blueprint.get("/health")
def health() -> Response:
    # A host lets nobody in until this succeeds, so it must succeed before there is a club.
    return Response("The club has still to be set up.\n", mimetype="text/plain")


@blueprint.route(PATH, methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    settings, work = _settings(), _work(_settings().db)
    if request.method != "POST":
        return render_template("set_up.html") if is_vacant(settings.db) else _spent()
    request.max_content_length = largest_body(settings, request.environ)
    token = typed_token()
    with work.lock("set-up"):
        if is_vacant(settings.db):
            if not _is_valid(settings.db, token):
                problem = "This link is not valid. Use the latest one that you were given."
                return render_template("set_up.html", problem=problem), 403
            if unfinished := _next_step(work, token):
                return unfinished
        if not (outcome := PrivateFiles(work.recent, "set-up", token).read("outcome")):
            return _spent()
    organisers_token, first_page = json.loads(outcome)
    response = redirect(request.script_root + first_page, 303)
    with_cookie(response, cookie_name_for(place_of(settings.db)[1]), organisers_token, _address())
    return with_cookie(response, _COOKIE, token, _address(), _COOKIE_SECONDS)


def _address() -> str:
    return _settings().address or ""


def _next_step(work: WorkFolder, token: str) -> ResponseReturnValue | None:
    """Do what the form asks. Return the page to show, unless there is now a club."""
    form, backups = request.form, SentBackups(work, token)
    try:
        if "file" in request.files:
            key = backups.keep_sent_file(_settings())
            return _form_page(token, backups, key)
        if "backup" in form:
            receipt, organisers_token = _restore_club(backups, form["backup"])
        elif "name" in form:
            receipt, organisers_token = _create_club()
        else:
            return _form_page(token, backups)
    except LadderError as error:
        return _form_page(token, backups, form.get("backup", ""), error), 400
    key, shown = secrets.token_hex(8), receipt._replace(before=None, after=None)
    Receipts(work, organisers_token).keep(key, done_of(shown))
    first_page = "/organise/import" if form.get("then") == "import" else "/organise"
    outcome = json.dumps([organisers_token, f"{first_page}?receipt={receipt.entry}-{key}"])
    PrivateFiles(work.recent, "set-up", token).write("outcome", outcome.encode())
    end_link(work)
    return None


def spend_link_if_signed_in(site: Site, cookies: Mapping[str, str]) -> None:
    """Stop answering the link, if these are the cookies of the organiser who used it."""
    if _COOKIE in cookies:
        files = PrivateFiles(site.work.recent, "set-up", cookies[_COOKIE])
        outcome = files.read("outcome")
        if outcome and json.loads(outcome)[0] == cookies.get(site.cookie_name):
            site.work.recent.delete(files.name_of("outcome"))


def _spent() -> ResponseReturnValue:
    if cookie_name_for(place_of(_settings().db)[1]) in request.cookies:
        return redirect(f"{request.script_root}/organise", 303)
    return render_template("set_up.html", is_spent=True), 410


def _create_club() -> tuple[Receipt, str]:
    form, settings = request.form, _settings()
    answers = SetUpAnswers(
        name=form.get("name", ""),
        game=form.get("game", ""),
        timezone=form.get("timezone", ""),
        organiser=form.get("organiser", ""),
        plays="plays" in form,
        players=[line for line in form.get("players", "").splitlines() if line.strip()],
        members_only="members_only" in form,
    )
    return set_up(settings.db, answers, settings.league, settings.address)


def _restore_club(backups: SentBackups, key: str) -> tuple[Receipt, str]:
    if not (backup := backups.find(key)):
        raise LadderError(GONE, code="not_found")
    with about_field("organiser"):
        name, token = clean_name(request.form.get("organiser", "")), new_token()
    if "members_only" in request.form:
        Club(backup, actor=f"{name} (web)").set_league(readers="members")
    uploader = Visitor(None, name, organiser=True, device_hash=hash_of(token))
    receipt = restore(backup, db=_settings().db, address=_address(), uploader=uploader)
    backup.unlink(missing_ok=True)
    return receipt, token


def _form_page(
    token: str, backups: SentBackups, key: str = "", error: LadderError | None = None
) -> Response:
    zones, zone, backup = sorted(time_zones()), "UTC", backups.find(key)
    with suppress(LadderError):
        zone = local_zone()
    page = render_template(
        "set_up.html",
        token=token,
        games=GAMES,
        zones=zones,
        zone=request.form.get("timezone") or (zone if zone in zones else "UTC"),
        limits=limits,
        settings=_settings(),
        backup=key,
        contents=backup and contents_of(backup),
        problem=error and for_page(error.message),
        at_fault=error and error.field,
    )
    response = Response(page)
    with_cookie(response, _COOKIE, token, _address(), _COOKIE_SECONDS)
    return response
