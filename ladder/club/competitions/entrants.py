"""The organiser's actions on the entrants of any competition, which `handlers.py` carries out."""

from typing import Unpack

from sqlalchemy import select

from ladder.club.competitions.handlers import handlers_for
from ladder.club.competitions.lookup import (
    EntrantNames,
    check_published,
    closing_moments,
    find_competition,
    no_groups_or_seeds,
)
from ladder.club.competitions.steps import joins_and_withdrawals
from ladder.club.competitions.tournament.entrants import mark_tournaments_changed
from ladder.club.competitions.tournament.shortlist import entered_by
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import read_names, read_retirements
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import entrant_of
from ladder.inputs import ActionOptions, Side, When
from ladder.store.competitions import ENTRANT_COLUMNS
from ladder.store.models import Challenge, CompetitionStep, Fixture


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
        stored = find_competition(action, competition)
        return handlers_for(stored).withdraw(action, stored, side, expunge, on)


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
        stored = find_competition(action, competition)
        return handlers_for(stored).move(action, stored, side, to, on)


def swap_entrants(
    club: Session, competition: str, side: Side, other: Side, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Give a `side` of a `competition` and one `other` each other's position, group or seed."""
    with club.acting("competition swap", acting) as action:
        stored = find_competition(action, competition)
        if FORMATS[stored.kind].placement is None:
            raise no_groups_or_seeds(stored)
        first, second = handlers_for(stored).swap(action, stored, [side, other])
        names = EntrantNames(action, [first, second])
        if first == second:
            problem = f"Both names are {names[first]}'s. Name two entrants."
            raise LadderError(problem, code="repeated", field="other")
        return action.finish(f"Swapped {names[first]} and {names[second]} in {stored.name}.")


def replace_entrant(
    club: Session, competition: str, side: Side, new: Side, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Give the unplayed fixtures of a `side` in a `competition` to a `new` one."""
    with club.acting("competition replace", acting) as action:
        stored = find_competition(action, competition)
        return handlers_for(stored).replace(action, stored, side, new)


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
        stored = find_competition(action, competition)
        check_published(stored)
        return handlers_for(stored).mark_away(action, stored, side, until, on)


def withdraw_retired(action: Action) -> None:
    """Take everyone who has retired out of every competition that is not closed."""
    retired, closed = read_retirements(action), closing_moments(action)
    for competition in action.competitions(with_drafts=True) if retired else ():
        if competition.id not in closed:
            handlers_for(competition).leave_on_retiring(action, competition, retired)


def merge_entrants(action: Action, old: int, kept: int) -> None:
    """Give one player's part in every competition to another."""
    names = read_names(action, [old, kept])
    problem = f"{names[min(old, kept)]} and {names[max(old, kept)]} cannot be one player"
    mark_tournaments_changed(action, old)
    every = {row.id: row for row in action.competitions(with_drafts=True)}
    of_both = entered_by(action, old, every) & entered_by(action, kept, every)
    for competition in (every[number] for number in sorted(of_both)):
        if entrant_of((old, kept)) in joins_and_withdrawals(action, competition, [old]):
            raise LadderError(
                f"{problem}: they are a pair in {competition.name}.", code="cannot_merge"
            )
        handlers_for(competition).prepare_merge(action, competition, old, kept, problem)
    columns = [*ENTRANT_COLUMNS, *ENTRANT_COLUMNS.values()]
    for table in (CompetitionStep, Challenge, Fixture):
        for column in (column for column in table.__table__.c if column.name in columns):
            ids = action.connection.scalars(select(table.id).where(column == old)).all()
            action.journal.change(
                table, ids, counts_as="changed", rates=True, **{column.name: kept}
            )
