"""Channels and their messages. Times are seconds since 1970, UTC.

These are not undone: a URL is a secret, and a message cannot be taken back.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    ForeignKey,
)
from sqlalchemy.orm import Mapped, mapped_column

from ladder.store.models.base import (
    Base,
    Big,
    Id,
)


class Channel(Base):
    """Where messages go. One for neither a player nor the organiser is the club's."""

    __tablename__ = "channels"
    id: Mapped[Id]
    url: Mapped[str]
    service: Mapped[str]
    hint: Mapped[str | None]
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    organiser: Mapped[bool]
    rests_until: Mapped[int | None] = mapped_column(BigInteger)
    """No sender takes it before then: it has failed, or another sender has it."""
    failure: Mapped[str | None]


class Outgoing(Base):
    """A message, which is deleted once it is sent."""

    __tablename__ = "outbox"
    id: Mapped[Id]
    channel_id: Mapped[int] = mapped_column(
        ForeignKey("channels.id", ondelete="CASCADE"), index=True
    )
    body: Mapped[str]
    link: Mapped[str | None]
    queued_at: Mapped[Big]
    attempts: Mapped[int]


class Announced(Base):
    """How a league or a competition stood when people were last told."""

    __tablename__ = "announced"
    subject: Mapped[str] = mapped_column(primary_key=True)
    state: Mapped[dict[str, Any]] = mapped_column(JSON)
