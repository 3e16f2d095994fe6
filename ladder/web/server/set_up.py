"""The set-up page, which stands in for a club until there is one."""

import hmac
import secrets
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ladder.club.core.session import Target
from ladder.club.leagues.new_club import local_zone
from ladder.club.leagues.settings import time_zones
from ladder.club.set_up import GAMES, SetUpAnswers, set_up
from ladder.errors import LadderError
from ladder.web.app import bare_app
from ladder.web.context import cookie_name, with_sign_in_cookie
from ladder.web.organise.receipts import done_of
from ladder.web.server.security import add_headers
from ladder.web.wording import for_page

PATH = "/set-up"


class _NewClub(NamedTuple):
    app: Flask
    token: str
    """The token of the organiser's personal link."""
    first_page: str


class FirstRun:
    """A WSGI application that lets the holder of `token` create the club, and then serves it.

    The token is only in memory. It is spent once the organiser's browser has come back signed in,
    so neither a mistake, a double tap nor a lost answer locks them out.
    """

    def __init__(
        self,
        db: Target,
        open_club: Callable[[], Flask],
        league: str | None = None,
        address: str | None = None,
    ) -> None:
        self.token = secrets.token_urlsafe(24)
        self._db, self._open_club, self._league, self._address = db, open_club, league, address
        self._lock = threading.Lock()
        self._club: _NewClub | None = None
        self._is_spent = False
        self._app = bare_app()
        self._app.add_url_rule(PATH, "set_up", self._set_up, methods=["GET", "POST"])
        self._app.register_error_handler(404, lambda _: redirect(url_for("set_up"), 303))
        self._app.after_request(add_headers)

    @property
    def site(self) -> Flask | None:
        """The club's own application, once there is a club."""
        return self._club and self._club.app

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        club = self._club
        if club and club.token in environ.get("HTTP_COOKIE", ""):
            self._is_spent = True
        app = club.app if club and environ.get("PATH_INFO") != PATH else self._app
        return app(environ, start)

    def _set_up(self) -> ResponseReturnValue:
        if self._club and self._is_spent:
            if request.cookies.get(cookie_name()) == self._club.token:
                return redirect(request.script_root + self._club.first_page, 303)
            return render_template("set_up.html", is_spent=True), 410
        if request.method != "POST":
            return render_template("set_up.html")
        token = request.form.get("token", "").strip().rpartition("#")[2]
        if not hmac.compare_digest(token.encode(errors="replace"), self.token.encode()):
            problem = "This link is not valid. Use the one that the server printed most recently."
            return render_template("set_up.html", problem=problem), 403
        with self._lock:
            if not self._club:
                if "name" not in request.form:
                    return self._form_page()
                try:
                    self._club = self._create_club()
                except LadderError as error:
                    return self._form_page(error), 400
        response = redirect(request.script_root + self._club.first_page, 303)
        return with_sign_in_cookie(response, self._club.token, self._address or "")

    def _create_club(self) -> _NewClub:
        form = request.form
        answers = SetUpAnswers(
            name=form.get("name", ""),
            game=form.get("game", ""),
            timezone=form.get("timezone", ""),
            organiser=form.get("organiser", ""),
            plays="plays" in form,
            players=[line for line in form.get("players", "").splitlines() if line.strip()],
            members_only="members_only" in form,
        )
        receipt, token = set_up(self._db, answers, self._league, self._address)
        app, key = self._open_club(), secrets.token_hex(8)
        app.extensions["ladder"].receipts.keep(key, done_of(receipt._replace(after=None)))
        page = "/organise/import" if form.get("then") == "import" else "/organise"
        return _NewClub(app, token, f"{page}?receipt={receipt.entry}-{key}")

    def _form_page(self, error: LadderError | None = None) -> str:
        zones, zone = sorted(time_zones()), "UTC"
        with suppress(LadderError):
            zone = local_zone()
        return render_template(
            "set_up.html",
            token=self.token,
            games=GAMES,
            zones=zones,
            zone=request.form.get("timezone") or (zone if zone in zones else "UTC"),
            problem=error and for_page(error.message),
            at_fault=error and error.field,
        )
