"""`Club`: everything that the commands do, as methods that return typed rows."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from importlib import resources
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from ladder.club.access import addresses, links, tokens
from ladder.club.competitions import entrants, managing
from ladder.club.competitions import listing as competition_lists
from ladder.club.competitions.ladders import awaiting, challenging, overview, reports, targets
from ladder.club.competitions.tournaments import arranging, calendars, cycles, following, tables
from ladder.club.competitions.tournaments import fixtures as fixture_lists
from ladder.club.competitions.tournaments.overview import tournament_overview
from ladder.club.core.arguments import checking
from ladder.club.core.session import Clock, Session, Target, Visitor, real_clock
from ladder.club.forecasts import odds, predicting, simulating, stakes, tuning
from ladder.club.forecasts.competitions import simulate_competition
from ladder.club.imports import importing, player_lists
from ladder.club.leagues import removing, rules, seasons, settings
from ladder.club.leagues.founding import found_club, is_sample
from ladder.club.matches import (
    batches,
    confirmation,
    corrections,
    explanation,
    history,
    listing,
    recording,
    reporting,
    settling,
)
from ladder.club.notifications import announcing, channels, sending
from ladder.club.players import adjustments, editing, merging, searching
from ladder.club.records import audit as audit_log
from ladder.club.records import backups, undoing, verifying
from ladder.club.tables import (
    coverage,
    exporting,
    grading,
    points,
    profiles,
    ranking,
    replaying,
    standings,
    stats,
)
from ladder.errors import StorageError
from ladder.messages import Command, Words
from ladder.rating.rules import RuleOptions
from ladder.store.database import WAIT_SECONDS, Database
from ladder.store.schema import OccupiedError, open_club

SAMPLE_NAME = "Lantern Street (invented)"

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def _method(
    function: Callable[Concatenate[Session, Arguments], Answer], catches_up: bool = True
) -> Callable[Concatenate["Club", Arguments], Answer]:
    """Make a method of an action or report. A `Club` may live for days, so it catches up first."""
    checked = checking(function)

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
            watchers=[ranking.watch_ratings, reports.watch_positions],
            listeners=[announcing.announce_action],
            followers=[following.follow_corrections],
        )
        self._catches_up = True
        self.upgraded = open_club(database)
        """Where the safety copy is, if opening had to upgrade the database."""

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
        found_club(session, name, timezone, options, {}, lowest_wins=lowest_wins)
        return cls(db, actor=actor, clock=clock)

    @classmethod
    @checking
    def demo(cls, db: Target = "ladder.db") -> Self:
        """Open the invented sample club at `db`, creating it if need be. A real club is refused."""
        database = Database(db)
        try:
            found_club(Session(database), SAMPLE_NAME, "UTC", {}, {}, sample=True)
        except OccupiedError:
            if not is_sample(database):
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
    about = _method(settings.about)
    size = _method(settings.size)
    add_league = _method(settings.add_league)
    set_league = _method(settings.set_league)
    remove_league = _method(removing.remove_league)
    leagues = _method(settings.leagues)
    rules_now = _method(rules.rules_now)
    set_rules = _method(rules.set_rules)
    edit_rules = _method(rules.edit_rules)
    void_rules = _method(rules.void_rules)
    rules = _method(rules.rules)
    start_season = _method(seasons.start_season)
    edit_season = _method(seasons.edit_season)
    void_season = _method(seasons.void_season)
    current_season = _method(seasons.current_season)
    season_names = _method(seasons.season_names)
    seasons = _method(seasons.seasons)

    # Players
    add_players = _method(editing.add_players)
    edit_player = _method(editing.edit_player)
    rename_player = _method(editing.rename_player)
    retire_player = _method(editing.retire_player)
    reinstate_player = _method(editing.reinstate_player)
    merge_players = _method(merging.merge_players)
    adjust_player = _method(adjustments.adjust_player)
    players = _method(profiles.players)
    player = _method(profiles.player)
    find_players = _method(searching.find_players)
    present_name = _method(searching.present_name)
    leagues_of = _method(searching.leagues_of)

    # Matches
    record = _method(recording.record)
    record_many = _method(batches.record_many)
    edit_match = _method(corrections.edit_match)
    void_match = _method(corrections.void_match)
    restore_match = _method(corrections.restore_match)
    matches = _method(listing.matches)
    match = _method(explanation.match)

    # Tables and what-ifs
    table_notes = _method(points.table_notes)
    table_coverage = _method(coverage.table_coverage)
    standings = _method(standings.standings)
    points_table = _method(points.points_table)
    grading = _method(grading.grading)
    history = _method(history.history)
    replay = _method(replaying.replay)
    apply_replay = _method(replaying.apply_replay)

    # Competitions
    add_competition = _method(managing.add_competition)
    set_competition = _method(managing.set_competition)
    close_competition = _method(managing.close_competition)
    void_competition = _method(managing.void_competition)
    competitions = _method(competition_lists.competitions)
    competition = _method(competition_lists.competition)
    competition_settings = _method(competition_lists.competition_settings)
    competition_name = _method(competition_lists.competition_name)
    competition_names = _method(competition_lists.competition_names)
    front_page = _method(managing.front_page)
    join_competition = _method(entrants.join_competition)
    withdraw_entrant = _method(entrants.withdraw_entrant)
    move_entrant = _method(entrants.move_entrant)
    mark_away = _method(entrants.mark_away)
    positions = _method(reports.positions)
    position_history = _method(reports.position_history)

    # Tournaments
    next_in_competition = _method(cycles.next_in_competition)
    competition_table = _method(tables.competition_table)
    tournament_overview = _method(tournament_overview)
    fixtures = _method(fixture_lists.fixtures)
    count_fixtures = _method(fixture_lists.count_fixtures)
    fixture = _method(fixture_lists.fixture)
    calendar = _method(calendars.calendar)
    calendar_file = _method(calendars.calendar_file)
    edit_fixture = _method(arranging.edit_fixture)
    award_fixture = _method(arranging.award_fixture)
    reopen_fixture = _method(arranging.reopen_fixture)

    # Challenges
    issue_challenge = _method(challenging.issue_challenge)
    accept_challenge = _method(challenging.accept_challenge)
    decline_challenge = _method(challenging.decline_challenge)
    cancel_challenge = _method(challenging.cancel_challenge)
    award_challenge = _method(challenging.award_challenge)
    challenges = _method(reports.challenges)
    targets = _method(targets.targets)

    # Ladders as a visitor sees them
    ladder_overview = _method(overview.ladder_overview)
    places = _method(overview.places)
    open_challenges = _method(awaiting.open_challenges)
    fillable_challenges = _method(awaiting.fillable_challenges)
    challenge_state = _method(awaiting.challenge_state)
    check_result_fits = _method(awaiting.check_result_fits)

    # Notifications
    add_channel = _method(channels.add_channel)
    remove_channel = _method(channels.remove_channel)
    channels = _method(channels.channels)
    try_channels = _method(sending.try_channels)
    send_messages = _method(sending.send_messages)
    keep_sending = _method(sending.keep_sending, catches_up=False)

    # Files
    import_results = _method(importing.import_results)
    import_players = _method(player_lists.import_players)
    export = _method(exporting.export)
    export_rows = _method(exporting.export_rows)

    # Forecasts
    calc = staticmethod(checking(stakes.calc))
    odds = staticmethod(checking(odds.odds))
    predict = _method(predicting.predict)
    suggest = _method(predicting.suggest)
    teams = _method(predicting.teams)
    seed = _method(predicting.seed)
    simulate = _method(simulating.simulate)
    simulate_competition = _method(simulate_competition)
    tune = _method(tuning.tune)
    stats = _method(stats.stats)

    # Trust
    audit = _method(audit_log.audit)
    audit_entry = _method(audit_log.audit_entry)
    matches_of_entries = _method(audit_log.matches_of_entries)
    undo = _method(undoing.undo)
    # These must work on a damaged club, in which catching up could fail.
    verify = _method(verifying.verify, catches_up=False)
    repair = _method(verifying.repair, catches_up=False)
    backup = _method(backups.backup, catches_up=False)
    restore = staticmethod(checking(backups.restore))

    # Results that players enter
    issue_links = _method(links.issue_links)
    revoke_links = _method(links.revoke_links)
    add_organiser = _method(links.add_organiser)
    remove_organiser = _method(links.remove_organiser)
    link_holders = _method(links.link_holders)
    set_address = _method(addresses.set_address)
    visitor = _method(tokens.visitor)
    report_result = _method(reporting.report_result)
    open_results = _method(confirmation.open_results)
    result_state = _method(confirmation.result_state)
    confirm_match = _method(confirmation.confirm_match)
    settle_match = _method(settling.settle_match)
    dispute_match = _method(confirmation.dispute_match)
    withdraw_match = _method(confirmation.withdraw_match)
