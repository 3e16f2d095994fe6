"""Ways in, which are no facts and are not undone. Times are seconds since 1970, UTC."""

from typing import Literal

from sqlalchemy import BigInteger, ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column

from ladder.contact import Share
from ladder.store.models.base import Base, Numbered

LinkPurpose = Literal["sign in", "new address"]


class Site(Base):
    """The address that links use."""

    __tablename__ = "site"

    address: Mapped[str] = mapped_column(primary_key=True)


class Link(Base):
    """A way in for a player or an organiser: a personal link, a device or a chat account.

    Nobody is ever given the token of a chat account's row.
    """

    __tablename__ = "links"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    organiser: Mapped[bool]
    organiser_name: Mapped[str | None]
    """Its holder, if that is an organiser who does not play."""
    replaces: Mapped[str | None]
    """The hash of a link that works until this one is first used."""
    device: Mapped[str | None]
    """What kind of browser holds it. A personal link has none."""
    link_hash: Mapped[str | None]
    """The personal link by which the device signed in, if it was by one."""
    made_at: Mapped[int | None] = mapped_column(BigInteger)
    is_mailed: Mapped[bool] = mapped_column(server_default=false())
    """Whether it came by mail, or its device signed in by a link that did."""
    chat_account: Mapped[str | None] = mapped_column(index=True, unique=True)
    """The service, the workspace and the user."""
    chat_code: Mapped[str | None]
    """The hash of a code, until a chat account gives that and takes the row."""


IS_FOR_CHAT = Link.chat_account.is_not(None) | Link.chat_code.is_not(None)
IS_ORGANISERS = Link.organiser & Link.chat_code.is_(None)
"""A code makes nobody an organiser until it has been used."""


class MailedLink(Base):
    """A link that works once, for whoever has a mail address."""

    __tablename__ = "mailed_links"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    purpose: Mapped[LinkPurpose]
    mailed_to: Mapped[str]
    made_at: Mapped[int] = mapped_column(BigInteger)
    is_spent: Mapped[bool]


class Invitation(Base):
    """The club's one link for newcomers."""

    __tablename__ = "invitations"

    secret: Mapped[str] = mapped_column(primary_key=True)
    ends_at: Mapped[int] = mapped_column(BigInteger)


class Applicant(Numbered):
    """A newcomer who waits to be let in."""

    __tablename__ = "applicants"

    name: Mapped[str]
    email: Mapped[str | None]
    phone: Mapped[str | None]
    share: Mapped[Share]
    token_hash: Mapped[str]
    """That of their browser, which is signed in when they are let in."""
    device: Mapped[str]
    made_at: Mapped[int] = mapped_column(BigInteger)
    chat_account: Mapped[str | None]
    """If they asked in a chat, the account that is connected in place of a browser."""
    is_member: Mapped[bool] = mapped_column(server_default=false())
    """Whether they say that they are the player who has this name already."""
