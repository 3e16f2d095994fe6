"""The names of a static site's files.

All files are in one folder and are named by ids. So links work from any folder or from disk, and
nothing that a person typed becomes a file's name.
"""

from collections.abc import Mapping

from ladder.club.api import Club
from ladder.club.leagues.seasons import ALL_SEASONS
from ladder.web.server.parameters import PAGE_ROWS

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
