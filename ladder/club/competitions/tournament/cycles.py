"""What comes next: a round of a Swiss, or a cycle of boxes or divisions."""

import calendar
import re
import shlex
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, NamedTuple, Unpack

from ladder.club.competitions.lookup import EntrantNames, entrant_ratings, own_competitions
from ladder.club.competitions.naming import add_named
from ladder.club.competitions.options import given_for
from ladder.club.competitions.tournament.draws import add_bye, present_on, swiss_round
from ladder.club.competitions.tournament.lifecycle import (
    check_enough,
    checked_rules,
    draw_words,
    first_day,
    open_with,
    sizes_for,
)
from ladder.club.competitions.tournament.lookup import find_tournament, successor_of
from ladder.club.competitions.tournament.options import TournamentOptions, stored_options
from ladder.club.competitions.tournament.steps import close, moment_within, reshaping
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import read_retirements
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.formats.facts import Entrant
from ladder.formats.groups import Finish, Way, dealt, next_groups
from ladder.formats.tables import group_tables
from ladder.formats.tournament import GROUPED, Tournament
from ladder.inputs import When, check_keywords
from ladder.messages import Command, Option, Words
from ladder.rating.moments import day_of, moment_of
from ladder.store.models import Competition, Fixture
from ladder.store.tournaments import add_fixtures
from ladder.text import LONGEST_NAME, counted, listed, name_key, numbered


class Continued(NamedTuple):
    """The competition to play in now, and for a Swiss its new round."""

    competition: str
    round: int | None
    receipt: Receipt


def next_in_competition(
    club: Session,
    competition: str,
    name: str | None = None,
    *,
    on: When | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[TournamentOptions],
) -> Continued:
    """Pair the next round of a Swiss, or start the next cycle of boxes or divisions."""
    check_keywords(options, TournamentOptions)
    with club.acting("competition next", {"reason": reason, "dry_run": dry_run}) as action:
        found = find_tournament(action, competition)
        given = given_for(found.kind, options)
        if found.kind in GROUPED:
            return _next_cycle(action, found, name, on, given)
        if found.kind != "swiss":
            why = "its winners go on by themselves" if found.kind == "knockout" else "it is a table"
            raise LadderError(
                f"{found.name} has no next round to draw: {why}.", code="not_applicable"
            )
        if name is not None or given:
            raise LadderError(
                "A new round of a Swiss takes no name or rules.",
                Words("{} changes those.", Command("competition set")),
                code="conflicting_options",
            )
        return _next_round(action, found, on)


def _next_round(action: Action, found: Any, on: When | None) -> Continued:
    swiss = reshaping(action, found)
    rules, last = swiss.rules, swiss.last_round
    _check_all_settled(found, swiss)
    if last >= (rules.rounds or 0):
        raise LadderError(
            f"{found.name} has had its {counted(last, 'round')}.",
            Words("To end it, run {}.", Command("competition close")),
            Words("For one more, first set {}.", Option("rounds", last + 1)),
            code="already_done",
        )
    day = None if on is None else first_day(action, on)
    if day and day < day_of(found.moment):
        raise LadderError(
            f"{found.name} started on {day_of(found.moment)}, after {day}.",
            code="dates_out_of_order",
            field="on",
        )
    if day is None and rules.every and last:
        latest = max(each.due or found.moment for each in swiss.fixtures if each.round == last)
        day = day_of(latest) + timedelta(rules.every)
    fixtures = swiss_round(found, swiss, day or action.today)
    action.journal.use(Fixture, [each.id for each in swiss.fixtures])
    due = moment_of(day) if day else None
    add_fixtures(action.journal, found.id, [each._replace(due=due) for each in fixtures])
    moment = moment_within(action, found, swiss, day if day and day < action.today else None)
    add_bye(action, found, present_on(swiss, day or action.today), fixtures, moment)
    summary = (
        f"Paired round {last + 1} of {rules.rounds} in {found.name}{f', for {day}' * bool(day)}."
    )
    return Continued(found.name, last + 1, action.finish(summary))


def _check_all_settled(found: Any, swiss: Tournament) -> None:
    states = swiss.states()
    if missing := [each.fixture.id for each in states if each.status == "open"]:
        raise LadderError(
            f"{found.name} has no result yet for {numbered('fixture', missing, most=10)}.",
            Words("Record it, or give a walkover with {}.", Command("fixture award")),
            code="results_outstanding",
        )
    if waiting := [each.played.match for each in states if each.played and not each.is_settled]:
        raise LadderError(
            f"In {found.name}, nobody has confirmed {numbered('match', waiting, most=10)}.",
            Words("{} makes a result count.", Command("match confirm")),
            code="results_outstanding",
        )


