"""What a request is about: the club, the league, the visitor, and the links between pages."""

import hmac
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Generic, NamedTuple, TypeVar, cast
from zoneinfo import ZoneInfo

from flask import Flask, abort, current_app, g, request, url_for

from ladder.club.api import Club
from ladder.club.competitions.ladder.challenge_states import ChallengeState
from ladder.club.competitions.tournament.overview import TournamentOverview
from ladder.club.competitions.tournament.places import place_in
from ladder.club.core.phrases import ordinal
from ladder.club.core.session import Visitor
from ladder.club.leagues.settings import About
from ladder.club.records.dated_backups import DatedBackups
from ladder.errors import LadderError
from ladder.terms import Terms
from ladder.text import counted, listed, number
from ladder.web.organise.receipts import Receipts
from ladder.web.pages import markup
from ladder.web.pages.charts import rating_chart
from ladder.web.pages.competition_menu import Competitions, Overviews
from ladder.web.pages.tables import page_table
from ladder.web.pages.tournament_layout import by_stage, initials
from ladder.web.server.cookies import cookie_name
from ladder.web.server.throttle import SMALL_CLUB, Throttle
from ladder.web.wording import for_page, with_short_days

PAGE_ROWS = 50
_LARGEST_COUNT = 1_000_000
Row = TypeVar("Row")
Linker = Callable[[str, dict[str, Any]], str | None]
"""Gives the file of an endpoint with these values, or None where it is not published."""


@dataclass
class Site:
    """What all requests share. With a `linker`, pages are being written as files."""

    club: Club
    hosts: set[str]
    throttle: Throttle
    linker: Linker | None = None
    receipts: Receipts = field(default_factory=Receipts)
    published: Overviews = field(default_factory=dict)
    """The tournaments that have been read for those files."""
    backups: DatedBackups | None = None


class Visit:
    """One request."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.fields: Collection[str] = ()
        """The fields that a request to the API takes, which a refusal may name."""
        self.is_api = bool(re.match("/api(/|$)", request.path))
        self.is_published = site.linker is not None
        self.is_framed = request.endpoint == "embedding.table"
        """Whether other sites may frame the page, which is then what a stranger sees."""

    @cached_property
    def club(self) -> Club:
        """The club, turned to the league that was asked for, with only what the visitor may see."""
        league = request.args.get("league")
        club = self.site.club.in_league(league) if league else self.site.club
        club.catch_up()
        return club.as_it_stands().for_visitor(self.visitor, request.url_root.rstrip("/"))

    @cached_property
    def about(self) -> About:
        return self.club.about()

    def terms(self, league: str | None = None) -> Terms:
        """Return the words of a league, or of the one in view."""
        named = (each for each in self.about.leagues if each.name == league)
        return next(named, self.about.league).terms

    @cached_property
    def competitions(self) -> Competitions:
        names, read = (
            self.club.competition_names(),
            self.site.published if self.is_published else {},
        )
        league = self.about.league.name
        return Competitions(self._read_tournament, league, self.visitor, names, self.link, read)

    @cached_property
    def open_challenges(self) -> list[ChallengeState]:
        return self.club.open_challenges() if self.visitor and self.competitions.every else []

    @cached_property
    def _about_the_site(self) -> About:
        return self.site.club.as_it_stands().about()

    @property
    def address(self) -> str:
        return self._about_the_site.address or ""

    @property
    def may_read(self) -> bool:
        return self.is_published or self._about_the_site.readers == "anyone" or bool(self.visitor)

    @cached_property
    def cookie_name(self) -> str:
        return cookie_name()

    @cached_property
    def token(self) -> str | None:
        # The API takes no cookie, so no other site can make a browser call it as its owner.
        if self.is_api:
            return request.authorization.token if request.authorization else None
        return None if self.is_framed else request.cookies.get(self.cookie_name)

    @cached_property
    def visitor(self) -> Visitor | None:
        return self.site.club.as_it_stands().visitor(self.token) if self.token else None

    @property
    def signed_in(self) -> Visitor:
        """The visitor, who must have a valid link."""
        if self.visitor is None:
            how = (
                "Send its token as a Bearer token."
                if self.is_api
                else "Open yours, or scan its code."
            )
            abort(
                401 if self.is_api else 403, f"This needs a personal link from the organiser. {how}"
            )
        return self.visitor

    @property
    def form_key(self) -> str:
        """What a form must carry to show that it came from a page of this site."""
        return hmac.new((self.token or "").encode(), b"form", "sha256").hexdigest()

    def long_job(self) -> AbstractContextManager[None]:
        """Guard work that reads a whole history, or all fixtures."""
        if self.is_published:
            return nullcontext()
        whole = self.club.in_league(None)  # A calendar's address may have a league's former name.
        rows = max(whole.size().matches, whole.count_fixtures())
        return self.site.throttle.passing(rows, self.visitor or request.remote_addr)

    def _read_tournament(self, league: str, name: str) -> TournamentOverview:
        club = self.club.in_league(league)
        if self.is_published or club.count_fixtures(name) <= SMALL_CLUB:
            return club.tournament_overview(name)
        zone = next(each.timezone for each in self.about.leagues if each.name == league)
        today = club.clock().astimezone(ZoneInfo(zone)).date()
        version = tuple(self.site.club.as_it_stands().audit(last=1)), today
        return _huge_tournament(self.site.club, league, name, self.visitor, version)

    @cached_property
    def _league_asked(self) -> str | None:
        return request.args.get("league")

    def link(self, endpoint: str, **values: Any) -> str | None:
        """Return the address of a page in the same league, or None if there is no such page."""
        values = {"league": self._league_asked, **values}
        values = {
            name: value for name, value in values.items() if value and (name, value) != ("page", 1)
        }
        return (
            self.site.linker(endpoint, values) if self.site.linker else url_for(endpoint, **values)
        )

    def url(self, endpoint: str, **values: Any) -> str:
        """Return the address of a page that is being served."""
        return cast(str, self.link(endpoint, **values))

    def frame(self) -> About | None:
        """The club for a page's frame, which an error page must be able to do without."""
        try:
            if not (g.get("host_is_known") and self.may_read):
                return None
            _ = self.competitions  # The navigation needs them, and reading them can fail too.
            return self.about
        except LadderError:
            return None


