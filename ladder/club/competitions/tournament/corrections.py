"""The effects of a corrected result on later cup ties, and on the next cycle's groups."""

from sqlalchemy import select

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.tournament.draws import read_for_change, update_draw
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.action import Action
from ladder.formats.catalogue import TOURNAMENT_FORMATS
from ladder.formats.facts import Entrant
from ladder.formats.groups import Finish, cycle_finishes, even_sizes, next_groups
from ladder.messages import Command, Message, Words
from ladder.store.models import Adjustment, Competition, CompetitionMatch, CompetitionStep, Match
from ladder.store.tournaments import StoredTournament
from ladder.text import listed


def follow_corrections(action: Action) -> None:
    """Rewrite what follows from the results that an action changed, unless it has been played."""
    tournaments = action.club_tournaments()
    next_cycles = {cycle.follows_id: cycle for cycle in tournaments}
    with_sequel = [
        tournament
        for tournament in tournaments
        if tournament.id in next_cycles or TOURNAMENT_FORMATS[tournament.kind].winners_advance
    ]
    changed = _changed_competitions(action) if with_sequel else ()
    for competition in (tournament for tournament in with_sequel if tournament.id in changed):
        if next_cycle := next_cycles.get(competition.id):
            _regroup_next_cycle(action, competition, next_cycle)
        else:
            _notice_stale_ties(action, competition)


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


def _notice_stale_ties(action: Action, competition: Competition) -> None:
    """Tell of each tie that was played by other sides than the round before now gives."""
    cup = load_tournament(action, competition)
    for state in cup.states():
        if state.played and not state.follows:
            names, match = EntrantNames(action, state.played.sides), state.played.match
            sides = " v ".join(names[side] for side in state.played.sides)
            stage = cup.format.round_name(
                state.fixture.round or 1, cup.last_round, state.fixture.slot
            )
            action.notices.append(
                Message(
                    f"In {competition.name}, {sides} ({stage.lower()}) no longer follows from the "
                    "round before. It has been played, and stands.",
                    Words("To have it played again, run {}.", Command(f"match void {match}")),
                )
            )


def _regroup_next_cycle(action: Action, earlier: Competition, later: Competition) -> None:
    """Work out a cycle's groups again if the one before it now sends others up or down."""
    cycle = load_tournament(action, later)
    seats = {entrant: seat for entrant, seat in cycle.seats.items() if seat.arrival}
    finishes = cycle_finishes(load_tournament(action, earlier))
    finishes = [finish for finish in finishes if finish.entrant in seats]
    changed = [finish for finish in finishes if finish.direction != seats[finish.entrant].arrival]
    if not changed:
        return
    drawn = {entrant: seat.first_step.place or 1 for entrant, seat in seats.items()}
    known = {finish.entrant for finish in finishes}
    finishes += [
        Finish(entrant, drawn[entrant], "new") for entrant in drawn if entrant not in known
    ]
    groups = next_groups(finishes, even_sizes(len(drawn), max(drawn.values())))
    # The new direction is stored even if nobody moves, so that the notice is given only once.
    for finish in changed:
        step, options = seats[finish.entrant].first_step.id, {"came": finish.direction}
        action.journal.change(CompetitionStep, [step], rates=False, options=options)
    # Someone whom the organiser has moved since stays where they were put.
    moves = {
        entrant: group
        for entrant, group in groups.items()
        if group != drawn[entrant] and seats[entrant].group == drawn[entrant]
    }
    if moves:
        _move_entrants(action, earlier, cycle, moves)


def _move_entrants(
    action: Action, earlier: Competition, cycle: StoredTournament, moves: dict[Entrant, int]
) -> None:
    """Move entrants to other groups, unless one of them has played or the cycle is closed."""
    names = EntrantNames(action, moves)
    where = listed(
        f"{names[entrant]} in {cycle.group_title(group).lower()}"
        for entrant, group in moves.items()
    )
    effect = f"That changes who went up or down from {earlier.name}"
    begun = [names[entrant] for entrant in moves if cycle.has_result(entrant)]
    if begun or cycle.closing:
        why = f"it has results of {listed(begun)}" if begun else "it is closed"
        action.notices.append(
            f"{effect}, and would put {where}. {cycle.name} stays as it is: {why}."
        )
        return
    read_for_change(action, cycle.competition)
    for entrant, group in moves.items():
        seat = cycle.seats[entrant]
        steps = [seat.first_step.id, seat.placed_by]
        action.journal.change(CompetitionStep, steps, rates=False, place=group)
    update_draw(action, cycle, moves)
    action.notices.append(f"{effect}, so {cycle.name} now has {where}.")
