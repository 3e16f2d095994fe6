"""What a correction means for what came after it: later cup ties, and the next cycle's groups."""

from typing import Any

from sqlalchemy import select

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.tournament.cycles import finishes_of
from ladder.club.competitions.tournament.draws import regroup
from ladder.club.competitions.tournament.entrants import has_played
from ladder.club.competitions.tournament.lookup import (
    group_title,
    round_title,
    successor_of,
    tournament_of,
)
from ladder.club.competitions.tournament.steps import reshaping
from ladder.club.core.action import Action
from ladder.formats.facts import Entrant
from ladder.formats.groups import Finish, group_sizes, next_groups
from ladder.formats.tournament import Tournament
from ladder.messages import Command, Message, Words
from ladder.store.competitions import read_competitions
from ladder.store.models import Adjustment, Competition, CompetitionMatch, CompetitionStep, Match
from ladder.text import listed


def follow_corrections(action: Action) -> None:
    """Rewrite what follows from the results that an action changed, unless it has been played."""
    followed = select(Competition.follows_id).where(~Competition.voided).correlate(None)
    has_sequel = (Competition.kind == "knockout") | Competition.id.in_(followed)
    if not (candidates := read_competitions(action.connection, has_sequel)):
        return
    changed = _changed_competitions(action)
    for found in (each for each in candidates if each.id in changed):
        if found.kind == "knockout":
            _check_ties(action, found)
        else:
            _reseat(action, found, successor_of(action, found))


def _changed_competitions(action: Action) -> set[int]:
    journal, changed = action.journal, set[int]()
    for written, key, table in (
        (Match, CompetitionMatch.match_id, CompetitionMatch),
        (CompetitionMatch, CompetitionMatch.match_id, CompetitionMatch),
        (CompetitionStep, CompetitionStep.id, CompetitionStep),
        (Adjustment, Adjustment.id, Adjustment),
    ):
        for first, last in journal.written(written):
            query = select(table.competition_id).where(key.between(first, last)).distinct()
            changed.update(action.connection.scalars(query))
        if written is table:
            changed.update(journal.earlier_values(table, "competition_id").values())
    # A cycle that an undo brings back has missed the corrections made meanwhile.
    for first, last in journal.written(Competition) if action.name == "undo" else ():
        earlier = select(Competition.follows_id).where(Competition.id.between(first, last))
        changed.update(filter(None, action.connection.scalars(earlier)))
    return changed


def _check_ties(action: Action, found: Any) -> None:
    cup = tournament_of(action, found)
    for state in cup.states():
        if state.played and not state.follows:
            names, match = EntrantNames(action, state.played.sides), state.played.match
            stage = round_title("knockout", state.fixture, cup.last_round) or ""
            action.notices.append(
                Message(
                    f"In {found.name}, {' v '.join(names[each] for each in state.played.sides)} "
                    f"({stage.lower()}) no longer follows from the round before. It has been "
                    "played, and stands.",
                    Words("To have it played again, run {}.", Command(f"match void {match}")),
                )
            )


def _reseat(action: Action, earlier: Any, found: Any) -> None:
    """Seat a cycle again if the one before it now sends others up or down."""
    cycle = tournament_of(action, found)
    firsts = {each: seat for each, seat in cycle.seats.items() if seat.came}
    finishes = [
        each for each in finishes_of(tournament_of(action, earlier)) if each.entrant in firsts
    ]
    if not (changed := [each for each in finishes if each.way != firsts[each.entrant].came]):
        return
    drawn = {each: seat.first_step.place or 1 for each, seat in firsts.items()}
    known = {each.entrant for each in finishes}
    finishes += [Finish(each, group, "new") for each, group in drawn.items() if each not in known]
    groups = next_groups(finishes, group_sizes(len(drawn), max(drawn.values())))
    # Noting the new outcome is what keeps the same thing from being said again.
    for each in changed:
        step = firsts[each.entrant].first_step.id
        action.journal.change(CompetitionStep, [step], rates=False, options={"came": each.way})
    # Someone whom the organiser has moved since stays where they were put.
    moves = {
        each: group
        for each, group in groups.items()
        if group != drawn[each] and cycle.seats[each].group == drawn[each]
    }
    if moves:
        _move(action, earlier, found, cycle, moves)


def _move(
    action: Action, earlier: Any, found: Any, cycle: Tournament, moves: dict[Entrant, int]
) -> None:
    names = EntrantNames(action, moves)
    where = listed(
        f"{names[each]} in {group_title(cycle, group).lower()}" for each, group in moves.items()
    )
    said = f"That changes who went up or down from {earlier.name}"
    begun = [names[each] for each in moves if has_played(cycle, each)]
    if begun or cycle.closing:
        why = f"it has results of {listed(begun)}" if begun else "it is closed"
        action.notices.append(f"{said}, and would put {where}. {found.name} stays as it is: {why}.")
        return
    reshaping(action, found)
    for entrant, group in moves.items():
        seat = cycle.seats[entrant]
        steps = [seat.first_step.id, seat.placed_by]
        action.journal.change(CompetitionStep, steps, rates=False, place=group)
    regroup(action, found, cycle, moves)
    action.notices.append(f"{said}, so {found.name} now has {where}.")
