"""Sitting out a round of a Swiss: with a requested bye, or by being away."""

from datetime import date
from typing import Unpack

from ladder.club.competitions.steps import add_step
from ladder.club.competitions.swiss.lookup import find_swiss
from ladder.club.competitions.swiss.rounds import (
    Round,
    expected_in,
    follow_in_draft_round,
    latest_round,
    pair_again,
    rounds_of,
)
from ladder.club.competitions.tournament.draws import moment_within, read_for_change
from ladder.club.competitions.tournament.lookup import find_active_entrant, load_tournament
from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.formats.facts import Entrant
from ladder.formats.swiss.cards import absence
from ladder.inputs import ActionOptions, Side
from ladder.messages import Command, Message, Option, Words
from ladder.rating.limits import Range
from ladder.rating.results import Outcome
from ladder.store.models import CompetitionStep
from ladder.store.tournaments import StoredTournament
from ladder.text import counted, number, numbered


def request_bye(
    club: Session,
    competition: str,
    side: Side,
    *,
    round: int,
    points: float | None = None,
    cancel: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Let a `side` sit out a `round` of a Swiss, for a draw's `points` or for none."""
    if cancel and points is not None:
        both = Words("Give {} or {}, not both.", Option("points"), Option("cancel"))
        raise LadderError(both, code="conflicting_options")
    with club.acting("competition bye", acting) as action:
        swiss = read_for_change(action, find_swiss(action, competition))
        entrant, name = find_active_entrant(action, swiss, side)
        Range(1, swiss.format.rounds or 1).check_whole(Option("round"), round)
        old, where = swiss.requested_byes.get((entrant, round)), f"round {round} of {swiss.name}"
        action.journal.remove(CompetitionStep, [old.step] if old else [])
        if cancel:
            if not old:
                problem = f"{name} has asked for no bye in {where}."
                raise LadderError(problem, code="not_found", field="round")
            _follow_request(action, swiss, entrant, round)
            return action.finish(f"Cancelled {name}'s bye in {where}.")
        worth = _worth(swiss, points)
        words = f"a bye in {where}, for {counted(absence(swiss, worth).points, 'point')}"
        if old and old.worth == worth:
            return action.unchanged(f"{name} already has {words}.")
        _free_from_round(action, swiss, entrant, name, round)
        values = {"place": round, "options": {"worth": worth}}
        moment = moment_within(action, swiss, None)
        add_step(action, swiss.competition, moment, "requested bye", entrant, **values)
        _follow_request(action, swiss, entrant, round)
        return action.finish(f"{name} has {words}.")


def _worth(swiss: StoredTournament, points: float | None) -> Outcome:
    for_a_draw = swiss.format.scoring.draw_points
    if points not in (None, 0, for_a_draw):
        raise LadderError(
            f"A requested bye in {swiss.name} earns {number(for_a_draw)}, as a draw does, or 0.",
            code="out_of_range",
            field="points",
        )
    return "L" if points == 0 else "D"


def _free_from_round(
    action: Action, swiss: StoredTournament, entrant: Entrant, name: str, number: int
) -> None:
    """Refuse a bye for someone whose game is over. Take away an earlier round's own bye."""
    rounds = rounds_of(swiss.with_draft_round())
    if number > len(rounds):
        return
    round, is_latest = rounds[number - 1], number == len(rounds)
    state = round.state_of(entrant)
    has_game = state and state.status != "cancelled"
    if state and has_game and (state.played or state.is_awarded or not is_latest):
        raise LadderError(
            f"{name} was paired in round {number} of {swiss.name}, so cannot have a bye in it.",
            Words("To change that board's result, run {}.", Command("competition results")),
            code="already_begun",
            field="round",
        )
    own = [step.id for step in round.byes if step.entrant == entrant]
    if own and not (round.is_draft or swiss.competition.is_draft):
        worth = counted(swiss.format.scoring.for_a_bye, "point")
        action.notices.append(f"It replaces the bye for {worth} that the pairing gave {name}.")
    if not is_latest:
        action.journal.remove(CompetitionStep, own)


def _follow_request(action: Action, before: StoredTournament, entrant: Entrant, at: int) -> None:
    """Pair the latest round again if the request is for it, or changes the scores of a draft."""
    swiss = load_tournament(action, before.competition)
    round = latest_round(swiss)
    if not round or round.number < at:
        return
    if round.number == at:
        _follow_presence(action, swiss, round, entrant)
    elif round.is_draft:
        pair_again(action, swiss, round)


def follow_withdrawal(action: Action, before: StoredTournament, entrant: Entrant) -> None:
    """Cancel the byes that a leaver had asked for in rounds to come, and take them off a draft."""
    coming = {
        at: requested.step
        for (side, at), requested in before.requested_byes.items()
        if side == entrant and at > before.last_round
    }
    if coming:
        action.journal.remove(CompetitionStep, coming.values())
        action.notices.append(f"That cancels their bye in {numbered('round', sorted(coming))}.")
    follow_in_draft_round(action, before)


def free_from_latest_round(action: Action, swiss: StoredTournament, entrant: Entrant) -> None:
    """Pair the latest round again without someone whose seat is about to go."""
    if (round := latest_round(swiss)) and entrant in round.entrants:
        pair_again(action, swiss, round, leaving=[entrant])


def follow_absence(action: Action, before: StoredTournament, entrant: Entrant, since: date) -> None:
    """Take someone who has gone away out of a round without results, or put them back into it."""
    swiss = load_tournament(action, before.competition)
    if not (round := latest_round(swiss)) or (round.day and round.day < since):
        return
    if (entrant in expected_in(action, before, round)) == (
        entrant in expected_in(action, swiss, round)
    ):
        return
    state = round.state_of(entrant)
    if not round.has_results:
        _follow_presence(action, swiss, round, entrant)
    elif state and state.status == "open":
        action.notices.append(
            Message(
                f"They still have fixture {state.fixture.id}, as round {round.number} has begun.",
                Words("To take them off that board, run {}.", Command("competition bye")),
            )
        )


def _follow_presence(
    action: Action, swiss: StoredTournament, round: Round, entrant: Entrant
) -> None:
    is_expected = entrant in expected_in(action, swiss, round)
    if is_expected == (entrant in round.entrants):
        return
    if not is_expected:
        pair_again(action, swiss, round, leaving=[entrant])
    elif not round.has_results:
        pair_again(action, swiss, round, joining=[entrant])
    else:
        remedy = Words("To put them on a board, run {}.", Command("competition pair"))
        action.notices.append(Message(f"Round {round.number} has begun without them.", remedy))
