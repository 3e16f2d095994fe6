"""What every action sets off. The code for a tournament or a chat loads only if there is one."""

from collections.abc import Callable

from sqlalchemy import select

from ladder.club.competitions.assignment_changes import mark_lost_results
from ladder.club.competitions.breaches import settle_ladder_breaches
from ladder.club.competitions.lookup import EntrantNames, entrant_ratings, ladder_now
from ladder.club.core.action import Action, Move, Receipt, Rerated
from ladder.club.core.view import View
from ladder.formats.facts import Entrant
from ladder.store.models import (
    Adjustment,
    Channel,
    Competition,
    CompetitionMatch,
    CompetitionStep,
    Fixture,
    Match,
    Player,
)


def watch_ladders(view: View) -> Callable[[Rerated], list[Move]]:
    """Note a league's ladders. The function returned settles new breaches, and lists the moves."""
    ladders = {ladder.id: ladder_now(view, ladder) for ladder in view.ladders()}
    before = {number: ladder.positions() for number, ladder in ladders.items()}
    known = {number: set(ladder.breaches) for number, ladder in ladders.items()}
    entrants = {entrant for positions in before.values() for entrant in positions}
    ratings = entrant_ratings(view, entrants) if entrants else {}

    def moves_since(later: Rerated) -> list[Move]:
        moves = []
        for ladder in later.ladders() if before else ():
            if ladder.id in before:
                settle_ladder_breaches(later, ladder, known[ladder.id])
                moves += _moves(later, ladder, before[ladder.id], ratings)
        return moves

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
    """Rewrite what follows in competitions from the facts that an action changed."""
    journal = action.journal
    # A merge of labels can change the matches of every competition, but no table or draw.
    if action.name == "label merge" or not action.competitions(with_drafts=True):
        return
    if action.name in ("player retire", "player merge", "player forget", "undo"):
        from ladder.club.competitions.entrants import withdraw_retired

        withdraw_retired(action)
    if action.name in ("competition add", "competition join", "competition publish"):
        from ladder.club.competitions.members.own_absences import mark_own_absences

        mark_own_absences(action)
    has_ladder = len(action.competitions()) > len(action.club_tournaments())
    if has_ladder and journal.has_altered(Match):
        mark_lost_results(action)
    # A new match that is assigned to no competition can have no consequence in one.
    has_altered = journal.has_altered(Match) or journal.has_altered(Player)
    may_have_changed = has_altered or journal.has_written(
        CompetitionMatch, CompetitionStep, Competition, Fixture, Adjustment
    )
    if may_have_changed and action.club_tournaments(with_drafts=True):
        from ladder.club.competitions.tournament.corrections import follow_corrections

        follow_corrections(action)


def announce(action: Action, receipt: Receipt) -> None:
    """Queue the news of an action."""
    if action.rows(select(Channel.id).limit(1)):
        from ladder.club.notifications.news import announce_action

        announce_action(action, receipt)
