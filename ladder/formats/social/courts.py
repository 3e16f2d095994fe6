"""Putting players on courts. A round is a list in which each four are a court, two against two."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

Cost = Callable[[int, int, int, int], float]
"""How bad it is that the first two players meet the other two."""


def courts_of(seats: Sequence[int]) -> Iterator[Sequence[int]]:
    return (seats[at : at + 4] for at in range(0, len(seats), 4))


class Meetings:
    """How often each two players have been partners, and opponents. Players count from 0."""

    def __init__(self, players: int) -> None:
        self.partners = [[0] * players for _ in range(players)]
        self.opponents = [[0] * players for _ in range(players)]

    def count(self, seats: Sequence[int], change: int = 1) -> None:
        """Count a round, or with a `change` of -1 take it out again."""
        for a, b, c, d in courts_of(seats):
            for table, pairs in (
                (self.partners, ((a, b), (c, d))),
                (self.opponents, ((a, c), (a, d), (b, c), (b, d))),
            ):
                for one, other in pairs:
                    table[one][other] += change
                    table[other][one] += change

    def repeated_partners(self, a: int, b: int, c: int, d: int) -> float:
        return self.partners[a][b] + self.partners[c][d]

    def repeats(self, a: int, b: int, c: int, d: int) -> float:
        """A court's repeats, where one partner outweighs any number of opponents."""
        first, second = self.opponents[a], self.opponents[b]
        partners = self.partners[a][b] + self.partners[c][d]
        return 1000 * partners + first[c] + first[d] + second[c] + second[d]


def improve(seats: list[int], cost: Cost, tries: int, random: Random, risk: float = 0) -> float:
    """Swap players or pairs at random, and keep each swap that is no worse. Return the cost.

    With the chance `risk`, a swap that costs 1 more is kept too, which leads out of dead ends.
    """
    costs = [cost(*court) for court in courts_of(seats)]
    size, draw = len(seats), random.random
    for turn in range(tries):
        one, other = int(draw() * size), int(draw() * size)
        first, second = one // 4, other // 4
        if not (costs[first] or costs[second]):
            continue
        with_partners = turn % 3 == 0 and first != second
        _swap(seats, one, other, with_partners)
        new = cost(*seats[4 * first : 4 * first + 4]), cost(*seats[4 * second : 4 * second + 4])
        if sum(new) <= costs[first] + costs[second] + (draw() < risk):
            costs[first], costs[second] = new
        else:
            _swap(seats, one, other, with_partners)
    return sum(costs)


def _swap(seats: list[int], one: int, other: int, with_partners: bool) -> None:
    seats[one], seats[other] = seats[other], seats[one]
    if with_partners:
        seats[one ^ 1], seats[other ^ 1] = seats[other ^ 1], seats[one ^ 1]


def by_order(order: Sequence[int]) -> list[int]:
    """Seat players who are given best first: of each four, 1 and 4 meet 2 and 3."""
    return [player for a, b, c, d in courts_of(order) for player in (a, d, b, c)]


def balanced(ratings: dict[int, float], meetings: Meetings, random: Random) -> list[int]:
    """Seat players with as few repeated partners, and then as close matches, as a search finds."""

    def cost(a: int, b: int, c: int, d: int) -> float:
        gap = ratings[a] + ratings[b] - ratings[c] - ratings[d]
        return 1e9 * meetings.repeated_partners(a, b, c, d) + gap * gap

    players = sorted(ratings, key=lambda player: -ratings[player])
    starts = [by_order(players), *(random.sample(players, len(players)) for _ in range(9))]
    return min(starts, key=lambda seats: improve(seats, cost, 60 * len(players), random))
