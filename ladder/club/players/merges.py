"""Joining two players who are one person."""

from typing import Any, Unpack

from sqlalchemy import select

from ladder.club.access.links import revoke
from ladder.club.competitions.entrants import merge_entrants
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import find_player, read_merges, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.club.players.adjustments import adjustment_words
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
        old, kept = find_player(action, source), find_player(action, into)
        names = read_names(action, [old, kept])
        source, into = names[old], names[kept]
        if old == kept:
            raise LadderError(
                f"Both names are {into}'s. Name two different players.", code="repeated"
            )
        matches = _matches_of(action, old)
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
        merge_entrants(action, old, kept)
        merge_memberships(action, old, kept)
        _drop_own_facts(action, old, source)

        journal = action.journal
        # The matches themselves stay as they are, but are noted so that they are re-rated.
        journal.change(Match, matches)
        journal.change(Participant, matches, Participant.player_id == old, player_id=kept)
        spellings = [row.id for row in _own(action, PlayerName, old)]
        journal.change(PlayerName, spellings, counts_as="added", player_id=kept)
        earlier = [player for player, became in read_merges(action).items() if became == old]
        journal.change(Player, earlier, merged_into_id=kept)
        journal.change(Player, [old], counts_as="removed", merged_into_id=kept)
        journal.use(Player, [kept])
        revoke(action, [old])
        summary = f"Merged {source} into {into}, with {counted(len(matches), 'match')}."
        return action.finish(summary, f"{source} and {into}", into)


def _matches_of(action: Action, player: int) -> set[int]:
    query = select(Participant.match_id).where(Participant.player_id == player)
    return set(action.connection.scalars(query))


def _own(action: Action, table: type[PlayerName | Start | Adjustment], player: int) -> list[Any]:
    return action.rows(select(table).where(table.player_id == player).order_by(table.id))


def _drop_own_facts(action: Action, player: int, name: str) -> None:
    for row in _own(action, Start, player):
        action.journal.remove(Start, [row.id])
        start = start_words(events.Start(row.rating, row.games))
        action.notices.append(f"{name} had {start}, which no longer applies.")
    for row in _own(action, Adjustment, player):
        if not row.voided:
            action.journal.change(Adjustment, [row.id], voided=True)
            action.notices.append(
                f"Voided adjustment {row.id}: {adjustment_words(action, name, row)}."
            )
    if player in read_retirements(action):
        action.journal.remove(Retirement, [player])
