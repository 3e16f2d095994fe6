"""The organiser's actions on any competition as a whole.

`handlers.py` has the part of each that differs between a ladder and a tournament.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Unpack, get_args

from ladder.club.competitions.drafts import begin_draft
from ladder.club.competitions.handlers import handlers_for
from ladder.club.competitions.lookup import (
    EntrantNames,
    check_published,
    find_competition,
    parse_entrant,
)
from ladder.club.competitions.members.entries import (
    ENTRIES_WORDS,
    only_organisers_enter_squads,
    set_open_entries,
    takes_entries,
)
from ladder.club.competitions.members.field_groups import groups_from_field
from ladder.club.competitions.naming import available_name, store_competition
from ladder.club.competitions.options import (
    CompetitionOptions,
    Order,
    check_choice,
    options_given_for,
)
from ladder.club.competitions.qualifiers import Qualifiers, read_qualifiers, store_qualifiers
from ladder.club.competitions.steps import ADD_PLAYER_HINT, add_step, check_may_enter
from ladder.club.competitions.tournament import lifecycle
from ladder.club.competitions.tournament.lifecycle import first_day
from ladder.club.competitions.tournament.ratings import official_details, seeded
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import members_of, read_names, read_retirements, read_squads
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant, Kind
from ladder.formats.interface import Options
from ladder.inputs import ActionOptions, Side, When
from ladder.messages import Command, Option, Words
from ladder.rating.limits import Range
from ladder.rating.moments import day_of
from ladder.store.models import Competition
from ladder.text import counted, listed, name_key


def add_competition(
    club: Session,
    name: str,
    *sides: Side,
    kind: Kind,
    order: Order = "rating",
    on: When | None = None,
    draft: bool = False,
    source: str | None = None,
    top: int | None = None,
    groups_from: str | None = None,
    open_entries: bool | None = None,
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
        qualifiers = _chosen_qualifiers(action, kind, sides, source, top)
        added = store_competition(action, name, kind, day, is_draft=draft)
        squads = read_squads(action)
        entrants = qualifiers.seeds if qualifiers else _starting_entrants(action, kind, sides)
        if "scorecard" in given and not (sides or qualifiers):
            entrants = [(squad,) for squad in squads]
        elif "scorecard" in FORMATS[kind].options and entrants and entrants[0][0] in squads:
            given = {"scorecard": "any", **given}
        are_chosen = bool(sides or qualifiers)
        if open_entries and "scorecard" in given:
            raise only_organisers_enter_squads()
        if open_entries:
            added = set_open_entries(action, added, True)
        if open_entries and draft and not (are_chosen or groups_from):
            entrants = []
            _check_needs_no_count(kind, given)
        else:
            _check_starting_entrants(action, kind, entrants, are_chosen)
        order = "given" if qualifiers else order
        entrants = seeded(
            action, entrants, order, None if day >= action.today else (added.moment, 0)
        )
        _check_has_official_ratings(action, entrants, order)
        if FORMATS[kind].has_boards:
            add_step(action, added, added.moment, "seeding", options={"order": order})
        if groups_from is None:
            drawn, rules = handlers_for(added).start(action, added, entrants, given)
        else:
            groups = groups_from_field(action, kind, groups_from, entrants, are_chosen)
            entrants, given = list(groups), _with_sizes(kind, given, [*groups.values()])
            _check_starting_entrants(action, kind, entrants, are_chosen=True)
            drawn, rules = lifecycle.start(action, added, entrants, given, [*groups.values()])
        if qualifiers:
            store_qualifiers(action, added, qualifiers)
            action.notices += qualifiers.doubts
        noun = "pair" if entrants and len(entrants[0]) > 1 else action.league.terms.player
        noun = "squad" if "scorecard" in given else noun
        size = f", with {counted(len(entrants), noun)}" if entrants else ""
        if draft:
            begin_draft(action, added, has_start=on is not None, has_end="ends" in given)
        did, when = _starting_words(action, added, has_day=on is not None)
        summary = f"{did} the {FORMATS[kind].wording.noun} {added.name}{when}{size}{drawn}."
        return action.finish(summary, after=None if draft else " ".join(rules))


def _starting_words(view: View, added: Competition, has_day: bool) -> tuple[str, str]:
    day = day_of(added.moment)
    if added.is_draft:
        return "Drafted", f" to start on {day}" if has_day else ""
    return ("Drew up", f" to start on {day}") if day > view.today else ("Started", f" on {day}")


def _check_needs_no_count(kind: Kind, given: Options) -> None:
    """Refuse to start without entrants where a rule would be worked out from their number."""
    if FORMATS[kind].has_boards and "rounds" not in given:
        problem = Words("Nobody has entered yet, so say how many {} it has.", Option("rounds"))
        raise LadderError(problem, code="missing")


def _with_sizes(kind: Kind, given: Options, groups: Sequence[int]) -> Options:
    """Add the option that describes groups which are given. A later cycle goes by it."""
    if "groups" in given:
        both = Words("Give {} or {}, not both.", Option("groups"), Option("groups_from"))
        raise LadderError(both, code="conflicting_options")
    sizes = Counter(groups)
    if "groups" in FORMATS[kind].options:
        return {**given, "groups": len(sizes) or 1}
    return {"group_size": max(sizes.values(), default=2), **given}


def _chosen_qualifiers(
    action: Action, kind: Kind, sides: Sequence[Side], source: str | None, top: int | None
) -> Qualifiers | None:
    if source is None and top is not None:
        problem = Words("{} goes with {}.", Option("top"), Option("from"))
        raise LadderError(problem, code="conflicting_options")
    if source is None:
        return None
    if sides:
        problem = Words("Name the entrants, or pass {}, but not both.", Option("from"))
        raise LadderError(problem, code="conflicting_options")
    if top is not None:
        Range(1, 100_000).check_whole(Option("top"), top)
    try:
        check_published(table := find_competition(action, source))
    except LadderError as error:
        error.field = "from"
        raise
    return read_qualifiers(action, table, top, kind)


def _starting_entrants(action: Action, kind: Kind, sides: Sequence[Side]) -> list[Entrant]:
    """Return the sides that are named, or else the league's players."""
    if sides or FORMATS[kind].is_open_to_all:
        return [parse_entrant(action, side, way_out=ADD_PLAYER_HINT) for side in sides]
    players = members_of(action) or read_names(action).keys()
    return [(player,) for player in sorted(players - read_retirements(action).keys())]


