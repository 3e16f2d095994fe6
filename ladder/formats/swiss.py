"""Pairing a round of a Swiss, as a matching of least cost."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

import rustworkx

from ladder.formats.facts import Entrant

WHITE, BLACK = 1, -1


class Contender(NamedTuple):
    """Someone to be paired."""

    entrant: Entrant
    points: float = 0
    colours: Sequence[int] = ()
    """Those of the games that they have played, in order."""
    met: Collection[Entrant] = ()
    had_bye: bool = False

    @property
    def wish(self) -> int:
        """The colour that is due, times 1 to alternate, 2 to even the count, or 3 if it must be."""
        balance = sum(self.colours)
        if abs(balance) > 1:
            return 3 * (BLACK if balance > 0 else WHITE)
        if abs(sum(self.colours[-2:])) > 1:
            return 3 * -self.colours[-1]
        return 2 * -balance or -sum(self.colours[-1:])


class Pairing(NamedTuple):
    """A round's boards from the top, with White first."""

    boards: list[tuple[Entrant, Entrant]]
    bye: Entrant | None


class _Cost(NamedTuple):
    """What speaks against a pair. Any amount of one counts for more than all those after it."""

    forced_colour: int
    bye_points: int
    gap: int
    colour: int
    order: int


def pair_round(field: Sequence[Contender]) -> Pairing | None:
    """Pair contenders who are listed best first, or return None if no legal pairing is left."""
    size = len(field)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size + size % 2))  # The last of an odd field's nodes is the bye.
    costs = _costs(field)
    weights = _weights(list(costs.values()), size)
    graph.add_edges_from([(*pair, each) for pair, each in zip(costs, weights, strict=True)])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    if 2 * len(matching) < size:
        return None
    pairs = sorted(map(sorted, matching))
    games = [(field[high], field[low]) for high, low in pairs if low < size]
    bye = next((field[high].entrant for high, low in pairs if low == size), None)
    return Pairing([_coloured(*game, board) for board, game in enumerate(games)], bye)


def _costs(field: Sequence[Contender]) -> dict[tuple[int, int], _Cost]:
    """Return the cost of every pair that may meet, by their places in the field."""
    size, wishes = len(field), [each.wish for each in field]
    points = [round(each.points * 100) for each in field]
    level, costs = Counter(points), {}
    for high, low in combinations(range(size), 2):
        if field[low].entrant not in field[high].met:
            gap, clash = points[high] - points[low], wishes[high] * wishes[low]
            # Among those who are level, the top half meets the bottom half.
            apart = 0 if gap else level[points[high]] // 2
            costs[high, low] = _Cost(
                clash == 9, 0, gap**2, max(clash, 0), (low - high - apart) ** 2
            )
    for at, each in enumerate(field if size % 2 else ()):
        if not each.had_bye:
            costs[at, size] = _Cost(0, points[at] - min(points), 0, 0, (size - at) * size)
    return costs


def _weights(costs: list[_Cost], size: int) -> list[int]:
    """Make one number of each cost, and turn it round: the library seeks the greatest sum."""
    totals = [0] * len(costs)
    for amounts in zip(*costs, strict=True):
        room = max(amounts) * (size + 1) // 2 + 1
        totals = [total * room + amount for total, amount in zip(totals, amounts, strict=True)]
    most = max(totals, default=0) + 1
    return [most - total for total in totals]


def _coloured(high: Contender, low: Contender, board: int) -> tuple[Entrant, Entrant]:
    """The stronger wish is met, and of two alike the higher side's. With none, boards alternate."""
    if high.wish == low.wish:
        is_white = high.wish > 0 if high.wish else board % 2 == 0
    else:
        is_white = high.wish > low.wish
    return (high.entrant, low.entrant) if is_white else (low.entrant, high.entrant)
