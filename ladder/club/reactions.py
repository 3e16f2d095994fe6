"""What every action sets off. The code for a tournament or a chat loads only if there is one."""

from collections.abc import Callable

from sqlalchemy import select

from ladder.club.competitions.lookup import EntrantNames, entrant_ratings, ladder_now
from ladder.club.core.action import Action, Move, Receipt
from ladder.club.core.view import View
from ladder.formats.facts import Entrant
from ladder.store.models import (
    Adjustment,
    Channel,
    Competition,
    CompetitionMatch,
    CompetitionStep,
    Match,
)


def watch_positions(view: View) -> Callable[[View], list[Move]]:
    """Note the positions on a league's ladders, and return a function that lists the moves."""
    before = {ladder.id: ladder_now(view, ladder).positions() for ladder in view.ladders()}
    entrants = {entrant for positions in before.values() for entrant in positions}
    ratings = entrant_ratings(view, entrants) if entrants else {}

    def moves_since(later: View) -> list[Move]:
        known = [ladder for ladder in later.ladders() if ladder.id in before] if before else []
        return [
            move for ladder in known for move in _moves(later, ladder, before[ladder.id], ratings)
        ]

    return moves_since


def _moves(
    view: View, ladder: Competition, before: dict[Entrant, int], old_ratings: dict[Entrant, float]
) -> list[Move]:
    after = ladder_now(view, ladder).positions()
    moved = [side for side in after | before if before.get(side) != after.get(side)]
    if not moved:
        return []
    names, league = EntrantNames(view, moved), view.league.name
    moved = [side for side in moved if side in names]  # A player who was merged away has no name.
    return [
        Move(
            names[side],
            old_ratings.get(side, rating),
            rating,
            before.get(side),
            after.get(side),
            league,
            ladder.name,
        )
        for side, rating in entrant_ratings(view, moved).items()
    ]


def follow(action: Action) -> None:
    """Rewrite what follows in a tournament from the results that an action changed."""
    journal = action.journal
    # A new match that is assigned to no competition can have no consequence in one.
    may_have_changed = journal.has_altered(Match) or journal.has_written(
        CompetitionMatch, CompetitionStep, Competition, Adjustment
    )
    if may_have_changed and action.club_tournaments():
        from ladder.club.competitions.tournament.corrections import follow_corrections

        follow_corrections(action)


def announce(action: Action, receipt: Receipt) -> None:
    """Queue the news of an action."""
    if action.rows(select(Channel.id).limit(1)):
        from ladder.club.notifications.news import announce_action

        announce_action(action, receipt)
