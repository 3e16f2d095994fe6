"""The organiser's actions on any competition and its entrants.

`handlers.py` has the part of each that differs between a ladder and a tournament.
"""

from collections.abc import Sequence
from datetime import date
from typing import Unpack, get_args

from sqlalchemy import select

from ladder.club.competitions.handlers import HANDLERS
from ladder.club.competitions.lookup import (
    EntrantNames,
    find_competition,
    parse_entrant,
    seeded_by_rating,
)
from ladder.club.competitions.naming import available_name, store_competition
from ladder.club.competitions.options import (
    CompetitionOptions,
    Order,
    check_choice,
    options_given_for,
)
from ladder.club.competitions.steps import ADD_PLAYER_HINT, check_may_enter, joins_and_withdrawals
from ladder.club.competitions.tournament.entrants import mark_tournaments_changed
from ladder.club.competitions.tournament.lifecycle import first_day
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import members_of, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant, Kind, entrant_of
from ladder.inputs import ActionOptions, Side, When
from ladder.messages import Command, Words
from ladder.rating.moments import day_of
from ladder.store.competitions import ENTRANT_COLUMNS
from ladder.store.models import Challenge, Competition, CompetitionStep, Fixture
from ladder.text import counted, listed, name_key


def add_competition(
    club: Session,
    name: str,
    *sides: Side,
    kind: Kind,
    order: Order = "rating",
    on: When | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[CompetitionOptions],
) -> Receipt:
    """Start a competition of this `name` and `kind`, today or `on` a day."""
    check_choice("kind", kind, get_args(Kind))
    check_choice("order", order, get_args(Order))
    given = options_given_for(kind, options)
    with club.acting("competition add", {"reason": reason, "dry_run": dry_run}) as action:
        day = first_day(action, on)
        added = store_competition(action, name, kind, day)
        entrants = _starting_entrants(action, kind, sides)
        if order == "rating":
            point = None if day >= action.today else (added.moment, 0)
            entrants = seeded_by_rating(action, entrants, point)
        drawn, rules = HANDLERS[added.kind].start(action, added, entrants, given)
        noun = "pair" if entrants and len(entrants[0]) > 1 else action.league.terms.player
        size = f", with {counted(len(entrants), noun)}" if entrants else ""
        did = "Drew up" if day > action.today else "Started"
        when = f"to start on {day}" if day > action.today else f"on {day}"
        summary = f"{did} the {FORMATS[kind].wording.noun} {added.name} {when}{size}{drawn}."
        return action.finish(summary, after=" ".join(rules))


def _starting_entrants(action: Action, kind: Kind, sides: Sequence[Side]) -> list[Entrant]:
    """Return the sides that are named, or else the league's players."""
    format = FORMATS[kind]
    if sides or format.is_open_to_all:
        entrants = [parse_entrant(action, side, way_out=ADD_PLAYER_HINT) for side in sides]
    else:
        players = members_of(action) or read_names(action).keys()
        entrants = [(player,) for player in sorted(players - read_retirements(action).keys())]
    check_may_enter(action, entrants, may_mix=format.is_open_to_all)
    if len(entrants) < 2 and not format.is_open_to_all:
        raise LadderError(
            f"A {format.wording.noun} needs two entrants or more, and this one has "
            f"{len(entrants)}.",
            "Name more." if sides else Words("Add players first, with {}.", Command("player add")),
            code="too_few",
        )
    return entrants


def set_competition(
    club: Session,
    competition: str,
    *,
    name: str | None = None,
    starts: When | None = None,
    on: When | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[CompetitionOptions],
) -> Receipt:
    """Give a `competition` a new `name`, or change the rules that `add_competition` takes."""
    with club.acting("competition set", {"reason": reason, "dry_run": dry_run}) as action:
        stored = find_competition(action, competition)
        handlers, given = HANDLERS[stored.kind], options_given_for(stored.kind, options)
        before, after = [], []
        if name is None and starts is None and not given:
            raise LadderError(
                Words("Give at least one setting, such as {}.", handlers.example_setting),
                code="missing",
            )
        if name is not None and (name := available_name(action, name, stored.id)) != stored.name:
            action.journal.change(
                Competition, [stored.id], rates=False, name=name, key=name_key(name)
            )
            before, after = [f"It is called {stored.name}."], [f"It is called {name}."]
        first = day_of(stored.moment)
        if starts is not None and (day := handlers.start_earlier(action, stored, starts)) != first:
            before.append(f"It starts on {first}.")
            after.append(f"It starts on {day}.")
        if given:
            # It is read again, because its name or its first day may just have changed.
            current = find_competition(action, name or competition)
            old, new = handlers.change_rules(action, current, given, on)
            before += [rule for rule in old if rule not in new] or old[-1:]
            after += [rule for rule in new if rule not in old] or new[-1:]
        if not after:
            return action.unchanged(f"{stored.name} already has these settings.")
        summary = f"Changed the settings of {stored.name}."
        return action.finish(summary, " ".join(before), " ".join(after))


