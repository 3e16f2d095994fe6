"""The context of a request: the club, the league, the visitor and their cookie, and links."""

import hmac
import re
from collections.abc import Collection
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

from flask import Flask, abort, current_app, g, request, url_for
from werkzeug import Response

from ladder.club.api import Club
from ladder.club.competitions.ladder.overview import ChallengeState
from ladder.club.competitions.members.proposals import ProposalRow
from ladder.club.competitions.tournament.overview import place_in
from ladder.club.core.phrases import ordinal
from ladder.club.core.session import Visitor
from ladder.club.core.view import League
from ladder.club.leagues.settings import About
from ladder.club.members.sharing import ContactRow
from ladder.errors import LadderError
from ladder.terms import Terms
from ladder.text import counted, listed, number
from ladder.web.pages import markup
from ladder.web.pages.cells import row_cells
from ladder.web.pages.charts import rating_chart
from ladder.web.pages.competition_menu import Competitions
from ladder.web.pages.tables import page_table
from ladder.web.server.site import COOKIE_PREFIX, Site
from ladder.web.wording import for_page, with_short_days

SITE = "ladder.site"
"""The key under which a request's WSGI environment has its `Site`."""
_COOKIE_SECONDS = 400 * 24 * 3600  # The longest that browsers keep one.
_MOST_COOKIES = 5


class Visit:
    """One request. Each of its properties is read from the club at most once."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.fields: Collection[str] = ()
        """The fields that a request to the API takes, which a refusal may name."""
        self.is_api = bool(re.match("/api(/|$)", request.path))
        self.is_published = site.linker is not None
        self.is_framed = request.endpoint == "embedding.table"
        """Whether other sites may frame the page. Such a page ignores the visitor's cookie."""

    @cached_property
    def club(self) -> Club:
        """The club in the requested league, limited to what the visitor may see and do."""
        # The refusal of an unknown league names the others, which are not for a stranger to see.
        league = self._requested_league if self.may_read else None
        club = self.site.club.in_league(league) if league else self.site.club
        club.catch_up()
        return club.as_it_stands().for_visitor(self.visitor, request.url_root.rstrip("/"))

    @cached_property
    def about(self) -> About:
        return self.club.about()

    def terms(self, league: str | None = None) -> Terms:
        """Return a league's own words, by default those of the requested league."""
        return self._league(league).terms

    def league_if_several(self, league: str) -> str | None:
        """Return a league's name for a link or a label, or None if the club has only one league."""
        return league if len(self.about.leagues) > 1 else None

    def _league(self, name: str | None) -> League:
        named = (league for league in self.about.leagues if league.name == name)
        return next(named, self.about.league)

    @cached_property
    def competitions(self) -> Competitions:
        names, league = self.club.competition_names(), self.about.league.name
        return Competitions(self.club, league, self.visitor, names, self.link, self.is_published)

    @cached_property
    def labels(self) -> list[str]:
        return self.club.label_names()

    @cached_property
    def open_challenges(self) -> list[ChallengeState]:
        return self.club.open_challenges() if self.visitor and self.competitions.every else []

    @cached_property
    def opponents(self) -> dict[str, ContactRow]:
        """Those of the visitor's opponents whose details they may see, by name."""
        return (
            {row.player: row for row in self.club.contacts(opponents=True)} if self.visitor else {}
        )

    @cached_property
    def _proposals(self) -> list[ProposalRow]:
        return self.club.own_proposals() if self.visitor else []

    def proposals(
        self, fixture: int | None = None, challenge: int | None = None
    ) -> list[ProposalRow]:
        """Return what has been proposed for one of the visitor's matches, oldest first."""
        return [
            row for row in self._proposals if (row.fixture, row.challenge) == (fixture, challenge)
        ]

    @cached_property
    def _about_site(self) -> About:
        return self.site.club.as_it_stands().about()

    @property
    def address(self) -> str:
        return self._about_site.address or ""

    @property
    def may_read(self) -> bool:
        return self.is_published or self._about_site.readers == "anyone" or bool(self.visitor)

    @cached_property
    def token(self) -> str | None:
        # The API takes no cookie, so no other site can make a browser call it as its owner.
        if self.is_api:
            return request.authorization.token if request.authorization else None
        if self.is_framed:
            return None
        own = request.cookies.get(self.site.cookie_name)
        return own or next(map(request.cookies.get, self.other_cookies), None)

    @cached_property
    def other_cookies(self) -> list[str]:
        """The names of other cookies that sign in here, as after the club's file was moved."""
        names = [name for name in request.cookies if name.startswith(COOKIE_PREFIX)]
        others = [name for name in names if name != self.site.cookie_name][:_MOST_COOKIES]
        club = self.site.club.as_it_stands()
        return [name for name in others if club.visitor(request.cookies[name], peek=True)]

    @cached_property
    def visitor(self) -> Visitor | None:
        return self.site.club.as_it_stands().visitor(self.token) if self.token else None

    @property
    def signed_in(self) -> Visitor:
        """The visitor, who must have a valid link."""
        if self.visitor is None:
            if self.is_api:
                problem = "This needs a personal link from the organiser."
                abort(401, f"{problem} Send its token as a Bearer token.")
            abort(403, "This is for those who are signed in.")
        return self.visitor

    @property
    def form_key(self) -> str:
        """The CSRF token, which shows that a form came from a page of this site."""
        return hmac.new((self.token or "").encode(), b"form", "sha256").hexdigest()

    def long_job(self) -> AbstractContextManager[None]:
        """Wait for this request's turn to read a whole history."""
        return self.site.long_jobs.turn()

    @cached_property
    def _requested_league(self) -> str | None:
        return request.args.get("league")

    def link(self, endpoint: str, **values: object) -> str | None:
        """Return the address of a page in the same league, or None if a static site lacks it."""
        if self.site.linker:
            return self.site.linker(endpoint, self._link_values(values))
        return self.url(endpoint, **values)

    def url(self, endpoint: str, **values: object) -> str:
        """Return the address of a served page in the same league."""
        return url_for(endpoint, **self._link_values(values))

    def _link_values(self, values: dict[str, object]) -> dict[str, Any]:
        """Add the requested league, and drop the values that are empty or the default."""
        values = {"league": self._requested_league, **values}
        return {
            name: value for name, value in values.items() if value and (name, value) != ("page", 1)
        }

    def frame(self) -> About | None:
        """Describe the club for a page's header, or return None if it is unreadable or private."""
        try:
            if not (g.get("host_is_known") and self.may_read):
                return None
            _ = self.competitions  # The navigation needs them, and reading them can fail too.
            return self.about
        except LadderError:
            return None


