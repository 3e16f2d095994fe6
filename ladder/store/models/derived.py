"""What follows from the facts, and is stored to be read quickly."""

from sqlalchemy import JSON, BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from ladder.rating.fold import Cause
from ladder.store.models.base import Base, JsonObject, id_column


class StoredLine(Base):
    """The columns of `ladder.rating.lines.Line`."""

    __abstract__ = True

    rating: Mapped[float]
    peak: Mapped[float]
    experience: Mapped[int]
    wins: Mapped[int]
    draws: Mapped[int]
    losses: Mapped[int]
    form: Mapped[str]
    last_played: Mapped[int] = mapped_column(BigInteger)
    deviation: Mapped[float | None]
    volatility: Mapped[float | None]
    decayed_to: Mapped[int | None] = mapped_column(BigInteger)


class History(StoredLine):
    """What one event did to one player, and their line after it."""

    __tablename__ = "history"
    __table_args__ = (
        Index("ix_history_player", "player_id", "league_id", "moment", "seq", "slot"),
        {"sqlite_with_rowid": False},
    )

    league_id: Mapped[int] = id_column(ForeignKey("leagues.id", ondelete="CASCADE"))
    moment: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    seq: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    slot: Mapped[int] = id_column()
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    # A foreign key would need an index that no query uses. `verify` checks this column.
    match_id: Mapped[int | None]
    cause: Mapped[Cause]
    expected: Mapped[float | None]
    k: Mapped[float | None]
    rating_before: Mapped[float]


class Standing(StoredLine):
    """A player's latest line in a league."""

    __tablename__ = "standings"
    __table_args__ = (
        Index(None, "league_id", "rating"),
        {"sqlite_with_rowid": False},
    )

    player_id: Mapped[int] = id_column(ForeignKey("players.id", ondelete="CASCADE"))
    league_id: Mapped[int] = id_column(ForeignKey("leagues.id", ondelete="CASCADE"))


class Checkpoint(Base):
    """A challenge ladder at the start of a day. See `ladder.store.checkpoints`."""

    __tablename__ = "checkpoints"

    competition_id: Mapped[int] = id_column(ForeignKey("competitions.id", ondelete="CASCADE"))
    days_back: Mapped[int] = id_column()
    """How old it was at least, when it was made."""
    moment: Mapped[int] = mapped_column(BigInteger)
    state: Mapped[JsonObject] = mapped_column(JSON)


class StoredOutline(Base):
    """The columns of `ladder.formats.tournament.Outline`."""

    __tablename__ = "outlines"

    competition_id: Mapped[int] = id_column(ForeignKey("competitions.id", ondelete="CASCADE"))
    entrants: Mapped[int]
    group_count: Mapped[int]
    fixtures: Mapped[int]
    settled: Mapped[int]
    lowest_won: Mapped[bool | None]


class MatchBlock(Base):
    """Some counted matches in columns, up to the one at `moment` and `seq`. See `store.blocks`."""

    __tablename__ = "match_blocks"

    league_id: Mapped[int] = id_column(ForeignKey("leagues.id", ondelete="CASCADE"))
    moment: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    seq: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    size: Mapped[int]
    label_counts: Mapped[str]
    """How many of them have each label, as a JSON list of its id and the count."""
    kinds: Mapped[str]
    """A line of JSON for each kind of match."""
    numbers: Mapped[bytes]
    """The columns, one after the other, as little-endian integers of 64 bits."""
