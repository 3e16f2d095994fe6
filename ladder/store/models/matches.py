"""Matches, and where they came from."""

from sqlalchemy import (
    JSON,
    BigInteger,
    CheckConstraint,
    ForeignKey,
    Index,
    false,
    text,
)
from sqlalchemy.orm import Mapped, mapped_column

from ladder.rating.results import Ending, Notation
from ladder.store.models.base import (
    Base,
    Event,
    Gone,
    HeldFor,
    JsonObject,
    Numbered,
    Source,
    Status,
    WaitsFor,
    id_column,
)

UNCOUNTED = "status <> 'counted'"
"""SQLite uses a partial index only where a query repeats its condition to the letter."""


class Label(Numbered):
    """What sort of match some are, such as the game that was played."""

    __tablename__ = "labels"

    key: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    lowest_wins: Mapped[bool | None]
    """None goes by the league."""
    merged_into_id: Mapped[int | None] = mapped_column(ForeignKey("labels.id"))
    """The label that this name now stands for, after a renaming or a merge."""


class Match(Event):
    __tablename__ = "matches"
    __table_args__ = (
        Index(None, "league_id", "moment", "seq", unique=True),
        # Naming PostgreSQL in an option would import its dialect for every command.
        Index(None, "status", sqlite_where=text(UNCOUNTED)),
        Index(
            None,
            "label_id",
            "league_id",
            "moment",
            "seq",
            sqlite_where=text("label_id IS NOT NULL"),
        ),
        # OR is much faster than IN here: SQLite builds an IN list anew for every row inserted.
        CheckConstraint(
            "status = 'counted' OR status = 'void' OR status = 'waiting' OR status = 'disputed'",
            "status",
        ),
        CheckConstraint("source = 'typed' OR source = 'file' OR source = 'undated file'", "source"),
        CheckConstraint("ending = 'ret' OR ending = 'pens' OR ending = 'w/o'", "ending"),
        CheckConstraint("weight >= 0 AND home_side >= 0 AND size >= 2", "numbers"),
    )

    timed: Mapped[bool]
    status: Mapped[Status]
    source: Mapped[Source]
    size: Mapped[int]
    """How many participants it has."""
    home_side: Mapped[int | None]
    weight: Mapped[float]
    ending: Mapped[Ending | None]
    detail: Mapped[str | None]
    note: Mapped[str | None]
    notation: Mapped[Notation | None]
    has_dnf: Mapped[bool] = mapped_column(server_default=false())
    is_day_assumed: Mapped[bool] = mapped_column(server_default=false())
    """Whether nobody gave its day, so that it has the day and time at which it was entered."""
    label_id: Mapped[int | None] = mapped_column(ForeignKey("labels.id"))


class Participant(Base):
    """One player in one match."""

    __tablename__ = "participants"
    __table_args__ = (
        Index(None, "player_id", "match_id", unique=True),
        CheckConstraint("side >= 0 AND slot >= side AND place >= 1", "numbers"),
        {"sqlite_with_rowid": False},
    )

    match_id: Mapped[int] = id_column(ForeignKey("matches.id"))
    slot: Mapped[int] = id_column()
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    side: Mapped[int]
    place: Mapped[int]
    score: Mapped[float | None]


class EarlierVersion(Numbered):
    """A match as it was before an edit. A match that has none was never corrected."""

    __tablename__ = "earlier_versions"

    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), index=True)
    version: Mapped[JsonObject] = mapped_column(JSON)


class Sheet(Numbered):
    """A file of results that is imported again and again."""

    __tablename__ = "sheets"

    name: Mapped[str]
    """What `--source` calls it."""
    file: Mapped[str | None]
    """The name of the file that it last came in, without its folder."""
    reading: Mapped[JsonObject | None] = mapped_column(JSON(none_as_null=True))
    """How it was read. None for a sheet that an upgrade pieced together from earlier imports."""
    imported_on: Mapped[int]
    """The day of the latest import that changed anything, as YYYYMMDD."""
    is_rolling: Mapped[bool] = mapped_column(server_default=false())
    """Whether it holds only recent results, so that a missing row voids nothing."""


class SheetRow(Base):
    """What a sheet said of a match when it was last imported."""

    __tablename__ = "sheet_rows"
    __table_args__ = ({"sqlite_with_rowid": False},)

    match_id: Mapped[int] = id_column(ForeignKey("matches.id", ondelete="CASCADE"))
    sheet_id: Mapped[int] = id_column(ForeignKey("sheets.id"))
    day: Mapped[int | None]
    put_on: Mapped[int | None]
    """The day that a row without one was given. Both are YYYYMMDD."""
    clock: Mapped[str | None]
    sides: Mapped[str]
    """Names as they were written, with a line for each side and tabs within it."""
    result: Mapped[str]
    """The fields of `ladder.rating.results.Result`, as a JSON list."""
    note: Mapped[str | None]
    gone: Mapped[Gone | None]
    """Why the sheet no longer holds it, if it does not."""
    league_id: Mapped[int | None]
    """The league that the row is for. None stands for its match's."""
    kept_as: Mapped[str | None]
    """What the row said before a change that `--keep` did not follow, as a JSON list."""
    label: Mapped[str | None]


class Reporter(Numbered):
    """A person who has reported a match. With neither a player nor a name, it is the terminal."""

    __tablename__ = "reporters"

    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id", ondelete="CASCADE"), index=True)
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    organiser_name: Mapped[str | None]
    other_than: Mapped[list[int] | None] = mapped_column(JSON(none_as_null=True))
    """The matches that they said this one is not."""
    said: Mapped[JsonObject | None] = mapped_column(JSON(none_as_null=True))
    """Their report, if it came after the match was on file, in case it was another match."""


class Claim(Base):
    """Who entered a match from a phone or through the API, and when."""

    __tablename__ = "claims"

    match_id: Mapped[int] = id_column(ForeignKey("matches.id"))
    reporter_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    reported_at: Mapped[int] = mapped_column(BigInteger)
    """Seconds since 1970, UTC."""
    waits_for: Mapped[WaitsFor] = mapped_column(server_default="time")
    """What makes it count. An opponent can stand in for time, and the organiser for either."""
    taken_over: Mapped[bool] = mapped_column(server_default=false())
    """Whether someone else has vouched for it or changed it, so that it cannot be withdrawn."""
    organiser_name: Mapped[str | None]
    """Who entered it, if that was an organiser who does not play."""
    first_reported_at: Mapped[int | None] = mapped_column(BigInteger)
    """When it was entered, if it has been corrected since."""
    has_counted: Mapped[bool] = mapped_column(server_default=false())
    """Whether it counted before a correction, so that it cannot be withdrawn."""
    held_for: Mapped[HeldFor | None]
    """Which limit on a player's entries made it wait for the organiser, if one did."""


class Dispute(Numbered):
    """An objection to a result that was entered."""

    __tablename__ = "disputes"

    match_id: Mapped[int] = mapped_column(ForeignKey("matches.id"), index=True)
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    reason: Mapped[str | None]
    correction: Mapped[str | None]
    """The player's own version of the match, in words."""
    settled: Mapped[bool]
    proposal: Mapped[JsonObject | None] = mapped_column(JSON(none_as_null=True))
    """That version as data. Older disputes lack it, as do those that name another league."""
    organiser_name: Mapped[str | None]
    """Who disputes it, if that is an organiser who does not play."""
    is_addition: Mapped[bool] = mapped_column(server_default=false())
    """Whether their version only adds to a result that counts, so that an opponent can take it."""
