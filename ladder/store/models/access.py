"""Sign-in, which is neither fact nor derived, and is not undone."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ladder.store.models.base import Base


class Site(Base):
    """The address that links use."""

    __tablename__ = "site"

    address: Mapped[str] = mapped_column(primary_key=True)


class Link(Base):
    """A personal link, by which a player or an organiser signs in."""

    __tablename__ = "links"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    organiser: Mapped[bool]
    organiser_name: Mapped[str | None]
    """Its holder, if that is an organiser who does not play."""
    replaces: Mapped[str | None]
    """The hash of a link that works until this one is first used."""
