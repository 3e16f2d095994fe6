"""What the fold, the stakes, the explanations and the forecasts ask of a rating system."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from ladder.rating.events import Sides, Start
from ladder.rating.lines import Line
from ladder.rating.results import Result
from ladder.rating.rules import Tier

Lines = Mapping[int, Line]
"""By player id."""

Move = tuple[int, int, Line, float, float, float | None, Tier | None]
"""A player, their side, line, rating before, expected score, and under Elo K and any tier of it.

Only the fold reads it. Naming the fields would slow the fold by 40%.
"""


class Names(NamedTuple):
    """What an explanation calls each player, each side, each side's place, and the venues."""

    players: Mapping[int, str]
    sides: Sequence[str]
    places: Sequence[str]
    at_home: str = "at home"
    away: str = "away"


class System(Protocol):
    """A rating system under one set of rules."""

    idle: Callable[[Line, int], None] | None
    """Applies the idle time before a moment to a line, in place. None if that changes nothing."""

    def newcomer(self, start: Start | None) -> Line:
        """Return the line of a player who has had no event yet."""

    def expected(
        self, first: Sequence[Line], second: Sequence[Line], home: int | None = None
    ) -> float:
        """Return the expected score of the first of two sides."""

    def update(self, sides: Sides, result: Result, lines: Lines) -> Sequence[Move]:
        """Rate a match: change its players' ratings in place, and list them in order."""

    def explain(self, sides: Sides, result: Result, lines: Lines, names: Names) -> list[str]:
        """Explain in sentences how `update` would rate a match, with the numbers that it uses."""
