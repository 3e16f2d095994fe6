"""Drawing the next round of a Swiss, or starting the next cycle of boxes or divisions."""

import calendar
import re
import shlex
from datetime import date
from typing import NamedTuple, Unpack

from ladder.club.competitions.drafts import begin_draft
from ladder.club.competitions.lookup import (
    EntrantNames,
    check_published,
    league_competitions,
)
from ladder.club.competitions.members.entries import returning_after, set_open_entries
from ladder.club.competitions.naming import store_competition
from ladder.club.competitions.options import TournamentOptions, options_given_for, stored_options
from ladder.club.competitions.social.next_round import draw_next_round
from ladder.club.competitions.steps import NewSeat, add_step
from ladder.club.competitions.swiss.actions import pair_next_round
from ladder.club.competitions.tournament.cycle_plans import (
    planned_groups,
    present_finishes,
    store_finishes,
)
from ladder.club.competitions.tournament.draws import read_for_change
from ladder.club.competitions.tournament.lifecycle import (
    check_enough_entrants,
    checked_format,
    describe_draw,
    first_day,
    store_closing,
    store_tournament,
)
from ladder.club.competitions.tournament.lookup import (
    find_tournament,
    load_tournament,
    next_cycle_of,
)
from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.formats.catalogue import TOURNAMENT_FORMATS
from ladder.formats.facts import Entrant
from ladder.formats.interface import Options
from ladder.formats.promotion import Finish
from ladder.formats.tournament import Direction
from ladder.inputs import When, check_keywords
from ladder.messages import Command, Words
from ladder.rating.moments import day_of
from ladder.store.models import Competition
from ladder.store.tournaments import StoredTournament
from ladder.text import LONGEST_NAME, counted, listed, name_key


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
    draft: bool = False,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[TournamentOptions],
) -> Continued:
    """Pair the next round of a Swiss, or start the next cycle of boxes or divisions."""
    check_keywords(options, TournamentOptions)
    with club.acting("competition next", {"reason": reason, "dry_run": dry_run}) as action:
        current = find_tournament(action, competition)
        check_published(current)
        format, given = TOURNAMENT_FORMATS[current.kind], options_given_for(current.kind, options)
        if format.draws_next == "cycle":
            return _next_cycle(action, current, name, on, given, draft)
        noun = format.wording.noun
        if format.draws_next is None:
            why = "its winners go on by themselves" if format.winners_advance else f"it is a {noun}"
            raise LadderError(
                f"{current.name} has no next round to draw: {why}.", code="not_applicable"
            )
        if name is not None or given:
            raise LadderError(
                f"A new round of a {noun} takes no name or rules.",
                Words("{} changes those.", Command("competition set")),
                code="conflicting_options",
            )
        draw = draw_next_round if format.has_courts else pair_next_round
        number, summary = draw(action, current, on, draft)
        answer = current.name, number
        return Continued(*answer, action.finish(summary, answer=answer))


def _next_cycle(
    action: Action,
    competition: Competition,
    name: str | None,
    on: When | None,
    given: Options,
    is_draft: bool,
) -> Continued:
    _check_has_no_sequel(action, competition)
    old, day = read_for_change(action, competition, even_if_closed=True), first_day(action, on)
    check_may_follow(old, day)
    options = _carried_options(old, day) | stored_options(action, given)
    format, finishes = checked_format(action, competition, options), present_finishes(action, old)
    check_enough_entrants(competition, {"groups": given.get("groups", 1)}, len(finishes))
    groups = planned_groups(old, format, finishes)
    name = name or _next_name(action, competition.name)
    closed = "" if is_draft else close_for_sequel(action, old, day)
    new = store_competition(action, name, competition.kind, day, competition.id, is_draft)
    if competition.open_entries:
        new = set_open_entries(action, new, True)
    seats = [NewSeat(entrant, group) for entrant, group in groups.items()]
    cycle = store_tournament(action, new, options, seats)
    store_finishes(action, new, finishes)
    size = f"with {counted(len(groups), 'entrant')}{describe_draw(cycle)}"
    if is_draft:
        begin_draft(action, new, has_start=on is not None, has_end="ends" in given)
        summary = f"Drafted {new.name}, {size}."
        _resting(action, old, new)
    else:
        hand_over(action, old, new)
        summary = f"{closed}Started {new.name} on {day}, {size}."
    movements = _describe_movements(action, finishes, groups)
    receipt = action.finish(summary, after=movements, answer=[new.name, None])
    return Continued(new.name, None, receipt)


