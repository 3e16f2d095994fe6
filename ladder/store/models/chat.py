"""The club's bots and their channels. These are not undone, because a token is a secret."""

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from ladder.chat_services import ChatService
from ladder.store.models.base import Base


class Bot(Base):
    """The club's one bot in a service."""

    __tablename__ = "bots"

    service: Mapped[ChatService] = mapped_column(primary_key=True)
    token: Mapped[str]
    app_token: Mapped[str | None]
    """Slack's second token, which opens the connection."""
    place: Mapped[str]
    """A hash of where the club was kept when it got the tokens."""
    workspace: Mapped[str | None]
    """Slack tells it when the bot connects."""
    connected_at: Mapped[int | None] = mapped_column(BigInteger)
    """In seconds since 1970, UTC."""
    failure: Mapped[str | None]


class BotChannel(Base):
    """A channel in which a bot answers, and the league that it is about there."""

    __tablename__ = "bot_channels"

    channel: Mapped[str] = mapped_column(primary_key=True)
    service: Mapped[ChatService] = mapped_column(ForeignKey("bots.service", ondelete="CASCADE"))
    league_id: Mapped[int] = mapped_column(ForeignKey("leagues.id", ondelete="CASCADE"))
