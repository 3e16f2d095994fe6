"""What an arbiter does to a round: pairing, changing, publishing and taking it back."""

import shlex
from datetime import date
from typing import Unpack

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.swiss.lookup import find_swiss
from ladder.club.competitions.swiss.remarks import round_remarks
from ladder.club.competitions.swiss.rounds import (
    ANY_BOARD,
    Round,
    describe_boards,
    draw_first_round,
    is_stale,
    latest_round,
    pair_again,
    pair_new_round,
    store_round_step,
    take_back,
)
from ladder.club.competitions.tournament.draws import moment_within, read_for_change
from ladder.club.competitions.tournament.lifecycle import playing_day
from ladder.club.competitions.tournament.lookup import find_active_entrant, load_tournament
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import player_by_any_name
from ladder.club.core.session import Session
from ladder.errors import LadderError, about_field
from ladder.files.sides import BYE
from ladder.formats import facts
from ladder.formats.facts import Entrant
from ladder.inputs import ActionOptions, Side, When
from ladder.messages import Command, Message, Option, Words
from ladder.rating.limits import Range
from ladder.rating.moments import day_of
from ladder.store.models import Competition, CompetitionStep, Fixture
from ladder.store.tournaments import StoredTournament
from ladder.text import counted, name_key, numbered


def _command(verb: str, swiss: StoredTournament) -> Command:
    return Command(f"competition {verb} {shlex.quote(swiss.name)}")


def pair_next_round(
    action: Action, competition: Competition, on: When | None, is_draft: bool
) -> tuple[int, str]:
    """Pair the round after the last. Return its number, and a summary."""
    swiss = read_for_change(action, competition)
    format, last = swiss.format, swiss.last_round
    _check_may_pair_next(swiss)
    day = None if on is None else playing_day(action, competition, on)
    if day is None and format.every:
        days = (fixture.day for fixture in swiss.fixtures if fixture.round == last)
        latest = max(filter(None, days), default=day_of(competition.moment))
        day = format.day_after(latest) if last else format.playing_day(latest)
    action.journal.use(Fixture, [fixture.id for fixture in swiss.fixtures])
    pair_new_round(
        action, swiss, Round(last + 1, day, pairing_moment(action, swiss, day), is_draft)
    )
    if is_draft:
        remedy = Words("To open it, run {}.", _command("publish", swiss))
        action.notices.append(Message("Only organisers see it.", remedy))
    did, when = "Drafted" if is_draft else "Paired", f", for {day}" if day else ""
    return last + 1, f"{did} round {last + 1} of {format.rounds} in {swiss.name}{when}."


def pairing_moment(action: Action, swiss: StoredTournament, day: date | None) -> int:
    """Return the moment from which a round's bye counts: now, or its day if that is past."""
    return moment_within(action, swiss, day if day and day < action.today else None)


def _check_may_pair_next(swiss: StoredTournament) -> None:
    states, last = swiss.states(), swiss.last_round
    if swiss.draft_round:
        steps = _command("publish", swiss), _command("unpair", swiss)
        raise LadderError(
            f"Round {swiss.draft_round} of {swiss.name} is drafted already.",
            Words("To open it, run {}, or to discard it, run {}.", *steps),
            code="already_done",
        )
    if missing := [state.fixture for state in states if state.status == "open"]:
        first = missing[0].round
        boards = sorted(fixture.slot + 1 for fixture in missing if fixture.round == first)
        raise LadderError(
            f"Round {first} of {swiss.name} has no result yet on {numbered('board', boards, 10)}.",
            Words("To enter results and forfeits, run {}.", Command("competition results")),
            code="results_outstanding",
        )
    if waiting := [state.played.match for state in states if state.played and not state.is_settled]:
        raise LadderError(
            f"In {swiss.name}, nobody has confirmed {numbered('match', waiting, most=10)}.",
            Words("{} makes a result count.", Command("match confirm")),
            code="results_outstanding",
        )
    if last >= (swiss.format.rounds or 0):
        raise LadderError(
            f"{swiss.name} has had its {counted(last, 'round')}.",
            Words("To end it, run {}.", Command("competition close")),
            Words("For one more, first set {}.", Option("rounds", last + 1)),
            code="already_done",
        )


def _round_to_change(swiss: StoredTournament) -> Round:
    if (round := latest_round(swiss)) is None:
        remedy = Words("{} pairs the first.", _command("next", swiss))
        raise LadderError(f"{swiss.name} has no round yet.", remedy, code="not_found")
    return round


def _check_has_no_result(
    swiss: StoredTournament, round: Round, entrant: Entrant, name: str
) -> None:
    state = round.state_of(entrant)
    if state and (state.played or state.is_awarded):
        is_over = all(other.is_settled for other in round.states)
        draft = Command(f"competition next {shlex.quote(swiss.name)} --draft")
        raise LadderError(
            f"{name} already has a result in round {round.number} of {swiss.name}.",
            Words("For the next round, first run {}.", draft)
            if is_over
            else Words("If it is wrong, take it off with {}.", Command("competition results")),
            code="already_begun",
        )


