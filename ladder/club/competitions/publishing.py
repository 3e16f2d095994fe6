"""Showing a draft, with why each entrant is where they are, and publishing it."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Literal, NamedTuple, Unpack

from ladder.club.competitions.drafts import read_seats, start_on, undated_days, write_seats
from ladder.club.competitions.handlers import handlers_for
from ladder.club.competitions.lookup import (
    EntrantNames,
    entrant_ratings,
    find_among,
    find_competition,
    league_competitions,
)
from ladder.club.competitions.naming import reread
from ladder.club.competitions.qualifiers import (
    Qualifiers,
    qualifiers_then_and_now,
    store_qualifiers,
)
from ladder.club.competitions.steps import NewSeat, remove_steps
from ladder.club.competitions.summaries import CompetitionRow
from ladder.club.competitions.tournament import cycle_plans
from ladder.club.competitions.tournament.breaches import clash_notices
from ladder.club.competitions.tournament.cycles import (
    check_may_follow,
    close_for_sequel,
    pass_front_page,
)
from ladder.club.competitions.tournament.draws import read_for_change
from ladder.club.competitions.tournament.lifecycle import check_dates, check_enough_entrants
from ladder.club.competitions.tournament.lookup import earlier_cycle_of, load_tournament
from ladder.club.core.action import Action, Receipt
from ladder.club.core.phrases import ordinal
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import Column
from ladder.errors import LadderError
from ladder.files.write.reports import Rating
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant
from ladder.formats.promotion import Finish
from ladder.formats.tournament_breaches import breaches_of
from ladder.inputs import ActionOptions
from ladder.messages import Command, Option, Words
from ladder.rating.moments import day_of
from ladder.store.models import Competition
from ladder.text import counted, numbered

Arrival = Literal["up", "down", "stayed", "new"]
_MOST_CHANGES_LISTED = 30


class DraftRow(NamedTuple):
    """An entrant of a draft."""

    group: int
    seed: int
    """Their place from the top of the whole draw."""
    player: str
    rating: Rating
    arrival: Arrival | None
    """How they come from the cycle before, if there is one."""
    why: str | None
    """Why they are there, in words. It is None for someone who is simply seeded there."""

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("#", "seed"),
            Column("Player", "player", "name"),
            Column("Rating", "rating", places=0),
            Column("Why", "why", "words"),
        ]


class Draft(NamedTuple):
    """A competition that only organisers see yet."""

    about: CompetitionRow
    rows: list[DraftRow]
    changes: list[str]
    """What would be different if it were drawn now, a sentence for each entrant."""
    notices: list[str]
    """What else to know before publishing it."""
    starts_when_published: bool
    follows: str | None
    """The cycle that publishing it closes."""


class _Update(NamedTuple):
    """How a draft would change to follow the competition that it was drawn from."""

    places: list[tuple[str, str]]
    """Each entrant whom it concerns, and where they would be."""
    notices: list[str]
    seats: list[NewSeat]
    mark_as_seen: Callable[[Action], None] = lambda action: None

    @property
    def changes(self) -> list[str]:
        return [f"{name} would be {place}." for name, place in self.places]

    @property
    def done_words(self) -> str | None:
        """The changes, as a receipt says them once they are made."""
        done = (f"{name} is {place}." for name, place in self.places[:_MOST_CHANGES_LISTED])
        return " ".join(done) or None


def draft(club: Session, name: str | None = None) -> Draft:
    """Show the draft of this `name`, or the league's only one."""
    club.require("organiser")
    with club.reading() as view:
        stored = _find_draft(view, name)
        seats, update = read_seats(view, stored), _update_for(view, stored)
        notices = update.notices + _too_small(stored, seats)
        if FORMATS[stored.kind].has_fixtures:
            tournament = load_tournament(view, stored)
            notices += clash_notices(view, tournament, breaches_of(tournament))
        earlier = earlier_cycle_of(view, stored)
        return Draft(
            handlers_for(stored).summarise(view, stored),
            _rows(view, stored, seats),
            update.changes,
            notices,
            undated_days(view, stored)["start"],
            earlier.name if earlier else None,
        )


def _find_draft(view: View, name: str | None) -> Competition:
    if name is None:
        drafts = [row for row in league_competitions(view, with_drafts=True) if row.is_draft]
        return find_among(view, drafts, None, "draft", "")
    if not (stored := find_competition(view, name)).is_draft:
        problem = f"{stored.name} is published already."
        raise LadderError(problem, code="already_done", field="competition")
    return stored