@lru_cache(maxsize=3)
def _huge_tournament(
    club: Club, league: str, name: str, visitor: Visitor | None, _version: object
) -> TournamentOverview:
    """Read a tournament in its turn, and keep it for the next pages until anything changes."""
    with visit().long_job():
        return club.in_league(league).as_it_stands().for_visitor(visitor).tournament_overview(name)


def visit() -> Visit:
    """Return the current request's `Visit`."""
    if "visit" not in g:
        g.visit = Visit(current_app.extensions["ladder"])
    return cast(Visit, g.visit)


def install(app: Flask, site: Site) -> None:
    """Attach a site to an application, and give its templates what they use."""
    app.extensions["ladder"] = site
    app.jinja_env.globals.update(
        visit=visit, rating_chart=rating_chart, page_table=page_table, place_in=place_in
    )
    app.jinja_env.filters.update(
        by_stage=by_stage,
        change=markup.change,
        counted=counted,
        day=markup.day,
        form=markup.form,
        small_print=markup.small_print,
        initials=initials,
        listed=listed,
        number=number,
        ordinal=ordinal,
        for_page=for_page,
        with_short_days=with_short_days,
    )


def whole_number(name: str, default: int | None = None) -> int | None:
    """Read a count from the query string."""
    text = request.args.get(name, "").strip()
    if not text:
        return default
    if not re.fullmatch("[0-9]{1,9}", text) or int(text) > _LARGEST_COUNT:
        raise LadderError(
            f"{name} must be a whole number up to {_LARGEST_COUNT:,}.", code="out_of_range"
        )
    return int(text)


def page_number() -> int:
    """Read which page of a list is wanted."""
    return whole_number("page", 1) or 1


class Page(NamedTuple, Generic[Row]):
    """One page of a list."""

    rows: Sequence[Row]
    number: int
    has_more: bool


def page_of(rows: Sequence[Row], skipped: bool = False) -> Page[Row]:
    """Cut the wanted page from rows that start at the top, or at that page if `skipped`."""
    start = 0 if skipped else (page_number() - 1) * PAGE_ROWS
    return Page(rows[start : start + PAGE_ROWS], page_number(), len(rows) > start + PAGE_ROWS)