def _check_has_no_sequel(action: Action, competition: Competition) -> None:
    if not (later := next_cycle_of(action, competition, with_drafts=True)):
        return
    name = shlex.quote(later.name)
    remedy = Words("To go on from that, run {}.", Command(f"competition next {name}"))
    if later.is_draft:
        steps = Command(f"competition publish {name}"), Command(f"competition void {name}")
        remedy = Words("It is a draft: to open it, run {}, or to discard it, run {}.", *steps)
    problem = f"{later.name} already follows {competition.name}."
    raise LadderError(problem, remedy, code="already_done")


def check_may_follow(old: StoredTournament, day: date) -> None:
    """Refuse a cycle that would start before the one that it follows had started, or closed."""
    first = day_of(old.closing.moment if old.closing else old.competition.moment)
    if day < first:
        problem = f"{old.name} {'closed' if old.closing else 'starts'} on {first}"
        raise LadderError(
            f"{problem}, so the next cycle cannot start on {day}.",
            code="dates_out_of_order",
            field="on",
        )


def close_for_sequel(action: Action, old: StoredTournament, day: date) -> str:
    """Close a cycle now, or on the next one's first day if that is past. Say so, if it was open."""
    if old.closing:
        return ""
    store_closing(action, old, day if day < action.today else None)
    return f"Closed {old.name}. "


def hand_over(action: Action, earlier: StoredTournament, later: Competition) -> None:
    """Give a new cycle the front page if the one before had it, and a list of those who sit out."""
    if earlier.competition.is_front_page:
        action.journal.change(
            Competition, [earlier.competition.id], rates=False, is_front_page=False
        )
        action.journal.change(Competition, [later.id], rates=False, is_front_page=True)
    for entrant in _resting(action, earlier, later):
        add_step(action, later, later.moment, "join", entrant)


def _resting(action: Action, earlier: StoredTournament, later: Competition) -> list[Entrant]:
    """Return those who sit a new cycle out, and name them on the receipt."""
    if not earlier.sit_outs:
        return []
    if resting := returning_after(action, earlier, load_tournament(action, later)):
        names = listed(map(EntrantNames(action, resting).__getitem__, resting), most=30)
        action.notices.append(f"Sitting out {later.name}, and back for the cycle after: {names}.")
    return resting


def _carried_options(old: StoredTournament, day: date) -> dict[str, object]:
    """Return a cycle's rules for the next one, which starts on this day and lasts as long."""
    options, format = dict(old.options), old.format
    if format.ends:
        options["ends"] = str(day + (format.ends - day_of(old.competition.moment)))
    if format.skip:
        options["skip"] = [[str(first), str(last)] for first, last in format.skip if last >= day]
    if "groups" in format.options:
        options["groups"] = old.group_count
    return options


def _describe_movements(action: Action, finishes: list[Finish], groups: dict[Entrant, int]) -> str:
    names, bottom = EntrantNames(action, groups), max(groups.values())
    moved: dict[Direction, list[str]] = {"up": [], "down": [], "new": [], "stays": []}
    for finish in finishes:
        moved[finish.direction_to(groups[finish.entrant], bottom)].append(names[finish.entrant])
    del moved["stays"]
    sentences = (f"{label.title()}: {listed(who, most=30)}." for label, who in moved.items() if who)
    return " ".join(sentences) or "Nobody changes group."


def _next_name(action: Action, name: str) -> str:
    """Count on from a name until one is free: Boxes 2 after Boxes, and 2026/27 after 2025/26."""

    def plus_one(digits: re.Match[str]) -> str:
        return str(int(digits[0]) + 1).zfill(len(digits[0]))

    taken = {name_key(other.name) for other in league_competitions(action, with_drafts=True)}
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
