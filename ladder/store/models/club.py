"""The club, its players, and its leagues with their seasons and rules."""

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
    AdjustmentKind,
    EventColumns,
    PlayersAre,
    Readers,
    Sport,
    id_column,
    metadata,
    word_column,
)


class _ClubColumns(TypedColumns):
    id: Named[int] = id_column()
    name: Named[str] = Column(Text)
    is_sample: Named[bool]
    readers: Named[Readers] = word_column("anyone")


Club = Table("club", metadata, _ClubColumns, CheckConstraint("id = 1", "one_row"))


class _CounterColumns(TypedColumns):
    name: Named[str] = Column(Text, primary_key=True)
    last: Named[int] = Column(BigInteger)


Counter = Table("counters", metadata, _CounterColumns)


class _PlayerColumns(TypedColumns):
    id: Named[int] = id_column()
    # Both engines then put tied players in the same order.
    name: Named[str] = Column(Text().with_variant(Text(collation="C"), "postgresql"))
    merged_into_id: Named[int | None] = Column(ForeignKey("players.id"))


Player = Table(
    "players",
    metadata,
    _PlayerColumns,
    CheckConstraint("name <> ''", "name"),
    Index(None, "merged_into_id", sqlite_where=text("merged_into_id IS NOT NULL")),
)


class _PlayerNameColumns(TypedColumns):
    """Every name that a player has or had."""

    id: Named[int] = id_column()
    player_id: Named[int] = Column(ForeignKey("players.id"), index=True)
    key: Named[str] = Column(Text, unique=True)
    name: Named[str] = Column(Text)


PlayerName = Table("player_names", metadata, _PlayerNameColumns)


class _RetirementColumns(TypedColumns):
    player_id: Named[int] = id_column(ForeignKey("players.id"))
    since: Named[int] = Column(BigInteger)


Retirement = Table("retirements", metadata, _RetirementColumns)


class _LeagueColumns(TypedColumns):
    id: Named[int] = id_column()
    key: Named[str] = Column(Text, unique=True)
    name: Named[str] = Column(Text)
    timezone: Named[str] = Column(Text)
    provisional_below: Named[int]
    min_games: Named[int]
    active_days: Named[int | None]
    win_points: Named[float]
    draw_points: Named[float]
    confirm_days: Named[int] = Column(server_default=text("3"))
    sport: Named[Sport] = word_column("other")
    lowest_wins: Named[bool] = Column(server_default=false())
    players_are: Named[PlayersAre] = word_column("players")
    best_of: Named[int | None]
    to: Named[int | None]
    """The games in a match and the points in a game, where the sport has them."""


League = Table(
    "leagues",
    metadata,
    _LeagueColumns,
    CheckConstraint("provisional_below >= 0 AND min_games >= 0 AND active_days > 0", "view"),
    CheckConstraint("win_points >= draw_points AND draw_points >= 0", "points"),
)


class _MembershipColumns(TypedColumns):
    """A player was added to a league. One who was added to none belongs to the first."""

    id: Named[int] = id_column()
    league_id: Named[int] = Column(ForeignKey("leagues.id"))
    player_id: Named[int] = Column(ForeignKey("players.id"))


Membership = Table(
    "memberships", metadata, _MembershipColumns, UniqueConstraint("player_id", "league_id")
)


class _StartColumns(TypedColumns):
    id: Named[int] = id_column()
    league_id: Named[int] = Column(ForeignKey("leagues.id"))
    player_id: Named[int] = Column(ForeignKey("players.id"))
    rating: Named[float | None]
    games: Named[int]


Start = Table(
    "starts",
    metadata,
    _StartColumns,
    UniqueConstraint("league_id", "player_id"),
    CheckConstraint("games >= 0", "games"),
)


class _AdjustmentColumns(EventColumns):
    player_id: Named[int] = Column(ForeignKey("players.id"))
    kind: Named[AdjustmentKind] = word_column()
    amount: Named[float]
    voided: Named[bool]
    competition_id: Named[int | None] = Column(ForeignKey("competitions.id"))
    """Whose table its points count in, if not the league's."""


Adjustment = Table(
    "adjustments",
    metadata,
    _AdjustmentColumns,
    CheckConstraint("kind IN ('to', 'by', 'points')", "kind"),
)


class _SeasonColumns(EventColumns):
    key: Named[str | None] = Column(Text)
    """A voided season gives up its name."""
    name: Named[str] = Column(Text)
    voided: Named[bool]
    win_points: Named[float | None]
    draw_points: Named[float | None]
    """Both are None while the season follows its league's points."""
    reset: Named[bool] = Column(server_default=false())
    """Whether everyone starts it afresh."""


Season = Table(
    "seasons",
    metadata,
    _SeasonColumns,
    UniqueConstraint("league_id", "key"),
    CheckConstraint("voided = (key IS NULL)", "key"),
)


class _RuleChangeColumns(EventColumns):
    """A league's first rules are a change at moment 0 that gives every rule."""

    changes: Named[dict[str, Any]] = Column(JSON)
    voided: Named[bool]


RuleChange = Table("rule_changes", metadata, _RuleChangeColumns)
