"""What boxes and divisions share: all play all in groups. `promotion.py` changes the groups."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Fixture
from ladder.formats.interface import TournamentFormat
from ladder.formats.tournament import Tournament

_MOST_FIXTURES = 200_000


class AllPlayAll(TournamentFormat):
    """A format in which everyone meets each of the others in their group `meetings` times."""

    placement = "group"
    draws_next = "cycle"

    meetings: int

    def group_count(self, entrants: int) -> int:
        """Return how many groups the rules ask for."""
        raise NotImplementedError

    def regroups(self, earlier: Tournament) -> bool:
        """Whether these rules ask for other groups than the cycle before had."""
        raise NotImplementedError

    @property
    def bottom_limits(self) -> tuple[int, int | None]:
        """The fewest that the bottom group may have in a next cycle, and the most."""
        return 2, None

    def draw_groups(
        self, tournament: Tournament, groups: Mapping[int, Sequence[Entrant]]
    ) -> Iterator[Fixture]:
        """Return the fixtures of these groups, which are given from the top."""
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
        return self.draw_groups(tournament, dict(sorted(groups.items())))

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
