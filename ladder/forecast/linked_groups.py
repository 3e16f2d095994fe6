"""The groups of players whose ratings can be compared, because matches link them."""

from collections.abc import Iterable


class LinkedGroups:
    """Gathers the players who are linked by a chain of matches into groups."""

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

    def largest_first(self) -> list[set[int]]:
        """Return the groups, largest first."""
        distinct = {id(group): group for group in self._group.values()}
        return sorted(distinct.values(), key=len, reverse=True)
