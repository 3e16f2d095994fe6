"""Squads' members, and the cards of their matches. A squad itself is a row of `players`."""

from typing import Literal

from sqlalchemy import JSON, BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ladder.store.models.base import JsonObject, Numbered

CardStatus = Literal["counted", "waiting", "disputed"]


class SquadMember(Numbered):
    """A stretch of days in which a player is in a squad."""

    __tablename__ = "squad_members"

    squad_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    since: Mapped[int | None] = mapped_column(BigInteger)
    """The start of their first day, or None if they were always in it."""
    until: Mapped[int | None] = mapped_column(BigInteger)
    """The start of the day on which they left."""
    is_captain: Mapped[bool]


class Card(Numbered):
    """The result of a fixture between squads."""

    __tablename__ = "cards"

    fixture_id: Mapped[int] = mapped_column(ForeignKey("fixtures.id"), unique=True)
    first_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    second_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    """The squads. A cup's later ties do not store their sides."""
    played_at: Mapped[int] = mapped_column(BigInteger)
    timed: Mapped[bool]
    status: Mapped[CardStatus]
    content: Mapped[JsonObject] = mapped_column(JSON)
    """Its "total" or its "rubbers". Once it counts, those that were played are matches instead."""
    captain_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    """Who sent it, unless an organiser did."""
    counts_at: Mapped[int | None] = mapped_column(BigInteger, index=True)
    """When it counts without an answer, in seconds since 1970."""
    objection: Mapped[str | None]
    """What the other captain says is wrong with it."""
