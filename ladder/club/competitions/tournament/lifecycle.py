"""Starting a tournament, changing its rules, and closing it."""

from collections.abc import Sequence
from datetime import date, timedelta
from uuid import uuid4

from ladder.club.competitions.options import (
    NEED_A_NEW_DRAW,
    check_scoring,
    stored_options,
)
from ladder.club.competitions.steps import NewSeat, add_closing, add_joins, add_step, move_start
from ladder.club.competitions.swiss.rounds import latest_round, take_back
from ladder.club.competitions.tournament.draws import (
    draw_into_group,
    moment_within,
    read_for_change,
    redraw,
)
from ladder.club.competitions.tournament.lookup import league_defaults, load_tournament
from ladder.club.competitions.tournament.ratings import keep_ratings
from ladder.club.core.action import Action
from ladder.club.core.dates import parse_day
from ladder.errors import LadderError
from ladder.formats.catalogue import TOURNAMENT_FORMATS
from ladder.formats.facts import Entrant
from ladder.formats.groups import groups_by_seed
from ladder.formats.interface import Options, TournamentFormat
from ladder.formats.social.draw import last_round_begun
from ladder.formats.tables import group_tables
from ladder.formats.tournament import Tournament
from ladder.inputs import When
from ladder.messages import Command, Option, Words
from ladder.rating.moments import day_of
from ladder.store.models import Competition
from ladder.store.tournaments import StoredTournament
from ladder.store.tournaments.fixtures import add_fixtures, remove_fixtures
from ladder.text import counted

_KEPT_AT_CLOSING = ("win_points", "draw_points", "tiebreaks", "lowest_wins")
"""The rules that follow the league's settings while a tournament is open."""
_FURTHEST = timedelta(730)


def first_day(action: Action, on: When | None) -> date:
    """Return the day on which a tournament starts. Its fixtures may be drawn up well ahead."""
    day = action.today if on is None else parse_day(action, on, "either way")
    if day > action.today + _FURTHEST:
        raise LadderError(
            f"{day} is more than two years on. Check the year.", code="out_of_range", field="on"
        )
    return day


def playing_day(action: Action, competition: Competition, on: When) -> date:
    """Return the day for a fixture or a round, unless it is before the tournament starts."""
    day, first = first_day(action, on), day_of(competition.moment)
    if day < first:
        raise LadderError(
            f"{competition.name} starts on {first}, after {day}.",
            code="dates_out_of_order",
            field="on",
        )
    return day


def start(
    action: Action,
    competition: Competition,
    entrants: Sequence[Entrant],
    given: Options,
    groups: Sequence[int] = (),
) -> tuple[str, list[str]]:
    """Give a new tournament its rules, its entrants in order of seed, and its fixtures.

    The seeds make the groups, unless each entrant's is given.
    """
    options, day = stored_options(action, given), day_of(competition.moment)
    usual = TOURNAMENT_FORMATS[competition.kind].starting_options(day, len(entrants))
    options |= {name: value for name, value in usual.items() if name not in options}
    format = checked_format(action, competition, options)
    seats = list(map(NewSeat, entrants))
    if entrants:  # A draft that waits for entries is checked when it is published.
        check_enough_entrants(competition, options, len(entrants))
    if entrants and format.placement == "group":
        groups = groups or list(groups_by_seed(format.group_sizes(len(entrants))))
        seats = list(map(NewSeat, entrants, groups))
    tournament = store_tournament(action, competition, options, seats)
    return describe_draw(tournament), tournament.rule_sentences()


def store_tournament(
    action: Action,
    competition: Competition,
    options: Options,
    seats: Sequence[NewSeat],
) -> Tournament:
    """Store a new tournament's rules, entrants and draw, and return it."""
    store_rules_and_seats(action, competition, options, seats)
    redraw(action, competition, is_new=True)
    tournament = load_tournament(action, competition)
    check_dates(tournament)
    return tournament


def store_rules_and_seats(
    action: Action, competition: Competition, options: Options, seats: Sequence[NewSeat]
) -> None:
    """Store all of a new tournament but its draw."""
    add_step(action, competition, competition.moment, "rules", options=options)
    add_step(action, competition, competition.moment, "identity", options={"uuid": uuid4().hex})
    add_joins(action, competition, seats)


