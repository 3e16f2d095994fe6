"""The read-only pages as a static site.

All files are in one folder and are named by ids. So links work from any folder or from disk, and
nothing that a person typed becomes a file's name.
"""

import hashlib
import os
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from flask import render_template

from ladder.atomic import drafts_folder, put_in_place
from ladder.club.api import Club
from ladder.club.leagues.seasons import ALL_SEASONS
from ladder.club.matches.history import HistoryRow
from ladder.club.snapshots import cached_snapshot
from ladder.errors import LadderError
from ladder.files.rows import Progress
from ladder.messages import Command, Option, Words
from ladder.rating import limits
from ladder.web.app import create_app
from ladder.web.context import visit
from ladder.web.pages.charts import Chart, rating_chart
from ladder.web.server.parameters import PAGE_ROWS
from ladder.web.server.security import allow

_LEAGUE_STEMS = {
    "pages.matches": "matches",
    "pages.downloads": "downloads",
    "competitions.index": "competitions",
    "site_search": "search",
}
_COMPETITION_STEMS = {
    "ladders.ladder": "ladder-{}",
    "competitions.show": "competition-{}",
    "competitions.fixtures": "competition-{}-fixtures",
    "squads.averages": "competition-{}-averages",
    "swiss.wall_chart": "competition-{}-wall-chart",
}
_TABLE_STEMS = {None: "index", "rating": "ratings", "points": "points"}
MANIFEST = ".ladder-files"
_SITE_FILE_NAME = re.compile(r"[a-z][a-z0-9-]*\.(?:html|csv|ics|css|js|svg)")


