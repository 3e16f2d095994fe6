"""The organiser's actions on a challenge ladder and its entrants, as `handlers.py` lists them."""

from collections.abc import Mapping, Sequence
from datetime import date

from ladder.club.competitions.lookup import (
    entrant_name,
    find_entrant,
    ladder_now,
    no_fixtures_to_hand_over,
    parse_entrant,
)
from ladder.club.competitions.options import checked_ladder_options
from ladder.club.competitions.steps import (
    ADD_ON_JOINING,
    add_closing,
    add_step,
    check_may_enter,
    joins_and_withdrawals,
    last_day_away,
    open_ladder,
    rely_on,
)
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import check_not_after_today, moment_for
from ladder.club.core.phrases import ordinal
from ladder.errors import LadderError
from ladder.formats.facts import Entrant
from ladder.formats.interface import Options
from ladder.formats.ladder import rule_sentences
from ladder.formats.positions import Ladder, LadderRules
from ladder.inputs import Side, When
from ladder.messages import Command, Option, Words
from ladder.rating.limits import Range
from ladder.rating.moments import day_of, end_of
from ladder.store.models import Competition, CompetitionStep


def start(
    action: Action, competition: Competition, entrants: Sequence[Entrant], given: Options
) -> tuple[str, list[str]]:
    """Give a new ladder its rules, and its entrants from the top. Nothing is drawn."""
    check_not_after_today(day_of(competition.moment), action.today)
    rules = LadderRules()._replace(**checked_ladder_options(given, LadderRules()))
    add_step(action, competition, competition.moment, "rules", options=rules._asdict())
    for entrant in entrants:
        add_step(action, competition, competition.moment, "join", entrant)
    return "", rule_sentences(rules)


def start_earlier(action: Action, competition: Competition, on: When) -> date:
    """Refuse to move a ladder's first day."""
    raise LadderError("A ladder's first day cannot change.", code="not_applicable", field="starts")


def change_rules(
    action: Action, competition: Competition, given: Options, on: When | None
) -> tuple[list[str], list[str]]:
    """Change a ladder's rules, from now or from a day."""
    moment, ladder = open_ladder(action, competition, on)
    options = checked_ladder_options(given, ladder.rules)
    if (rules := ladder.rules._replace(**options)) == ladder.rules:
        return [], []
    add_step(action, competition, moment, "rules", options=options)
    return rule_sentences(ladder.rules), rule_sentences(rules)


def close(action: Action, competition: Competition, on: When | None) -> tuple[int, list[Entrant]]:
    """Close a ladder, which cancels its open challenges."""
    moment, ladder = open_ladder(action, competition, on)
    add_closing(action, competition, moment)
    return moment, ladder.order[:1]


def join(
    action: Action, competition: Competition, side: Side, to: int | None, on: When | None
) -> Receipt:
    """Enter a side, at the bottom or in a position."""
    moment, ladder = open_ladder(action, competition, on)
    entrant = parse_entrant(action, side, way_out=ADD_ON_JOINING)
    later = [other for other in ladder_now(action, competition).order if other not in ladder.seats]
    # Joining earlier than before is a correction, but a second pair is a second place.
    check_may_enter(action, [entrant], ladder.order)
    check_may_enter(action, [entrant], [other for other in later if other != entrant])
    last = len(ladder.order) + 1
    if to is not None:
        Range(1, last).check_whole(Option("to"), to)
    # A backdated join replaces a later one, so that one withdrawal is still enough.
    steps = joins_and_withdrawals(action, competition, entrant).get(entrant, [])
    if (since := [step for step in steps if step.moment > moment]) and since[0].kind == "join":
        action.journal.remove(CompetitionStep, [since[0].id])
    rely_on(action, competition, [entrant])
    add_step(action, competition, moment, "join", entrant, place=to)
    name = entrant_name(action, entrant)
    return action.finish(f"{name} joined {competition.name} in {ordinal(to or last)} place.")


