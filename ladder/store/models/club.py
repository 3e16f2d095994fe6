"""The club, its players, and its leagues with their seasons and rules."""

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

from ladder.store.models.base import (
    AdjustmentKind,
    Base,
    Event,
    JsonObject,
    Numbered,
    PlayersAre,
    Readers,
    Sport,
    id_column,
)


class Club(Numbered):
    __tablename__ = "club"
    __table_args__ = (CheckConstraint("id = 1", "one_row"),)

    name: Mapped[str]
    is_sample: Mapped[bool]
    readers: Mapped[Readers] = mapped_column(server_default="anyone")


class Counter(Base):
    """The last id or sequence number that was given out under a name."""

    __tablename__ = "counters"

    name: Mapped[str] = mapped_column(primary_key=True)
    last: Mapped[int] = mapped_column(BigInteger)


class Player(Numbered):
    __tablename__ = "players"
    __table_args__ = (
        CheckConstraint("name <> ''", "name"),
        Index(None, "merged_into_id", sqlite_where=text("merged_into_id IS NOT NULL")),
    )

    # Both engines then put tied players in the same order.
    name: Mapped[str] = mapped_column(Text().with_variant(Text(collation="C"), "postgresql"))
    merged_into_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    venue: Mapped[str | None]
    """Where they play at home."""
    fide_id: Mapped[int | None] = mapped_column(BigInteger)
    federation: Mapped[str | None]
    title: Mapped[str | None]
    official_rating: Mapped[int | None]
    """Their rating on a federation's list, which nothing in the club moves."""
    is_squad: Mapped[bool] = mapped_column(server_default=false())
    """A squad has names, a venue and places in competitions as a player does, but no matches."""


class PlayerName(Numbered):
    """Every name that a player has or had."""

    __tablename__ = "player_names"

    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"), index=True)
    key: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]


class Retirement(Base):
    __tablename__ = "retirements"

    player_id: Mapped[int] = id_column(ForeignKey("players.id"))
    since: Mapped[int] = mapped_column(BigInteger)


class League(Numbered):
    __tablename__ = "leagues"
    __table_args__ = (
        CheckConstraint("provisional_below >= 0 AND min_games >= 0 AND active_days > 0", "view"),
        CheckConstraint("win_points >= draw_points AND draw_points >= 0", "points"),
    )

    key: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    timezone: Mapped[str]
    provisional_below: Mapped[int]
    min_games: Mapped[int]
    active_days: Mapped[int | None]
    win_points: Mapped[float]
    draw_points: Mapped[float]
    confirm_days: Mapped[int] = mapped_column(server_default=text("3"))
    sport: Mapped[Sport] = mapped_column(server_default="other")
    lowest_wins: Mapped[bool] = mapped_column(server_default=false())
    players_are: Mapped[PlayersAre] = mapped_column(server_default="players")
    best_of: Mapped[int | None]
    to: Mapped[int | None]
    """The games in a match and the points in a game, where the sport has them."""


class Membership(Numbered):
    """A player's membership of a league. A player who has none belongs to the first league."""

    __tablename__ = "memberships"
    __table_args__ = (UniqueConstraint("player_id", "league_id"),)

    league_id: Mapped[int] = mapped_column(ForeignKey("leagues.id"))
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"))


class Start(Numbered):
    """A player's starting rating in a league, and the matches that they played elsewhere."""

    __tablename__ = "starts"
    __table_args__ = (
        UniqueConstraint("league_id", "player_id"),
        CheckConstraint("games >= 0", "games"),
    )

    league_id: Mapped[int] = mapped_column(ForeignKey("leagues.id"))
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    rating: Mapped[float | None]
    games: Mapped[int]


class Adjustment(Event):
    """An organiser's change to a player's rating or points."""

    __tablename__ = "adjustments"
    __table_args__ = (CheckConstraint("kind IN ('to', 'by', 'points')", "kind"),)

    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    kind: Mapped[AdjustmentKind]
    amount: Mapped[float]
    voided: Mapped[bool]
    competition_id: Mapped[int | None] = mapped_column(ForeignKey("competitions.id"))
    """Whose table its points count in, if not the league's."""
    reason: Mapped[str | None]
    """What is shown under that competition's table."""


class Season(Event):
    __tablename__ = "seasons"
    __table_args__ = (
        UniqueConstraint("league_id", "key"),
        CheckConstraint("voided = (key IS NULL)", "key"),
    )

    key: Mapped[str | None]
    """A voided season gives up its name."""
    name: Mapped[str]
    voided: Mapped[bool]
    win_points: Mapped[float | None]
    draw_points: Mapped[float | None]
    """Both are None while the season follows its league's points."""
    reset: Mapped[bool] = mapped_column(server_default=false())
    """Whether everyone starts it with a newcomer's rating."""


class RuleChange(Event):
    """A league's first rules are a change at moment 0 that gives every rule."""

    __tablename__ = "rule_changes"

    changes: Mapped[JsonObject] = mapped_column(JSON)
    voided: Mapped[bool]
