"""How a tournament's groups are shared among pages, so that each page reads only its own."""

from collections.abc import Callable
from typing import NamedTuple

from ladder.club.competitions.summaries import CompetitionRow
from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import GroupView, TournamentOverview
from ladder.web.context import visit
from ladder.web.server.parameters import PAGE_ROWS, Page, page_number

TABLE_ROWS = 100
_LARGEST_GRID = 12


def groups_on_page(summary: CompetitionRow, number: int) -> range:
    """Return the groups of one page of a tournament, which has about `TABLE_ROWS` entrants."""
    each = _groups_a_page(summary)
    return range(1, summary.groups + 1)[(number - 1) * each : number * each]


def page_of_group(summary: CompetitionRow, group: int) -> int:
    """Return the number of the page that shows a group."""
    return (group - 1) // _groups_a_page(summary) + 1


def _groups_a_page(summary: CompetitionRow) -> int:
    return max(1, TABLE_ROWS * summary.groups // max(1, summary.entrants))


def only_of_groups(overview: TournamentOverview, groups: range) -> TournamentOverview:
    """Keep the rounds' fixtures and the adjustments of these groups, whichever others were read."""
    if len(groups) == overview.about.groups:
        return overview
    sides = {row.player for own in overview.groups if own.number in groups for row in own.rows}
    rounds = (
        view._replace(fixtures=[row for row in view.fixtures if row.group in groups])
        for view in overview.rounds
    )
    return overview._replace(
        rounds=[view for view in rounds if view.fixtures],
        adjustments=[row for row in overview.adjustments if row.player in sides],
    )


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


def table_page(overview: TournamentOverview, groups: range, number: int) -> Page[GroupPart]:
    """Return whole groups for a page, or some of the rows of a lone group."""
    shown = [group for group in overview.groups if group.number in groups and group.rows]
    if overview.about.groups > 1:
        parts = [GroupPart(group, 0, len(group.rows)) for group in shown]
        return Page(parts, number, groups.stop <= overview.about.groups)
    size, stop = sum(len(group.rows) for group in shown), number * TABLE_ROWS
    start = stop - TABLE_ROWS
    parts = [GroupPart(group, start, min(stop, size)) for group in shown if start < size]
    return Page(parts, number, stop < size)


def overview_for_fixtures(
    summary: CompetitionRow, is_listed: Callable[[FixtureRow], bool] = bool
) -> TournamentOverview:
    """Return enough of a tournament for the requested page of a list of its fixtures."""
    name, groups = summary.competition, groups_on_page(summary, 1)
    if len(groups) < summary.groups and not summary.format.has_rounds:
        # Without rounds the list goes by group, so the first groups may be enough.
        top = visit().competitions.overview(name, groups=groups)
        if sum(map(is_listed, top.fixtures)) > page_number() * PAGE_ROWS:
            return top
    return visit().competitions.overview(name)