def checked_format(action: Action, competition: Competition, options: Options) -> TournamentFormat:
    """Return a competition's format under these stored options, unless they do not go together."""
    format = TOURNAMENT_FORMATS[competition.kind].from_options(options, league_defaults(action))
    check_scoring(format.scoring)
    for tiebreak in format.scoring.tiebreaks:
        if not format.can_use(tiebreak):
            problem = f"The tie-break {tiebreak} is not for a {format.wording.noun}."
            raise LadderError(problem, code="not_applicable", field="tiebreaks")
    if format.skip and not format.every:
        problem = "{} is for rounds that have days, which {} gives them."
        raise LadderError(Words(problem, Option("skip"), Option("every")), code="missing")
    return format


def check_enough_entrants(competition: Competition, options: Options, entrants: int) -> None:
    """Refuse options that need more entrants."""
    needs = {}
    if isinstance(groups := options.get("groups"), int):
        needs[Option("groups", groups)] = 2 * groups
    if options.get("third_place"):
        needs[Option("third_place")] = 4
    rounds = options.get("rounds") if TOURNAMENT_FORMATS[competition.kind].has_boards else None
    if isinstance(rounds, int) and rounds:
        # With its byes, an odd field lasts as many rounds as it has entrants.
        needs[Option("rounds", rounds)] = rounds if rounds % 2 else rounds + 1
    for option, least in needs.items():
        if entrants < least:
            problem = "{} needs {} entrants or more, and there are {}."
            raise LadderError(Words(problem, option, least, entrants), code="too_few")


def check_dates(tournament: StoredTournament) -> None:
    """Refuse a last day that comes before the first, or before a round that is drawn for later."""
    format, first = tournament.format, day_of(tournament.competition.moment)
    last = format.round_days(first, tournament.last_round)[-1] if format.every else first
    if format.ends and format.ends < last:
        when = f"starts on {first}" if last == first else f"has its last round on {last}"
        raise LadderError(
            f"{tournament.name} {when}, so it cannot end on {format.ends}.",
            code="dates_out_of_order",
            field="ends",
        )


def describe_draw(tournament: Tournament) -> str:
    """Say what has been drawn, as in " in 3 boxes, and 30 fixtures"."""
    format, groups = tournament.format, tournament.group_count
    if not format.has_fixtures:
        return ""
    if format.has_courts:
        courts = len({fixture.slot for fixture in tournament.fixtures})
        drawn = "round 1" if tournament.last_round == 1 else counted(tournament.last_round, "round")
        return f", and {drawn} on {counted(courts, 'court')}" if courts else ""
    where = f" in {counted(groups, format.wording.group)}" if groups > 1 else ""
    when = " in round 1" if format.has_boards else ""
    return f"{where}, and {counted(len(tournament.fixtures), 'fixture')}{when}"


def change_rules(
    action: Action, competition: Competition, given: Options, on: When | None
) -> tuple[list[str], list[str]]:
    """Change a tournament's rules, for all of its results. Return them in words, old and new."""
    if on is not None:
        problem = "The rules of {} hold for all its results, so they take no {}."
        raise LadderError(Words(problem, competition.name, Option("on")), code="not_applicable")
    old, options = read_for_change(action, competition), stored_options(action, given)
    format = checked_format(action, competition, old.options | options)
    check_enough_entrants(competition, options, len(old.drawn))
    stops_guessing = old.guesses_old_scores and "scores_are" in options
    if format == old.format and not stops_guessing:
        return [], []
    if (format.scorecard is None) != (old.format.scorecard is None):
        problem = Words("{} is for squads, and {} has none.", Option("scorecard"), old.name)
        raise LadderError(problem, code="not_applicable")
    last = last_round_begun(old) if format.has_courts else old.with_draft_round().last_round
    if format.rounds and format.rounds < last:
        raise LadderError(f"Round {last} is already paired.", code="already_begun", field="rounds")
    moment = moment_within(action, old, None)
    add_step(action, competition, moment, "rules", options=options)
    before, after = old.format.settings(), format.settings()
    if changed := {name for name in NEED_A_NEW_DRAW if before.get(name) != after.get(name)}:
        _redraw_for_rules(action, old, format, changed)
    elif format.has_courts and before | {"total": None} != after | {"total": None}:
        redraw(action, competition)
    else:
        added, removed = format.amend_draw(old)
        add_fixtures(action.journal, competition.id, added)
        remove_fixtures(action.journal, competition.id, removed)
    new = load_tournament(action, competition)
    check_dates(new)
    if stops_guessing:
        action.notices.append("Every stored score is now read that way, and none is guessed at.")
    return old.rule_sentences(), new.rule_sentences()


