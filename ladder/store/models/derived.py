"""What follows from the facts, and is stored to be read quickly."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Index, Named, Table, Text, TypedColumns

from ladder.store.models.base import id_column, metadata


class _LineColumns(TypedColumns):
    """The columns of `ladder.rating.lines.Line`."""

    rating: Named[float]
    peak: Named[float]
    experience: Named[int]
    wins: Named[int]
    draws: Named[int]
    losses: Named[int]
    form: Named[str] = Column(Text)
    last_played: Named[int] = Column(BigInteger)
    deviation: Named[float | None]
    volatility: Named[float | None]
    decayed_to: Named[int | None] = Column(BigInteger)


class _HistoryColumns(_LineColumns):
    league_id: Named[int] = id_column(ForeignKey("leagues.id", ondelete="CASCADE"))
    moment: Named[int] = Column(BigInteger, primary_key=True)
    seq: Named[int] = Column(BigInteger, primary_key=True)
    slot: Named[int] = id_column()
    player_id: Named[int] = Column(ForeignKey("players.id", ondelete="CASCADE"))
    # A foreign key would need an index that no query uses. `verify` checks this column.
    match_id: Named[int | None]
    cause: Named[str] = Column(Text)
    expected: Named[float | None]
    k: Named[float | None]
    rating_before: Named[float]


History = Table(
    "history",
    metadata,
    _HistoryColumns,
    Index("ix_history_player", "player_id", "league_id", "moment", "seq", "slot"),
    sqlite_with_rowid=False,
)


class _StandingColumns(_LineColumns):
    player_id: Named[int] = id_column(ForeignKey("players.id", ondelete="CASCADE"))
    league_id: Named[int] = id_column(ForeignKey("leagues.id", ondelete="CASCADE"))


Standing = Table(
    "standings",
    metadata,
    _StandingColumns,
    Index(None, "league_id", "rating"),
    sqlite_with_rowid=False,
)


class _CheckpointColumns(TypedColumns):
    """A challenge ladder at the start of a day. See `ladder.store.checkpoints`."""

    competition_id: Named[int] = id_column(ForeignKey("competitions.id", ondelete="CASCADE"))
    moment: Named[int] = Column(BigInteger)
    state: Named[dict[str, Any]] = Column(JSON)


Checkpoint = Table("checkpoints", metadata, _CheckpointColumns)
