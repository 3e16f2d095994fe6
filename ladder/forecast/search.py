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
        extras = sum(value is not None for value in (point.margin, *point.values))
        return scores[point] * (1 + _PRICE_OF_AN_OPTION * extras / matches)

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
    """Yield the point at every pace, and with each other move at its own pace and two nearby."""
    paces = space.paces
    yield from (point._replace(pace=pace) for pace in paces)
    if pace_only:
        return
    at = bisect_left(paces, point.pace)
    for pace in (paces[max(0, at - 2)], point.pace, paces[min(at + 2, len(paces) - 1)]):
        for option, values in enumerate(space.margins[point.margin].values()):
            before, after = point.values[:option], point.values[option + 1 :]
            yield from (Point(pace, point.margin, (*before, value, *after)) for value in values)
