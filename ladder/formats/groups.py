"""Boxes and divisions: their sizes, and who is in which in the next cycle."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ladder.formats.facts import Entrant

Way = Literal["up", "down", "stays", "new"]
_SEED_ORDER: tuple[Way, ...] = ("down", "stays", "new", "up")


def group_sizes(entrants: int, groups: int) -> list[int]:
    """Return sizes that differ by at most one, the larger on top. No group is of one alone."""
    groups = max(1, min(groups, entrants // 2))
    size, larger = divmod(entrants, groups)
    return [size + (at < larger) for at in range(groups)]


def dealt(sizes: Iterable[int]) -> list[int]:
    """Return the group of each seed."""
    return [group for group, size in enumerate(sizes, 1) for _ in range(size)]


class Finish(NamedTuple):
    """How an entrant ended a cycle. A newcomer's group is the one that their rating gives."""

    entrant: Entrant
    group: int
    way: Way = "stays"
    has_played: bool = True

    @property
    def earned(self) -> int:
        return self.group + (self.way == "down") - (self.way == "up")


def next_groups(finishes: Iterable[Finish], sizes: Sequence[int]) -> dict[Entrant, int]:
    """Return each entrant's next group, best seed first. `finishes` are in their tables' order.

    A group that is short first keeps those who would go down, and then takes the best from below.
    One that is over sends down the lowest of those who have not just come up or joined.
    """
    waiting = sorted(finishes, key=lambda each: (each.earned, _SEED_ORDER.index(each.way)))
    groups: dict[Entrant, int] = {}
    for group, size in enumerate(sizes, 1):
        claims = {each.entrant: _claim(each, group) for each in waiting}
        chosen = set(sorted(claims, key=claims.__getitem__)[:size])
        groups |= {each.entrant: group for each in waiting if each.entrant in chosen}
        waiting = [each for each in waiting if each.entrant not in chosen]
    return groups


def _claim(finish: Finish, group: int) -> int:
    """Return how strong a claim to a group is, with 0 the strongest."""
    if finish.earned <= group:
        return {"up": 0, "new": 1}.get(finish.way, 2)
    return 3 if finish.has_played or finish.group <= group else 4
