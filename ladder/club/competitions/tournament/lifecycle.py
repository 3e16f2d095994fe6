"""Starting a tournament, and changing its rules."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any
from uuid import uuid4

from sqlalchemy import select

from ladder.club.competitions.steps import add_step
from ladder.club.competitions.tournament.draws import check_size, draw_afresh
from ladder.club.competitions.tournament.lookup import league_ways, tournament_of
from ladder.club.competitions.tournament.options import (
    SHAPE_THE_DRAW,
    check_rules,
    stored_options,
)
from ladder.club.competitions.tournament.rule_words import rule_sentences
from ladder.club.competitions.tournament.steps import add_joins, moment_within, reshaping
from ladder.club.core.action import Action
from ladder.club.core.dates import parse_day
from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Fixture, Kind
from ladder.formats.groups import Way, dealt, group_sizes
from ladder.formats.knockout import is_for_third_place, round_count
from ladder.formats.tournament import GROUPED, Tournament
from ladder.formats.tournament_rules import TournamentRules, rules_for
from ladder.inputs import When
from ladder.messages import Command, Option, Words
from ladder.rating.moments import Phase, day_of, moment_of
from ladder.store.models import Competition, CompetitionStep
from ladder.store.tournaments import add_fixtures, remove_fixtures
from ladder.text import counted

_A_CYCLE = timedelta(28)
_FURTHEST = timedelta(730)


def first_day(action: Action, on: When | None) -> date:
    """Return the day on which a tournament starts. Its fixtures may be drawn up well ahead."""
    day = action.today if on is None else parse_day(action, on, "either way")
    if day > action.today + _FURTHEST:
        raise LadderError(
            f"{day} is more than two years on. Check the year.", code="out_of_range", field="on"
        )
    return day


def start(
    action: Action, found: Any, entrants: Sequence[Entrant], given: Mapping[str, Any]
) -> Tournament:
    """Give a new tournament its rules, its entrants in order of seed, and its fixtures."""
    options = stored_options(action, given)
    if found.kind == "boxes":
        options.setdefault("ends", str(day_of(found.moment) + _A_CYCLE))
    if found.kind == "swiss":
        options.setdefault("rounds", round_count(len(entrants)))
    rules = checked_rules(action, found, options)
    check_enough(options, len(entrants))
    groups: dict[Entrant, int | None] = dict.fromkeys(entrants)
    if found.kind in GROUPED:
        groups |= zip(entrants, dealt(sizes_for(found.kind, rules, len(entrants))), strict=True)
    return open_with(action, found, options, groups, {})


def open_with(
    action: Action,
    found: Any,
    options: Mapping[str, Any],
    groups: Mapping[Entrant, int | None],
    came: Mapping[Entrant, Way],
) -> Tournament:
    """Store a tournament's first facts, and return it."""
    add_step(action, found, found.moment, "rules", options=options)
    add_step(action, found, found.moment, "identity", options={"uuid": uuid4().hex})
    add_joins(action, found, groups, came)
    draw_afresh(action, found)
    tournament = tournament_of(action, found)
    check_dates(found, tournament)
    return tournament


def checked_rules(action: Action, found: Any, options: Mapping[str, Any]) -> TournamentRules:
    """Return the rules that stored options give, unless they do not go together."""
    rules = rules_for(found.kind, options, league_ways(action))
    check_rules(rules)
    return rules


def check_enough(options: Mapping[str, Any], entrants: int) -> None:
    """Refuse options that need more entrants."""
    needs = {}
    if groups := options.get("groups"):
        needs[Option("groups", groups)] = 2 * groups
    if options.get("third_place"):
        needs[Option("third_place")] = 4
    if rounds := options.get("rounds"):
        # With its byes, an odd field lasts as many rounds as it has entrants.
        needs[Option("rounds", rounds)] = rounds if rounds % 2 else rounds + 1
    for option, least in needs.items():
        if entrants < least:
            said = "{} needs {} entrants or more, and there are {}."
            raise LadderError(Words(said, option, least, entrants), code="too_few")


def check_dates(found: Any, tournament: Tournament) -> None:
    """Refuse a last day that comes before the first, or before a round that is drawn for later."""
    rules, first = tournament.rules, day_of(found.moment)
    last = first + timedelta((rules.every or 0) * max(tournament.last_round - 1, 0))
    if rules.ends and rules.ends < last:
        when = f"starts on {first}" if last == first else f"has its last round on {last}"
        raise LadderError(
            f"{found.name} {when}, so it cannot end on {rules.ends}.",
            code="dates_out_of_order",
            field="ends",
        )


