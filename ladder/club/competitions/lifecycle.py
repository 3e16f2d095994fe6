"""Starting, changing and closing competitions."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Unpack, get_args

from ladder.club.competitions.entrant_checks import ADD_THEM, check_may_enter
from ladder.club.competitions.ladder.options import given_options, rule_sentences
from ladder.club.competitions.lookup import (
    EntrantNames,
    entrant_ratings,
    find_competition,
    is_ladder,
    typed_entrant,
)
from ladder.club.competitions.naming import add_named, free_name
from ladder.club.competitions.options import KIND_WORDS, CompetitionOptions, Order, given_for
from ladder.club.competitions.steps import add_step, open_ladder
from ladder.club.competitions.tournament import lifecycle, rule_words
from ladder.club.competitions.tournament.steps import close, reshaping
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import check_has_come
from ladder.club.core.roster import members_of, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Kind
from ladder.formats.positions import LadderRules
from ladder.formats.tables import group_tables
from ladder.inputs import ActionOptions, Side, When
from ladder.messages import Command, Option, Words
from ladder.rating.moments import day_of
from ladder.store.models import Competition
from ladder.text import counted, listed, name_key, numbered, quoted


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
    for option, value, choices in (
        ("kind", kind, get_args(Kind)),
        ("order", order, get_args(Order)),
    ):
        if value not in choices:
            said = "{} must be {}, not {}."
            raise LadderError(
                Words(said, Option(option), listed(choices, "or"), quoted(value)),
                code="invalid_choice",
            )
    given = given_for(kind, options)
    with club.acting("competition add", {"reason": reason, "dry_run": dry_run}) as action:
        day = lifecycle.first_day(action, on)
        added, entrants = add_named(action, name, kind, day), _entrants(action, kind, sides)
        if order == "rating":
            point = None if day >= action.today else (added.moment, 0)
            ratings = entrant_ratings(action, entrants, point)
            entrants.sort(key=lambda entrant: -ratings[entrant])
        if is_ladder(added):
            drawn, rules = "", _start_ladder(action, added, day, entrants, given)
        else:
            tournament = lifecycle.start(action, added, entrants, given)
            drawn, rules = lifecycle.draw_words(tournament), rule_words.rule_sentences(tournament)
        noun = "pair" if entrants and len(entrants[0]) > 1 else action.league.terms.player
        size = f", with {counted(len(entrants), noun)}" if entrants else ""
        did = "Drew up" if day > action.today else "Started"
        when = f"to start on {day}" if day > action.today else f"on {day}"
        summary = f"{did} the {KIND_WORDS[kind]} {added.name} {when}{size}{drawn}."
        return action.finish(summary, after=" ".join(rules))


def _entrants(action: Action, kind: Kind, sides: Sequence[Side]) -> list[Entrant]:
    if sides or kind == "table":
        entrants = [typed_entrant(action, side, way_out=ADD_THEM) for side in sides]
    else:
        players = members_of(action) or read_names(action).keys()
        entrants = [(player,) for player in sorted(players - read_retirements(action).keys())]
    check_may_enter(action, entrants, may_mix=kind == "table")
    if len(entrants) < 2 and kind != "table":
        raise LadderError(
            f"A {KIND_WORDS[kind]} needs two entrants or more, and this one has {len(entrants)}.",
            "Name more." if sides else Words("Add players first, with {}.", Command("player add")),
            code="too_few",
        )
    return entrants


def _start_ladder(
    action: Action, found: Any, day: date, entrants: list[Entrant], given: Mapping[str, Any]
) -> list[str]:
    check_has_come(day, action.today)
    rules = LadderRules()._replace(**given_options(given, LadderRules()))
    add_step(action, found, found.moment, "rules", options=rules._asdict())
    for entrant in entrants:
        add_step(action, found, found.moment, "join", entrant)
    return rule_sentences(rules)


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
        found = find_competition(action, competition)
        given, before, after = given_for(found.kind, options), [], []
        if name is None and starts is None and not given:
            example = Option("reach", 3) if is_ladder(found) else Option("name", "NAME")
            raise LadderError(
                Words("Give at least one setting, such as {}.", example), code="missing"
            )
        if name is not None and (name := free_name(action, name, found.id)) != found.name:
            action.journal.change(
                Competition, [found.id], rates=False, name=name, key=name_key(name)
            )
            before, after = [f"It is called {found.name}."], [f"It is called {name}."]
        if starts is not None:
            if is_ladder(found):
                raise LadderError(
                    "A ladder's first day cannot change.", code="not_applicable", field="starts"
                )
            if (day := lifecycle.start_earlier(action, found, starts)) != day_of(found.moment):
                before.append(f"It starts on {day_of(found.moment)}.")
                after.append(f"It starts on {day}.")
        change = _change_ladder if is_ladder(found) else lifecycle.change_rules
        old, new = (
            change(action, find_competition(action, name or competition), given, on)
            if given
            else ([], [])
        )
        if new:
            before += [each for each in old if each not in new] or [old[-1]]
            after += [each for each in new if each not in old] or [new[-1]]
        if not after:
            return action.unchanged(f"{found.name} already has these settings.")
        summary = f"Changed the settings of {found.name}."
        return action.finish(summary, " ".join(before), " ".join(after))


def _change_ladder(
    action: Action, found: Any, given: Mapping[str, Any], on: When | None
) -> tuple[list[str], list[str]]:
    moment, ladder = open_ladder(action, found, on)
    options = given_options(given, ladder.rules)
    if (rules := ladder.rules._replace(**options)) == ladder.rules:
        return [], []
    add_step(action, found, moment, "rules", options=options)
    return rule_sentences(ladder.rules), rule_sentences(rules)


def close_competition(
    club: Session, competition: str, *, on: When | None = None, **acting: Unpack[ActionOptions]
) -> Receipt:
    """End a `competition`, now or `on` a day. Its table stays."""
    with club.acting("competition close", acting) as action:
        found = find_competition(action, competition)
        if is_ladder(found):
            moment, ladder = open_ladder(action, found, on)
            add_step(action, found, moment, "close")
            if ladder.open:
                action.notices.append(f"That cancels {numbered('challenge', list(ladder.open))}.")
            first = ladder.order[:1]
        else:
            tournament = reshaping(action, found)
            moment, table = close(action, found, tournament, on), group_tables(tournament)[1]
            first = [line.entrant for line in table if line.rank == 1 and line.showings]
        names = EntrantNames(action, first)
        top = f", with {listed((names[each] for each in first), most=4)} first" if first else ""
        return action.finish(f"Closed {found.name} on {day_of(moment)}{top}.", "open", "closed")


def void_competition(club: Session, competition: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Take back a `competition` that should never have been. Its matches stay, as friendlies."""
    with club.acting("competition void", acting) as action:
        found = find_competition(action, competition)
        action.journal.change(Competition, [found.id], voided=True, key=None, is_front_page=False)
        if found.follows_id:
            # Another cycle may now follow that one, and then this cannot come back.
            action.journal.change(Competition, [found.follows_id], rates=False)
        return action.finish(f"Voided {found.name}. Its matches stay, as friendlies.", "on", "void")
