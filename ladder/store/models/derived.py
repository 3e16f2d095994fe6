"""What follows from the facts, and is stored to be read quickly."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    ForeignKey,
    Index,
)
from sqlalchemy.orm import Mapped, mapped_column

from ladder.store.models.base import (
    Base,
    Big,
    Id,
)


class Line(Base):
    """The columns of `ladder.rating.lines.Line`."""

    __abstract__ = True
    rating: Mapped[float]
    peak: Mapped[float]
    experience: Mapped[int]
    wins: Mapped[int]
    draws: Mapped[int]
    losses: Mapped[int]
    form: Mapped[str]
    last_played: Mapped[Big]
    deviation: Mapped[float | None]
    volatility: Mapped[float | None]
    decayed_to: Mapped[int | None] = mapped_column(BigInteger)


class History(Line):
    __tablename__ = "history"
    __table_args__ = (
        Index("ix_history_player", "player_id", "league_id", "moment", "seq", "slot"),
        {"sqlite_with_rowid": False},
    )
    league_id: Mapped[Id] = mapped_column(ForeignKey("leagues.id", ondelete="CASCADE"))
    moment: Mapped[Big] = mapped_column(primary_key=True)
    seq: Mapped[Big] = mapped_column(primary_key=True)
    slot: Mapped[Id]
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    # A foreign key would need an index that no query uses. `verify` checks this column.
    match_id: Mapped[int | None]
    cause: Mapped[str]
    expected: Mapped[float | None]
    k: Mapped[float | None]
    rating_before: Mapped[float]


class Standing(Line):
    __tablename__ = "standings"
    __table_args__ = (Index(None, "league_id", "rating"), {"sqlite_with_rowid": False})
    player_id: Mapped[Id] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    league_id: Mapped[Id] = mapped_column(ForeignKey("leagues.id", ondelete="CASCADE"))


class Checkpoint(Base):
    """A challenge ladder at the start of a day. See `ladder.store.checkpoints`."""

    __tablename__ = "checkpoints"
    competition_id: Mapped[Id] = mapped_column(ForeignKey("competitions.id", ondelete="CASCADE"))
    moment: Mapped[Big]
    state: Mapped[dict[str, Any]] = mapped_column(JSON)
