"""The facts of competitions."""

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
)

from ladder.store.models.base import EventColumns, id_column, metadata


class _CompetitionColumns(EventColumns):
    """Its moment is its start. Its rules and its entrants are steps."""

    key: Named[str | None] = Column(Text)
    """A voided competition gives up its name."""
    name: Named[str] = Column(Text)
    kind: Named[str] = Column(Text)
    voided: Named[bool]
    is_front_page: Named[bool]
    follows_id: Named[int | None] = Column(ForeignKey("competitions.id"))
    """The cycle before it."""


Competition = Table(
    "competitions",
    metadata,
    _CompetitionColumns,
    UniqueConstraint("league_id", "key"),
    CheckConstraint("voided = (key IS NULL)", "key"),
)


class _ChallengeColumns(EventColumns):
    """Its deadlines are the last moments of their days, as the rules had them at its issue."""

    competition_id: Named[int] = Column(ForeignKey("competitions.id"))
    challenger_id: Named[int] = Column(ForeignKey("players.id"))
    challenger_partner_id: Named[int | None] = Column(ForeignKey("players.id"))
    defender_id: Named[int] = Column(ForeignKey("players.id"))
    defender_partner_id: Named[int | None] = Column(ForeignKey("players.id"))
    reply_by: Named[int] = Column(BigInteger)
    play_by: Named[int] = Column(BigInteger)


Challenge = Table(
    "challenges",
    metadata,
    _ChallengeColumns,
    Index(None, "competition_id", "moment"),
    Index(None, "competition_id", "play_by"),
)


class _FixtureColumns(TypedColumns):
    """A match to be played. A cup tie's side is empty where an earlier tie decides it."""

    id: Named[int] = id_column()
    competition_id: Named[int] = Column(ForeignKey("competitions.id"), index=True)
    group_number: Named[int]
    round: Named[int | None]
    slot: Named[int]
    """Its place in its round, from 0."""
    first_id: Named[int | None] = Column(ForeignKey("players.id"))
    first_partner_id: Named[int | None] = Column(ForeignKey("players.id"))
    second_id: Named[int | None] = Column(ForeignKey("players.id"))
    second_partner_id: Named[int | None] = Column(ForeignKey("players.id"))
    home_side: Named[int | None]
    due: Named[int | None] = Column(BigInteger)
    """The moment for which it is set."""
    timed: Named[bool]
    note: Named[str | None] = Column(Text)


Fixture = Table(
    "fixtures",
    metadata,
    _FixtureColumns,
    CheckConstraint("home_side = 0 OR home_side = 1", "home_side"),
)


class _CompetitionStepColumns(EventColumns):
    """The columns of `ladder.formats.facts.Step`."""

    competition_id: Named[int] = Column(ForeignKey("competitions.id"))
    kind: Named[str] = Column(Text)
    player_id: Named[int | None] = Column(ForeignKey("players.id"))
    partner_id: Named[int | None] = Column(ForeignKey("players.id"))
    challenge_id: Named[int | None] = Column(ForeignKey("challenges.id"), index=True)
    place: Named[int | None]
    until: Named[int | None] = Column(BigInteger)
    options: Named[dict[str, Any] | None] = Column(JSON(none_as_null=True))
    fixture_id: Named[int | None] = Column(ForeignKey("fixtures.id"), index=True)


CompetitionStep = Table(
    "competition_steps",
    metadata,
    _CompetitionStepColumns,
    Index(None, "competition_id", "moment"),
    Index(None, "competition_id", "kind"),
)


class _CompetitionMatchColumns(TypedColumns):
    """Where a match counts. A friendly has no row."""

    match_id: Named[int] = id_column(ForeignKey("matches.id"))
    competition_id: Named[int] = Column(ForeignKey("competitions.id"), index=True)
    challenge_id: Named[int | None] = Column(ForeignKey("challenges.id"), index=True)
    fixture_id: Named[int | None] = Column(ForeignKey("fixtures.id"), index=True)


CompetitionMatch = Table("competition_matches", metadata, _CompetitionMatchColumns)
