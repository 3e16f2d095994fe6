"""The groups of a next cycle: who goes up and down, and where newcomers start.

These promises hold, and sizes give way to them:

- Whoever goes up or down moves one group. Nobody goes up without playing, and nobody goes down who
  finished above the line.
- A newcomer joins the group that is asked for, even if that makes it larger.
- An empty place is filled by keeping someone who would go down, and then by the best from below.
- Only the bottom group is split, or joined to the one above.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ladder.formats.facts import Entrant
from ladder.formats.groups import AllPlayAll, even_sizes, groups_by_seed
from ladder.formats.tables import group_tables, places_up_and_down
from ladder.formats.tournament import Direction, Tournament

_FEWEST_AFTER_A_SPLIT = 3


class Finish(NamedTuple):
    """How an entrant ended a cycle. A newcomer has the group that they are to join."""

    entrant: Entrant
    group: int
    direction: Direction = "stays"
    has_played: bool = True
    line: int = 0
    """Their line in their group's table, from 0, or a newcomer's among the newcomers."""

    @property
    def earned_group(self) -> int:
        return self.group + (self.direction == "down") - (self.direction == "up")

    def direction_to(self, group: int, bottom: int) -> Direction:
        """Say how they come to be in a group of the next cycle, whose last group is `bottom`."""
        if self.direction == "new":
            return "new"
        # Those whose group has joined the one above are still at the bottom.
        was = self.group if self.direction == "up" else min(self.group, bottom)
        return "stays" if group == was else "up" if group < was else "down"


def cycle_finishes(cycle: Tournament) -> list[Finish]:
    """Return how each entrant who has not withdrawn ended a cycle, in the order of its tables."""
    staying, is_lone = set(cycle.active), cycle.group_count == 1
    return [
        Finish(
            line.entrant, group, "stays" if is_lone else line.zone or "stays", line.has_played, at
        )
        for group, table in group_tables(cycle).items()
        for at, line in enumerate(table)
        if line.entrant in staying
    ]


def planned_sizes(cycle: Tournament) -> list[int]:
    """Return each group's next size if nobody left or joined, and all places up were earned."""
    seats = cycle.seats.values()
    drawn = Counter(seat.first_step.place for seat in seats if seat.is_of_the_draw)
    staying = Counter(seat.group for seat in seats if not seat.left)
    leavers = Counter(seat.group for seat in seats if seat.left)
    # A leaver's place is empty unless someone has since joined the group, or been moved into it.
    sizes = [
        staying[group] + min(leavers[group], max(0, drawn[group] - staying[group]))
        for group in range(1, cycle.group_count + 1)
    ]
    planned = list(sizes)
    for at, size in enumerate(sizes if sizes[1:] else ()):
        for step, count in zip((-1, 1), places_up_and_down(cycle, at + 1, size), strict=True):
            if count:
                planned[at] -= count
                planned[at + step] += count
    return planned


def next_groups(
    earlier: Tournament, format: AllPlayAll, finishes: Iterable[Finish]
) -> dict[Entrant, int]:
    """Return each entrant's group in a cycle of this format, best seed first."""
    groups = promote(finishes, planned_sizes(earlier))
    if format.regroups(earlier):
        seeds = [finish.entrant for group in groups for finish in group]
        return dict(zip(seeds, groups_by_seed(format.group_sizes(len(seeds))), strict=True))
    groups = reshape(groups, *format.bottom_limits)
    return {finish.entrant: at for at, group in enumerate(groups, 1) for finish in group}


def promote(finishes: Iterable[Finish], sizes: Sequence[int]) -> list[list[Finish]]:
    """Move entrants up and down, and fill groups from the top towards these sizes."""
    groups: list[list[Finish]] = [[] for _ in sizes]
    for finish in sorted(finishes, key=lambda finish: (finish.group, finish.line)):
        groups[min(finish.earned_group, len(sizes)) - 1].append(finish)
    for above, below, size in zip(groups, groups[1:], sizes, strict=False):
        # In this order, those who would come down are before those who were below.
        may_fill = [
            finish
            for finish in below
            if finish.direction == "down" or (finish.direction == "stays" and finish.has_played)
        ]
        for finish in may_fill[: max(0, size - len(above))]:
            below.remove(finish)
            above.append(finish)
    return [
        sorted(group, key=lambda finish: (finish.group > at, finish.direction == "new"))
        for at, group in enumerate(groups, 1)
    ]


def reshape(groups: list[list[Finish]], fewest: int, most: int | None) -> list[list[Finish]]:
    """Split or join the bottom group, and leave nobody in a group alone."""
    kept: list[list[Finish]] = []
    for group in filter(None, groups):
        if kept and len(kept[-1]) < 2:
            kept[-1] += group
        else:
            kept.append(list(group))
    if kept and most and len(kept[-1]) > most:
        return kept[:-1] + _split(kept[-1], most)
    while kept[1:] and len(kept[-1]) < fewest:
        kept[-2:] = [kept[-2] + kept[-1]]
    return kept


def _split(bottom: list[Finish], most: int) -> list[list[Finish]]:
    """Halve a group, or for a crowd of newcomers cut it further. Nobody may drop two groups."""
    relegated = sum(finish.direction == "down" for finish in bottom)
    returning = sum(finish.direction != "new" for finish in bottom)
    for count in range(min(-(-len(bottom) // most), len(bottom) // _FEWEST_AFTER_A_SPLIT), 1, -1):
        sizes = even_sizes(len(bottom), count)
        if relegated <= sizes[0] and returning <= sizes[0] + sizes[1]:
            return [bottom[sum(sizes[:at]) : sum(sizes[: at + 1])] for at in range(count)]
    return [bottom]
