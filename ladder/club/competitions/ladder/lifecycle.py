"""Starting a challenge ladder, changing its rules, and closing it."""

from collections.abc import Sequence
from datetime import date

from ladder.club.competitions.ladder.options import checked_ladder_options
from ladder.club.competitions.steps import add_step, open_ladder
from ladder.club.core.action import Action
from ladder.club.core.dates import check_not_after_today
from ladder.errors import LadderError
from ladder.formats.facts import Entrant
from ladder.formats.interface import Options
from ladder.formats.ladder import rule_sentences
from ladder.formats.positions import LadderRules
from ladder.inputs import When
from ladder.rating.moments import day_of
from ladder.store.models import Competition
from ladder.text import numbered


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
    add_step(action, competition, moment, "close")
    if ladder.open:
        action.notices.append(f"That cancels {numbered('challenge', list(ladder.open))}.")
    return moment, ladder.order[:1]
