"""One transaction's view of one league."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TYPE_CHECKING, NamedTuple, TypeVar, TypeVarTuple
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, select

from ladder.columns import Column
from ladder.errors import NotFoundError
from ladder.messages import Command, Words
from ladder.rating.events import Match, RuleChange
from ladder.rating.moments import Position, moment_of
from ladder.rating.rules import Rules
from ladder.scores.sports.catalogue import MODELS, model_for
from ladder.scores.sports.interface import Model
from ladder.store import models
from ladder.store.facts import read_rule_changes, rules_at
from ladder.terms import Terms
from ladder.text import counted, find_named, listed, quoted

if TYPE_CHECKING:
    from ladder.club.core.roster import KnownName
    from ladder.formats.positions import Ladder
    from ladder.rating.blocks import Block

LARGEST_ID = 2**31 - 1

Values = TypeVarTuple("Values")
Numbered = TypeVar("Numbered", bound=models.Numbered)


class League(NamedTuple):
    """A league and its settings. Settings shape its tables; its rules shape its ratings."""

    name: str
    timezone: str
    provisional_below: int
    min_games: int
    active_days: int | None
    win_points: float
    draw_points: float
    confirm_days: int
    id: int
    sport: models.Sport = "other"
    lowest_wins: bool = False
    players_are: models.PlayersAre = "players"
    best_of: int | None = None
    to: int | None = None

    @property
    def model(self) -> Model | None:
        """The model of its sport's scores, if there is one."""
        return model_for(self.sport, self.best_of, self.to) if self.sport in MODELS else None

    @property
    def terms(self) -> Terms:
        return Terms(is_chess=self.sport == "chess", has_teams=self.players_are == "teams")

    @staticmethod
    def columns() -> list[Column]:
        def days(count: int | None) -> str | None:
            return counted(count, "day") if count else None

        return [
            Column("League", "name", "name"),
            Column("Sport", lambda row: None if row.sport == "other" else row.sport, "text"),
            Column("Best of", "best_of"),
            Column("To", "to"),
            Column("Wins", lambda row: "lowest" if row.lowest_wins else None, "text"),
            Column("Of", lambda row: "teams" if row.terms.has_teams else None, "text"),
            Column("Time zone", "timezone", "text"),
            Column("Win", "win_points"),
            Column("Draw", "draw_points"),
            Column("Provisional", "provisional_below"),
            Column("Min games", lambda row: row.min_games or None),
            Column("Active", lambda row: row.active_days and days(row.active_days), "text"),
            Column("Confirm", lambda row: days(row.confirm_days) or "off", "text"),
        ]


# Every read begins with this query, so it is built once.
_LEAGUES = select(*models.League.columns(League._fields)).order_by(models.League.id)


def read_leagues(connection: Connection) -> list[League]:
    """Read the club's leagues, the first one first."""
    return [League(*row) for row in connection.execute(_LEAGUES)]


def find_league(leagues: list[League], name: str | None) -> League:
    """Return the league of this name, or the first where none is named."""
    if league := leagues[0] if name is None else find_named(name, leagues):
        return league
    names = listed(league.name for league in leagues)
    raise NotFoundError(
        f"No league {quoted(name or '')}. This club has {names}.",
        Words("To start another, run {}.", Command("league add NAME")),
    )


def point_of(match: Match) -> Position:
    """Return a match's place in the order of events. A draft goes last in its moment."""
    return (match.moment, match.seq) if match.id else (match.moment + 1, 0)


_SETTINGS = {model.__table__ for model in (models.League, models.RuleChange, models.Competition)}
_NAMES = {model.__table__ for model in (models.Player, models.PlayerName)}
_MATCHES = {model.__table__ for model in (models.Match, models.Participant)}
_ON_LADDERS = {
    model.__table__ for model in (models.Challenge, models.CompetitionStep, models.CompetitionMatch)
}


@dataclass
class Memo:
    """What many steps of one transaction consult, kept so that it is read only once.

    The journal calls `forget` on each write. So the tables that this comes from must be written
    only through the action's journal, and no savepoint may roll such a write back.
    """

    leagues: list[League] | None = None
    competitions: list[models.Competition] | None = None
    """Those of every league, void ones included."""
    rule_changes: dict[int, list[RuleChange]] = field(default_factory=dict)
    ladders: "dict[int, Ladder]" = field(default_factory=dict)
    """Challenge ladders as they now stand, by the id of their competition."""
    names: "dict[str, KnownName | None]" = field(default_factory=dict)
    """What each name that has been looked up stands for."""
    blocks: "dict[int, list[Block]]" = field(default_factory=dict)
    """Each league's counted matches, from which those of a label are picked."""

    def sharing_rows(self) -> "Memo":
        """Return a memo for another report on the same facts, which shares the stored rows."""
        shared = self.leagues, self.competitions, self.rule_changes
        return Memo(*shared, names=self.names, blocks=self.blocks)

    def forget(self, table: Table, only_adds: bool) -> None:
        """Drop whatever a write to this table may make untrue."""
        if table in _SETTINGS:
            self.leagues, self.competitions, self.rule_changes = None, None, {}
        if table in _NAMES:
            self.names = {}
        if table in _MATCHES or table is models.Label.__table__:
            self.blocks = {}
        # A new match is on no ladder until it is assigned to one.
        if table in _SETTINGS or table in _ON_LADDERS or (table in _MATCHES and not only_adds):
            self.ladders = {}


