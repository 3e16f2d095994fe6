"""The WSGI application for one club: its set-up page until it is there, and then its pages."""

import logging
from collections.abc import Iterable
from functools import cache
from html import escape
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from werkzeug import Request, Response
from werkzeug.http import parse_cookie

from ladder.club.access.devices import has_organisers_token
from ladder.club.api import Club
from ladder.club.records.dated_backups import DatedBackups
from ladder.club.set_up import is_vacant
from ladder.errors import LadderError, StorageError
from ladder.web.app import pages_app
from ladder.web.context import SITE
from ladder.web.hosting import set_up
from ladder.web.server import limits
from ladder.web.server.settings import NO_BACKUPS, Settings
from ladder.web.server.site import COOKIE_PREFIX, Site

_DOES_NOT_OPEN = "The club does not open just now. If that lasts, tell whoever runs its server."
_log = logging.getLogger(__name__)


@cache
def _pages() -> Flask:
    """The routes and the templates hold nothing of any club, so all clubs share them."""
    return pages_app()


class ClubServer:
    """Any number of these can serve one club at once, in one process or in several."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._site: Site | None = None

    def is_vacant(self) -> bool:
        return not self._site and is_vacant(self.settings.db)

    def site(self) -> Site:
        """Open the club, unless that has been done."""
        self._site = self._site or open_site(self.settings)
        return self._site

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        try:
            is_for_set_up = environ.get("PATH_INFO") == set_up.PATH or self.is_vacant()
            site = None if is_for_set_up else self.site()
        except LadderError as error:
            environ["wsgi.errors"].write(f"{error.message.problem}\n")
            return short_page(_DOES_NOT_OPEN, 503)(environ, start)
        if site is None:
            return set_up.serve(self.settings, environ, start)
        set_up.spend_link_if_signed_in(site, parse_cookie(environ))
        with site.club.database.kept_open():
            return _pages()(environ | {SITE: site}, start)

    def largest_body(self, environ: WSGIEnvironment) -> int:
        """Say how much of a request to store, before the pages judge it.

        Every other request waits for this, so it neither waits for the club nor upgrades it.
        """
        request = Request(environ, populate_request=False, shallow=True)
        cookies = request.cookies.items()
        tokens = [token for name, token in cookies if name.startswith(COOKIE_PREFIX)]
        if request.authorization and request.authorization.token:
            tokens.append(request.authorization.token)
        try:
            if self.is_vacant():
                return set_up.largest_body(self.settings, environ)
            may_upload = bool(tokens) and has_organisers_token(self.settings.db, tokens)
        except LadderError as error:
            may_upload = bool(tokens) and error.code == "locked"
        if not may_upload:
            return limits.LARGEST_REQUEST
        return (limits.BACKUP if request.path == "/organise/restore" else limits.UPLOAD).size


def open_site(settings: Settings) -> Site:
    """Open a club as these settings say, upgrading it if need be."""
    club = Club(settings.db, league=settings.league, size_limit=settings.size_limit)
    if club.upgraded:
        _log.warning("%s", club.upgraded)
    if settings.address and club.as_it_stands().about().address != settings.address:
        try:
            club.acting_as("ladder").set_address(settings.address)
        except StorageError as error:
            if error.code != "read_only":  # Such a club can still be read.
                raise
    backups = None
    if settings.backups != NO_BACKUPS:
        backups = DatedBackups(club.database, club.clock, settings.backups)
    own_names = [settings.listens_on, urlsplit(settings.address or "").hostname]
    site = Site(club, settings, [name.lower() for name in own_names if name], backups)
    set_up.end_link(site.work)  # Or it would work again if the club's file were taken away.
    return site


def short_page(text: str, status: int = 200) -> Response:
    """Return a page of one sentence, which needs no club."""
    head = '<!doctype html><meta name="viewport" content="width=device-width"><title>Ladder</title>'
    headers = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}
    return Response(f"{head}\n<p>{escape(text)}</p>\n", status, headers, mimetype="text/html")
