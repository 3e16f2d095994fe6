"""The decay and the added doubt of a player's idle days, which are worked out on reading."""

from collections.abc import Collection

from ladder.club.core.view import View
from ladder.rating.decay import Decay
from ladder.rating.lines import Line
from ladder.rating.moments import Position
from ladder.rating.systems import system_for
from ladder.store.derived import read_lines


class Idleness:
    """Brings a league's lines up to a point, or up to now."""

    def __init__(self, view: View, point: Position | None = None) -> None:
        self._point = point or view.present
        self.decay = Decay.of(view.rule_changes())
        self._grow_doubt = system_for(view.rules(self._point)).idle

    def bring_up(self, line: Line) -> Line:
        """Change a stored line in place, and return it."""
        moment, _ = self._point
        if self.decay:
            line.rating = self.decay.rating_at(line, moment)
        if self._grow_doubt:
            self._grow_doubt(line, moment)
        return line


def lines_at(
    view: View, point: Position | None = None, players: Collection[int] | None = None
) -> dict[int, Line]:
    """Read at least these players' lines, if they have one, as they stand now or at a point."""
    lines = read_lines(view.connection, view.league.id, point, players)
    idleness = Idleness(view, point)
    return {player: idleness.bring_up(line) for player, line in lines.items()}