def _rows(view: View, stored: Competition, seats: list[NewSeat]) -> list[DraftRow]:
    entrants = [seat.entrant for seat in seats]
    names, ratings = EntrantNames(view, entrants), entrant_ratings(view, entrants)
    finishes = {finish.entrant: finish for finish in cycle_plans.read_finishes(view, stored)}
    both = qualifiers_then_and_now(view, stored)
    places, rows = both[1].places if both else {}, []
    noun = FORMATS[stored.kind].wording.group
    for seed, (entrant, group, is_moved) in enumerate(seats, 1):
        arrival, why = None, None
        if finishes:
            finish = finishes.get(entrant, Finish(entrant, 1, "new"))
            arrival, why = _arrival(finish, group or 1, seats[-1].group or 1, noun)
        elif entrant in places:
            why = f"{ordinal(places[entrant][0])} in {places[entrant][1]}"
        if is_moved:
            why = f"{why}; placed by hand" if why else "Placed by hand"
        rows.append(DraftRow(group or 1, seed, names[entrant], ratings[entrant], arrival, why))
    return rows


def _arrival(finish: Finish, group: int, bottom: int, noun: str) -> tuple[Arrival, str]:
    direction = finish.direction_to(group, bottom)
    if direction == "new":
        return "new", "New"
    place = f"{ordinal(finish.line + 1)} in {noun} {finish.group}"
    place += "" if finish.has_played else ", without playing"
    if direction == "stays":
        was_to_go = finish.direction in ("up", "down")
        return "stayed", f"Stayed, {'though ' * was_to_go}{place}"
    return direction, f"{direction.capitalize()}, from {place}"


def _too_small(stored: Competition, seats: list[NewSeat]) -> list[str]:
    """Say what has too few entrants to be played."""
    format, sizes = FORMATS[stored.kind], Counter(seat.group for seat in seats)
    if len(seats) < 2:
        return [] if format.is_open_to_all else [f"{stored.name} needs two entrants or more."]
    lone = (group for group, size in sizes.items() if size < 2)
    return [f"{format.wording.group.capitalize()} {group} has only one entrant." for group in lone]


def _update_for(view: View, stored: Competition) -> _Update:
    seats = read_seats(view, stored)
    if earlier := earlier_cycle_of(view, stored):
        return _update_groups(view, earlier, stored, seats)
    if both := qualifiers_then_and_now(view, stored):
        return _update_qualifiers(view, stored, seats, *both)
    return _Update([], [], seats)


def _update_groups(
    view: View, earlier: Competition, stored: Competition, seats: list[NewSeat]
) -> _Update:
    cycle = load_tournament(view, stored)
    finishes, moves, overruled = cycle_plans.regrouping(view, load_tournament(view, earlier), cycle)
    groups = {seat.entrant: seat.group for seat in seats}
    names = EntrantNames(view, [*moves, *overruled])

    def place(entrant: Entrant, group: int | None) -> tuple[str, str]:
        if group is None:
            return names[entrant], f"out, having left {earlier.name}"
        title = cycle.group_title(group).lower()
        if (now := groups.get(entrant)) is None:
            return names[entrant], f"in {title}, having joined {earlier.name}"
        return names[entrant], f"in {title}, not {cycle.group_title(now).lower()}"

    updated = [seat._replace(group=moves.get(seat.entrant, seat.group)) for seat in seats]
    updated += [
        NewSeat(entrant, group) for entrant, group in moves.items() if entrant not in groups
    ]
    return _Update(
        [place(*move) for move in moves.items()],
        [
            "{} would be {}, but stays where they were put.".format(*place(*move))
            for move in overruled.items()
        ],
        [seat for seat in updated if seat.group],
        partial(cycle_plans.store_finishes, cycle=stored, finishes=finishes),
    )


def _update_qualifiers(
    view: View, stored: Competition, seats: list[NewSeat], then: list[Entrant], now: Qualifiers
) -> _Update:
    """Seat those who qualify now. Whoever the organiser has placed or taken out stays so."""
    if then == now.seeds:
        return _Update([], list(now.doubts), seats)
    staying = [seat for seat in seats if seat.entrant in now.seeds or seat.entrant not in then]
    before = [seat.entrant for seat in seats]
    free = [seat.entrant for seat in staying if not seat.is_moved]
    free += [entrant for entrant in now.seeds if entrant not in then and entrant not in before]
    free.sort(key=lambda entrant: [*now.seeds, entrant].index(entrant))
    groups = [seat.group for seat in seats if not seat.is_moved]
    groups += [seats[-1].group if seats else None] * len(free)
    updated = list(map(NewSeat, free, groups))
    for seat in (seat for seat in staying if seat.is_moved):
        updated.insert(seats.index(seat), seat)
    after = [seat.entrant for seat in updated]
    names = EntrantNames(view, [*before, *after])
    changes = [(names[entrant], "out") for entrant in before if entrant not in after]
    for seed, entrant in enumerate(after, 1):
        if entrant not in before:
            changes.append((names[entrant], f"in, as seed {seed}"))
        elif (was := before.index(entrant) + 1) != seed:
            changes.append((names[entrant], f"seed {seed}, not {was}"))
    mark_as_seen = partial(store_qualifiers, competition=stored, qualifiers=now)
    return _Update(changes, list(now.doubts), updated, mark_as_seen)


