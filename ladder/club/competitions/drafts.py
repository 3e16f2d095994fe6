"""Changing a draft. It keeps no history: each change stores all its seats, and its draw, again."""

import shlex
from collections.abc import Mapping, Sequence
from datetime import date

from ladder.club.competitions.lookup import (
    EntrantNames,
    entrant_name,
    no_groups_or_seeds,
    not_entered,
    parse_entrant,
)
from ladder.club.competitions.naming import reread
from ladder.club.competitions.steps import (
    ADD_ON_JOINING,
    ADD_PLAYER_HINT,
    NewSeat,
    add_joins,
    add_step,
    check_may_enter,
    move_start,
    remove_steps,
    steps_of,
)
from ladder.club.competitions.tournament.cycle_plans import newcomers_groups
from ladder.club.competitions.tournament.draws import date_rounds, is_as_drawn, redraw
from ladder.club.competitions.tournament.lifecycle import first_day
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.competitions.tournament.ratings import latecomers_seed
from ladder.club.core.action import Action, Receipt
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant, entrant_of
from ladder.inputs import Side, When
from ladder.messages import Command, Message, Option, Words
from ladder.rating.limits import Range
from ladder.rating.moments import day_of
from ladder.store.models import Competition, CompetitionStep, JsonObject


def begin_draft(action: Action, draft: Competition, *, has_start: bool, has_end: bool) -> None:
    """Note which of a new draft's days were not given, and so go by the day of publishing."""
    undated = {"start": not has_start, "end": not has_end}
    add_step(action, draft, draft.moment, "undated", options=undated)
    publish = Command(f"competition publish {shlex.quote(draft.name)}")
    action.notices.append(Message("Only organisers see it.", Words("To open it, run {}.", publish)))


def undated_days(view: View, draft: Competition) -> JsonObject:
    """Read whether a draft's "start" and its "end" were left to follow."""
    return next((step.options or {} for step in steps_of(view, draft, "undated")), {})


def start_on(action: Action, draft: Competition, on: When) -> date:
    """Give a draft another first day. Its rounds follow, as does a last day that nobody gave."""
    day, undated = first_day(action, on), undated_days(action, draft)
    if FORMATS[draft.kind].has_challenges and day > action.today:
        problem = "A ladder cannot start on a later day. Publish it when it is to start."
        raise LadderError(problem, code="future_date", field="starts")
    remove_steps(action, draft, "undated")
    add_step(action, draft, draft.moment, "undated", options=undated | {"start": False})
    first_rules = steps_of(action, draft, "rules")[0]
    rules = first_rules.options or {}
    if undated["end"] and "ends" in rules:
        ends = date.fromisoformat(rules["ends"]) + (day - day_of(draft.moment))
        action.journal.change(
            CompetitionStep, [first_rules.id], options=rules | {"ends": str(ends)}
        )
    move_start(action, draft, day)
    if FORMATS[draft.kind].has_fixtures:
        date_rounds(action, load_tournament(action, reread(action, draft.id)))
    return day


def read_seats(view: View, draft: Competition) -> list[NewSeat]:
    """Read a draft's entrants, from the top."""
    return [
        NewSeat(entrant_of((step.player_id, step.partner_id)), step.place, bool(step.options))
        for step in steps_of(view, draft, "join")
    ]


def write_seats(action: Action, draft: Competition, seats: Sequence[NewSeat]) -> None:
    """Store a draft's entrants, and draw it again. Groups close up over one that is empty."""
    groups = sorted({seat.group for seat in seats if seat.group})
    numbers = {group: number for number, group in enumerate(groups, 1)}
    seats = [seat._replace(group=numbers.get(seat.group or 0)) for seat in seats]
    # Each change builds on the last, so they can be undone only in turn.
    action.journal.change(Competition, [draft.id], rates=False)
    remove_steps(action, draft, "join")
    add_joins(action, draft, sorted(seats, key=lambda seat: seat.group or 0))
    if FORMATS[draft.kind].has_fixtures:
        redraw(action, draft)


def _find(view: View, draft: Competition, seats: Sequence[NewSeat], side: Side) -> int:
    """Return the index of a side's seat. One player's name stands for their pair."""
    entrant = parse_entrant(view, side)
    for at, seat in enumerate(seats):
        if set(entrant) <= set(seat.entrant):
            return at
    raise not_entered(view, draft, entrant, view.today)


def _newcomer(
    view: View, draft: Competition, others: Sequence[NewSeat], side: Side, way_out: str
) -> Entrant:
    entrant = parse_entrant(view, side, way_out=way_out)
    present, may_mix = [seat.entrant for seat in others], FORMATS[draft.kind].is_open_to_all
    check_may_enter(view, [entrant], present, may_mix=may_mix)
    return entrant


def _check_no_day_is_given(on: When | None) -> None:
    if on is not None:
        problem = "A draft has not begun, so a change to it takes no {}."
        raise LadderError(Words(problem, Option("on")), code="not_applicable")


def _place(draft: Competition, seats: list[NewSeat], at: int, to: int) -> list[NewSeat]:
    """Return the seats with one in another position, seed or group, which may be a new last one."""
    if FORMATS[draft.kind].placement is None:
        raise no_groups_or_seeds(draft, field="to")
    seat, rest = seats[at]._replace(is_moved=True), seats[:at] + seats[at + 1 :]
    if seat.group is None:
        Range(1, len(seats)).check_whole(Option("to"), to)
        return [*rest[: to - 1], seat, *rest[to - 1 :]]
    Range(1, _last_group(seats) + 1).check_whole(Option("to"), to)
    return [*rest[:at], seat._replace(group=to), *rest[at:]]