def _next_cycle(
    action: Action, found: Any, name: str | None, on: When | None, given: Mapping[str, Any]
) -> Continued:
    if later := successor_of(action, found):
        go_on = Command(f"competition next {shlex.quote(later.name)}")
        raise LadderError(
            f"{later.name} already follows {found.name}.",
            Words("To go on from that, run {}.", go_on),
            code="already_done",
        )
    old, day = reshaping(action, found, even_if_closed=True), first_day(action, on)
    first = day_of(old.closing.moment if old.closing else found.moment)
    if day < first:
        said = f"{found.name} {'closed' if old.closing else 'starts'} on {first}"
        raise LadderError(
            f"{said}, so the next cycle cannot start on {day}.",
            code="dates_out_of_order",
            field="on",
        )
    if not old.closing:
        close(action, found, old, day if day < action.today else None)
    options = dict(old.options)
    if old.rules.ends:
        options["ends"] = str(day + (old.rules.ends - day_of(found.moment)))
    options |= stored_options(action, given)
    rules = checked_rules(action, found, options)

    retired = read_retirements(action).keys()
    finishes = [each for each in finishes_of(old) if retired.isdisjoint(each.entrant)]
    joining = [each for each in old.waiting if retired.isdisjoint(each)]
    check_enough({"groups": rules.groups}, len(finishes) + len(joining))
    sizes = sizes_for(found.kind, rules, len(finishes) + len(joining))
    finishes += _seated_by_rating(action, finishes, joining, sizes)
    groups, came = next_groups(finishes, sizes), {each.entrant: each.way for each in finishes}

    new = add_named(action, name or _next_name(action, found.name), found.kind, day, found.id)
    if found.is_front_page:
        action.journal.change(Competition, [found.id], rates=False, is_front_page=False)
        action.journal.change(Competition, [new.id], rates=False, is_front_page=True)
    cycle = open_with(action, new, options, groups, came)
    summary = (
        f"{'' if old.closing else f'Closed {found.name}. '}Started {new.name} on {day}, with "
        f"{counted(len(groups), 'entrant')}{draw_words(cycle)}."
    )
    receipt = action.finish(summary, after=_movement_words(action, finishes, groups))
    return Continued(new.name, None, receipt)


def finishes_of(cycle: Tournament) -> list[Finish]:
    """Return how those who stay in ended a cycle, in the order of its tables."""
    staying, is_lone = set(cycle.active), cycle.group_count == 1
    return [
        Finish(line.entrant, group, "stays" if is_lone else line.zone or "stays", line.has_played)
        for group, table in group_tables(cycle).items()
        for line in table
        if line.entrant in staying
    ]


def _seated_by_rating(
    action: Action, finishes: list[Finish], joining: list[Entrant], sizes: list[int]
) -> list[Finish]:
    """Give each newcomer the group that they would have if everyone were seeded by rating."""
    everyone = [*(each.entrant for each in finishes), *joining]
    ratings = entrant_ratings(action, everyone)
    seeded = zip(sorted(everyone, key=lambda each: -ratings[each]), dealt(sizes), strict=True)
    return [Finish(entrant, group, "new") for entrant, group in seeded if entrant in joining]


def _movement_words(action: Action, finishes: list[Finish], groups: dict[Entrant, int]) -> str:
    names = EntrantNames(action, groups)
    moved: dict[Way, list[str]] = {"up": [], "down": [], "new": []}
    for each in finishes:
        if each.way == "new":
            moved["new"].append(names[each.entrant])
        elif groups[each.entrant] != each.group:
            moved["up" if groups[each.entrant] < each.group else "down"].append(names[each.entrant])
    said = (f"{way.title()}: {listed(who, most=30)}." for way, who in moved.items() if who)
    return " ".join(said) or "Nobody changes group."


def _next_name(action: Action, name: str) -> str:
    """Count on from a name until one is free: Boxes 2 after Boxes, and 2026/27 after 2025/26."""

    def plus_one(digits: re.Match[str]) -> str:
        return str(int(digits[0]) + 1).zfill(len(digits[0]))

    taken = {name_key(each.name) for each in own_competitions(action)}
    if (month := _next_month(name)) and name_key(month) not in taken:
        return month
    while name_key(name) in taken:
        if end := re.search(r"(?:[0-9]{4}[/–-])?[0-9]{1,4}$", name):
            name = name[: end.start()] + re.sub("[0-9]+", plus_one, end[0])
        else:
            name = f"{name[: LONGEST_NAME - 5]} 2"
    return name


def _next_month(name: str) -> str | None:
    """Move on a name that ends in a month: January 2027 after December 2026."""
    months = calendar.month_name[1:]
    if not (end := re.search(rf"\b({'|'.join(months)})(?: ([0-9]{{4}}))?$", name)):
        return None
    years, month = divmod(months.index(end[1]) + 1, len(months))
    year = f" {int(end[2]) + years}" if end[2] else ""
    return name[: end.start()] + months[month] + year