def sizes_for(kind: Kind, rules: TournamentRules, entrants: int) -> list[int]:
    """Return the sizes of the groups."""
    groups = math.ceil(entrants / rules.group_size) if kind == "boxes" else rules.groups
    sizes = group_sizes(entrants, groups)
    check_size(sizes, rules.meetings)
    return sizes


def draw_words(tournament: Tournament) -> str:
    """Say what has been drawn, as in " in 3 boxes, and 30 fixtures"."""
    if tournament.kind == "table":
        return ""
    groups = counted(tournament.group_count, "box" if tournament.kind == "boxes" else "division")
    where = f" in {groups}" if tournament.group_count > 1 else ""
    when = " in round 1" if tournament.kind == "swiss" else ""
    return f"{where}, and {counted(len(tournament.fixtures), 'fixture')}{when}"


def change_rules(
    action: Action, found: Any, given: Mapping[str, Any], on: When | None
) -> tuple[list[str], list[str]]:
    """Change a tournament's rules, for all of its results. Return them in words, old and new."""
    if on is not None:
        said = "The rules of {} hold for all its results, so they take no {}."
        raise LadderError(Words(said, found.name, Option("on")), code="not_applicable")
    old, options = reshaping(action, found), stored_options(action, given)
    rules = checked_rules(action, found, old.options | options)
    check_enough(options, len(old.drawn))
    if rules == old.rules:
        return [], []
    changed = {name for name in options if getattr(rules, name) != getattr(old.rules, name)}
    if rules.rounds and rules.rounds < old.last_round:
        raise LadderError(
            f"Round {old.last_round} is already paired.", code="already_begun", field="rounds"
        )
    add_step(action, found, moment_within(action, found, old, None), "rules", options=options)
    if reshaped := changed.intersection(SHAPE_THE_DRAW):
        _draw_again(action, found, old, rules, reshaped)
    elif "third_place" in changed:
        _change_third_place(action, found, tournament_of(action, found))
    new = tournament_of(action, found)
    check_dates(found, new)
    return rule_sentences(old), rule_sentences(new)


def _draw_again(
    action: Action, found: Any, old: Tournament, rules: TournamentRules, changed: set[str]
) -> None:
    if old.is_under_way:
        raise LadderError(
            Words("{} has begun, so {} cannot change.", found.name, Option(min(changed))),
            Words("{} takes it for the next cycle.", Command("competition next"))
            if old.kind in GROUPED
            else "",
            code="already_begun",
        )
    if changed & {"group_size", "groups"}:
        entrants = sorted(old.active, key=lambda each: old.seats[each].group or 0)
        groups = dealt(sizes_for(old.kind, rules, len(entrants)))
        for entrant, group in zip(entrants, groups, strict=True):
            if old.seats[entrant].group != group:
                add_step(action, found, found.moment, "move", entrant, place=group)
        for entrant in set(old.drawn) - set(entrants):
            add_step(action, found, found.moment, "withdraw", entrant, options={"expunge": True})
    draw_afresh(action, found)
    action.notices.append("The fixtures have been drawn again.")


def _change_third_place(action: Action, found: Any, cup: Tournament) -> None:
    if cup.rules.third_place:
        final = max(cup.fixtures, key=lambda each: each.round or 0)
        due = moment_of(day_of(final.due)) if final.due else None
        tie = Fixture(((), ()), round=final.round, slot=1, due=due)
        add_fixtures(action.journal, found.id, [tie])
        return
    for state in cup.states():
        if is_for_third_place(state.fixture, cup.last_round):
            if state.played:
                raise LadderError(
                    "The tie for third place has been played.",
                    code="already_begun",
                    field="third_place",
                )
            remove_fixtures(action.journal, found.id, {state.fixture.id})


def start_earlier(action: Action, found: Any, on: When) -> date:
    """Move a tournament's first day back, so that it takes older results. Fixtures keep theirs."""
    reshaping(action, found)
    day = parse_day(action, on)
    if day > day_of(found.moment):
        raise LadderError(
            f"{found.name} starts on {day_of(found.moment)}, which can only be made earlier.",
            code="dates_out_of_order",
            field="starts",
        )
    moment = moment_of(day, phase=Phase.SEASON)
    firsts = select(CompetitionStep.id).where(
        CompetitionStep.competition_id == found.id, CompetitionStep.moment == found.moment
    )
    ids = action.connection.scalars(firsts).all()
    action.journal.change(CompetitionStep, ids, rates=False, moment=moment)
    action.journal.change(Competition, [found.id], rates=False, moment=moment)
    return day