def withdraw(
    action: Action, competition: Competition, side: Side, expunge: bool, on: When | None
) -> Receipt:
    """Take a side out. Those below close up."""
    if expunge:
        said = "{} is for a table of points. On a ladder, the places that were won stay won."
        raise LadderError(Words(said, Option("expunge")), code="not_applicable")
    moment, ladder = open_ladder(action, competition, on)
    entrant = find_entrant(action, competition, ladder, side)
    _leave(action, competition, ladder, entrant, moment)
    name, position = entrant_name(action, entrant), ordinal(ladder.position(entrant))
    return action.finish(f"{name} left {competition.name} from {position} place.")


def _leave(
    action: Action, competition: Competition, ladder: Ladder, entrant: Entrant, moment: int
) -> None:
    rely_on(action, competition, [entrant])
    for _ in range(ladder.seats[entrant].entries):
        add_step(action, competition, moment, "withdraw", entrant)


def leave_on_retiring(
    action: Action, competition: Competition, retired: Mapping[int, date]
) -> None:
    """Take the players who have retired off a ladder."""
    view = action.in_league(competition.league_id)
    ladder = ladder_now(view, competition)
    for entrant in ladder.order:
        if day := min((retired[player] for player in entrant if player in retired), default=None):
            joined = joins_and_withdrawals(view, competition)[entrant][-1].moment
            last_in_day = moment_for(view, None if day == view.today else day).moment
            _leave(action, competition, ladder, entrant, max(joined, last_in_day))
            action.notices.append(f"{entrant_name(action, entrant)} left {competition.name}.")


def move(action: Action, competition: Competition, side: Side, to: int, on: When | None) -> Receipt:
    """Put a side in another position."""
    moment, ladder = open_ladder(action, competition, on)
    entrant = find_entrant(action, competition, ladder, side)
    Range(1, len(ladder.order)).check_whole(Option("to"), to)
    name = entrant_name(action, entrant)
    before, after = ordinal(ladder.position(entrant)), ordinal(to)
    if before == after:
        return action.unchanged(f"{name} is already {after} in {competition.name}.")
    rely_on(action, competition, [entrant])
    add_step(action, competition, moment, "move", entrant, place=to)
    return action.finish(f"Moved {name} to {after} in {competition.name}.", before, after)


def swap(action: Action, competition: Competition, sides: Sequence[Side]) -> list[Entrant]:
    """Give two sides each other's position, and return them."""
    moment, ladder = open_ladder(action, competition, None)
    entrants = [find_entrant(action, competition, ladder, side) for side in sides]
    rely_on(action, competition, entrants)
    for entrant, other in zip(entrants, reversed(entrants), strict=True):
        add_step(action, competition, moment, "move", entrant, place=ladder.position(other))
    return entrants


def replace(action: Action, competition: Competition, old: Side, new: Side) -> Receipt:
    """Refuse to hand over fixtures, of which a ladder has none."""
    raise no_fixtures_to_hand_over(competition)


def mark_away(
    action: Action, competition: Competition, side: Side, until: When, on: When | None
) -> Receipt:
    """Keep a side's place while it cannot play."""
    moment, ladder = open_ladder(action, competition, on)
    entrant = find_entrant(action, competition, ladder, side)
    name, day = entrant_name(action, entrant), day_of(moment)
    last = last_day_away(action, name, until, day, ladder.is_away(entrant))
    rely_on(action, competition, [entrant])
    add_step(action, competition, moment, "away", entrant, until=end_of(last))
    if last < day:
        return action.finish(f"{name} is back in {competition.name}.")
    return action.finish(f"{name} is away from {competition.name} until {last}.")


def check_one_pair(
    action: Action, competition: Competition, old: int, kept: int, problem: str
) -> None:
    """Refuse to merge two players who have different partners on a ladder."""
    view, players = action.in_league(competition.league_id), {old, kept}
    pairs = [set(pair) for pair in ladder_now(view, competition).order if players & set(pair)]
    if len({frozenset(pair - players) for pair in pairs}) > 1:
        raise LadderError(
            f"{problem}: they are in two pairs of {competition.name}.",
            Words("Take one out first, with {}.", Command("competition withdraw")),
            code="cannot_merge",
        )