@dataclass
class View:
    """A connection, the league in question, and the time at which the transaction began."""

    connection: Connection
    league: League
    utc: datetime
    is_for_organiser: bool = field(default=True, kw_only=True)
    """Whether its refusals may tell what only the organiser knows, such as a former name."""
    memo: Memo = field(default_factory=Memo, kw_only=True)

    @property
    def now(self) -> datetime:
        """The league's local time."""
        return self.utc.astimezone(ZoneInfo(self.league.timezone))

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def seconds(self) -> int:
        """The time, in seconds since 1970."""
        return int(self.utc.timestamp())

    @property
    def present(self) -> Position:
        """The point just after whatever has been entered up to now."""
        return moment_of(self.today, self.now.time()) + 1, 0

    def day_at(self, seconds: float) -> date:
        """Return the league's day at a time that is given in seconds since 1970."""
        return datetime.fromtimestamp(seconds, self.now.tzinfo).date()

    def leagues(self) -> list[League]:
        """Return the club's leagues, the first one first."""
        if self.memo.leagues is None:
            self.memo.leagues = read_leagues(self.connection)
        return self.memo.leagues

    def competitions(
        self, *, with_void: bool = False, with_drafts: bool = False
    ) -> list[models.Competition]:
        """Return the competitions of every league, oldest first. Only organisers get drafts."""
        if self.memo.competitions is None:
            query = select(models.Competition).order_by(models.Competition.id)
            self.memo.competitions = self.load(query)
        with_drafts = with_drafts and self.is_for_organiser
        return [
            row
            for row in self.memo.competitions
            if (with_void or not row.voided) and (with_drafts or not row.is_draft)
        ]

    def ladders(
        self, *, with_void: bool = False, with_drafts: bool = False
    ) -> list[models.Competition]:
        """Return the league's challenge ladders, oldest first."""
        return [
            competition
            for competition in self.competitions(with_void=with_void, with_drafts=with_drafts)
            if competition.league_id == self.league.id and competition.kind == "challenge"
        ]

    def tournaments(self, *, with_drafts: bool = False) -> list[models.Competition]:
        """Return the league's competitions that are not challenge ladders, oldest first."""
        every = self.club_tournaments(with_drafts=with_drafts)
        return [row for row in every if row.league_id == self.league.id]

    def club_tournaments(
        self, *, with_void: bool = False, with_drafts: bool = False
    ) -> list[models.Competition]:
        """Return the tournaments of every league, oldest first."""
        every = self.competitions(with_void=with_void, with_drafts=with_drafts)
        return [row for row in every if row.kind != "challenge"]

    def rule_changes(self) -> list[RuleChange]:
        """Return the league's first rules and every change to them, in order."""
        if self.league.id not in self.memo.rule_changes:
            changes = read_rule_changes(self.connection, self.league.id)
            self.memo.rule_changes[self.league.id] = changes
        return self.memo.rule_changes[self.league.id]

    def rules(self, point: Position | None = None) -> Rules:
        """Return the rules at a point, or now."""
        return rules_at(self.rule_changes(), point or self.present)

    def rules_for(self, match: Match) -> Rules:
        """Return the rules that govern a match."""
        return self.rules(point_of(match))

    def in_league(self, league_id: int) -> "View":
        """Return the same transaction's view of a league."""
        return self if league_id == self.league.id else self._view_of(self._league(league_id))

    def league_views(self) -> list["View"]:
        """Return the same transaction's view of each league."""
        return [self._view_of(league) for league in self.leagues()]

    def _view_of(self, league: League) -> "View":
        return View(
            self.connection,
            league,
            self.utc,
            is_for_organiser=self.is_for_organiser,
            memo=self.memo,
        )

    def _league(self, league_id: int) -> League:
        return next(league for league in self.leagues() if league.id == league_id)

    def rows(self, query: Select[*Values]) -> list[Row[*Values]]:
        """Return the rows of a query for some columns."""
        return list(self.connection.execute(query).all())

    def load(self, query: Select[models.Stored]) -> list[models.Stored]:
        """Return the rows of a query for a whole model."""
        return models.load(self.connection, query)

    def get(
        self, model: type[Numbered], row_id: int, what: str, hint: str, *only: ColumnElement[bool]
    ) -> Numbered:
        """Return a row by the id that a person typed, and turn to its league if it has one."""
        query = select(model).where(model.id == row_id, *only)
        rows = self.load(query) if 0 < row_id <= LARGEST_ID else []
        if not rows:
            raise NotFoundError(
                f"There is no {what} {row_id}.", Words("{} shows the numbers.", Command(hint))
            )
        row = rows[0]
        if isinstance(row, models.Event) and row.league_id != self.league.id:
            self.league = self._league(row.league_id)
        return row
