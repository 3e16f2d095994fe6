"""The events that the fold rates: matches, rule changes, seasons and adjustments."""

from collections.abc import Iterable
from dataclasses import dataclass

from ladder.rating.results import Result
from ladder.rating.rules import Changes

Sides = tuple[tuple[int, ...], ...]
"""The player ids of each side."""


def players_in(sides: Iterable[Iterable[int]]) -> list[int]:
    """Return the ids on all sides."""
    return [player for side in sides for player in side]


@dataclass(slots=True)
class Match:
    """A match that counts."""

    moment: int
    seq: int
    id: int
    sides: Sides
    result: Result
    label: str | None = None

    def side_of(self, player: int) -> int:
        """Return the index of a player's side, or -1 if they did not play."""
        for index, side in enumerate(self.sides):
            if player in side:
                return index
        return -1

    def opponents_of(self, player: int) -> list[int]:
        """Return the players on every side but this player's."""
        return players_in(side for side in self.sides if player not in side)


@dataclass(slots=True)
class RuleChange:
    """New values for some rules, from this moment on."""

    moment: int
    seq: int
    changes: Changes


@dataclass(slots=True)
class SeasonStart:
    """The start of a season, at which ratings regress if the rules say so."""

    moment: int
    seq: int
    reset: bool = False
    """Whether everyone who has played gets a newcomer's rating and deviation instead."""


@dataclass(slots=True)
class Adjustment:
    """An organiser moves a rating by an amount, or sets it to that amount."""

    moment: int
    seq: int
    player: int
    amount: float
    relative: bool


Event = Match | RuleChange | SeasonStart | Adjustment


@dataclass(frozen=True, slots=True)
class Start:
    """What a player brings to a league: a rating, if given one, and matches played elsewhere."""

    rating: float | None = None
    games: int = 0
