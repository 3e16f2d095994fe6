"""The files of a static site.

All lie side by side and are named by ids, so links work from any folder or from disk, and no name
that a person typed becomes a file's.
"""

from typing import Any

from ladder.club.api import Club
from ladder.club.leagues.seasons import ALL
from ladder.web.context import PAGE_ROWS

_OF_A_LEAGUE = {
    "pages.matches": "matches",
    "pages.downloads": "downloads",
    "competitions.index": "competitions",
    "site_search.index": "search",
}
_OF_A_COMPETITION = {
    "ladders.ladder": "ladder-{}",
    "competitions.show": "competition-{}",
    "competitions.fixtures": "competition-{}-fixtures",
}
_TABLES = {None: "index", "rating": "ratings", "points": "points"}


class SiteNames:
    """Knows which pages are published, and as which files."""

    def __init__(self, club: Club, matches: int) -> None:
        leagues = club.leagues()
        self.first_league = leagues[0].name
        self._last_page = -(-matches // PAGE_ROWS)
        self._prefixes = {each.name: f"league-{each.id}-" for each in leagues[1:]}
        self._players = {row.player: row.id for row in club.players()}
        self._competitions = {
            (each.league, each.name): each.id for each in club.competition_names()
        }
        self._seasons: dict[tuple[str, str], int | str] = {}
        self.league_of_match: dict[int, str] = {}
        for league in leagues:
            own = club.in_league(league.name)
            self._seasons[league.name, ALL] = ALL
            for number, season in enumerate(own.season_names(), 1):
                self._seasons[league.name, season] = number
            for row in own.matches(statuses=["counted"], last=matches):
                self.league_of_match[row.match] = league.name

    def file_of(self, endpoint: str, values: dict[str, Any]) -> str | None:
        """Return a page's file, or None if it has none, as where a value filters the page."""
        rest = dict(values)
        name = self._take(endpoint, rest.pop("league", self.first_league), rest)
        return None if rest else name

    def _take(self, endpoint: str, league: str, values: dict[str, Any]) -> str | None:
        """Name a file, and remove the values that went into its name."""
        prefix = self._prefixes.get(league, "")
        match endpoint:
            case "static":
                return str(values.pop("filename"))
            case "pages.match":
                number = values.pop("match_id")
                return f"match-{number}.html" if number in self.league_of_match else None
            case "ladders.challenge":
                return f"challenge-{values.pop('challenge_id')}.html"
            case "pages.download":
                return f"{prefix}{values.pop('report')}.csv"
            case "competitions.download" | "competitions.calendar":
                number = self._competition(league, values)
                ending = f"-{values.pop('report')}.csv" if "report" in values else ".ics"
                return f"{prefix}competition-{number}{ending}" if number else None
        page, stem = values.pop("page", 1), self._stem(endpoint, league, values)
        if stem is None or (endpoint == "pages.matches" and page > self._last_page):
            return None
        return f"{prefix}{stem}{f'-page-{page}' if page > 1 else ''}.html"

    def _stem(self, endpoint: str, league: str, values: dict[str, Any]) -> str | None:
        if endpoint == "pages.player":
            number = self._players.get(values.pop("name", ""))
            return f"player-{number}" if number else None
        if endpoint == "pages.standings":
            table = _TABLES.get(values.pop("by", None))
            if table is None or "season" not in values:
                return table
            season = self._seasons.get((league, values.pop("season")))
            table = "points" if table == "points" else "ratings"
            return f"season-{season}-{table}" if season else None
        if endpoint in _OF_A_COMPETITION and (number := self._competition(league, values)):
            if endpoint == "competitions.fixtures" and "round" in values:
                return f"competition-{number}-round-{values.pop('round')}"
            return _OF_A_COMPETITION[endpoint].format(number)
        return _OF_A_LEAGUE.get(endpoint)

    def _competition(self, league: str, values: dict[str, Any]) -> int | None:
        return self._competitions.get((league, values.pop("name", "")))
