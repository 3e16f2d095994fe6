"""What every action sets off. The code for a ladder, a cup or a chat loads only if there is one."""

from collections.abc import Callable

from sqlalchemy import select

from ladder.club.competitions.lookup import own_ladders
from ladder.club.core.action import Action, Move, Receipt
from ladder.club.core.view import View
from ladder.store.models import Channel, Competition


def watch_positions(view: View) -> Callable[[View], list[Move]]:
    """Note the positions on a league's ladders, and return what tells who has moved since."""
    if not (ladders := own_ladders(view)):
        return lambda later: []
    from ladder.club.competitions.ladder.tables import watch_ladders

    return watch_ladders(view, ladders)


def follow(action: Action) -> None:
    """Rewrite what follows in a tournament from the results that an action changed."""
    if action.rows(select(Competition.id).where(Competition.kind != "challenge").limit(1)):
        from ladder.club.competitions.tournament.corrections import follow_corrections

        follow_corrections(action)


def announce(action: Action, receipt: Receipt) -> None:
    """Queue the news of an action."""
    if action.rows(select(Channel.id).limit(1)):
        from ladder.club.notifications.news import announce_action

        announce_action(action, receipt)
