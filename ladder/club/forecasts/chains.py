"""Whether a chain of matches links players, so that their ratings can be compared."""

from collections import deque
from collections.abc import Sequence

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import aliased

from ladder.club.core.view import View
from ladder.store.conditions import counted_in
from ladder.store.models import Match, Participant

_PLAYERS_A_STEP = 10


def are_linked(view: View, players: Sequence[int], *where: ColumnElement[bool]) -> bool:
    """Whether chains of rated matches link all these players. `where` limits the matches."""
    return all(_has_chain(view, players[0], other, *where) for other in players[1:])


def _has_chain(view: View, first: int, second: int, *where: ColumnElement[bool]) -> bool:
    """Search outwards from both players, always from the smaller circle, until the circles meet."""
    circles = [({player}, deque([player])) for player in (first, second)]
    while circles[0][0].isdisjoint(circles[1][0]):
        reached, waiting = min(circles, key=lambda circle: len(circle[0]))
        if not waiting:
            return False
        step = [waiting.popleft() for _ in range(min(len(waiting), _PLAYERS_A_STEP))]
        new = _met_by(view, step, *where) - reached
        reached |= new
        waiting += new
    return True


def _met_by(view: View, players: list[int], *where: ColumnElement[bool]) -> set[int]:
    other = aliased(Participant)
    query = (
        select(other.player_id)
        .join_from(Participant, Match)
        .join(other, other.match_id == Match.id)
        .where(Participant.player_id.in_(players), *counted_in(view.league.id), Match.weight > 0)
    )
    return set(view.connection.scalars(query.where(*where).distinct()))
