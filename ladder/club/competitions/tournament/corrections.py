"""What follows from a change in a tournament: its breaches, and the draws that rest on it."""

from sqlalchemy import select
from sqlalchemy.orm import InstrumentedAttribute

from ladder.club.competitions.lookup import EntrantNames, closing_moments
from ladder.club.competitions.qualifiers import qualifiers_then_and_now, store_qualifiers
from ladder.club.competitions.tournament.breaches import settle_tournament_breaches
from ladder.club.competitions.tournament.cycle_plans import regrouping, store_finishes
from ladder.club.competitions.tournament.draws import draw_into_group, read_for_change, update_draw
from ladder.club.competitions.tournament.lookup import load_tournament, next_cycle_of
from ladder.club.core.action import Action
from ladder.formats.facts import Entrant
from ladder.formats.promotion import cycle_finishes
from ladder.messages import Command, Message, Words
from ladder.store.conditions import among
from ladder.store.models import (
    Adjustment,
    Competition,
    CompetitionMatch,
    CompetitionStep,
    Fixture,
    Match,
    Player,
)
from ladder.store.tournaments import StoredTournament, fresh_outline
from ladder.store.tournaments.outlines import store_outline
from ladder.text import listed


def follow_corrections(action: Action) -> None:
    """Rewrite what follows from the facts that an action changed, unless it has been played."""
    changed, tournaments = _changed_competitions(action), action.club_tournaments(with_drafts=True)
    # A new venue can clash in any open tournament, and a merged player be on two squads' cards.
    everywhere = _has_changed(action, Player.venue) or _has_changed(action, Player.merged_into_id)
    closed = closing_moments(action) if everywhere else {}
    for competition in tournaments:
        if competition.id in changed or (everywhere and competition.id not in closed):
            tournament = load_tournament(action, competition)
            store_outline(action.connection, competition.id, tournament.outline())
            settle_tournament_breaches(action, tournament)
            if later := next_cycle_of(action, competition):
                _regroup_next_cycle(action, tournament, later)
    if changed:
        _notice_other_qualifiers(action, changed)


def _has_changed(action: Action, column: InstrumentedAttribute[object]) -> bool:
    """Whether the action has given a player another value in this column."""
    before = action.journal.earlier_values(Player, column.key)
    now = dict(action.rows(select(Player.id, column).where(*among(Player.id, before))))
    return any(now.get(player) != value for player, value in before.items())


def _changed_competitions(action: Action) -> set[int]:
    journal, changed = action.journal, set[int]()
    for written, key, table in (
        (Match, CompetitionMatch.match_id, CompetitionMatch),
        (CompetitionMatch, CompetitionMatch.match_id, CompetitionMatch),
        (CompetitionStep, CompetitionStep.id, CompetitionStep),
        (Adjustment, Adjustment.id, Adjustment),
        (Fixture, Fixture.id, Fixture),
    ):
        for first, last in journal.written(written):
            query = select(table.competition_id).where(key.between(first, last)).distinct()
            changed.update(action.connection.scalars(query))
        if written is table:
            changed.update(journal.earlier_values(table, "competition_id").values())
    for first, last in journal.written(Competition):
        own = select(Competition.id, Competition.follows_id)
        for number, follows in action.rows(own.where(Competition.id.between(first, last))):
            # A cycle that an undo brings back has missed the corrections made meanwhile.
            changed.update([number, follows] if follows and action.name == "undo" else [number])
    return changed


def _notice_other_qualifiers(action: Action, changed: set[int]) -> None:
    """Say if others would now qualify for an open competition, which stays as it was drawn."""
    sources = select(CompetitionStep.competition_id, CompetitionStep.options).where(
        CompetitionStep.competition_id.in_(select(Competition.id).filter_by(follows_id=None)),
        CompetitionStep.kind == "source",
    )
    fed = {
        number for number, kept in action.rows(sources) if kept and kept["competition"] in changed
    }
    if not fed:
        return
    closed = closing_moments(action)
    for competition in action.competitions():
        if competition.id not in fed or competition.id in closed:
            continue
        both = qualifiers_then_and_now(action.in_league(competition.league_id), competition)
        if not both:
            continue
        then, now = both
        if new := [entrant for entrant in now.seeds if entrant not in then]:
            store_qualifiers(action, competition, now)
            names = EntrantNames(action, new)
            action.notices.append(
                Message(
                    f"{listed(map(names.__getitem__, new), most=10)} would now qualify for "
                    f"{competition.name}, which stays as it was drawn.",
                    Words("To hand over a place, run {}.", Command("competition replace")),
                )
            )


def _regroup_next_cycle(action: Action, earlier: StoredTournament, later: Competition) -> None:
    """Work out a cycle's groups again if the one before it now sends others up or down."""
    cycle = load_tournament(action, later)
    if any(seat.arrival for seat in cycle.seats.values()):
        _notice_other_directions(action, earlier, cycle)
        return
    finishes, moves, overruled = regrouping(action, earlier, cycle)
    if moves or overruled:  # They are stored even if nobody moves, so that this is said only once.
        store_finishes(action, later, finishes)
    last = cycle.group_count
    within = {entrant: min(group or last, last) for entrant, group in moves.items()}
    within = {side: group for side, group in within.items() if group != cycle.seats[side].group}
    if within:
        _move_entrants(action, earlier.competition, cycle, within)
    if overruled:
        names = EntrantNames(action, overruled)
        action.notices.append(
            f"In {later.name}, that would also move {listed(map(names.__getitem__, overruled))}, "
            "whom you have placed yourself."
        )


def _notice_other_directions(
    action: Action, earlier: StoredTournament, cycle: StoredTournament
) -> None:
    """Say who now ends otherwise, where 0.2.0 drew the next cycle by rules that are gone."""
    changed = [
        (seat, finish)
        for finish in cycle_finishes(earlier)
        if (seat := cycle.seats.get(finish.entrant))
        and seat.arrival not in (None, finish.direction)
    ]
    names, ends = EntrantNames(action, [finish.entrant for _, finish in changed]), []
    for seat, finish in changed:
        options = {"came": finish.direction}
        action.journal.change(CompetitionStep, [seat.first_step.id], rates=False, options=options)
        way = "stay" if finish.direction == "stays" else f"go {finish.direction}"
        ends.append(f"{names[finish.entrant]} would {way}")
    if ends:
        action.notices.append(
            Message(
                f"From {earlier.name}, {listed(ends)}. {cycle.name} stays as it was drawn.",
                Words("To change that, run {}.", Command("competition move")),
            )
        )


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
        draw_into_group(action, cycle.seats[entrant], group)
    update_draw(action, cycle, moves)
    outline = fresh_outline(action.connection, cycle.competition)
    store_outline(action.connection, cycle.competition.id, outline)
    action.notices.append(f"{effect}, so {cycle.name} now has {where}.")