def close_competition(
    club: Session, competition: str, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """End a `competition`, now or `on` a day. Its table stays."""
    with club.acting("competition close", acting) as action:
        stored = find_competition(action, competition)
        moment, first = HANDLERS[stored.kind].close(action, stored, on)
        names = EntrantNames(action, first)
        top = f", with {listed(map(names.__getitem__, first), most=4)} first" if first else ""
        return action.finish(f"Closed {stored.name} on {day_of(moment)}{top}.", "open", "closed")


def void_competition(club: Session, competition: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Take back a `competition` that should never have been. Its matches stay, as friendlies."""
    with club.acting("competition void", acting) as action:
        stored = find_competition(action, competition)
        action.journal.change(Competition, [stored.id], voided=True, key=None, is_front_page=False)
        if stored.follows_id:
            # Another cycle may now follow that one, and then this cannot come back.
            action.journal.change(Competition, [stored.follows_id], rates=False)
        return action.finish(
            f"Voided {stored.name}. Its matches stay, as friendlies.", "on", "void"
        )


def join_competition(
    club: Session,
    competition: str,
    side: Side,
    *,
    to: int | None = None,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Enter a `side` in a `competition`, now or `on` a day."""
    with club.acting("competition join", acting) as action:
        stored = find_competition(action, competition)
        return HANDLERS[stored.kind].join(action, stored, side, to, on)


def withdraw_entrant(
    club: Session,
    competition: str,
    side: Side,
    *,
    expunge: bool = False,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Take a `side` out of a `competition`, now or `on` a day."""
    with club.acting("competition withdraw", acting) as action:
        stored = find_competition(action, competition)
        return HANDLERS[stored.kind].withdraw(action, stored, side, expunge, on)


def move_entrant(
    club: Session,
    competition: str,
    side: Side,
    *,
    to: int,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Move a `side` of a `competition` `to` a position, group or seed, now or `on` a day."""
    with club.acting("competition move", acting) as action:
        stored = find_competition(action, competition)
        return HANDLERS[stored.kind].move(action, stored, side, to, on)


def mark_away(
    club: Session,
    competition: str,
    side: Side,
    *,
    until: When,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Keep the place of a side that is away."""
    with club.acting("competition away", acting) as action:
        stored = find_competition(action, competition)
        return HANDLERS[stored.kind].mark_away(action, stored, side, until, on)


def withdraw_retired(action: Action, player: int, day: date) -> None:
    """Take a player who retires out of every competition that is still open."""
    for competition in action.competitions():
        HANDLERS[competition.kind].leave_on_retiring(action, competition, player, day)


def merge_entrants(action: Action, old: int, kept: int) -> None:
    """Give one player's part in every competition to another."""
    names = read_names(action, [old, kept])
    problem = f"{names[min(old, kept)]} and {names[max(old, kept)]} cannot be one player"
    mark_tournaments_changed(action, old)
    for competition in action.competitions():
        if entrant_of((old, kept)) in joins_and_withdrawals(action, competition):
            raise LadderError(
                f"{problem}: they are a pair in {competition.name}.", code="cannot_merge"
            )
        HANDLERS[competition.kind].prepare_merge(action, competition, old, kept, problem)
    columns = [*ENTRANT_COLUMNS, *ENTRANT_COLUMNS.values()]
    for table in (CompetitionStep, Challenge, Fixture):
        for column in (column for column in table.__table__.c if column.name in columns):
            ids = action.connection.scalars(select(table.id).where(column == old)).all()
            action.journal.change(
                table, ids, counts_as="changed", rates=True, **{column.name: kept}
            )
