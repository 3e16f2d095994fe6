"""Squash, badminton and table tennis: games to a number of points, with a point for each rally."""

from dataclasses import dataclass
from typing import NamedTuple

from ladder.rating import limits
from ladder.rating.results import Result
from ladder.scores.games import Pair
from ladder.scores.sports.interface import Inputs, MatchOdds, chances_around, match_odds
from ladder.scores.sports.races import Endings, is_won, match_fault, match_scores, race


class Handicap(NamedTuple):
    """The head start in each game that comes closest to an even match."""

    side: int
    """Who gets it: 0 is the first side."""
    points: int
    chance: float
    """The favourite's chance of the match with it."""


@dataclass(frozen=True)
class Rallies:
    """The rules of squash: the winner of a rally serves the next, even in a new game."""

    best_of: int = 5
    to: int = 11
    measure = "share of points won on serve"
    allowed = limits.FRACTION

    @property
    def cap(self) -> int | None:
        """The points that win a game even without a lead of two."""
        return None

    def next_server(self, played: int, server: int, winner: int) -> int:
        return winner

    def first_server(self, first: int, winner: int) -> int:
        """Who serves first in the next game."""
        return winner

    def odds(self, inputs: Inputs, start: tuple[int, int] = (0, 0)) -> MatchOdds:
        races = [
            race(inputs, self.to, self.next_server, first, cap=self.cap, start=start)
            for first in (0, 1)
        ]
        games: list[Endings] = [
            {
                (0, self.first_server(first, 0)): game.win,
                (1, self.first_server(first, 1)): 1 - game.win,
            }
            for first, game in enumerate(races)
        ]
        parts = {
            "game": sum(game.win for game in races) / 2,
            "deuce": sum(game.deuce for game in races) / 2,
        }
        return match_odds(match_scores(games, self.best_of), parts)

    def inputs_at(self, tilt: float) -> Inputs:
        return chances_around(0.5, tilt)

    def handicap(self, inputs: Inputs) -> Handicap:
        """Find the weaker side's fairest head start, which may be none."""
        stronger_first = max(inputs), min(inputs)
        handicaps = []
        for points in range(self.to):
            chance = self.odds(stronger_first, (0, points)).win
            handicaps.append(Handicap(int(inputs[0] > inputs[1]), points, chance))
            if chance <= 0.5:
                break
        return min(reversed(handicaps), key=lambda handicap: abs(handicap.chance - 0.5))

    def fault(self, result: Result) -> str | None:
        rule = f"a game goes to {self.to} by two clear points"
        rule += f", or to {self.cap}" if self.cap else ""
        return match_fault(result, self.best_of, "game", self._can_end, rule)

    def _can_end(self, game: Pair) -> bool:
        low, high = sorted(game)
        was_over = is_won(high - 1, low, self.to, self.cap) or (self.cap and high > self.cap)
        return low < high and is_won(high, low, self.to, self.cap) and not was_over


@dataclass(frozen=True)
class Badminton(Rallies):
    """As squash, with a cap."""

    best_of: int = 3
    to: int = 21

    @property
    def cap(self) -> int:
        return self.to * 10 // 7  # 30 for a game to 21, 21 for 15, and 15 for 11.


@dataclass(frozen=True)
class TableTennis(Rallies):
    """Two serves each, and one each from deuce. The sides take turns to open a game."""

    def next_server(self, played: int, server: int, winner: int) -> int:
        return 1 - server if played % 2 == 0 or played >= 2 * (self.to - 1) else server

    def first_server(self, first: int, winner: int) -> int:
        return 1 - first
