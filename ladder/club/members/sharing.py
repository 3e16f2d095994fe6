"""Who sees a member's details. Every page and every request of the API goes by this module."""

import datetime as dt
import re
from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple, get_args

from sqlalchemy import select

from ladder.club.core.details import HAS_DETAILS, Details, details_of, read_absences, read_details
from ladder.club.core.roster import find_player, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.members.meetings import opponents_of
from ladder.contact import Share, Topic
from ladder.errors import NotAllowedError
from ladder.text import alphabetical_key


class ContactRow(NamedTuple):
    """How to reach a member."""

    player: str
    email: str | None
    phone: str | None

    @property
    def dialled(self) -> str:
        """The number as a link takes it."""
        return re.sub("[^+0-9]", "", self.phone or "")


def contacts(
    club: Session, player: str | None = None, *, opponents: bool = False
) -> list[ContactRow]:
    """List the addresses and numbers that the reader may see."""
    club.require("player")
    with club.reading() as view:
        wanted = None if player is None else {find_player(view, player)}
        if opponents:
            own = club.signed_in().id
            # A club without any details need not work out the opponents on every page.
            has_any = view.connection.scalar(select(HAS_DETAILS))
            theirs = opponents_of(view, own) if own and has_any else set()
            return read_contacts(club, view, theirs & (wanted or theirs), theirs)
        return read_contacts(club, view, wanted)


def read_contacts(
    club: Session, view: View, players: Collection[int] | None, opponents: set[int] | None = None
) -> list[ContactRow]:
    """Read what the reader may see of these players, or of all. Pass their `opponents` if known."""
    reader, retired = club.audience, read_retirements(view)

    @cache
    def readers_opponents(player: int) -> set[int]:
        return opponents_of(view, player) if opponents is None else opponents

    def may_see(player: int, share: Share) -> bool:
        if reader is None or reader.player == player:
            return True
        if reader.player is None or player in retired:
            return False
        return share == "members" or (
            share == "opponents" and player in readers_opponents(reader.player)
        )

    shown = {
        player: own
        for player, own in read_details(view, players).items()
        if (own.email or own.phone) and may_see(player, own.share)
    }
    names = read_names(view, shown.keys())
    rows = (ContactRow(names[player], own.email, own.phone) for player, own in shown.items())
    return sorted(rows, key=lambda row: alphabetical_key(row.player))


class Member(NamedTuple):
    """A member's details and choices, which only they and the organisers see."""

    player: str
    email: str | None
    phone: str | None
    share: Share
    fields: Mapping[str, str]
    own: list[str]
    """Which of "email", "phone" and "share" they have set or confirmed themselves."""
    new_email: str | None
    """An address that they have still to confirm."""
    hears: list[Topic]
    is_invited: bool
    away_until: dt.date | None


def member(club: Session, player: str | None = None) -> Member:
    """Return the details of a `player`, or the visitor's own."""
    with club.reading() as view:
        chosen = own_or_for_organiser(club, view, player)
        return member_from(view, chosen, details_of(view, chosen))


def own_or_for_organiser(club: Session, view: View, name: str | None) -> int:
    """Return the player of this name, or the visitor. Only an organiser may name another."""
    club.require("player")
    player = club.own_player() if name is None else find_player(view, name)
    if club.audience and club.audience.player != player:
        raise NotAllowedError("Only they and the organisers see this.", code="organiser_only")
    return player


def member_from(view: View, player: int, details: Details) -> Member:
    return Member(
        player=read_names(view, [player])[player],
        email=details.email,
        phone=details.phone,
        share=details.share,
        fields=details.fields,
        own=list(details.own),
        new_email=details.new_email,
        hears=[topic for topic in get_args(Topic) if topic not in details.muted],
        is_invited=details.is_invited,
        away_until=read_absences(view, view.today).get(player),
    )
