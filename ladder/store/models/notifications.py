"""Channels and their messages. Times are seconds since 1970, UTC.

These are not undone: a URL is a secret, and a message cannot be taken back.
"""

from typing import Any

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Named, Table, Text, TypedColumns, true

from ladder.store.models.base import id_column, metadata


class _ChannelColumns(TypedColumns):
    """Where messages go. One for neither a player nor the organiser is the club's."""

    id: Named[int] = id_column()
    url: Named[str] = Column(Text)
    service: Named[str] = Column(Text)
    hint: Named[str | None] = Column(Text)
    player_id: Named[int | None] = Column(ForeignKey("players.id", ondelete="CASCADE"))
    organiser: Named[bool]
    rests_until: Named[int | None] = Column(BigInteger)
    """No sender takes it before then: it has failed, or another sender has it."""
    failure: Named[str | None] = Column(Text)
    public_only: Named[bool] = Column(server_default=true())
    """Whether it may reach only public addresses, as one added through the pages or the API."""


Channel = Table("channels", metadata, _ChannelColumns)


class _OutgoingColumns(TypedColumns):
    """A message, which is deleted once it is sent."""

    id: Named[int] = id_column()
    channel_id: Named[int] = Column(ForeignKey("channels.id", ondelete="CASCADE"), index=True)
    body: Named[str] = Column(Text)
    link: Named[str | None] = Column(Text)
    queued_at: Named[int] = Column(BigInteger)
    attempts: Named[int]
    delivered: Named[list[str] | None] = Column(JSON)
    """A digest for each recipient and piece that a retry must skip."""
    retry_at: Named[int | None] = Column(BigInteger)
    """When a message that was sent in part is due again. Its channel goes on meanwhile."""


Outgoing = Table("outbox", metadata, _OutgoingColumns)


class _AnnouncedColumns(TypedColumns):
    """How a league or a competition stood when people were last told."""

    subject: Named[str] = Column(Text, primary_key=True)
    state: Named[dict[str, Any]] = Column(JSON)


Announced = Table("announced", metadata, _AnnouncedColumns)
