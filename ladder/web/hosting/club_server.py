"""The WSGI application for one club: its set-up page until it is there, and then its pages."""

import logging
from collections.abc import Iterable
from functools import cache
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask
from werkzeug import Response

from ladder.club.api import Club
from ladder.club.records.dated_backups import DatedBackups
from ladder.club.set_up import is_vacant
from ladder.errors import LadderError
from ladder.web.app import pages_app
from ladder.web.context import SITE
from ladder.web.hosting import set_up
from ladder.web.hosting.settings import NO_BACKUPS, Settings
from ladder.web.server import limits
from ladder.web.server.site import Site
from ladder.web.wording import UNREACHABLE

_GLANCE_SECONDS = 0.2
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
            is_for_set_up = environ.get("PATH_INFO", "").startswith(set_up.PATH) or self.is_vacant()
            site = None if is_for_set_up else self.site()
        except LadderError as error:
            environ["wsgi.errors"].write(f"{error}\n")
            return plain_answer(UNREACHABLE, 503)(environ, start)
        if site is None:
            return set_up.serve(self.settings, environ, start)
        with site.club.database.kept_open():
            return _pages()(environ | {SITE: site}, start)

    def largest_body(self, environ: WSGIEnvironment) -> int:
        """Say how large a request may be. Every other request waits for this, so it is brief."""
        try:
            if self.is_vacant():
                return set_up.largest_body(self.settings, environ)
            site = Site(Club(self.settings.db, wait=_GLANCE_SECONDS))
            with _pages().request_context(environ | {SITE: site}):
                return limits.request_limit().size
        except LadderError as error:
            # The request itself can wait for the club, and is judged again then.
            return limits.BACKUP.size if error.code == "locked" else limits.LARGEST_REQUEST


def open_site(settings: Settings) -> Site:
    """Open a club as these settings say, upgrading it if need be."""
    club = Club(settings.db, league=settings.league, size_limit=settings.size_limit)
    if club.upgraded:
        _log.warning("%s", club.upgraded)
    if settings.address and club.as_it_stands().about().address != settings.address:
        # The limit must not keep a club from opening.
        Club(settings.db, actor="ladder").set_address(settings.address)
    backups = None
    if settings.backups != NO_BACKUPS:
        backups = DatedBackups(club.database, club.clock, settings.backups)
    return Site(
        club,
        hosts=[settings.listens_on.lower()] if settings.listens_on else [],
        backups=backups,
        proxies=settings.proxies,
        listens_on=settings.listens_on,
        is_funnelled=settings.is_funnelled,
        is_hosted=settings.is_hosted,
        size_limit=settings.size_limit,
    )


def plain_answer(text: str, status: int = 200) -> Response:
    """Return an answer that needs no club."""
    headers = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}
    return Response(f"{text}\n", status, headers, mimetype="text/plain")
