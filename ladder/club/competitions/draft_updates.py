"""What has come in since a draft was drawn, and how the draft would follow it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ladder.club.competitions.drafts import read_seats
from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.qualifiers import (
    Qualifiers,
    qualifiers_then_and_now,
    store_qualifiers,
)
from ladder.club.competitions.steps import NewSeat
from ladder.club.competitions.tournament import cycle_plans
from ladder.club.competitions.tournament.lookup import earlier_cycle_of, load_tournament
from ladder.club.core.action import Action
from ladder.club.core.view import View
from ladder.formats.facts import Entrant
from ladder.store.models import Competition

MOST_CHANGES_LISTED = 30


class DraftUpdate(NamedTuple):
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
        done = (f"{name} is {place}." for name, place in self.places[:MOST_CHANGES_LISTED])
        return " ".join(done) or None


def plan_update(view: View, stored: Competition) -> DraftUpdate:
    """Work out how a draft would change if it were drawn now. Nothing is stored."""
    seats = read_seats(view, stored)
    if earlier := earlier_cycle_of(view, stored):
        return _update_groups(view, earlier, stored, seats)
    if both := qualifiers_then_and_now(view, stored):
        return _update_qualifiers(view, stored, seats, *both)
    return DraftUpdate([], [], seats)


def _update_groups(
    view: View, earlier: Competition, stored: Competition, seats: list[NewSeat]
) -> DraftUpdate:
    cycle, before = load_tournament(view, stored), load_tournament(view, earlier)
    finishes, moves, overruled = cycle_plans.regrouping(view, before, cycle)
    groups = {seat.entrant: seat.group for seat in seats}
    names = EntrantNames(view, [*moves, *overruled])

    def place(entrant: Entrant, group: int | None) -> tuple[str, str]:
        if group is None and entrant in before.sit_outs:
            return names[entrant], "out, having asked to sit this cycle out"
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
    return DraftUpdate(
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
) -> DraftUpdate:
    """Seat those who qualify now. Whoever the organiser has placed or taken out stays so."""
    if then == now.seeds:
        return DraftUpdate([], list(now.doubts), seats)
    staying = [seat for seat in seats if seat.entrant in now.seeds or seat.entrant not in then]
    before = [seat.entrant for seat in seats]
    free = [seat.entrant for seat in staying if not seat.is_moved]
    free += [entrant for entrant in now.seeds if entrant not in then and entrant not in before]
    seeds = {entrant: seed for seed, entrant in enumerate(now.seeds)}
    free.sort(key=lambda entrant: seeds.get(entrant, len(seeds)))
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
    return DraftUpdate(changes, list(now.doubts), updated, mark_as_seen)
