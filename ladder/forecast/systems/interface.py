"""What the NumPy fold and the search ask of a rating system."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ladder.rating.events import Match
from ladder.rating.results import Result
from ladder.rating.rules import Margin, Rules

Values = NDArray[np.float64]
"""One value for each candidate set of rules."""
Forecast = list[tuple[Values, float]]
"""For each pair of sides in a match: the expected scores, and the actual 1, ½ or 0."""
OptionValue = float | str | tuple[int, float] | None
"""A rule's value. For `k_until`, it is a number of matches and a multiple of the pace."""
Options = Mapping[str, Sequence[OptionValue]]
"""The values to try of each option, from the first on. None leaves it as the league has it."""


@dataclass(slots=True)
class BatchLine:
    """A `Line` under every candidate."""

    rating: Values
    peak: Values
    experience: int
    last_played: int = 0
    decayed_to: int | None = None
    variance: Values | float = 0.0
    """The square of the deviation."""
    volatility: Values | float = 0.0

    def move_to(self, rating: Values) -> None:
        self.rating, self.peak = rating, np.maximum(self.peak, rating)


class Sample(NamedTuple):
    """The matches that a search may see."""

    matches: Sequence[Match]
    has_seasons: bool
    periods: Sequence[Rules]
    """The league's rules, from its first to its latest."""


class Space(NamedTuple):
    """The rules that a search may try."""

    pace: str
    """The rule for how fast ratings move. It is always set, and retried after any other change."""
    paces: Sequence[float]
    first_pace: float
    margins: Mapping[Margin | None, Options]
    """The other options, under each margin rule."""
    follower: str | None = None
    """An option whose best value rises and falls with the pace, so that they move together too."""
    is_refitted: bool = False
    """Whether rules that pass the test on the later matches are then fitted to those as well."""


class BatchSystem(Protocol):
    """A rating system under the rules of all candidates in one period."""

    def __init__(self, rules: Sequence[Rules]) -> None: ...

    @staticmethod
    def space(sample: Sample) -> Space:
        """Return what is worth trying on these matches."""

    def newcomer(self, rating: Values, games: int) -> BatchLine:
        """Return the line of a player who has had no event yet."""

    def play(
        self, sides: Sequence[Sequence[BatchLine]], match: Match, weight: Values | float
    ) -> Forecast:
        """Rate a match at a weight: change its players' lines, and return what was expected."""


def column(rules: Sequence[Rules], name: str, unset: Values | float = np.nan) -> Values:
    """Return one rule's value under each candidate."""
    values = np.array([getattr(candidate, name) for candidate in rules], dtype=float)
    return np.where(np.isnan(values), unset, values)


def side_rating(side: Sequence[BatchLine]) -> Values:
    """Return the rating at which a side plays."""
    return side[0].rating if len(side) == 1 else np.mean([line.rating for line in side], axis=0)


def with_home(gap: Values, advantage: Values, result: Result, side: int, other: int) -> Values:
    """Return a side's gap to another, with the advantage of whichever is at home."""
    if result.home == side:
        return gap + advantage
    return gap - advantage if result.home == other else gap


def shared_options(sample: Sample) -> Options:
    """Return the options that every system has, if these matches give evidence about them."""
    options: dict[str, list[float | None]] = {}
    if any(match.result.home is not None for match in sample.matches):
        options["home_advantage"] = [None, *map(float, (*range(0, 100, 5), *range(100, 201, 10)))]
    if sample.has_seasons:
        options["regress"] = [None, *(twentieths / 20 for twentieths in range(16))]
    return options