def _redraw_for_rules(
    action: Action, old: StoredTournament, format: TournamentFormat, changed: set[str]
) -> None:
    competition, start = old.competition, old.competition.moment
    if old.is_under_way:
        raise LadderError(
            Words("{} has begun, so {} cannot change.", old.name, Option(min(changed))),
            Words("{} takes it for the next cycle.", Command("competition next"))
            if format.draws_next == "cycle"
            else "",
            Words(
                "{} moves a round, with the later ones or without.",
                Command("competition reschedule"),
            )
            if changed <= {"every", "skip"}
            else "",
            code="already_begun",
        )
    if changed & {"group_size", "groups"}:
        entrants = sorted(old.active, key=lambda entrant: old.seats[entrant].group or 0)
        groups = groups_by_seed(format.group_sizes(len(entrants)))
        for entrant, group in zip(entrants, groups, strict=True):
            if old.seats[entrant].group != group:
                draw_into_group(action, old.seats[entrant], group)
        for entrant in set(old.drawn) - set(entrants):
            add_step(action, competition, start, "withdraw", entrant, options={"expunge": True})
    redraw(action, competition)
    action.notices.append("The fixtures have been drawn again.")


def start_earlier(action: Action, competition: Competition, on: When) -> date:
    """Move a tournament's first day back, so that it takes older results. No fixture moves."""
    read_for_change(action, competition)
    day, first = parse_day(action, on), day_of(competition.moment)
    if day > first:
        raise LadderError(
            f"{competition.name} starts on {first}, which can only be made earlier.",
            code="dates_out_of_order",
            field="starts",
        )
    move_start(action, competition, day)
    return day


def close(action: Action, competition: Competition, on: When | None) -> tuple[int, list[Entrant]]:
    """Close a tournament. Return the moment, and who is first in its top group."""
    tournament = read_for_change(action, competition)
    moment = store_closing(action, tournament, on)
    table = group_tables(tournament)[1]
    return moment, [line.entrant for line in table if line.rank == 1 and line.results]


def store_closing(action: Action, tournament: StoredTournament, on: When | None) -> int:
    """Store the step that closes a tournament, and return its moment."""
    moment = moment_within(action, tournament, on)
    if late := [played for played in tournament.results if played.moment > moment]:
        last = f"match {late[-1].match}" if late[-1].match else f"fixture {late[-1].fixture}"
        raise LadderError(
            f"{tournament.name} cannot close before {last}, which was played on "
            f"{day_of(late[-1].moment)}.",
            code="dates_out_of_order",
            field="on",
        )
    scoring = tournament.format.scoring._asdict()
    kept = {name: scoring[name] for name in _KEPT_AT_CLOSING}
    add_closing(action, tournament.competition, moment, kept)
    keep_ratings(action, tournament, moment)
    if tournament.draft_round and (draft := latest_round(tournament)):
        take_back(action, tournament, draft)
        action.notices.append(f"The draft of round {draft.number} is discarded.")
    states = tournament.states()
    if unplayed := sum(state.status in ("open", "pending") for state in states):
        action.notices.append(
            f"{unplayed:,} of the {len(states):,} fixtures of {tournament.name} had no result. "
            "One that was played before it closed can still be entered, with its day."
        )
    if not all(played.counts for played in tournament.results):
        action.notices.append("The results that wait to be confirmed will still count in it.")
    return moment
