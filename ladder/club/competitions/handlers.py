"""The functions that run a competition: one set for challenge ladders, and one for tournaments.

Every format but the ladder is run by the same functions, which ask the format where they differ.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from ladder.club.competitions import drafts, summaries
from ladder.club.competitions.ladder import actions as ladder
from ladder.club.competitions.tournament import entrants, lifecycle, replacements
from ladder.club.core.action import Action, Receipt
from ladder.club.core.view import View
from ladder.formats.catalogue import TOURNAMENT_FORMATS
from ladder.formats.facts import Entrant
from ladder.formats.interface import Options
from ladder.inputs import Side, When
from ladder.messages import Option
from ladder.store.models import Competition

Sentences = list[str]


class Handlers(NamedTuple):
    """The part of each action and report that depends on how a competition is run."""

    start: Callable[[Action, Competition, Sequence[Entrant], Options], tuple[str, Sentences]]
    """Returns what was drawn, as the end of a sentence, and the rules."""
    change_start: Callable[[Action, Competition, When], date]
    change_rules: Callable[[Action, Competition, Options, When | None], tuple[Sentences, Sentences]]
    """Returns the old rules and the new, or neither if they are the same."""
    close: Callable[[Action, Competition, When | None], tuple[int, list[Entrant]]]
    """Returns the moment of closing, and who is first."""
    join: Callable[[Action, Competition, Side, int | None, When | None], Receipt]
    withdraw: Callable[[Action, Competition, Side, bool, When | None], Receipt]
    move: Callable[[Action, Competition, Side, int, When | None], Receipt]
    mark_away: Callable[[Action, Competition, Side, When, When | None], Receipt]
    swap: Callable[[Action, Competition, Sequence[Side]], list[Entrant]]
    replace: Callable[[Action, Competition, Side, Side], Receipt]
    leave_on_retiring: Callable[[Action, Competition, Mapping[int, date]], None]
    """Takes the day on which each retired player left."""
    prepare_merge: Callable[[Action, Competition, int, int, str], None]
    """Takes the old player, the kept one, and the start of a refusal's sentence."""
    summarise: Callable[[View, Competition], summaries.CompetitionRow]
    settings: Callable[[View, Competition], dict[str, object]]
    example_setting: Option


_LADDER = Handlers(
    start=ladder.start,
    change_start=ladder.start_earlier,
    change_rules=ladder.change_rules,
    close=ladder.close,
    join=ladder.join,
    withdraw=ladder.withdraw,
    move=ladder.move,
    swap=ladder.swap,
    replace=ladder.replace,
    mark_away=ladder.mark_away,
    leave_on_retiring=ladder.leave_on_retiring,
    prepare_merge=ladder.check_one_pair,
    summarise=summaries.summarise_ladder,
    settings=summaries.ladder_settings,
    example_setting=Option("reach", 3),
)
_TOURNAMENT = Handlers(
    start=lifecycle.start,
    change_start=lifecycle.start_earlier,
    change_rules=lifecycle.change_rules,
    close=lifecycle.close,
    join=entrants.join,
    withdraw=entrants.withdraw,
    move=entrants.move,
    swap=entrants.swap,
    replace=replacements.replace,
    mark_away=entrants.mark_away,
    leave_on_retiring=entrants.leave_on_retiring,
    prepare_merge=entrants.keep_one_seat,
    summarise=summaries.summarise_tournament,
    settings=summaries.tournament_settings,
    example_setting=Option("name", "NAME"),
)


def handlers_for(competition: Competition) -> Handlers:
    """Return the functions that run a competition. The entrants of every draft change alike."""
    handlers = _TOURNAMENT if competition.kind in TOURNAMENT_FORMATS else _LADDER
    if not competition.is_draft:
        return handlers
    return handlers._replace(
        change_start=drafts.start_on,
        join=drafts.join,
        withdraw=drafts.withdraw,
        move=drafts.move,
        swap=drafts.swap,
        replace=drafts.replace,
        leave_on_retiring=drafts.leave_on_retiring,
        prepare_merge=drafts.keep_one_seat,
    )
