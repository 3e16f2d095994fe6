"""Narrowing the tournaments and the groups that are worth reading.

These queries may keep one that turns out not to matter, but never drop one that does.
"""

from collections.abc import Collection

from sqlalchemy import select, union_all

from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.formats.catalogue import FORMATS
from ladder.store.conditions import likely
from ladder.store.models import (
    Competition,
    CompetitionStep,
    Player,
    PlayerName,
    SquadMember,
)
from ladder.store.tournaments import PLACINGS
from ladder.store.tournaments.outlines import read_outlines
from ladder.text import name_key


def entered_by(view: View, player: int, among: Collection[int]) -> set[int]:
    """Return those of these tournaments that a player, or a squad of theirs, has ever entered."""
    return {competition for competition, _ in _placings(view, [player], among)}


def groups_of(view: View, competition: Competition, players: Collection[int]) -> set[int]:
    """Return the groups in which these players, or squads of theirs, have ever had a place."""
    format = FORMATS[competition.kind]
    if format.is_open_to_all:
        return {1}
    places = [place for _, place in _placings(view, players, [competition.id])]
    return {(place or 1) if format.placement == "group" else 1 for place in places}


def _placings(
    view: View, players: Collection[int], among: Collection[int]
) -> list[tuple[int, int | None]]:
    """Read the tournament and the group or seed of each step that placed one of these players."""
    step = CompetitionStep
    squads = select(SquadMember.squad_id).where(SquadMember.player_id.in_(players))
    placed = select(step.competition_id, step.place).where(
        step.competition_id.in_(among), likely(step.kind.in_(PLACINGS))
    )
    picks = step.player_id.in_(players), step.partner_id.in_(players), step.player_id.in_(squads)
    rows = view.connection.execute(union_all(*map(placed.where, picks)))
    return [(competition, place) for competition, place in rows]


def unfinished(view: View, among: Collection[int]) -> set[int]:
    """Return those of these tournaments that have a fixture which is not settled."""
    outlines = read_outlines(view.connection, among)
    return set(among) - {number for number, own in outlines.items() if own.settled == own.fixtures}


def ids_named(view: View, name: str) -> list[int]:
    """Return the id of the player who has just this name, if there is one."""
    named = select(PlayerName.player_id).join(Player).where(PlayerName.key == name_key(name))
    return list(view.connection.scalars(named.where(Player.name == name)))


def shortlist(club: Session, player: str, names: Collection[str], *, to_play: bool) -> list[str]:
    """Keep those of these tournaments in which a player may have a place, or something to play."""
    with club.reading() as view:
        stored = {row.name: row for row in view.tournaments() if row.name in names}
        ids = [row.id for row in stored.values()]
        kept = {number for number, _ in _placings(view, ids_named(view, player), ids)}
        if to_play:
            kept = unfinished(view, kept)
        else:
            kept |= {row.id for row in stored.values() if FORMATS[row.kind].is_open_to_all}
    return [name for name in names if name in stored and stored[name].id in kept]