def redraw_draft(club: Session, competition: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Make a draft follow what has come in since it was drawn. It stays a draft."""
    with club.acting("competition redraw", acting) as action:
        stored = _find_draft(action, competition)
        update = _update_for(action, stored)
        if not update.changes:
            return action.unchanged(f"Nothing that has come in changes {stored.name}.")
        write_seats(action, stored, update.seats)
        update.mark_as_seen(action)
        action.notices += update.notices
        return action.finish(
            f"Brought the draft {stored.name} up to date.", after=update.done_words
        )


def publish_competition(
    club: Session,
    competition: str,
    *,
    redraw: bool = False,
    keep: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Open a draft, and close the cycle before it."""
    if redraw and keep:
        both = Words("Give {} or {}, not both.", Option("redraw"), Option("keep"))
        raise LadderError(both, code="conflicting_options")
    with club.acting("competition publish", acting) as action:
        stored = _find_draft(action, competition)
        update = _update_for(action, stored)
        if update.changes and not (redraw or keep):
            raise _out_of_date(stored, update.changes)
        if update.changes and redraw:
            write_seats(action, stored, update.seats)
        update.mark_as_seen(action)
        action.notices += update.notices
        if undated_days(action, stored)["start"]:
            start_on(action, stored, action.today)
        stored = reread(action, stored.id)
        day, seats = day_of(stored.moment), read_seats(action, stored)
        _check_may_open(action, stored, seats)
        closed = _close_earlier_cycle(action, stored, day)
        remove_steps(action, stored, "undated")
        # It counts as added, so that this cannot be undone from under a result or a challenge.
        action.journal.change(Competition, [stored.id], counts_as="added", is_draft=False)
        when = f"which {'started' if day < action.today else 'starts'} on {day}"
        summary = f"{closed}Published {stored.name}, {when}, with {counted(len(seats), 'entrant')}."
        return action.finish(summary, after=update.done_words if redraw else None)


def _out_of_date(stored: Competition, changes: list[str]) -> LadderError:
    lines = changes[:_MOST_CHANGES_LISTED]
    lines += [f"And {len(changes) - len(lines):,} more."] * (len(changes) > len(lines))
    return LadderError(
        f"What has come in since {stored.name} was drafted would change it:\n  "
        + "\n  ".join(lines),
        Words("\nTo publish it with these changes, pass {}.", Option("redraw")),
        Words("To publish it as it is, pass {}.", Option("keep")),
        Words("To make them and look again, run {}.", Command("competition redraw")),
        code="stale",
    )


def _check_may_open(action: Action, stored: Competition, seats: list[NewSeat]) -> None:
    if problems := _too_small(stored, seats):
        steps = Command("competition move"), Command("competition join")
        raise LadderError(" ".join(problems), Words("Run {} or {}.", *steps), code="too_few")
    if FORMATS[stored.kind].has_fixtures:
        tournament = load_tournament(action, stored)
        check_enough_entrants(tournament.options | {"groups": 1}, len(seats))
        check_dates(tournament)
        early = [row.id for row in tournament.fixtures if row.due and row.due < stored.moment]
        if early:
            raise LadderError(
                f"{stored.name} would start on {day_of(stored.moment)}, after "
                f"{numbered('fixture', early)}.",
                Words(
                    "To give a later day, run {} or {}.",
                    *map(Command, ("competition reschedule", "fixture edit")),
                ),
                code="dates_out_of_order",
            )


def _close_earlier_cycle(action: Action, stored: Competition, day: date) -> str:
    if not (earlier := earlier_cycle_of(action, stored)):
        return ""
    old = read_for_change(action, earlier, even_if_closed=True)
    check_may_follow(old, day)
    pass_front_page(action, earlier, stored)
    # It stayed open while this was a draft, and may have had results since this one's first day.
    last_result = max((day_of(played.moment) for played in old.results), default=day)
    return close_for_sequel(action, old, max(day, last_result))
