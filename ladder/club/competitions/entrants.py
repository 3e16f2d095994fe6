"""Who is in a competition. Ladders and tournaments each have their own way of it."""

from datetime import date
from typing import Any, Unpack

from sqlalchemy import select

from ladder.club.competitions.ladder import entrants as ladders
from ladder.club.competitions.lookup import find_competition, is_ladder
from ladder.club.competitions.steps import comings_and_goings
from ladder.club.competitions.tournament import entrants as tournaments
from ladder.club.competitions.tournament.player_merges import keep_one_seat, note_draws
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import read_names
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.inputs import ActionOptions, Side, When
from ladder.store.competitions import ENTRANT_COLUMNS, read_competitions
from ladder.store.models import Challenge, CompetitionStep, Fixture


def join_competition(
    club: Session,
    competition: str,
    side: Side,
    *,
    to: int | None = None,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Enter a `side` in a `competition`, now or `on` a day."""
    with club.acting("competition join", acting) as action:
        found = find_competition(action, competition)
        join = ladders.join if is_ladder(found) else tournaments.join
        return join(action, found, side, to, on)


def withdraw_entrant(
    club: Session,
    competition: str,
    side: Side,
    *,
    expunge: bool = False,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Take a `side` out of a `competition`, now or `on` a day."""
    with club.acting("competition withdraw", acting) as action:
        found = find_competition(action, competition)
        withdraw = ladders.withdraw if is_ladder(found) else tournaments.withdraw
        return withdraw(action, found, side, expunge, on)


def move_entrant(
    club: Session,
    competition: str,
    side: Side,
    *,
    to: int,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Move a `side` of a `competition` `to` a position, group or seed, now or `on` a day."""
    with club.acting("competition move", acting) as action:
        found = find_competition(action, competition)
        move = ladders.move if is_ladder(found) else tournaments.move
        return move(action, found, side, to, on)


def mark_away(
    club: Session,
    competition: str,
    side: Side,
    *,
    until: When,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Keep the place of a side that is away."""
    with club.acting("competition away", acting) as action:
        found = find_competition(action, competition)
        mark = ladders.mark_away if is_ladder(found) else tournaments.mark_away
        return mark(action, found, side, until, on)


def withdraw_retired(action: Action, player: int, day: date) -> None:
    """Take a player who retires out of every competition that is still open."""
    for found in read_competitions(action.connection):
        leave = ladders.leave_on_retiring if is_ladder(found) else tournaments.leave_on_retiring
        leave(action, found, player, day)


def merge_entrants(action: Action, old: int, kept: int) -> None:
    """Give one player's part in every competition to another."""
    names = read_names(action, [old, kept])
    problem = f"{names[min(old, kept)]} and {names[max(old, kept)]} cannot be one player"
    note_draws(action, old)
    for found in read_competitions(action.connection):
        if any(set(each) == {old, kept} for each in comings_and_goings(action, found)):
            raise LadderError(f"{problem}: they are a pair in {found.name}.", code="cannot_merge")
        if is_ladder(found):
            ladders.check_one_pair(action.in_league(found.league_id), found, {old, kept}, problem)
        else:
            keep_one_seat(action, found, old, kept, problem)
    columns = [*ENTRANT_COLUMNS, *ENTRANT_COLUMNS.values()]
    for table in (CompetitionStep, Challenge, Fixture):
        for column in (each for each in table.__table__.c if each.name in columns):
            ids = action.connection.scalars(select(table.id).where(column == old)).all()
            values: dict[str, Any] = {column.name: kept}
            action.journal.change(table, ids, **values)
