"""Whether members may enter a competition by themselves, and who sits out a cycle."""

from ladder.club.competitions.naming import reread
from ladder.club.competitions.steps import add_step, is_for_squads, steps_of
from ladder.club.core.action import Action
from ladder.club.core.roster import read_retirements
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant, entrant_of
from ladder.formats.tournament import Tournament
from ladder.store.models import Competition, CompetitionStep

ENTRIES_WORDS = {
    True: "Members may enter and leave it by themselves.",
    False: "Only organisers change its entrants.",
}


def takes_entries(competition: Competition) -> bool:
    """Whether members may enter and leave. They never redraw a cup or a Swiss that is published."""
    return competition.open_entries and not _is_drawn_for_good(competition)


def _is_drawn_for_good(competition: Competition) -> bool:
    return FORMATS[competition.kind].placement == "seed" and not competition.is_draft


def only_organisers_enter_squads() -> LadderError:
    problem = "Members enter only themselves, so an organiser enters the squads."
    return LadderError(problem, code="not_applicable", field="open_entries")


def set_open_entries(action: Action, competition: Competition, is_open: bool) -> Competition:
    """Open a competition for entries, or close it to them, and return it."""
    if is_open and _is_drawn_for_good(competition):
        raise LadderError(
            f"A {FORMATS[competition.kind].wording.noun} takes entries only while it is a draft.",
            code="not_applicable",
            field="open_entries",
        )
    if is_open and is_for_squads(action, competition):
        raise only_organisers_enter_squads()
    action.journal.change(Competition, [competition.id], rates=False, open_entries=is_open)
    return reread(action, competition.id)


def sitting_out(tournament: Tournament) -> list[Entrant]:
    """Return those of a cycle who sit out the next one."""
    staying = (*tournament.active, *tournament.waiting) if tournament.sit_outs else ()
    return [entrant for entrant in staying if entrant in tournament.sit_outs]


def set_sitting_out(
    action: Action, cycle: Competition, entrant: Entrant, moment: int, sits_out: bool
) -> None:
    """Store whether an entrant sits out the cycle after this one."""
    theirs = (step.id for step in steps_of(action, cycle, "sit out") if _entrant(step) == entrant)
    action.journal.remove(CompetitionStep, theirs)
    if sits_out:
        add_step(action, cycle, moment, "sit out", entrant)


def _entrant(step: CompetitionStep) -> Entrant:
    return entrant_of((step.player_id, step.partner_id))


def returning_after(view: View, earlier: Tournament, later: Tournament) -> list[Entrant]:
    """Return those who sit out a new cycle, and so wait for the one after it."""
    gone = read_retirements(view).keys() | {player for side in later.seats for player in side}
    return [entrant for entrant in sitting_out(earlier) if gone.isdisjoint(entrant)]
