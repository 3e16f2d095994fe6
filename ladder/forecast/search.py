"""Searching one system's rules, by changing an option at a time until nothing improves."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ladder.forecast.systems.interface import OptionValue, Space, Values
from ladder.rating.rule_kinds import RuleValue
from ladder.rating.rules import Changes, Margin

_MOST_ROUNDS = 8
# An option stays only if it saves as much as this many matches' squared errors: about a 5% test.
_OPTION_PENALTY = 4

Curve = list[tuple[float, float]]
"""Each pace with its Brier score, the other options being the best."""


class Point(NamedTuple):
    """A candidate, with a value for each option that the space has under its margin."""

    pace: float
    margin: Margin | None
    values: tuple[OptionValue, ...]

    def options_set(self, space: Space) -> int:
        """Count the options that are set, and could have been left as the league has them."""
        options = zip(space.margins[self.margin].values(), self.values, strict=True)
        optional = [value for values, value in options if values[0] is None]
        return sum(value is not None for value in (self.margin, *optional))

    def with_value(self, option: int, value: OptionValue) -> "Point":
        return self._replace(values=(*self.values[:option], value, *self.values[option + 1 :]))

    def changes(self, space: Space) -> Changes:
        """Return the rules that this candidate sets."""
        changes: dict[str, RuleValue] = {space.pace: float(self.pace)}
        if self.margin:
            changes["margin"] = self.margin
        tiers = {}
        for name, value in zip(space.margins[self.margin], self.values, strict=True):
            if isinstance(value, tuple):
                # A newcomer's K is searched as a multiple of K, so that it follows K.
                games, times = value
                tiers[name] = ((games, float(self.pace) * times),)
            elif value is not None:
                changes[name] = value
        return {**changes, **tiers}


def search(
    space: Space,
    brier: Callable[[Sequence[Changes], int], Values],
    matches: int,
    start: Point | None = None,
) -> tuple[Point, Curve]:
    """Return the best candidate. `brier` scores those of a round on this many matches.

    A search that goes on from a `start` keeps to its margin rule.
    """
    # The margin rule changes what the pace means, so each keeps its own best point.
    points = [start] if start else list(_first_points(space))
    scores: dict[Point, float] = {}

    def cost(point: Point) -> float:
        return scores[point] * (1 + _OPTION_PENALTY * point.options_set(space) / matches)

    for turn in range(1, _MOST_ROUNDS + 2):
        is_last = turn > _MOST_ROUNDS
        nearby = (other for point in points for other in _neighbours(point, space, is_last))
        untried = [point for point in dict.fromkeys(nearby) if point not in scores]
        if not untried:
            break
        briers = brier([point.changes(space) for point in untried], turn)
        scores.update(zip(untried, map(float, briers), strict=True))
        points = [
            min((scored for scored in scores if scored.margin == point.margin), key=cost)
            for point in points
        ]
    best = min(points, key=cost)
    return best, [(pace, scores[best._replace(pace=pace)]) for pace in space.paces]


def _first_points(space: Space) -> Iterator[Point]:
    for margin, options in space.margins.items():
        yield Point(space.first_pace, margin, tuple(values[0] for values in options.values()))


def _neighbours(point: Point, space: Space, pace_only: bool) -> Iterator[Point]:
    """Yield the point at every pace, then each change of one option at it and at nearby paces."""
    yield from (point._replace(pace=pace) for pace in space.paces)
    if pace_only:
        return
    options = space.margins[point.margin]
    slower, faster = (point._replace(pace=pace) for pace in _either_side(space.paces, point.pace))
    bases = [slower, point, faster]
    if space.follower and space.follower in options:
        follower = list(options).index(space.follower)
        numbers = {value for value in options[space.follower] if isinstance(value, float)}
        current = point.values[follower]
        assert isinstance(current, float)
        less, more = _either_side(sorted(numbers), current)
        bases += [slower.with_value(follower, less), faster.with_value(follower, more)]
    for base in bases:
        for option, values in enumerate(options.values()):
            yield from (base.with_value(option, value) for value in values)


def _either_side(values: Sequence[float], value: float) -> tuple[float, float]:
    """Return the values two steps below and above this one, or the ends."""
    index = bisect_left(values, value)
    return values[max(0, index - 2)], values[min(index + 2, len(values) - 1)]
