"""The club's squads, and who is and was in each."""

import datetime as dt
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.competitions.lookup import entrant_ratings
from ladder.club.core.roster import (
    NamedPlayer,
    read_names,
    read_squad_members,
    read_squads,
    squad_by_any_name,
)
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import PLAYER, Column, OnPage
from ladder.errors import NotFoundError
from ladder.files.write.reports import Rating
from ladder.messages import Command, Words
from ladder.rating.moments import day_of
from ladder.store.models import Player, SquadMember
from ladder.text import alphabetical_key, listed, quoted


class SquadRow(NamedTuple):
    """A squad as it is today."""

    squad: str
    players: str
    """Its members' names, with "; " between them."""
    captain: str | None
    venue: str | None
    id: int

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Squad", "squad", "player"),
            Column("Captain", "captain", "words"),
            Column("Venue", "venue", "words"),
            Column("Players", "players", "words"),
        ]


class SquadMemberRow(NamedTuple):
    """A stretch of days in a squad. One who was in it from the start has no `joined`."""

    player: str
    rating: Rating
    joined: dt.date | None
    left: dt.date | None
    is_member: bool
    """Whether they are in it today."""
    is_captain: bool

    @staticmethod
    def columns() -> list[Column]:
        return [
            PLAYER._replace(page=OnPage(note=lambda row: ["captain" * row.is_captain])),
            Column("Rating", "rating", places=0),
            Column("Joined", "joined", "day"),
            Column("Left", "left", "day"),
        ]


class Squad(NamedTuple):
    """A squad, with its present members first."""

    row: SquadRow
    members: list[SquadMemberRow]


def find_squad(view: View, name: str) -> NamedPlayer:
    """Return the squad that has or had this name."""
    if squad := squad_by_any_name(view, name):
        return squad
    names = sorted(read_squads(view).values(), key=alphabetical_key)
    known = f"There is {listed(names, most=10)}." if names else None
    way_out = Words("{} makes one.", Command("squad add"))
    raise NotFoundError(f"There is no squad {quoted(name)}.", known or way_out, field="squad")


def squads(club: Session) -> list[SquadRow]:
    """List the club's squads by name."""
    with club.reading() as view:
        return _rows(view)


def _rows(view: View) -> list[SquadRow]:
    members, rows = read_squad_members(view, view.today), []
    names = read_names(view, [row.player_id for own in members.values() for row in own])
    for squad in view.load(select(Player).where(Player.is_squad)):
        own = members.get(squad.id, [])
        players = sorted({names[row.player_id] for row in own}, key=alphabetical_key)
        captain = next((names[row.player_id] for row in own if row.is_captain), None)
        rows.append(SquadRow(squad.name, "; ".join(players), captain, squad.venue, squad.id))
    return sorted(rows, key=lambda row: alphabetical_key(row.squad))


def squad(club: Session, name: str) -> Squad:
    """Show the squad of this `name`, with all who are or were in it."""
    with club.reading() as view:
        chosen = find_squad(view, name).id
        present = read_squad_members(view, view.today).get(chosen, [])
        stretches = view.load(select(SquadMember).filter_by(squad_id=chosen))
        names = read_names(view, [row.player_id for row in stretches])
        ratings = entrant_ratings(view, [(row.player_id,) for row in stretches])
        members = [
            SquadMemberRow(
                names[row.player_id],
                ratings[row.player_id,],
                day_of(row.since) if row.since else None,
                day_of(row.until) if row.until else None,
                row in present,
                row.is_captain and row in present,
            )
            for row in stretches
        ]
        members.sort(key=lambda row: (not row.is_member, alphabetical_key(row.player)))
        return Squad(next(row for row in _rows(view) if row.id == chosen), members)


def squad_name(club: Session, name: str) -> str | None:
    """Return what the squad that has or had this `name` is called, or None if there is none."""
    with club.reading() as view:
        chosen = squad_by_any_name(view, name)
    return chosen.name if chosen else None
