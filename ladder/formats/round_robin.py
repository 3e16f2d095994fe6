"""A round robin: all play all in rounds, in one division or several."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from ladder.formats.facts import Entrant, Fixture
from ladder.formats.groups import AllPlayAll
from ladder.formats.home_and_away import draw_divisions
from ladder.formats.interface import Holidays, Options, Wording
from ladder.formats.scorecards import Scorecard
from ladder.formats.scoring import SCORING_OPTIONS, LeagueDefaults, Scoring
from ladder.formats.tournament import Tournament
from ladder.text import name_key


@dataclass(frozen=True)
class RoundRobin(AllPlayAll):
    """A season of fixtures, each with its round and its home side."""

    wording = Wording(
        "round robin", "League", "A season of fixtures", "All play all, in one division or several"
    )
    options = (
        "groups",
        "meetings",
        "every",
        "skip",
        "ends",
        "up",
        "down",
        "scorecard",
        *SCORING_OPTIONS,
    )

    scoring: Scoring
    groups: int = 1
    meetings: int = 1
    every: int | None = None
    skip: Holidays = ()
    ends: date | None = None
    up: int = 0
    down: int = 0
    scorecard: Scorecard | None = None

    @classmethod
    def defaults(cls, options: Options, league: LeagueDefaults) -> Options:
        return {} if options.get("groups", 1) == 1 else {"up": 2, "down": 2}

    def group_count(self, entrants: int) -> int:
        return self.groups

    def regroups(self, earlier: Tournament) -> bool:
        return self.groups != earlier.group_count

    def draw_groups(
        self, tournament: Tournament, groups: Mapping[int, Sequence[Entrant]]
    ) -> Iterator[Fixture]:
        venues = {side: tournament.venue_of(side) for side in tournament.drawn}
        keys = {side: name_key(venue) for side, venue in venues.items() if venue}
        return draw_divisions(groups, self.meetings, keys, tournament.earlier_fixtures)

    def play_sentences(self, groups: int) -> Iterator[str]:
        where = f", in {groups} divisions" if groups > 1 else ""
        yield f"All play all {self.how_often}{where}."
