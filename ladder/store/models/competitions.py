"""The facts of competitions."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    CheckConstraint,
    ForeignKey,
    Index,
    UniqueConstraint,
)
from sqlalchemy.orm import Mapped, mapped_column

from ladder.store.models.base import (
    Base,
    Big,
    CompetitionId,
    Event,
    Id,
    MaybePlayerId,
    PlayerId,
)


class Competition(Event):
    """Its moment is its start. Its rules and its entrants are steps."""

    __tablename__ = "competitions"
    __table_args__ = (
        UniqueConstraint("league_id", "key"),
        CheckConstraint("voided = (key IS NULL)", "key"),
    )
    key: Mapped[str | None]
    """A voided competition gives up its name."""
    name: Mapped[str]
    kind: Mapped[str]
    voided: Mapped[bool]
    is_front_page: Mapped[bool]
    follows_id: Mapped[int | None] = mapped_column(ForeignKey("competitions.id"))
    """The cycle before it."""


class Challenge(Event):
    """Its deadlines are the last moments of their days, as the rules had them at its issue."""

    __tablename__ = "challenges"
    __table_args__ = (
        Index(None, "competition_id", "moment"),
        Index(None, "competition_id", "play_by"),
    )
    competition_id: Mapped[CompetitionId]
    challenger_id: Mapped[PlayerId]
    challenger_partner_id: Mapped[MaybePlayerId]
    defender_id: Mapped[PlayerId]
    defender_partner_id: Mapped[MaybePlayerId]
    reply_by: Mapped[Big]
    play_by: Mapped[Big]


class Fixture(Base):
    """A match to be played. A cup tie's side is empty where an earlier tie decides it."""

    __tablename__ = "fixtures"
    __table_args__ = (CheckConstraint("home_side = 0 OR home_side = 1", "home_side"),)
    id: Mapped[Id]
    competition_id: Mapped[CompetitionId] = mapped_column(index=True)
    group_number: Mapped[int]
    round: Mapped[int | None]
    slot: Mapped[int]
    """Its place in its round, from 0."""
    first_id: Mapped[MaybePlayerId]
    first_partner_id: Mapped[MaybePlayerId]
    second_id: Mapped[MaybePlayerId]
    second_partner_id: Mapped[MaybePlayerId]
    home_side: Mapped[int | None]
    due: Mapped[int | None] = mapped_column(BigInteger)
    """The moment for which it is set."""
    timed: Mapped[bool]
    note: Mapped[str | None]


class CompetitionStep(Event):
    """The columns of `ladder.competition.facts.Step`."""

    __tablename__ = "competition_steps"
    __table_args__ = (
        Index(None, "competition_id", "moment"),
        Index(None, "competition_id", "kind"),
    )
    competition_id: Mapped[CompetitionId]
    kind: Mapped[str]
    player_id: Mapped[MaybePlayerId]
    partner_id: Mapped[MaybePlayerId]
    challenge_id: Mapped[int | None] = mapped_column(ForeignKey("challenges.id"), index=True)
    place: Mapped[int | None]
    until: Mapped[int | None] = mapped_column(BigInteger)
    options: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    fixture_id: Mapped[int | None] = mapped_column(ForeignKey("fixtures.id"), index=True)


class CompetitionMatch(Base):
    """Where a match counts. A friendly has no row."""

    __tablename__ = "competition_matches"
    match_id: Mapped[Id] = mapped_column(ForeignKey("matches.id"))
    competition_id: Mapped[CompetitionId] = mapped_column(index=True)
    challenge_id: Mapped[int | None] = mapped_column(ForeignKey("challenges.id"), index=True)
    fixture_id: Mapped[int | None] = mapped_column(ForeignKey("fixtures.id"), index=True)
