"""`Club`: everything that the commands do, as methods that return typed rows."""

from typing import Self, Unpack

from ladder.club import reactions
from ladder.club.core.arguments import checking
from ladder.club.core.session import Clock, Session, Target, Visitor, real_clock
from ladder.club.methods.challenges import ChallengeMethods
from ladder.club.methods.chat import ChatMethods
from ladder.club.methods.competitions import CompetitionMethods
from ladder.club.methods.files import FileMethods
from ladder.club.methods.forecasts import ForecastMethods
from ladder.club.methods.labels import LabelMethods
from ladder.club.methods.leagues import LeagueMethods
from ladder.club.methods.matches import MatchMethods
from ladder.club.methods.members import MemberMethods
from ladder.club.methods.players import PlayerMethods
from ladder.club.methods.records import RecordMethods
from ladder.club.methods.self_service import SelfServiceMethods
from ladder.club.methods.squads import SquadMethods
from ladder.club.methods.swiss import SwissMethods
from ladder.club.methods.tables import TableMethods
from ladder.club.methods.tournaments import TournamentMethods
from ladder.club.methods.visitors import VisitorMethods
from ladder.club.methods.ways_in import SignInMethods
from ladder.club.tables.ranks import watch_ratings
from ladder.errors import StorageError
from ladder.messages import Command, Words
from ladder.rating.rules import RuleOptions
from ladder.store.database import WAIT_SECONDS, Database
from ladder.store.schema import ClubExistsError, open_club

SAMPLE_NAME = "Lantern Street (invented)"


class Club(
    LeagueMethods,
    PlayerMethods,
    MatchMethods,
    LabelMethods,
    TableMethods,
    CompetitionMethods,
    TournamentMethods,
    SwissMethods,
    SquadMethods,
    ChallengeMethods,
    FileMethods,
    ForecastMethods,
    RecordMethods,
    VisitorMethods,
    MemberMethods,
    SelfServiceMethods,
    SignInMethods,
    ChatMethods,
):
    """A club, turned to one of its leagues. It holds no connection, so there is nothing to close.

    Each method is one transaction. Every action takes `reason`, for the audit, and `dry_run`, which
    writes nothing. A refusal is a `LadderError`, after which nothing has been written.
    """

    @checking
    def __init__(
        self,
        db: Target = "ladder.db",
        *,
        league: str | None = None,
        actor: str | None = None,
        clock: Clock | None = None,
        wait: float = WAIT_SECONDS,
        size_limit: int | None = None,
    ) -> None:
        """Open the club at `db`, a path or a PostgreSQL URL, and turn to a `league`.

        `actor` is the name for the audit, `clock` gives the time, and `wait` is how many seconds
        to queue for the club's lock. An action is refused if it would leave a club's file with more
        than `size_limit` bytes in use.
        """
        database = Database(db, wait)
        self._session = Session(
            database,
            league,
            actor,
            clock or real_clock,
            watchers=[watch_ratings, reactions.watch_ladders],
            listeners=[reactions.announce],
            followers=[reactions.follow],
            size_limit=size_limit,
        )
        self.upgraded: str | None = None
        """Where the safety copy is and what to do next, if opening had to upgrade the club."""
        if upgrade := open_club(database):
            from ladder.club.competitions.upgrades import changed_standings
            from ladder.club.players.search import duplicate_names

            session = self._session.in_league(None)
            advice = [duplicate.advice for duplicate in duplicate_names(session)]
            changes = changed_standings(session, upgrade.revision)
            self.upgraded = "\n".join([upgrade.notice, *advice, *changes])

    @classmethod
    @checking
    def create(
        cls,
        db: Target = "ladder.db",
        *,
        name: str | None = None,
        timezone: str | None = None,
        lowest_wins: bool = False,
        league: str | None = None,
        actor: str | None = None,
        clock: Clock | None = None,
        **options: Unpack[RuleOptions],
    ) -> Self:
        """Create a club at `db`, where there is nothing yet, and open it.

        It gets a `name`, and a first `league` with a `timezone`, `lowest_wins` and these rule
        options. `actor` and `clock` are as for `Club`.
        """
        from ladder.club.leagues.new_club import create_club

        session = Session(Database(db), league, actor, clock or real_clock)
        create_club(session, name, timezone, options, {}, lowest_wins=lowest_wins)
        return cls(db, actor=actor, clock=clock)

    @classmethod
    @checking
    def demo(cls, db: Target = "ladder.db") -> Self:
        """Open the invented sample club at `db`, creating it if need be. A real club is refused."""
        from importlib import resources

        from ladder.club.competitions.sample import add_sample_competitions
        from ladder.club.leagues.new_club import create_club, is_sample
        from ladder.club.sample import add_sample_leagues

        database = Database(db)
        try:
            create_club(Session(database), SAMPLE_NAME, "UTC", {}, {}, sample=True)
        except ClubExistsError:
            if not is_sample(database):
                raise StorageError(
                    f"{database.label} holds something other than the sample, and was left "
                    "untouched.",
                    Words("To see the sample, run {}.", Command("demo --db demo.db")),
                    code="club_exists",
                ) from None
        club = cls(db)
        if len(club.audit(last=2)) == 1:
            with resources.as_file(resources.files("ladder.data") / "invented-club.csv") as path:
                club.import_results(path)
            add_sample_competitions(club._session)
            add_sample_leagues(club)
        return club

    @property
    def database(self) -> Database:
        """Where the club is kept. Its `label` names the place without any password."""
        return self._session.database

    @property
    def clock(self) -> Clock:
        """What gives the time."""
        return self._session.clock

    @checking
    def in_league(self, league: str | None) -> Self:
        """Return the same club, turned to another `league`, or for None to its first."""
        return self._with(league_name=league)

    @checking
    def acting_as(self, actor: str) -> Self:
        """Return the same club, with another `actor`'s name for the audit."""
        return self._with(named_actor=actor)

    def for_visitor(self, visitor: Visitor | None, reached_at: str | None = None) -> Self:
        """Return the club as a `visitor`, or for None a stranger, may see it and act on it.

        Links use the address that it was `reached_at`, if the club has none of its own.
        """
        return self._with(is_remote=True, visitor=visitor, reached_at=reached_at)

    def as_it_stands(self) -> Self:
        """Return the same club, whose methods do not catch up first. Its reports never write."""
        other = self._with()
        other._catches_up = False
        return other
