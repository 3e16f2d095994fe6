"""A box league: small groups play in their own time, and go up and down after each cycle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

from ladder.formats.facts import Entrant, Fixture
from ladder.formats.groups import AllPlayAll
from ladder.formats.interface import Options, Wording
from ladder.formats.scoring import SCORING_OPTIONS, LeagueDefaults, Scoring
from ladder.formats.tournament import Tournament

_USUAL_CYCLE = timedelta(28)
_FEWEST_IN_A_BOX = 3


@dataclass(frozen=True)
class Boxes(AllPlayAll):
    """At first, as many boxes as it takes to have at most `group_size` in each."""

    wording = Wording(
        "box league",
        "Boxes",
        "Boxes",
        "Small groups play in their own time, and go up and down",
        group="box",
        score_hint="In boxes, the games that you won can earn points.",
    )
    options = ("group_size", "meetings", "ends", "up", "down", *SCORING_OPTIONS)
    asked_options = ("scores_are",)
    has_rounds = False

    scoring: Scoring
    group_size: int = 5
    meetings: int = 1
    ends: date | None = None
    up: int = 2
    down: int = 2

    @classmethod
    def defaults(cls, options: Options, league: LeagueDefaults) -> Options:
        points = {"win_points": 2, "draw_points": 1, "loss_points": 1, "game_points": 1}
        return {**points, "tiebreaks": ("head-to-head", "wins", "difference")}

    @classmethod
    def starting_options(cls, first_day: date, entrants: int) -> Options:
        return {"ends": str(first_day + _USUAL_CYCLE)}

    def group_count(self, entrants: int) -> int:
        return -(-entrants // self.group_size)

    @property
    def bottom_limits(self) -> tuple[int, int | None]:
        return min(_FEWEST_IN_A_BOX, self.group_size), self.group_size

    def regroups(self, earlier: Tournament) -> bool:
        return self.group_size != earlier.format.settings()["group_size"]

    def draw_groups(
        self, tournament: Tournament, groups: Mapping[int, Sequence[Entrant]]
    ) -> Iterator[Fixture]:
        # Those in a box play when and where they like, so a fixture has no round or home side.
        for group, entrants in groups.items():
            yield from [Fixture(pair, group) for pair in combinations(entrants, 2)] * self.meetings

    def up_and_down(self, groups: int) -> tuple[int, int]:
        # A lone division's places lead to other leagues, but a lone box's lead nowhere.
        return (self.up, self.down) if groups > 1 else (0, 0)

    def play_sentences(self, groups: int) -> Iterator[str]:
        yield f"All play all {self.how_often}, in boxes that are drawn for {self.group_size}."