def _last_group(seats: Sequence[NewSeat]) -> int:
    return max((seat.group or 1 for seat in seats), default=1)


def _place_words(draft: Competition, seats: Sequence[NewSeat], entrant: Entrant) -> str:
    """Say where an entrant is, as in "box 2" or "seed 5"."""
    format = FORMATS[draft.kind]
    at, seat = next((at, seat) for at, seat in enumerate(seats, 1) if seat.entrant == entrant)
    return f"{format.wording.group} {seat.group}" if seat.group else f"{format.placement} {at}"


def join(
    action: Action, draft: Competition, side: Side, to: int | None, on: When | None
) -> Receipt:
    """Enter a side where it is asked for, or else last, or where its rating puts it."""
    _check_no_day_is_given(on)
    seats, placement = read_seats(action, draft), FORMATS[draft.kind].placement
    entrant, group = _newcomer(action, draft, seats, side, ADD_ON_JOINING), None
    if placement == "group":
        groups = {seat.entrant: seat.group or 1 for seat in seats}
        group = newcomers_groups(action, [entrant], groups, _last_group(seats))[entrant]
    at = len(seats)
    if placement == "seed" and to is None:
        at = (latecomers_seed(action, load_tournament(action, draft), entrant) or at + 1) - 1
    seats.insert(at, NewSeat(entrant, group))
    write_seats(action, draft, seats if to is None else _place(draft, seats, at, to))
    where = f": {_place_words(draft, read_seats(action, draft), entrant)}" if placement else ""
    return action.finish(f"{entrant_name(action, entrant)} joined the draft {draft.name}{where}.")


def withdraw(
    action: Action, draft: Competition, side: Side, expunge: bool, on: When | None
) -> Receipt:
    """Take a side out. It has no results to expunge."""
    _check_no_day_is_given(on)
    seats = read_seats(action, draft)
    name = entrant_name(action, seats.pop(_find(action, draft, seats, side)).entrant)
    write_seats(action, draft, seats)
    return action.finish(f"Took {name} out of the draft {draft.name}.")


def move(action: Action, draft: Competition, side: Side, to: int, on: When | None) -> Receipt:
    """Give a side another position, group or seed."""
    _check_no_day_is_given(on)
    seats = read_seats(action, draft)
    entrant = seats[at := _find(action, draft, seats, side)].entrant
    name, moved = entrant_name(action, entrant), _place(draft, seats, at, to)
    before = _place_words(draft, seats, entrant)
    if before == _place_words(draft, moved, entrant):
        return action.unchanged(f"{name} already has {before} in {draft.name}.")
    write_seats(action, draft, moved)
    after = _place_words(draft, read_seats(action, draft), entrant)
    return action.finish(f"Moved {name} to {after} in the draft {draft.name}.", before, after)


def swap(action: Action, draft: Competition, sides: Sequence[Side]) -> list[Entrant]:
    """Give two sides each other's seat, and return them."""
    seats = read_seats(action, draft)
    places = [_find(action, draft, seats, side) for side in sides]
    entrants = [seats[at].entrant for at in places]
    for at, entrant in zip(places, reversed(entrants), strict=True):
        seats[at] = NewSeat(entrant, seats[at].group, is_moved=True)
    write_seats(action, draft, seats)
    return entrants


def replace(action: Action, draft: Competition, old: Side, new: Side) -> Receipt:
    """Give one side's seat to another."""
    seats = read_seats(action, draft)
    leaver = seats[at := _find(action, draft, seats, old)].entrant
    newcomer = _newcomer(action, draft, seats[:at] + seats[at + 1 :], new, ADD_PLAYER_HINT)
    names = EntrantNames(action, [leaver, newcomer])
    if newcomer == leaver:
        return action.unchanged(f"{names[leaver]} already has that place in {draft.name}.")
    seats[at] = NewSeat(newcomer, seats[at].group, is_moved=True)
    write_seats(action, draft, seats)
    return action.finish(
        f"{names[newcomer]} takes {names[leaver]}'s place in the draft {draft.name}."
    )


def leave_on_retiring(action: Action, draft: Competition, retired: Mapping[int, date]) -> None:
    """Take the players who have retired out of a draft."""
    seats = read_seats(action, draft)
    leaving = [seat for seat in seats if not retired.keys().isdisjoint(seat.entrant)]
    if leaving:
        write_seats(action, draft, [seat for seat in seats if seat not in leaving])
    for seat in leaving:
        action.notices.append(f"{entrant_name(action, seat.entrant)} left the draft {draft.name}.")


def keep_one_seat(action: Action, draft: Competition, old: int, kept: int, problem: str) -> None:
    """Where both players of a merge have a seat, take away that of the one who goes."""
    seats = read_seats(action, draft)
    second = next((seat for seat in seats if old in seat.entrant), None)
    if second and any(kept in seat.entrant for seat in seats):
        write_seats(action, draft, [seat for seat in seats if seat != second])
        name = entrant_name(action, second.entrant)
        action.notices.append(f"The second entry in {draft.name}, as {name}, is taken out.")


def redraw_for_venue(action: Action, player: int) -> None:
    """Draw again each draft of a player whose venue has changed, unless it has been arranged."""
    for draft in action.club_tournaments(with_drafts=True):
        if draft.is_draft and FORMATS[draft.kind].placement == "group":
            seats = read_seats(action, draft)
            is_theirs = any(player in seat.entrant for seat in seats)
            if is_theirs and is_as_drawn(load_tournament(action, draft)):
                write_seats(action, draft, seats)
                action.notices.append(f"The draft {draft.name} has been drawn again.")
