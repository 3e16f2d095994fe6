"""Channels and their messages. Times are seconds since 1970, UTC.

These are not undone: a URL is a secret, and a message cannot be taken back.
"""

from typing import Literal

from sqlalchemy import JSON, BigInteger, ForeignKey, false, true
from sqlalchemy.orm import Mapped, mapped_column

from ladder.store.models.base import Base, JsonObject, Numbered

MailKind = Literal["news", "letter", "invitation", "sign in", "new address"]


class Channel(Numbered):
    """Where messages go. A channel for neither a player nor the organiser is the whole club's."""

    __tablename__ = "channels"

    url: Mapped[str]
    service: Mapped[str]
    hint: Mapped[str | None]
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    organiser: Mapped[bool]
    rests_until: Mapped[int | None] = mapped_column(BigInteger)
    """No sender takes it before then: it has failed, or another sender has it."""
    failure: Mapped[str | None]
    public_only: Mapped[bool] = mapped_column(server_default=true())
    """Whether it may reach only public addresses, as one added through the pages or the API."""
    is_mail_sender: Mapped[bool] = mapped_column(server_default=false())
    """Whether it is the one through which members are mailed, each at their own address."""


class Outgoing(Numbered):
    """A message, which is deleted once it is sent."""

    __tablename__ = "outbox"

    channel_id: Mapped[int] = mapped_column(
        ForeignKey("channels.id", ondelete="CASCADE"), index=True
    )
    body: Mapped[str]
    link: Mapped[str | None]
    queued_at: Mapped[int] = mapped_column(BigInteger)
    attempts: Mapped[int]
    delivered: Mapped[list[str] | None] = mapped_column(JSON)
    """A digest for each recipient and piece that a retry must skip."""
    retry_at: Mapped[int | None] = mapped_column(BigInteger)
    """When a message that was sent in part is due again. Its channel goes on meanwhile."""
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    kind: Mapped[MailKind | None]
    subject: Mapped[str | None]
    failure: Mapped[str | None]
    """These four are of mail to a member. Its address and any token are added as it is sent."""


class Announced(Base):
    """How a league or a competition stood when people were last told."""

    __tablename__ = "announced"

    subject: Mapped[str] = mapped_column(primary_key=True)
    state: Mapped[JsonObject] = mapped_column(JSON)