def visit() -> Visit:
    """Return the current request's `Visit`."""
    if "visit" not in g:
        g.visit = Visit(request.environ.get(SITE) or current_app.extensions["ladder"])
    current: Visit = g.visit
    return current


def install(app: Flask) -> None:
    """Register the templates' globals and filters."""
    app.jinja_env.globals.update(
        visit=visit,
        rating_chart=rating_chart,
        page_table=page_table,
        row_cells=row_cells,
        place_in=place_in,
    )
    app.jinja_env.filters.update(
        change=markup.change,
        counted=counted,
        day=markup.day,
        form=markup.recent_form,
        listed=listed,
        number=number,
        ordinal=ordinal,
        for_page=for_page,
        with_short_days=with_short_days,
    )


def with_sign_in_cookie(response: Response, token: str) -> Response:
    """Add the cookie that signs this browser in."""
    return with_cookie(response, visit().site.cookie_name, token, visit().address)


def without_sign_in_cookie(response: Response) -> Response:
    """Delete every cookie that would sign this browser in."""
    for name in (visit().site.cookie_name, *visit().other_cookies):
        response.delete_cookie(name, request.script_root or "/")
    return response


def with_cookie(
    response: Response, name: str, token: str, address: str, seconds: int = _COOKIE_SECONDS
) -> Response:
    """Add a cookie that only the club at `address` gets."""
    response.set_cookie(
        name,
        token,
        seconds,
        path=request.script_root or "/",
        secure=address.lower().startswith("https:"),
        httponly=True,
        samesite="Lax",
    )
    return response
