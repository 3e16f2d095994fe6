"""The search through one system's rules: an option at a time, until nothing improves."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ladder.forecast.systems.interface import Space, Values
from ladder.rating.rules import Changes, Margin

_MOST_ROUNDS = 8
# An option stays only if it saves as much as this many matches' squared errors: about a 5% test.
_PRICE_OF_AN_OPTION = 4

Curve = list[tuple[float, float]]
"""Each pace with its Brier score, the other options being the best."""


class Point(NamedTuple):
    """A candidate, with a value for each option that the space has under its margin."""

    pace: float
    margin: Margin | None
    values: tuple[Any, ...]

    def extras(self, space: Space) -> int:
        """Count the options that are set, and could have been left as the league has them."""
        options = zip(space.margins[self.margin].values(), self.values, strict=True)
        optional = [value for values, value in options if values[0] is None]
        return sum(value is not None for value in (self.margin, *optional))

    def with_value(self, option: int, value: Any) -> "Point":
        return self._replace(values=(*self.values[:option], value, *self.values[option + 1 :]))

    def changes(self, space: Space) -> Changes:
        chosen = {space.pace: float(self.pace), "margin": self.margin}
        chosen.update(zip(space.margins[self.margin], self.values, strict=True))
        return space.as_changes({name: each for name, each in chosen.items() if each is not None})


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
        return scores[point] * (1 + _PRICE_OF_AN_OPTION * point.extras(space) / matches)

    for turn in range(1, _MOST_ROUNDS + 2):
        nearby = (each for point in points for each in _near(point, space, turn > _MOST_ROUNDS))
        fresh = [point for point in dict.fromkeys(nearby) if point not in scores]
        if not fresh:
            break
        found = brier([point.changes(space) for point in fresh], turn)
        scores.update(zip(fresh, map(float, found), strict=True))
        points = [
            min((each for each in scores if each.margin == point.margin), key=cost)
            for point in points
        ]
    best = min(points, key=cost)
    return best, [(pace, scores[best._replace(pace=pace)]) for pace in space.paces]


def _first_points(space: Space) -> Iterator[Point]:
    for margin, options in space.margins.items():
        yield Point(space.first_pace, margin, tuple(values[0] for values in options.values()))


def _near(point: Point, space: Space, pace_only: bool) -> Iterator[Point]:
    """Yield the point at every pace, and each other move from it and from some paces nearby."""
    yield from (point._replace(pace=pace) for pace in space.paces)
    if pace_only:
        return
    options = space.margins[point.margin]
    slower, faster = (point._replace(pace=pace) for pace in _either_side(space.paces, point.pace))
    bases = [slower, point, faster]
    if space.follower and space.follower in options:
        at = list(options).index(space.follower)
        less, more = _either_side(sorted(set(options[space.follower])), point.values[at])
        bases += [slower.with_value(at, less), faster.with_value(at, more)]
    for base in bases:
        for option, values in enumerate(options.values()):
            yield from (base.with_value(option, value) for value in values)


def _either_side(values: Sequence[float], value: float) -> tuple[float, float]:
    at = bisect_left(values, value)
    return values[max(0, at - 2)], values[min(at + 2, len(values) - 1)]
