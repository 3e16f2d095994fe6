"""Splitting a tournament's tables and rounds into what fits on a page."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import GroupView, RoundView, TournamentOverview

TABLE_ROWS = 100
_LARGEST_GRID = 12


class GroupPart(NamedTuple):
    """The rows of a group from `start` up to `stop`."""

    group: GroupView
    start: int
    stop: int

    @property
    def is_grid(self) -> bool:
        return 0 < len(self.group.grid) <= _LARGEST_GRID

    @property
    def row_classes(self) -> list[str]:
        """For each row, its zone and the lines that run above it."""
        group = self.group
        return [
            f"zone-{group.rows[at].zone or 'none'}"
            + " up-line" * (at == group.up_line)
            + " down-line" * (at == group.down_line)
            for at in range(self.start, self.stop)
        ]


def table_pages(groups: list[GroupView]) -> list[list[GroupPart]]:
    """Share groups among pages. Only a group that is longer than a page is split."""
    pages: list[list[GroupPart]] = [[]]
    room = TABLE_ROWS
    for group in groups:
        for start in range(0, len(group.rows), TABLE_ROWS):
            size = min(TABLE_ROWS, len(group.rows) - start)
            if size > room:
                pages.append([])
                room = TABLE_ROWS
            pages[-1].append(GroupPart(group, start, start + size))
            room -= size
    return pages


def current_rounds(overview: TournamentOverview) -> list[RoundView]:
    """Return the next round to be played, and the latest that has a result."""
    rounds = overview.rounds
    begun = [at for at, view in enumerate(rounds) if any(row.match for row in view.fixtures)]
    latest = begun[-1:]
    # A match that was put off does not hold the page at its round.
    coming = [
        at
        for at in range(max(latest, default=0), len(rounds))
        if any(row.is_to_play or row.status == "waiting" for row in rounds[at].fixtures)
    ]
    return [rounds[at] for at in dict.fromkeys(coming[:1] + latest)] or rounds[-1:]


def initials(side: str) -> str:
    """Shorten a name to head a grid's column."""
    words = [word for word in side.split() if word[0].isalnum()]
    return "".join(word[0] for word in words[:3]) if words[1:] else side[:3]


def by_stage(rows: Iterable[FixtureRow]) -> list[tuple[str | None, list[FixtureRow]]]:
    """Gather fixtures under their stages, in the order that they come."""
    return [(stage, list(run)) for stage, run in groupby(rows, lambda row: row.stage)]
