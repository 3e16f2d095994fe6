"""Joining two players who are one person."""

from typing import Unpack

from sqlalchemy import select

from ladder.club.access.links import delete_links
from ladder.club.competitions.entrants import merge_entrants
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import find_player, read_merges, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.club.players.adjustments import describe_adjustment
from ladder.club.players.edits import start_words
from ladder.club.players.memberships import merge_memberships
from ladder.errors import LadderError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Words
from ladder.rating import events
from ladder.store.models import (
    Adjustment,
    Match,
    Participant,
    Player,
    PlayerName,
    Retirement,
    Start,
)
from ladder.text import counted, numbered


def merge_players(
    club: Session, source: str, into: str, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Merge the matches and names of `source` `into` another, whose starting rating stands."""
    with club.in_league(None).acting("player merge", acting) as action:
        merged, kept = find_player(action, source), find_player(action, into)
        names = read_names(action, [merged, kept])
        source, into = names[merged], names[kept]
        if merged == kept:
            raise LadderError(
                f"Both names are {into}'s. Name two different players.", code="repeated"
            )
        matches = _matches_of(action, merged)
        if shared := sorted(matches & _matches_of(action, kept)):
            raise LadderError(
                f"{source} and {into} cannot be one player: both are in "
                f"{numbered('match', shared, most=10)}.",
                Words(
                    "If a match names the wrong player, correct it with {} first, "
                    "even if it is void.",
                    Command("match edit"),
                ),
                code="cannot_merge",
            )
        merge_entrants(action, merged, kept)
        merge_memberships(action, merged, kept)
        _drop_facts(action, merged, source)

        journal = action.journal
        # The matches themselves stay as they are, but are noted so that they are re-rated.
        journal.change(Match, matches)
        journal.change(Participant, matches, Participant.player_id == merged, player_id=kept)
        spellings = select(PlayerName.id).where(PlayerName.player_id == merged)
        name_ids = action.connection.scalars(spellings)
        journal.change(PlayerName, name_ids, counts_as="added", player_id=kept)
        earlier = [player for player, became in read_merges(action).items() if became == merged]
        journal.change(Player, earlier, merged_into_id=kept)
        journal.change(Player, [merged], counts_as="removed", merged_into_id=kept)
        journal.use(Player, [kept])
        delete_links(action, [merged])
        summary = f"Merged {source} into {into}, with {counted(len(matches), 'match')}."
        return action.finish(summary, f"{source} and {into}", into)


def _matches_of(action: Action, player: int) -> set[int]:
    query = select(Participant.match_id).where(Participant.player_id == player)
    return set(action.connection.scalars(query))


def _drop_facts(action: Action, player: int, name: str) -> None:
    """Drop a merged player's starting values, adjustments and retirement."""
    for start in action.load(select(Start).where(Start.player_id == player).order_by(Start.id)):
        action.journal.remove(Start, [start.id])
        words = start_words(events.Start(start.rating, start.games))
        action.notices.append(f"{name} had {words}, which no longer applies.")
    query = select(Adjustment).where(Adjustment.player_id == player, ~Adjustment.voided)
    for adjustment in action.load(query.order_by(Adjustment.id)):
        action.journal.change(Adjustment, [adjustment.id], voided=True)
        words = describe_adjustment(action, name, adjustment)
        action.notices.append(f"Voided adjustment {adjustment.id}: {words}.")
    if player in read_retirements(action):
        action.journal.remove(Retirement, [player])
