"""Pairing a round: by the Dutch system, or as near to it as lets the event be finished."""

import heapq
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, islice
from typing import NamedTuple

import networkx

from ladder.formats.swiss.cards import BLACK, BYE, WHITE, Card, colours, may_have_bye, opponents
from ladder.formats.swiss.dutch import dutch_boards
from ladder.formats.swiss.look_ahead import LARGEST_FIELD, pairable_rounds
from ladder.formats.swiss.rounds import Board, Pairing, RoundToPair

_MOST_TRIED = 40
_ABSOLUTE = 3
"""The strength of a preference for a colour that the rules make absolute."""

Pair = tuple[int, int]
"""Two starting numbers in rising order, before they have colours."""


class _Cost(NamedTuple):
    """What is wrong with a pair. The least amount in one field outweighs all the later fields."""

    repeats: int
    second_bye: int
    forbidden_colour: int
    is_not_dutch: int
    gap: int
    unwanted_colour: int


# A page shows what an action would do before it does it, and so asks twice.
@lru_cache(maxsize=2)
def pair_round(round: RoundToPair) -> Pairing:
    """Pair a round. There is always a pairing, though it may repeat a game."""
    if len(round.players) < 2:
        return Pairing(tuple((player, BYE) for player in round.players))
    dutch, later = dutch_boards(round), len(round.later_fields)
    if dutch and pairable_rounds(round, dutch) == later:
        return Pairing(dutch)
    candidates = _nearest_pairings(round, dutch or ())
    best = dutch or next(candidates)
    most = pairable_rounds(round, best)
    for boards in islice(candidates, _MOST_TRIED if len(round.players) <= LARGEST_FIELD else 0):
        if most == later:
            break
        if (rounds := pairable_rounds(round, boards)) > most:
            best, most = boards, rounds
    return Pairing(best, None if best == dutch else "to finish" if dutch else "no pairing")


def _nearest_pairings(round: RoundToPair, dutch: Collection[Board]) -> Iterator[tuple[Board, ...]]:
    """Yield pairings from the least costly on, while they add no repeated game or second bye."""
    kept = {_pair(*board): board for board in dutch}
    costs = _costs(round, kept)
    fewest = None
    for pairs in _matchings(_weights(costs, len(round.players))):
        faults = [sum(costs[pair][at] for pair in pairs) for at in (0, 1)]
        if faults > (fewest := fewest or faults):
            return
        yield tuple(kept.get(pair) or _with_colours(round, pair) for pair in sorted(pairs))


def _pair(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)


def _costs(round: RoundToPair, dutch: Collection[Pair]) -> dict[Pair, _Cost]:
    """Return the cost of each pair of players, and in an odd field that of each one's bye."""
    scores = {player: int(100 * round.score(player)) for player in round.players}
    due = {player: _due_colour(round.card(player)) for player in round.players}
    costs = {}
    for pair in combinations(sorted(round.players), 2):
        one, other = pair
        clash = max(due[one] * due[other], 0)
        costs[pair] = _Cost(
            repeats=opponents(round.card(one)).count(other),
            second_bye=False,
            forbidden_colour=clash == _ABSOLUTE**2,
            is_not_dutch=pair not in dutch,
            gap=(scores[one] - scores[other]) ** 2,
            unwanted_colour=clash,
        )
    lowest = min(scores.values())
    for player in sorted(round.players) if len(round.players) % 2 else ():
        costs[BYE, player] = _Cost(
            repeats=0,
            second_bye=not may_have_bye(round.card(player), round.points[0]),
            forbidden_colour=False,
            is_not_dutch=(BYE, player) not in dutch,
            gap=len(scores) * (scores[player] - lowest) ** 2,
            unwanted_colour=0,
        )
    return costs


def _weights(costs: Mapping[Pair, _Cost], players: int) -> dict[Pair, int]:
    """Make one number of each cost."""
    totals = [0] * len(costs)
    for amounts in zip(*costs.values(), strict=True):
        room = max(amounts) * (players + 1) // 2 + 1
        totals = [total * room + amount for total, amount in zip(totals, amounts, strict=True)]
    return dict(zip(costs, totals, strict=True))


def _matchings(weights: Mapping[Pair, int]) -> Iterator[list[Pair]]:
    """Yield every way to pair everyone, lightest first, by Murty's method."""
    size = len({player for pair in weights for player in pair}) // 2
    queue: list[tuple[int, list[Pair], int, Sequence[Pair]]] = []

    def add_lightest(required: list[Pair], forbidden: Sequence[Pair]) -> None:
        taken = {player for pair in required for player in pair}
        graph: networkx.Graph[int] = networkx.Graph()
        for pair, weight in weights.items():
            if taken.isdisjoint(pair) and pair not in forbidden:
                graph.add_edge(*pair, weight=weight)
        pairs = required + sorted(_pair(*pair) for pair in networkx.min_weight_matching(graph))
        if len(pairs) == size:
            total = sum(weights[pair] for pair in pairs)
            heapq.heappush(queue, (total, pairs, len(required), forbidden))

    add_lightest([], ())
    while queue:
        _, pairs, required, forbidden = heapq.heappop(queue)
        yield pairs
        for at in range(required, size):
            add_lightest(pairs[:at], [*forbidden, pairs[at]])


def _due_colour(card: Card) -> int:
    """Return the colour that is due, times 1 to alternate, 2 to even the count, or `_ABSOLUTE`."""
    had = colours(card)
    balance = sum(had)
    if abs(balance) > 1:
        return _ABSOLUTE * (BLACK if balance > 0 else WHITE)
    if abs(sum(had[-2:])) > 1:
        return _ABSOLUTE * -had[-1]
    return 2 * -balance or -sum(had[-1:])


def _with_colours(round: RoundToPair, pair: Pair) -> Board:
    """Put White first. The stronger preference wins, and then that of the higher placed."""
    if pair[0] == BYE:
        return pair[1], BYE
    high, low = sorted(pair, key=lambda player: -round.score(player))
    own, other = _due_colour(round.card(high)), _due_colour(round.card(low))
    has_white = own > other if own != other else own >= 0
    return (high, low) if has_white else (low, high)