def fix_board(
    club: Session,
    competition: str,
    white: Side,
    black: Side,
    *,
    board: int | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Put `white` and `black` on one `board` of the latest round, and pair the rest around it."""
    with club.acting("competition pair", acting) as action:
        swiss = read_for_change(action, find_swiss(action, competition))
        round = _round_to_change(swiss)
        with about_field("white"):
            first, name = find_active_entrant(action, swiss, white)
            _check_has_no_result(swiss, round, first, name)
        second: Entrant = ()
        if not _means_the_bye(action, black):
            with about_field("black"):
                second, other = find_active_entrant(action, swiss, black)
                _check_has_no_result(swiss, round, second, other)
        if first == second:
            problem = f"Both names are {name}'s. Name two entrants."
            raise LadderError(problem, code="repeated", field="black")
        slot = ANY_BOARD
        if board is not None:
            last = len(round.entrants | {first, second} - {()}) // 2
            slot = Range(1, last).check_whole(Option("board"), board) - 1
        fixed = facts.Fixture((first, second), slot=slot, is_fixed=True)
        _cancel_requested_byes(action, swiss, round, fixed.sides)
        pair_again(action, swiss, round, fixing=[fixed])
        (words,) = describe_boards(action, [fixed])
        return action.finish(f"Fixed {words} in round {round.number} of {swiss.name}.")


def _means_the_bye(action: Action, side: Side) -> bool:
    return isinstance(side, str) and name_key(side) == BYE and not player_by_any_name(action, side)


def _cancel_requested_byes(
    action: Action, swiss: StoredTournament, round: Round, entrants: tuple[Entrant, Entrant]
) -> None:
    for entrant in entrants:
        if requested := swiss.requested_byes.get((entrant, round.number)):
            action.journal.remove(CompetitionStep, [requested.step])
            name = EntrantNames(action, [entrant])[entrant]
            action.notices.append(f"That cancels the bye that {name} had asked for.")


def swap_on_boards(action: Action, swiss: StoredTournament, named: dict[Entrant, str]) -> None:
    """Give two entrants each other's seat in the latest round. The other boards stay."""
    round = _round_to_change(swiss)
    for entrant, name in named.items():
        _check_has_no_result(swiss, round, entrant, name)
        if entrant not in round.entrants:
            raise LadderError(
                f"{name} is not in round {round.number} of {swiss.name}.",
                Words("To put them on a board, run {}.", Command("competition pair")),
                code="not_a_side",
            )
    other = dict(zip(named, reversed(named), strict=True))
    swapped = [
        facts.Fixture((other.get(first, first), other.get(second, second)), slot=board.slot)
        for board in round.boards
        for first, second in [board.sides]
        if first in other or second in other
    ]
    fixing = [
        board._replace(slot=board.slot if board.sides[1] else ANY_BOARD, is_fixed=True)
        for board in swapped
    ]
    pair_again(action, swiss, round, fixing=fixing, keeps_others=True)
    words = " and ".join(describe_boards(action, fixing))
    action.notices.append(f"Round {round.number} now has {words}.")


def unpair_round(club: Session, competition: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Take back the latest round of a Swiss `competition`, unless it has a result."""
    with club.acting("competition unpair", acting) as action:
        swiss = read_for_change(action, find_swiss(action, competition))
        round = _round_to_change(swiss)
        if round.has_results:
            raise LadderError(
                f"Round {round.number} of {swiss.name} has results, so it stays.",
                Words("If they are wrong, take them off with {}.", Command("competition results")),
                Words("To change a board that has none, run {}.", Command("competition pair")),
                code="already_begun",
            )
        take_back(action, swiss, round)
        if swiss.competition.is_draft:
            draw_first_round(action, swiss.competition)
            return action.finish(f"Paired round 1 of {swiss.name} afresh, with no board fixed.")
        action.notices.append(Words("To pair it again, run {}.", _command("next", swiss)))
        did = "Discarded the draft of" if round.is_draft else "Took back"
        return action.finish(f"{did} round {round.number} of {swiss.name}.")


def redraw_round(action: Action, competition: Competition) -> Receipt:
    """Pair a draft round again, from the results as they are now."""
    swiss = read_for_change(action, competition)
    round = _round_to_change(swiss)
    if not is_stale(action, swiss, round):
        return action.unchanged(f"Nothing that has come in changes round {round.number}.")
    pair_again(action, swiss, round)
    return action.finish(f"Brought round {round.number} of {swiss.name} up to date.")


def publish_round(action: Action, competition: Competition, redraw: bool, keep: bool) -> Receipt:
    """Open a draft round."""
    swiss = read_for_change(action, competition)
    round = _round_to_change(swiss)
    if not keep and is_stale(action, swiss, round):
        if not redraw:
            raise LadderError(
                f"The results or the entrants have changed since round {round.number} of "
                f"{swiss.name} was drafted.",
                Words("To pair it again and look, run {}.", Command("competition redraw")),
                Words("To pair it again and publish that, pass {}.", Option("redraw")),
                Words("To publish it as it is, pass {}.", Option("keep")),
                code="stale",
            )
        pair_again(action, swiss, round)
        swiss = load_tournament(action, competition)
        if not swiss.draft_round:
            raise LadderError(f"Too few are left for round {round.number}.", code="too_few")
        round = _round_to_change(swiss)
    store_round_step(action, swiss, round, round.options | {"is_draft": False})
    steps = [step.id for step in (*round.byes, round.step) if step]
    moment = pairing_moment(action, swiss, round.day)
    action.journal.change(CompetitionStep, steps, rates=False, moment=moment)
    # They count as added, so that this cannot be undone from under a result.
    action.journal.change(Fixture, [state.fixture.id for state in round.states], counts_as="added")
    for remark in round_remarks(action, swiss.with_draft_round(), [round])[round.number]:
        action.notice_once(remark)
    boards = counted(len(round.states), "board")
    return action.finish(f"Published round {round.number} of {swiss.name}, with {boards}.")
