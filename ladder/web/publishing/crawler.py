"""Finding a static site's pages by their links, and drawing those that have changed."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from flask import render_template

from ladder.club.matches.history import HistoryRow
from ladder.club.snapshots import Snapshot
from ladder.errors import LadderError
from ladder.messages import Command, Words
from ladder.web.app import pages_app
from ladder.web.context import SITE, visit
from ladder.web.pages.charts import Chart, rating_chart
from ladder.web.publishing.file_names import SiteNames
from ladder.web.publishing.sources import Link, Sources, link_to, link_values
from ladder.web.server.security import allow
from ladder.web.server.settings import Settings
from ladder.web.server.site import Site


@allow("reader")
def _search_page() -> str:
    """Draw the static site's search: one page that lists everything, which a script filters."""
    club, leagues = visit().club, [league.name for league in visit().about.leagues]
    everyone = {league: club.in_league(league).players() for league in leagues}
    usual = club.usual_leagues([row.player for row in everyone[leagues[0]]])
    players = {
        league: [row for row in rows if row.games or usual[row.player] == league]
        for league, rows in everyone.items()
    }
    return render_template("site_search.html", players=players)


class Crawler:
    """Gives the front page, and then each page that a given page links to."""

    def __init__(self, club: Snapshot, matches: int) -> None:
        self._club, self._settings = club, Settings(club.database.target)
        self._app = pages_app()
        self._app.add_url_rule("/everything", "site_search", _search_page)
        self._app.jinja_env.globals["rating_chart"] = self._chart
        # The client is not signed in, so nothing that needs a link can get into the files.
        self._client = self._app.test_client(use_cookies=False)
        self._names = SiteNames(club, matches)
        self._files: dict[Link, str | None] = {}
        self._queue: deque[tuple[str, str]] = deque()
        self._seen: set[str] = set()
        self._last_chart: tuple[Sequence[HistoryRow], Chart] | None = None

    def files(
        self, earlier: Mapping[str, Sources], read: Callable[[str], bytes | None]
    ) -> Iterator[tuple[str, bytes, Sources]]:
        """Yield each file's name, content and sources.

        A file whose `earlier` sources are unchanged is not drawn, if `read` can give it.
        """
        front_page = link_to("pages.standings", {})
        self._follow({front_page: self._file_of(front_page)})
        while self._queue:
            name, url = self._queue.popleft()
            sources = earlier.get(name)
            if not (sources and self._is_unchanged(sources, url) and (content := read(name))):
                content, sources = self._draw(name, url)
            self._follow(sources.links)
            yield name, content, sources

    def _is_unchanged(self, sources: Sources, url: str) -> bool:
        return (
            sources.url == url
            and sources.reports is not None
            and all(self._club.digest_of(report) == was for report, was in sources.reports.items())
            and all(self._file_of(link) == was for link, was in sources.links.items())
        )

    def _draw(self, name: str, url: str) -> tuple[bytes, Sources]:
        links: dict[Link, str | None] = {}
        # Each page has a `Site` of its own, so that it cannot use what another page has read.
        site = Site(self._club, self._settings, linker=partial(self._note_link, links))
        with (
            self._club.noting_reads() as reads,
            self._client.get(url, environ_overrides={SITE: site}) as response,
        ):
            if response.status_code != 200:
                raise LadderError(
                    f"{name} could not be drawn ({response.status}), so nothing was published.",
                    Words("Run {}.", Command("verify")),
                    code="refused",
                )
            content = response.data
        return content, Sources(url, reads.digests if reads.is_complete else None, links)

    def _note_link(
        self, links: dict[Link, str | None], endpoint: str, values: dict[str, object]
    ) -> str | None:
        link = link_to(endpoint, values)
        links[link] = name = self._file_of(link)
        return name

    def _file_of(self, link: Link) -> str | None:
        if link not in self._files:
            self._files[link] = self._names.file_of(*self._target(link))
        return self._files[link]

    def _target(self, link: Link) -> tuple[str, dict[str, str]]:
        """Return a link's endpoint and values. A match is in its own league, wherever the link."""
        endpoint, values = link[0], link_values(link)
        if endpoint == "pages.match" and values["match_id"] in self._names.league_of_match:
            values["league"] = self._names.league_of_match[values["match_id"]]
        if values.get("league") == self._names.first_league:
            del values["league"]
        return endpoint, values

    def _follow(self, links: Mapping[Link, str | None]) -> None:
        for link, name in links.items():
            if name and name not in self._seen:
                self._seen.add(name)
                endpoint, values = self._target(link)
                page = name, self._app.url_map.bind("localhost").build(endpoint, values)
                # A list's next page comes at once, while its rows are still in memory.
                (self._queue.appendleft if "page" in values else self._queue.append)(page)

    def _chart(self, history: Sequence[HistoryRow], rival: Sequence[HistoryRow] = ()) -> Chart:
        """Lay out a player's chart once for all their pages."""
        if rival:
            return rating_chart(history, rival)
        if self._last_chart is None or self._last_chart[0] is not history:
            self._last_chart = history, rating_chart(history)
        return self._last_chart[1]
