"""`Club`: everything that the commands do, as methods that return typed rows."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from importlib import resources
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from ladder.club.core.arguments import checking
from ladder.club.core.later import Module, later
from ladder.club.core.previews import previewing
from ladder.club.core.session import Clock, Session, Target, Visitor, real_clock
from ladder.club.matches.deadlines import has_overdue
from ladder.errors import StorageError
from ladder.messages import Command, Words
from ladder.rating.rules import RuleOptions
from ladder.store.database import WAIT_SECONDS, Database
from ladder.store.schema import OccupiedError, open_club

if TYPE_CHECKING:
    from ladder.club import reactions
    from ladder.club.access import addresses, links, tokens
    from ladder.club.competitions import entrants, front_pages
    from ladder.club.competitions import lifecycle as managing
    from ladder.club.competitions import lists as competition_lists
    from ladder.club.competitions.ladder import challenge_states as awaiting
    from ladder.club.competitions.ladder import challenges as challenging
    from ladder.club.competitions.ladder import overview, targets
    from ladder.club.competitions.ladder import tables as reports
    from ladder.club.competitions.tournament import calendars, cycles, tables
    from ladder.club.competitions.tournament import fixture_changes as arranging
    from ladder.club.competitions.tournament import fixtures as fixture_lists
    from ladder.club.competitions.tournament import overview as pictures
    from ladder.club.forecasts import competition_simulation as chances
    from ladder.club.forecasts import odds, stakes, tuning
    from ladder.club.forecasts import predictions as predicting
    from ladder.club.forecasts import season_simulation as simulating
    from ladder.club.imports import player_lists
    from ladder.club.imports import run as importing
    from ladder.club.leagues import new_club as founding
    from ladder.club.leagues import removal as removing
    from ladder.club.leagues import rules, seasons, settings
    from ladder.club.matches import batches, confirmation, corrections, explanation, history
    from ladder.club.matches import queries as listing
    from ladder.club.matches import record as recording
    from ladder.club.matches import reports as reporting
    from ladder.club.matches import settlement as settling
    from ladder.club.notifications import channels
    from ladder.club.notifications import delivery as sending
    from ladder.club.players import adjustments
    from ladder.club.players import edits as editing
    from ladder.club.players import merges as merging
    from ladder.club.players import search as searching
    from ladder.club.records import audit as audit_log
    from ladder.club.records import backups
    from ladder.club.records import undo as undoing
    from ladder.club.records import verification as verifying
    from ladder.club.tables import coverage, grading, points, profiles, standings, stats
    from ladder.club.tables import exports as exporting
    from ladder.club.tables import ranks as ranking
    from ladder.club.tables import replays as replaying
else:
    addresses = Module("access.addresses")
    links = Module("access.links")
    tokens = Module("access.tokens")
    front_pages = Module("competitions.front_pages")
    entrants = Module("competitions.entrants")
    awaiting = Module("competitions.ladder.challenge_states")
    challenging = Module("competitions.ladder.challenges")
    overview = Module("competitions.ladder.overview")
    reports = Module("competitions.ladder.tables")
    targets = Module("competitions.ladder.targets")
    competition_lists = Module("competitions.lists")
    managing = Module("competitions.lifecycle")
    arranging = Module("competitions.tournament.fixture_changes")
    calendars = Module("competitions.tournament.calendars")
    cycles = Module("competitions.tournament.cycles")
    fixture_lists = Module("competitions.tournament.fixtures")
    pictures = Module("competitions.tournament.overview")
    tables = Module("competitions.tournament.tables")
    chances = Module("forecasts.competition_simulation")
    odds = Module("forecasts.odds")
    predicting = Module("forecasts.predictions")
    simulating = Module("forecasts.season_simulation")
    stakes = Module("forecasts.stakes")
    tuning = Module("forecasts.tuning")
    importing = Module("imports.run")
    player_lists = Module("imports.player_lists")
    founding = Module("leagues.new_club")
    removing = Module("leagues.removal")
    rules = Module("leagues.rules")
    seasons = Module("leagues.seasons")
    settings = Module("leagues.settings")
    batches = Module("matches.batches")
    confirmation = Module("matches.confirmation")
    corrections = Module("matches.corrections")
    explanation = Module("matches.explanation")
    history = Module("matches.history")
    listing = Module("matches.queries")
    recording = Module("matches.record")
    reporting = Module("matches.reports")
    settling = Module("matches.settlement")
    channels = Module("notifications.channels")
    sending = Module("notifications.delivery")
    adjustments = Module("players.adjustments")
    editing = Module("players.edits")
    merging = Module("players.merges")
    searching = Module("players.search")
    reactions = Module("reactions")
    audit_log = Module("records.audit")
    backups = Module("records.backups")
    undoing = Module("records.undo")
    verifying = Module("records.verification")
    coverage = Module("tables.coverage")
    exporting = Module("tables.exports")
    grading = Module("tables.grading")
    points = Module("tables.points")
    profiles = Module("tables.profiles")
    ranking = Module("tables.ranks")
    replaying = Module("tables.replays")
    standings = Module("tables.standings")
    stats = Module("tables.stats")

SAMPLE_NAME = "Lantern Street (invented)"

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def _method(
    find: Callable[[], Callable[Concatenate[Session, Arguments], Answer]], catches_up: bool = True
) -> Callable[Concatenate["Club", Arguments], Answer]:
    """Make a method of the action or report that `find` gives, once it is needed."""
    return later(lambda: _as_method(find(), catches_up))


def _as_method(
    function: Callable[Concatenate[Session, Arguments], Answer], catches_up: bool
) -> Callable[Concatenate["Club", Arguments], Answer]:
    """A `Club` may live for days, so a method catches up first."""
    checked = checking(previewing(function))

    @wraps(function)
    def method(club: "Club", /, *values: Arguments.args, **options: Arguments.kwargs) -> Answer:
        if catches_up and club._catches_up and not options.get("dry_run"):
            club.catch_up()
        return checked(club._session, *values, **options)

    return method


class Club:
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
    ) -> None:
        """Open the club at `db`, a path or a PostgreSQL URL, and turn to a `league`.

        `actor` is the name for the audit, `clock` gives the time, and `wait` is how many seconds
        to queue for the club's lock.
        """
        database = Database(db, wait)
        self._session = Session(
            database,
            league,
            actor,
            clock or real_clock,
            watchers=[
                lambda view: ranking.watch_ratings(view),
                lambda view: reactions.watch_positions(view),
            ],
            listeners=[lambda action, receipt: reactions.announce(action, receipt)],
            followers=[lambda action: reactions.follow(action)],
        )
        self._catches_up = True
        self.upgraded = open_club(database)
        """Where the safety copy is and what to do next, if opening had to upgrade the club."""
        if self.upgraded:
            duplicates = searching.duplicate_names(self._session.in_league(None))
            self.upgraded = "\n".join([self.upgraded, *(each.advice for each in duplicates)])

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
        session = Session(Database(db), league, actor, clock or real_clock)
        founding.found_club(session, name, timezone, options, {}, lowest_wins=lowest_wins)
        return cls(db, actor=actor, clock=clock)

    @classmethod
    @checking
    def demo(cls, db: Target = "ladder.db") -> Self:
        """Open the invented sample club at `db`, creating it if need be. A real club is refused."""
        database = Database(db)
        try:
            founding.found_club(Session(database), SAMPLE_NAME, "UTC", {}, {}, sample=True)
        except OccupiedError:
            if not founding.is_sample(database):
                raise StorageError(
                    f"{database.label} holds something other than the sample, and was left "
                    "untouched.",
                    Words("To see the sample, run {}.", Command("demo --db demo.db")),
                ) from None
        club = cls(db)
        if len(club.audit(last=2)) == 1:
            with resources.as_file(resources.files("ladder.data") / "invented-club.csv") as path:
                club.import_results(path)
            from ladder.club.competitions.sample import add_sample_competitions

            add_sample_competitions(club._session)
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

    def catch_up(self) -> None:
        """Do what has fallen due: count the results that nobody disputed in time."""
        if has_overdue(self._session):
            confirmation.count_overdue(self._session)

    def as_it_stands(self) -> Self:
        """Return the same club, whose methods do not catch up first. Its reports never write."""
        other = self._with()
        other._catches_up = False
        return other

    def _with(self, **changes: Any) -> Self:
        other = copy.copy(self)
        other._session = replace(self._session, **changes)
        return other

    # The club and its leagues
    about = _method(lambda: settings.about)
    day = _method(lambda: settings.day)
    size = _method(lambda: settings.size)
    add_league = _method(lambda: settings.add_league)
    set_league = _method(lambda: settings.set_league)
    remove_league = _method(lambda: removing.remove_league)
    leagues = _method(lambda: settings.leagues)
    rules_now = _method(lambda: rules.rules_now)
    set_rules = _method(lambda: rules.set_rules)
    edit_rules = _method(lambda: rules.edit_rules)
    void_rules = _method(lambda: rules.void_rules)
    rules = _method(lambda: rules.rules)
    start_season = _method(lambda: seasons.start_season)
    edit_season = _method(lambda: seasons.edit_season)
    void_season = _method(lambda: seasons.void_season)
    current_season = _method(lambda: seasons.current_season)
    season_names = _method(lambda: seasons.season_names)
    reset_seasons = _method(lambda: seasons.reset_seasons)
    seasons = _method(lambda: seasons.seasons)

    # Players
    add_players = _method(lambda: editing.add_players)
    edit_player = _method(lambda: editing.edit_player)
    rename_player = _method(lambda: editing.rename_player)
    retire_player = _method(lambda: editing.retire_player)
    reinstate_player = _method(lambda: editing.reinstate_player)
    merge_players = _method(lambda: merging.merge_players)
    adjust_player = _method(lambda: adjustments.adjust_player)
    players = _method(lambda: profiles.players)
    player = _method(lambda: profiles.player)
    find_players = _method(lambda: searching.find_players)
    present_name = _method(lambda: searching.present_name)
    leagues_of = _method(lambda: searching.leagues_of)
    usual_leagues = _method(lambda: searching.usual_leagues)
    duplicate_names = _method(lambda: searching.duplicate_names)

    # Matches
    record = _method(lambda: recording.record)
    record_many = _method(lambda: batches.record_many)
    edit_match = _method(lambda: corrections.edit_match)
    void_match = _method(lambda: corrections.void_match)
    restore_match = _method(lambda: corrections.restore_match)
    matches = _method(lambda: listing.matches)
    match = _method(lambda: explanation.match)

    # Tables and what-ifs
    table_notes = _method(lambda: points.table_notes)
    table_coverage = _method(lambda: coverage.table_coverage)
    standings = _method(lambda: standings.standings)
    points_table = _method(lambda: points.points_table)
    grading = _method(lambda: grading.grading)
    history = _method(lambda: history.history)
    replay = _method(lambda: replaying.replay)
    apply_replay = _method(lambda: replaying.apply_replay)

    # Competitions
    add_competition = _method(lambda: managing.add_competition)
    set_competition = _method(lambda: managing.set_competition)
    close_competition = _method(lambda: managing.close_competition)
    void_competition = _method(lambda: managing.void_competition)
    competitions = _method(lambda: competition_lists.competitions)
    competition = _method(lambda: competition_lists.competition)
    competition_settings = _method(lambda: competition_lists.competition_settings)
    competition_name = _method(lambda: competition_lists.competition_name)
    competition_names = _method(lambda: competition_lists.competition_names)
    front_page = _method(lambda: front_pages.front_page)
    join_competition = _method(lambda: entrants.join_competition)
    withdraw_entrant = _method(lambda: entrants.withdraw_entrant)
    move_entrant = _method(lambda: entrants.move_entrant)
    mark_away = _method(lambda: entrants.mark_away)
    positions = _method(lambda: reports.positions)
    position_history = _method(lambda: reports.position_history)

    # Tournaments
    next_in_competition = _method(lambda: cycles.next_in_competition)
    competition_table = _method(lambda: tables.competition_table)
    tournament_overview = _method(lambda: pictures.tournament_overview)
    fixtures = _method(lambda: fixture_lists.fixtures)
    count_fixtures = _method(lambda: fixture_lists.count_fixtures)
    fixture = _method(lambda: fixture_lists.fixture)
    calendar = _method(lambda: calendars.calendar)
    calendar_file = _method(lambda: calendars.calendar_file)
    edit_fixture = _method(lambda: arranging.edit_fixture)
    award_fixture = _method(lambda: arranging.award_fixture)
    reopen_fixture = _method(lambda: arranging.reopen_fixture)

    # Challenges
    issue_challenge = _method(lambda: challenging.issue_challenge)
    accept_challenge = _method(lambda: challenging.accept_challenge)
    decline_challenge = _method(lambda: challenging.decline_challenge)
    cancel_challenge = _method(lambda: challenging.cancel_challenge)
    award_challenge = _method(lambda: challenging.award_challenge)
    challenges = _method(lambda: reports.challenges)
    targets = _method(lambda: targets.targets)

    # Ladders as a visitor sees them
    ladder_overview = _method(lambda: overview.ladder_overview)
    places = _method(lambda: overview.places)
    open_challenges = _method(lambda: awaiting.open_challenges)
    fillable_challenges = _method(lambda: awaiting.fillable_challenges)
    challenge_state = _method(lambda: awaiting.challenge_state)
    check_result_fits = _method(lambda: awaiting.check_result_fits)

    # Notifications
    add_channel = _method(lambda: channels.add_channel)
    remove_channel = _method(lambda: channels.remove_channel)
    channels = _method(lambda: channels.channels)
    try_channels = _method(lambda: sending.try_channels)
    send_messages = _method(lambda: sending.send_messages)
    keep_sending = _method(lambda: sending.keep_sending, catches_up=False)

    # Files
    import_results = _method(lambda: importing.import_results)
    import_players = _method(lambda: player_lists.import_players)
    export = _method(lambda: exporting.export)
    export_rows = _method(lambda: exporting.export_rows)

    # Forecasts
    calc = later(lambda: staticmethod(checking(stakes.calc)))
    odds = later(lambda: staticmethod(checking(odds.odds)))
    predict = _method(lambda: predicting.predict)
    suggest = _method(lambda: predicting.suggest)
    teams = _method(lambda: predicting.teams)
    seed = _method(lambda: predicting.seed)
    simulate = _method(lambda: simulating.simulate)
    simulate_competition = _method(lambda: chances.simulate_competition)
    tune = _method(lambda: tuning.tune)
    stats = _method(lambda: stats.stats)

    # Trust
    audit = _method(lambda: audit_log.audit)
    audit_entry = _method(lambda: audit_log.audit_entry)
    matches_of_entries = _method(lambda: audit_log.matches_of_entries)
    undo = _method(lambda: undoing.undo)
    # These must work on a damaged club, in which catching up could fail.
    verify = _method(lambda: verifying.verify, catches_up=False)
    repair = _method(lambda: verifying.repair, catches_up=False)
    backup = _method(lambda: backups.backup, catches_up=False)
    restore = later(lambda: staticmethod(checking(backups.restore)))

    # Results that players enter
    issue_links = _method(lambda: links.issue_links)
    revoke_links = _method(lambda: links.revoke_links)
    add_organiser = _method(lambda: links.add_organiser)
    remove_organiser = _method(lambda: links.remove_organiser)
    link_holders = _method(lambda: links.link_holders)
    set_address = _method(lambda: addresses.set_address)
    visitor = _method(lambda: tokens.visitor)
    report_result = _method(lambda: reporting.report_result)
    open_results = _method(lambda: confirmation.open_results)
    result_state = _method(lambda: confirmation.result_state)
    confirm_match = _method(lambda: confirmation.confirm_match)
    settle_match = _method(lambda: settling.settle_match)
    dispute_match = _method(lambda: confirmation.dispute_match)
    withdraw_match = _method(lambda: confirmation.withdraw_match)
