"""The facts of competitions."""

from sqlalchemy import (
    JSON,
    BigInteger,
    CheckConstraint,
    ForeignKey,
    Index,
    Text,
    UniqueConstraint,
    false,
    text,
)
from sqlalchemy.orm import Mapped, mapped_column

from ladder.formats.facts import Kind, StepKind
from ladder.store.models.base import Base, Event, JsonObject, Numbered, id_column


class Competition(Event):
    """A competition, whose moment is its start. Its rules and its entrants are stored as steps."""

    __tablename__ = "competitions"
    __table_args__ = (
        UniqueConstraint("league_id", "key"),
        CheckConstraint("voided = (key IS NULL)", "key"),
    )

    key: Mapped[str | None]
    """A voided competition gives up its name."""
    name: Mapped[str]
    kind: Mapped[Kind]
    voided: Mapped[bool]
    is_front_page: Mapped[bool]
    follows_id: Mapped[int | None] = mapped_column(ForeignKey("competitions.id"))
    """The cycle before it."""
    is_draft: Mapped[bool] = mapped_column(server_default=false())
    has_old_closing: Mapped[bool] = mapped_column(server_default=false())
    """Whether it was closed before format 0014, and so keeps the table that it had then."""
    last_old_match: Mapped[int] = mapped_column(server_default=text("0"))
    """Its highest match from before format 0014. Up to that one, results keep their points."""
    open_entries: Mapped[bool] = mapped_column(server_default=false())
    """Whether members may enter and leave it by themselves."""


class Challenge(Event):
    """A challenge on a ladder. Its deadlines are ends of days, set by the rules at its issue."""

    __tablename__ = "challenges"
    __table_args__ = (
        Index(None, "competition_id", "moment"),
        Index(None, "competition_id", "play_by"),
    )

    competition_id: Mapped[int] = mapped_column(ForeignKey("competitions.id"))
    challenger_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    challenger_partner_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    defender_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    defender_partner_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    reply_by: Mapped[int] = mapped_column(BigInteger)
    play_by: Mapped[int] = mapped_column(BigInteger)
    has_lost_result: Mapped[bool] = mapped_column(server_default=false())
    """Whether a correction took its result from before a later challenge of one of its sides."""


class Fixture(Numbered):
    """A match to be played. A cup tie's side is empty where an earlier tie decides it."""

    __tablename__ = "fixtures"
    __table_args__ = (
        CheckConstraint("home_side = 0 OR home_side = 1", "home_side"),
        Index(None, "competition_id", "group_number"),
    )

    competition_id: Mapped[int] = mapped_column(ForeignKey("competitions.id"))
    group_number: Mapped[int]
    round: Mapped[int | None]
    slot: Mapped[int]
    """Its place in its round, from 0."""
    first_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    first_partner_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    second_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    second_partner_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    home_side: Mapped[int | None]
    due: Mapped[int | None] = mapped_column(BigInteger)
    """The moment for which it is set."""
    timed: Mapped[bool]
    note: Mapped[str | None]
    is_arranged: Mapped[bool] = mapped_column(server_default=false())
    """Whether someone has given it another day, round or home side than the draw did."""
    is_fixed: Mapped[bool] = mapped_column(server_default=false())
    """Whether it is a board of a Swiss that was paired by hand."""


class CompetitionStep(Event):
    """The columns of `ladder.formats.facts.Step`."""

    __tablename__ = "competition_steps"
    __table_args__ = (
        Index(None, "competition_id", "moment"),
        Index(None, "competition_id", "kind"),
        Index(None, "competition_id", "place"),
        Index(None, "player_id", "competition_id"),
        Index(None, "partner_id", "competition_id"),
    )

    competition_id: Mapped[int] = mapped_column(ForeignKey("competitions.id"))
    kind: Mapped[StepKind] = mapped_column(Text)
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    partner_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    challenge_id: Mapped[int | None] = mapped_column(ForeignKey("challenges.id"), index=True)
    place: Mapped[int | None]
    until: Mapped[int | None] = mapped_column(BigInteger)
    options: Mapped[JsonObject | None] = mapped_column(JSON(none_as_null=True))
    fixture_id: Mapped[int | None] = mapped_column(ForeignKey("fixtures.id"), index=True)


class CompetitionMatch(Base):
    """The competition that a match counts in, and what it fills. A friendly has no row."""

    __tablename__ = "competition_matches"

    match_id: Mapped[int] = id_column(ForeignKey("matches.id"))
    competition_id: Mapped[int] = mapped_column(ForeignKey("competitions.id"), index=True)
    challenge_id: Mapped[int | None] = mapped_column(ForeignKey("challenges.id"), index=True)
    fixture_id: Mapped[int | None] = mapped_column(ForeignKey("fixtures.id"), index=True)
    is_late: Mapped[bool] = mapped_column(server_default=false())
    """Whether a player entered it after its challenge's day to reply."""
    rubber: Mapped[int | None]
    """Its place on its fixture's card, from 1."""
    first_side: Mapped[int | None]
    """The index of the rubber's side that played for the card's first squad."""
