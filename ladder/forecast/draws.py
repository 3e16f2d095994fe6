"""Fair teams, knockout brackets, and the groups whose ratings can be compared."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations


def fairest_splits(ratings: Sequence[float], count: int) -> list[tuple[list[int], list[int]]]:
    """Return the splits into two teams, as even in size as can be, whose means are closest."""
    everyone, total, size = range(len(ratings)), sum(ratings), len(ratings) // 2
    # With teams of one size, leaving out the first player avoids each split's mirror image.
    pool = everyone[1:] if len(ratings) % 2 == 0 else everyone

    def gap(team: tuple[int, ...]) -> float:
        own = sum(map(ratings.__getitem__, team))
        return abs(own / size - (total - own) / (len(ratings) - size))

    best = heapq.nsmallest(count, combinations(pool, size), key=gap)
    return [([each for each in everyone if each not in team], list(team)) for team in best]


def title_chances(
    slots: Sequence[int | None], beats: Callable[[int, int], float]
) -> dict[int, float]:
    """Return each seed's exact chance of winning the bracket."""
    if len(slots) == 1:
        return {} if slots[0] is None else {slots[0]: 1.0}
    half = len(slots) // 2
    upper, lower = title_chances(slots[:half], beats), title_chances(slots[half:], beats)
    if not (upper and lower):
        return upper or lower
    return {
        seed: chance
        * sum(other_chance * beats(seed, other) for other, other_chance in others.items())
        for own, others in ((upper, lower), (lower, upper))
        for seed, chance in own.items()
    }


class Groups:
    """Players who are linked by a chain of matches."""

    def __init__(self) -> None:
        self._group: dict[int, set[int]] = {}

    def link(self, players: Iterable[int]) -> None:
        """Join the groups of players who were in one match."""
        joined: set[int] | None = None
        for player in players:
            group = self._group.get(player) or self._group.setdefault(player, {player})
            if joined is None or joined is group:
                joined = group
                continue
            smaller, joined = sorted((group, joined), key=len)
            joined |= smaller
            self._group.update(dict.fromkeys(smaller, joined))

    def each(self) -> list[set[int]]:
        """Return the groups, largest first."""
        distinct = {id(group): group for group in self._group.values()}
        return sorted(distinct.values(), key=len, reverse=True)
