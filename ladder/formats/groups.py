"""What boxes and divisions share: all play all in groups, which change after each cycle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Fixture
from ladder.formats.interface import TournamentFormat
from ladder.formats.tables import group_tables
from ladder.formats.tournament import Direction, Tournament

_MOST_FIXTURES = 200_000
_SEED_ORDER: tuple[Direction, ...] = ("down", "stays", "new", "up")


class AllPlayAll(TournamentFormat):
    """A format in which everyone meets each of the others in their group `meetings` times."""

    placement = "group"
    draws_next = "cycle"

    meetings: int

    def group_count(self, entrants: int) -> int:
        """Return how many groups the rules ask for."""
        raise NotImplementedError

    def draw_group(self, entrants: Sequence[Entrant], group: int) -> Iterable[Fixture]:
        """Return one group's fixtures."""
        raise NotImplementedError

    @property
    def how_often(self) -> str:
        return {1: "once", 2: "twice"}.get(self.meetings, f"{self.meetings} times")

    def group_sizes(self, entrants: int) -> list[int]:
        sizes = even_sizes(entrants, self.group_count(entrants))
        self._check_fixture_count(sizes)
        return sizes

    def draw(self, tournament: Tournament, first_day: date) -> Iterator[Fixture]:
        groups = defaultdict(list)
        for entrant in tournament.drawn:
            groups[tournament.seats[entrant].group or 1].append(entrant)
        self._check_fixture_count(map(len, groups.values()))
        for group in sorted(groups):
            yield from self.draw_group(groups[group], group)

    def _check_fixture_count(self, sizes: Iterable[int]) -> None:
        if (count := sum(fixture_count(size, self.meetings) for size in sizes)) > _MOST_FIXTURES:
            raise LadderError(
                f"That would make {count:,} fixtures, and the most is {_MOST_FIXTURES:,}.",
                "Name fewer entrants, make the groups smaller, or play a Swiss.",
                code="over_limit",
            )


def fixture_count(size: int, meetings: int) -> int:
    """Return how many fixtures a group has."""
    return size * (size - 1) // 2 * meetings


def even_sizes(entrants: int, groups: int) -> list[int]:
    """Return group sizes that differ by at most one, the larger on top. Each is two or more."""
    groups = max(1, min(groups, entrants // 2))
    size, larger = divmod(entrants, groups)
    return [size + (at < larger) for at in range(groups)]


def groups_by_seed(sizes: Iterable[int]) -> list[int]:
    """Return the group of each seed, best first."""
    return [group for group, size in enumerate(sizes, 1) for _ in range(size)]


class Finish(NamedTuple):
    """How an entrant ended a cycle. A newcomer's group is the one that their rating gives."""

    entrant: Entrant
    group: int
    direction: Direction = "stays"
    has_played: bool = True

    @property
    def earned_group(self) -> int:
        return self.group + (self.direction == "down") - (self.direction == "up")


def cycle_finishes(cycle: Tournament) -> list[Finish]:
    """Return how each entrant who has not withdrawn ended a cycle, in the order of its tables."""
    staying, is_lone = set(cycle.active), cycle.group_count == 1
    return [
        Finish(line.entrant, group, "stays" if is_lone else line.zone or "stays", line.has_played)
        for group, table in group_tables(cycle).items()
        for line in table
        if line.entrant in staying
    ]


def next_groups(finishes: Iterable[Finish], sizes: Sequence[int]) -> dict[Entrant, int]:
    """Return each entrant's next group, best seed first. `finishes` are in their tables' order.

    A group that is too small first keeps those who would go down, and then takes the best from
    below. One that is too large sends down the lowest of those who have not just come up or joined.
    """
    waiting = sorted(
        finishes, key=lambda finish: (finish.earned_group, _SEED_ORDER.index(finish.direction))
    )
    groups: dict[Entrant, int] = {}
    for group, size in enumerate(sizes, 1):
        claims = {finish.entrant: _claim(finish, group) for finish in waiting}
        chosen = set(sorted(claims, key=claims.__getitem__)[:size])
        groups |= {finish.entrant: group for finish in waiting if finish.entrant in chosen}
        waiting = [finish for finish in waiting if finish.entrant not in chosen]
    return groups


def _claim(finish: Finish, group: int) -> int:
    """Return how strong an entrant's claim to a group is, with 0 the strongest."""
    if finish.earned_group <= group:
        return {"up": 0, "new": 1}.get(finish.direction, 2)
    return 3 if finish.has_played or finish.group <= group else 4
