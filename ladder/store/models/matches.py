"""Matches, and where they came from."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    CheckConstraint,
    Column,
    ForeignKey,
    Index,
    Named,
    Table,
    Text,
    TypedColumns,
    UniqueConstraint,
    false,
    text,
)

from ladder.store.models.base import (
    EventColumns,
    Gone,
    HeldFor,
    Source,
    Status,
    WaitsFor,
    id_column,
    metadata,
    word_column,
)

UNCOUNTED = "status <> 'counted'"
"""SQLite uses a partial index only where a query repeats its condition to the letter."""


class _MatchColumns(EventColumns):
    timed: Named[bool]
    status: Named[Status] = word_column()
    source: Named[Source] = word_column()
    size: Named[int]
    """How many participants it has."""
    home_side: Named[int | None]
    weight: Named[float]
    ending: Named[str | None] = Column(Text)
    detail: Named[str | None] = Column(Text)
    note: Named[str | None] = Column(Text)
    notation: Named[str | None] = Column(Text)
    has_dnf: Named[bool] = Column(server_default=false())


Match = Table(
    "matches",
    metadata,
    _MatchColumns,
    Index(None, "league_id", "moment", "seq", unique=True),
    # Naming PostgreSQL in an option would import its dialect for every command.
    Index(None, "status", sqlite_where=text(UNCOUNTED)),
    # OR is much faster than IN here: SQLite builds an IN list anew for every row inserted.
    CheckConstraint(
        "status = 'counted' OR status = 'void' OR status = 'waiting' OR status = 'disputed'",
        "status",
    ),
    CheckConstraint("source = 'typed' OR source = 'file' OR source = 'undated file'", "source"),
    CheckConstraint("ending = 'ret' OR ending = 'pens' OR ending = 'w/o'", "ending"),
    CheckConstraint("weight >= 0 AND home_side >= 0 AND size >= 2", "numbers"),
)


class _ParticipantColumns(TypedColumns):
    match_id: Named[int] = id_column(ForeignKey("matches.id"))
    slot: Named[int] = id_column()
    player_id: Named[int] = Column(ForeignKey("players.id"))
    side: Named[int]
    place: Named[int]
    score: Named[float | None]


Participant = Table(
    "participants",
    metadata,
    _ParticipantColumns,
    Index(None, "player_id", "match_id", unique=True),
    CheckConstraint("side >= 0 AND slot >= side AND place >= 1", "numbers"),
    sqlite_with_rowid=False,
)


class _EarlierVersionColumns(TypedColumns):
    """A match as it was before an edit, by which an import still knows it."""

    id: Named[int] = id_column()
    match_id: Named[int] = Column(ForeignKey("matches.id"), index=True)
    version: Named[dict[str, Any]] = Column(JSON)


EarlierVersion = Table("earlier_versions", metadata, _EarlierVersionColumns)


class _SheetColumns(TypedColumns):
    """A file of results that is imported again and again."""

    id: Named[int] = id_column()
    name: Named[str] = Column(Text)
    """What `--source` calls it."""
    file: Named[str | None] = Column(Text)
    """The name of the file that it last came in, without its folder."""
    reading: Named[dict[str, Any] | None] = Column(JSON(none_as_null=True))
    """How it was read. None for a sheet that an upgrade pieced together from earlier imports."""
    imported_on: Named[int]
    """The day of the latest import that changed anything, as YYYYMMDD."""


Sheet = Table("sheets", metadata, _SheetColumns)


class _SheetRowColumns(TypedColumns):
    """What a sheet said of a match when it was last imported."""

    match_id: Named[int] = id_column(ForeignKey("matches.id", ondelete="CASCADE"))
    sheet_id: Named[int] = id_column(ForeignKey("sheets.id"))
    day: Named[int | None]
    put_on: Named[int | None]
    """The day that a row without one was given. Both are YYYYMMDD."""
    clock: Named[str | None] = Column(Text)
    sides: Named[str] = Column(Text)
    """Names as they were written, with a line for each side and tabs within it."""
    result: Named[str] = Column(Text)
    """The fields of `ladder.rating.results.Result`, as a JSON list."""
    note: Named[str | None] = Column(Text)
    gone: Named[Gone | None] = word_column()
    """Why the sheet no longer holds it, if it does not."""


SheetRow = Table("sheet_rows", metadata, _SheetRowColumns, sqlite_with_rowid=False)


class _ClaimColumns(TypedColumns):
    """Who entered a match from a phone or through the API, and when."""

    match_id: Named[int] = id_column(ForeignKey("matches.id"))
    reporter_id: Named[int | None] = Column(ForeignKey("players.id"))
    reported_at: Named[int] = Column(BigInteger)
    """Seconds since 1970, UTC."""
    request_key: Named[str | None] = Column(Text)
    waits_for: Named[WaitsFor] = word_column("time")
    """The least that makes it count. An opponent can do what time can, and the organiser all."""
    taken_over: Named[bool] = Column(server_default=false())
    """Whether someone else has vouched for it or changed it, so that it cannot be withdrawn."""
    recorded: Named[bool] = Column(server_default=false())
    """Whether the organiser has given this match too, so that the next such one is a rematch."""
    organiser_name: Named[str | None] = Column(Text)
    """Who entered it, if that was an organiser who does not play."""
    held_for: Named[HeldFor | None] = word_column()
    """Which limit on a player's entries made it wait for the organiser, if one did."""


Claim = Table("claims", metadata, _ClaimColumns, UniqueConstraint("reporter_id", "request_key"))


class _DisputeColumns(TypedColumns):
    id: Named[int] = id_column()
    match_id: Named[int] = Column(ForeignKey("matches.id"), index=True)
    player_id: Named[int | None] = Column(ForeignKey("players.id"))
    reason: Named[str | None] = Column(Text)
    correction: Named[str | None] = Column(Text)
    """The player's own version of the match, in words."""
    settled: Named[bool]
    proposal: Named[dict[str, Any] | None] = Column(JSON(none_as_null=True))
    """That version as data. Older disputes lack it, as do those that name another league."""
    organiser_name: Named[str | None] = Column(Text)
    """Who disputes it, if that is an organiser who does not play."""


Dispute = Table("disputes", metadata, _DisputeColumns)
