"""What time has done to a line since its last event. Reading works it out, and writes nothing."""

from collections.abc import Collection

from ladder.club.core.view import View
from ladder.rating.decay import Decay
from ladder.rating.lines import Line
from ladder.rating.moments import Position
from ladder.rating.systems import system_for
from ladder.store.derived import read_lines
from ladder.store.facts import read_rule_changes, rules_at


class Idleness:
    """Brings a league's lines up to a point, or up to now."""

    def __init__(self, view: View, point: Position | None = None) -> None:
        changes, self._point = (
            read_rule_changes(view.connection, view.league.id),
            point or view.present,
        )
        self.decay = Decay.of(changes)
        self._grow_doubt = system_for(rules_at(changes, self._point)).idle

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
    lines, idleness = (
        read_lines(view.connection, view.league.id, point, players),
        Idleness(view, point),
    )
    return {player: idleness.bring_up(line) for player, line in lines.items()}