class SiteNames:
    """Which pages are published, and under which file names."""

    def __init__(self, club: Club, matches: int) -> None:
        leagues = club.leagues()
        self.first_league = leagues[0].name
        self._last_page = -(-matches // PAGE_ROWS)
        self._prefixes = {league.name: f"league-{league.id}-" for league in leagues[1:]}
        self._player_ids = {row.player: row.id for row in club.players()}
        self._player_ids |= {row.squad: row.id for row in club.squads()}
        self._competition_ids = {(row.league, row.name): row.id for row in club.competition_names()}
        self._season_numbers: dict[tuple[str, str], int | str] = {}
        self._label_numbers: dict[tuple[str, str], int] = {}
        self.league_of_match: dict[str, str] = {}
        """The league of each match that has a page, by the match's number as a link has it."""
        for league in leagues:
            in_league = club.in_league(league.name)
            self._season_numbers[league.name, ALL_SEASONS] = ALL_SEASONS
            for number, season in enumerate(in_league.season_names(), 1):
                self._season_numbers[league.name, season] = number
            for number, label in enumerate(in_league.label_names(), 1):
                self._label_numbers[league.name, label] = number
            for row in in_league.matches(statuses=["counted"], last=matches):
                self.league_of_match[str(row.match)] = league.name

    def file_of(self, endpoint: str, values: Mapping[str, object]) -> str | None:
        """Return a page's file, or None if it has none. A filtered page never has one."""
        unused = {name: str(value) for name, value in values.items()}
        name = self._file_name(endpoint, unused.pop("league", self.first_league), unused)
        return None if unused else name

    def _file_name(self, endpoint: str, league: str, values: dict[str, str]) -> str | None:
        """Name a file, and remove the values that went into its name."""
        prefix = self._prefixes.get(league, "")
        match endpoint:
            case "static":
                return values.pop("filename")
            case "pages.match":
                match_id = values.pop("match_id")
                return f"match-{match_id}.html" if match_id in self.league_of_match else None
            case "ladders.challenge":
                return f"challenge-{values.pop('challenge_id')}.html"
            case "squads.card":
                return f"card-{values.pop('fixture')}.html"
            case "pages.download":
                return f"{prefix}{values.pop('report')}.csv"
            case "competitions.download" | "squads.download" | "competitions.calendar":
                number = self._competition_id(league, values)
                ending = f"-{values.pop('report')}.csv" if "report" in values else ".ics"
                return f"{prefix}competition-{number}{ending}" if number else None
        page, stem = int(values.pop("page", 1)), self._stem(endpoint, league, values)
        if stem is None or (endpoint == "pages.matches" and page > self._last_page):
            return None
        return f"{prefix}{stem}{f'-page-{page}' if page > 1 else ''}.html"

    def _stem(self, endpoint: str, league: str, values: dict[str, str]) -> str | None:
        if endpoint == "pages.player":
            number = self._player_ids.get(values.pop("name", ""))
            return f"player-{number}" if number else None
        if endpoint == "pages.standings":
            table = _TABLE_STEMS.get(values.pop("by", None))
            if table and "label" in values:
                label = self._label_numbers.get((league, values.pop("label")))
                return f"label-{label}{'-points' * (table == 'points')}" if label else None
            if table is None or "season" not in values:
                return table
            season = self._season_numbers.get((league, values.pop("season")))
            table = "points" if table == "points" else "ratings"
            return f"season-{season}-{table}" if season else None
        if endpoint == "swiss.pairings" and "round" in values:
            number = self._competition_id(league, values)
            return f"competition-{number}-pairings-{values.pop('round')}" if number else None
        if endpoint in _COMPETITION_STEMS and (number := self._competition_id(league, values)):
            if endpoint == "competitions.fixtures" and "round" in values:
                return f"competition-{number}-round-{values.pop('round')}"
            return _COMPETITION_STEMS[endpoint].format(number)
        return _LEAGUE_STEMS.get(endpoint)

    def _competition_id(self, league: str, values: dict[str, str]) -> int | None:
        return self._competition_ids.get((league, values.pop("name", "")))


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


class _Crawler:
    """Draws the front page, and then each page that a drawn page links to."""

    def __init__(self, club: Club, matches: int) -> None:
        self._app = create_app(club)
        self._app.add_url_rule("/everything", "site_search", _search_page)
        self._app.extensions["ladder"].linker = self._link
        self._app.jinja_env.globals["rating_chart"] = self._chart
        self._names = SiteNames(club, matches)
        self._queue: deque[tuple[str, str]] = deque()
        self._seen: set[str] = set()
        self._last_chart: tuple[Sequence[HistoryRow], Chart] | None = None

    def files(self) -> Iterator[tuple[str, bytes]]:
        self._link("pages.standings", {})
        # The client is not signed in, so nothing that needs a link can get into the files.
        client = self._app.test_client(use_cookies=False)
        while self._queue:
            name, url = self._queue.popleft()
            with client.get(url) as response:
                if response.status_code != 200:
                    raise LadderError(
                        f"{name} could not be drawn ({response.status}), so nothing was published.",
                        Words("Run {}.", Command("verify")),
                        code="refused",
                    )
                yield name, response.data

    def _link(self, endpoint: str, values: dict[str, object]) -> str | None:
        if endpoint == "pages.match":
            if (league := self._names.league_of_match.get(str(values["match_id"]))) is None:
                return None
            values = {**values, "league": league}
        name = self._names.file_of(endpoint, values)
        if name and name not in self._seen:
            self._seen.add(name)
            if values.get("league") == self._names.first_league:
                del values["league"]
            page = name, self._app.url_map.bind("localhost").build(endpoint, values)
            # A list's next page comes at once, while its rows are still in memory.
            (self._queue.appendleft if "page" in values else self._queue.append)(page)
        return name

    def _chart(self, history: Sequence[HistoryRow], rival: Sequence[HistoryRow] = ()) -> Chart:
        """Lay out a player's chart once for all their pages."""
        if rival:
            return rating_chart(history, rival)
        if self._last_chart is None or self._last_chart[0] is not history:
            self._last_chart = history, rating_chart(history)
        return self._last_chart[1]


def publish(
    club: Club,
    folder: str | os.PathLike[str],
    *,
    matches: int = 1000,
    progress: Progress | None = None,
    public: bool = False,
) -> int:
    """Write the site, with a page for each league's latest `matches`. Return how many files.

    A club that is for members only is refused, unless `public` is true.
    """
    if club.as_it_stands().about().readers == "members" and not public:
        raise LadderError(
            "This club is for members only, and anyone can read a static site.",
            Words("To write it all the same, pass {}.", Option("public")),
            code="members_only",
        )
    limits.COUNT.check(Option("matches"), matches)
    root = Path(folder)
    files = {}
    with cached_snapshot(club) as snapshot:
        for name, content in _Crawler(snapshot, matches).files():
            files[name] = content
            if progress:
                progress("Writing pages", 1, None)
    try:
        root.mkdir(parents=True, exist_ok=True)
        _replace_site(root, files)
    except OSError as error:
        raise LadderError(
            f"Cannot write to {root}: {error.strerror}.", code="cannot_write"
        ) from None
    return len(files)


def _replace_site(root: Path, files: dict[str, bytes]) -> None:
    """Write the files. Replace or delete only those that are as an earlier run left them."""
    manifest = root / MANIFEST
    earlier = manifest.read_text(errors="replace").splitlines() if manifest.exists() else []
    known = set(earlier)

    def is_unchanged(name: str) -> bool:
        path = root / name
        is_site_file = _SITE_FILE_NAME.fullmatch(name) and path.is_file() and not path.is_symlink()
        return bool(is_site_file) and _manifest_line(name, path.read_bytes()) in known

    for name in files:
        if os.path.lexists(root / name) and not is_unchanged(name):
            raise LadderError(
                f"{root / name} was not written by ladder, or has been changed since, so nothing "
                "was published. Move it, or name another folder.",
                code="file_exists",
            )
    lines = [_manifest_line(name, content) for name, content in files.items()]
    with drafts_folder(root) as drafts:
        # Old and new are both listed until the end, so an interrupted run can be repeated.
        _write(drafts, manifest, "\n".join([*earlier, *lines]).encode())
        for name, content in files.items():
            _write(drafts, root / name, content)
        for name in {line.partition(" ")[2] for line in earlier} - files.keys():
            if is_unchanged(name):
                (root / name).unlink()
        _write(drafts, manifest, "\n".join(lines).encode())


def _manifest_line(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()} {name}"


def _write(drafts: Path, path: Path, content: bytes) -> None:
    if path.is_file() and path.read_bytes() == content:
        return  # Its date stays, so a tool that uploads only what changed can skip it.
    draft = drafts / path.name
    draft.write_bytes(content)
    put_in_place(draft, path, overwrite=True, mode=path.stat().st_mode if path.exists() else None)
