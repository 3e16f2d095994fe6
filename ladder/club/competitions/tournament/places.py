"""A player's part in a tournament, picked out of its overview."""

from typing import NamedTuple

from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import GroupView, TournamentOverview
from ladder.club.competitions.tournament.tables import TableRow


class TournamentPlace(NamedTuple):
    """Where a player's side stands, and its fixtures."""

    overview: TournamentOverview
    group: GroupView
    row: TableRow
    fixtures: list[FixtureRow]

    @property
    def to_play(self) -> list[FixtureRow]:
        return [fixture for fixture in self.fixtures if fixture.is_to_play]

    @property
    def has_rank(self) -> bool:
        """Whether the rank means anything: a cup has none, nor has a group that has not begun."""
        has_begun = any(row.played or row.points for row in self.group.rows)
        return has_begun and not (self.overview.bracket or self.row.withdrawn)

    @property
    def due_opponents(self) -> list[str]:
        """Those against whom a result of today fills a fixture even if nobody names it."""
        near = (self.opponent(row) for row in self.to_play if row.is_near(self.overview.today))
        return list(dict.fromkeys(filter(None, near)))

    def opponent(self, fixture: FixtureRow) -> str | None:
        return fixture.side2 if fixture.side1 == self.row.player else fixture.side1


def place_in(overview: TournamentOverview, player: str) -> TournamentPlace | None:
    """Find a player in a tournament. If they have been in two pairs, take the present one."""
    theirs = [
        (group, row)
        for group in overview.groups
        for row in group.rows
        if player in overview.players[row.player]
    ]
    if not theirs:
        return None
    group, row = min(theirs, key=lambda place: place[1].withdrawn)
    fixtures = [
        fixture for fixture in overview.fixtures if row.player in (fixture.side1, fixture.side2)
    ]
    return TournamentPlace(overview, group, row, sorted(fixtures, key=FixtureRow.day_order))