def _check_has_official_ratings(action: Action, entrants: Sequence[Entrant], order: Order) -> None:
    details = official_details(action, None, entrants).values() if order == "official" else ()
    if details and not any(own.official_rating for own in details):
        steps = Command("player import"), Command("player edit")
        raise LadderError(
            "None of the entrants has an official rating to be seeded by.",
            Words("To give them theirs, run {} or {}.", *steps),
            code="missing",
            field="order",
        )


def _check_starting_entrants(
    action: Action, kind: Kind, entrants: Sequence[Entrant], are_chosen: bool
) -> None:
    format = FORMATS[kind]
    check_may_enter(action, entrants, may_mix=format.is_open_to_all)
    if len(entrants) < format.fewest_entrants and not format.is_open_to_all:
        raise LadderError(
            f"A {format.wording.noun} needs {format.fewest_words} or more, and this one has "
            f"{len(entrants)}.",
            "Name more."
            if are_chosen
            else Words("Add players first, with {}.", Command("player add")),
            code="too_few",
        )


def set_competition(
    club: Session,
    competition: str,
    *,
    name: str | None = None,
    starts: When | None = None,
    open_entries: bool | None = None,
    on: When | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[CompetitionOptions],
) -> Receipt:
    """Give a `competition` a new `name`, or change the rules that `add_competition` takes."""
    with club.acting("competition set", {"reason": reason, "dry_run": dry_run}) as action:
        stored = find_competition(action, competition)
        handlers, given = handlers_for(stored), options_given_for(stored.kind, options)
        before, after = [], []
        if name is None and starts is None and open_entries is None and not given:
            raise LadderError(
                Words("Give at least one setting, such as {}.", handlers.example_setting),
                code="missing",
            )
        if name is not None and (name := available_name(action, name, stored.id)) != stored.name:
            action.journal.change(
                Competition, [stored.id], rates=False, name=name, key=name_key(name)
            )
            before, after = [f"It is called {stored.name}."], [f"It is called {name}."]
        if open_entries not in (None, takes_entries(stored)):
            set_open_entries(action, stored, bool(open_entries))
            before.append(ENTRIES_WORDS[not open_entries])
            after.append(ENTRIES_WORDS[bool(open_entries)])
        first = day_of(stored.moment)
        if starts is not None and (day := handlers.change_start(action, stored, starts)) != first:
            before.append(f"It starts on {first}.")
            after.append(f"It starts on {day}.")
        if given:
            # It is read again, because its name or its first day may just have changed.
            current = find_competition(action, name or competition)
            old, new = handlers.change_rules(action, current, given, on)
            before += [rule for rule in old if rule not in new]
            if new:
                after += [rule for rule in new if rule not in old] or ["The other rules stay."]
        if not after:
            return action.unchanged(f"{stored.name} already has these settings.")
        summary = f"Changed the settings of {stored.name}."
        return action.finish(summary, " ".join(before) or None, " ".join(after))


def close_competition(
    club: Session, competition: str, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """End a `competition`, now or `on` a day. Its table stays."""
    with club.acting("competition close", acting) as action:
        stored = find_competition(action, competition)
        check_published(stored)
        moment, first = handlers_for(stored).close(action, stored, on)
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
        if stored.is_draft:
            return action.finish(f"Discarded the draft {stored.name}.")
        return action.finish(
            f"Voided {stored.name}. Its matches stay, as friendlies.", "on", "void"
        )
