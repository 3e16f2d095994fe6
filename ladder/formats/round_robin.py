"""A round robin: all play all in rounds, in one division or several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from ladder.formats.facts import Entrant, Fixture
from ladder.formats.groups import AllPlayAll
from ladder.formats.interface import Options, Wording
from ladder.formats.scoring import SCORING_OPTIONS, LeagueDefaults, Scoring


@dataclass(frozen=True)
class RoundRobin(AllPlayAll):
    """A season of fixtures, each with its round and its home side."""

    wording = Wording(
        "round robin", "League", "A season of fixtures", "All play all, in one division or several"
    )
    options = ("groups", "meetings", "every", "ends", "up", "down", *SCORING_OPTIONS)

    scoring: Scoring
    groups: int = 1
    meetings: int = 1
    every: int | None = None
    ends: date | None = None
    up: int = 0
    down: int = 0

    @classmethod
    def defaults(cls, options: Options, league: LeagueDefaults) -> Options:
        return {} if options.get("groups", 1) == 1 else {"up": 2, "down": 2}

    def group_count(self, entrants: int) -> int:
        return self.groups

    def draw_group(self, entrants: Sequence[Entrant], group: int) -> Iterator[Fixture]:
        return draw_rounds(entrants, self.meetings, group)

    def play_sentences(self) -> Iterator[str]:
        where = f", in {self.groups} divisions" if self.groups > 1 else ""
        yield f"All play all {self.how_often}{where}."


def draw_rounds(entrants: Sequence[Entrant], meetings: int, group: int = 1) -> Iterator[Fixture]:
    """Yield a group's fixtures, home side first. Each later leg swaps home and away."""
    rounds = list(_one_leg(len(entrants)))
    for leg in range(meetings):
        for number, pairs in enumerate(rounds, leg * len(rounds) + 1):
            for slot, pair in enumerate(pairs):
                home, away = pair[::-1] if leg % 2 else pair
                yield Fixture((entrants[home], entrants[away]), group, number, slot, home=0)


def _one_leg(size: int) -> Iterator[list[tuple[int, int]]]:
    """The circle method, with de Werra's choice of venues: home and away nearly always alternate.

    An odd number stand in a circle, and those either side of one of them pair off. That one has
    the bye, or in an even field meets the entrant who stands outside.
    """
    circle = size if size % 2 else size - 1
    for free in range(circle):
        pairs = [] if size % 2 else [(circle, free) if free % 2 else (free, circle)]
        for step in range(1, circle // 2 + 1):
            ahead, behind = (free + step) % circle, (free - step) % circle
            pairs.append((ahead, behind) if step % 2 else (behind, ahead))
        yield pairs
