"""Narrowing the tournaments that are worth reading, since reading one takes all its fixtures.

These queries may keep a tournament that turns out not to matter, but never drop one that does.
"""

from collections.abc import Collection

from sqlalchemy import select

from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.formats.catalogue import FORMATS
from ladder.store.models import (
    Competition,
    CompetitionMatch,
    CompetitionStep,
    Fixture,
    Match,
    Player,
    SquadMember,
)


def entered_by(view: View, player: int, among: Collection[int]) -> set[int]:
    """Return those of these tournaments that a player, or a squad of theirs, has ever entered."""
    step = CompetitionStep
    squads = select(SquadMember.squad_id).filter_by(player_id=player)
    is_theirs = (step.player_id == player) | (step.partner_id == player)
    is_theirs |= step.player_id.in_(squads)
    joined = select(step.competition_id).where(step.competition_id.in_(among), is_theirs)
    return set(view.connection.scalars(joined))


def unfinished(view: View, among: Collection[int]) -> set[int]:
    """Return those of these tournaments that have a fixture without a counted match."""
    link = CompetitionMatch
    result = select(Match.id).join(link).where(link.fixture_id == Fixture.id)
    unplayed = select(Fixture.id).where(
        Fixture.competition_id == Competition.id, ~result.where(Match.status == "counted").exists()
    )
    query = select(Competition.id).where(Competition.id.in_(among), unplayed.exists())
    return set(view.connection.scalars(query))


def shortlist(club: Session, player: str, names: Collection[str], *, to_play: bool) -> list[str]:
    """Keep those of these tournaments in which a player may have a place, or something to play."""
    with club.reading() as view:
        stored = {row.name: row for row in view.tournaments() if row.name in names}
        ids = [row.id for row in stored.values()]
        named = select(Player.id).filter_by(name=player, merged_into_id=None)
        own = view.connection.scalar(named)
        kept = entered_by(view, own, ids) if own else set()
        if to_play:
            kept = unfinished(view, kept)
        else:
            kept |= {row.id for row in stored.values() if FORMATS[row.kind].is_open_to_all}
    return [name for name in names if name in stored and stored[name].id in kept]
