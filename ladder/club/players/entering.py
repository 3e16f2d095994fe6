"""Entering someone in a competition, who may be new to the club."""

from typing import Unpack

from ladder.club.competitions.handlers import handlers_for
from ladder.club.competitions.lookup import find_competition
from ladder.club.core.action import Receipt
from ladder.club.core.roster import split_sides
from ladder.club.core.session import Session
from ladder.club.players.new_players import add_unknown_players
from ladder.inputs import ActionOptions, Side, When


def join_competition(
    club: Session,
    competition: str,
    side: Side,
    *,
    to: int | None = None,
    on: When | None = None,
    add: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Enter a `side` in a `competition`, now or `on` a day."""
    with club.acting("competition join", acting) as action:
        stored = find_competition(action, competition)
        if add:
            add_unknown_players(action, split_sides(action, [side])[0][0])
        return handlers_for(stored).join(action, stored, side, to, on)
