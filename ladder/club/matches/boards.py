"""Entering and correcting the results of a Swiss's round, board by board, as one action."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, Unpack

from ladder.club.competitions.assignment import Assigner
from ladder.club.competitions.lookup import EntrantNames, check_published
from ladder.club.competitions.swiss.boards import (
    BoardResult,
    board_result,
    board_versions,
    seated,
    waiting_result,
)
from ladder.club.competitions.swiss.lookup import find_round, find_swiss
from ladder.club.competitions.swiss.rounds import Round
from ladder.club.competitions.tournament.fixture_changes import drop_award, store_award
from ladder.club.competitions.tournament.lookup import draft_round_refusal, load_tournament
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import moment_for
from ladder.club.core.session import Session, Visitor
from ladder.club.matches.claims import set_status
from ladder.club.matches.confirmation import confirm
from ladder.club.matches.corrections import apply_edit
from ladder.club.matches.details import MatchDetails
from ladder.club.matches.drafts import draft_match
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.queries import find_match
from ladder.club.matches.record import take_report
from ladder.club.matches.reports.reporters import Finding, NewReport, find_on_file, read_near
from ladder.errors import LadderError, StaleError, StorageError, about_field
from ladder.formats.tournament import FixtureState
from ladder.inputs import ActionOptions, When
from ladder.messages import Command, Message, Words
from ladder.rating.moments import day_of
from ladder.store.tournaments import StoredTournament
from ladder.text import counted, normalise_width, numbered, quoted

Entered = BoardResult | Literal["none"]
_SPELLINGS: dict[Entered, str] = {
    "1-0": "1-0",
    "½-½": "½-½ 1/2-1/2 0.5-0.5 ½ 1/2 draw",
    "0-1": "0-1",
    "+/-": "+/- +-",
    "-/+": "-/+ -+",
    "-/-": "-/- 0-0",
    "none": "none",
}
_GAMES = ("1-0", "½-½", "0-1")


def record_boards(
    club: Session,
    competition: str,
    *results: str,
    round: int | None = None,
    on: When | None = None,
    versions: Mapping[int, str] | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Give boards of a Swiss's `round` their `results`, in place of any that they have."""
    given = _parse_results(results)
    with club.acting("competition results", acting) as action:
        check_published(stored := find_swiss(action, competition))
        swiss = load_tournament(action, stored)
        if swiss.draft_round and round in (None, swiss.draft_round):
            raise draft_round_refusal(swiss)
        chosen = find_round(swiss, round)
        _check_versions(chosen, versions or {})
        is_over = chosen.number < swiss.last_round or swiss.closing
        day_of_round = chosen.day_played if is_over else chosen.day
        if on is None and day_of_round and day_of_round < action.today:
            on = day_of_round
        with about_field("on"):
            day = day_of(moment_for(action, on).moment)
        states = _find_boards(swiss, chosen, given)
        changes = {
            board: state
            for board, state in states.items()
            if given[board] != (board_result(state) or ("waiting" if state.played else "none"))
        }
        where = f"round {chosen.number} of {swiss.name}"
        if not changes:
            return action.unchanged(f"Those boards of {where} already read so.")
        names = EntrantNames(action, [side for state in states.values() for side in seated(state)])
        entry = _Entry(action, club.visitor, swiss, names, on)
        for board, state in changes.items():
            with _about_board(board):
                entry.replace_result(state, given[board])
        # One assigner serves all the new games, so that the tournament is read once.
        assigner = Assigner(action, day, day)
        for board, state in changes.items():
            if given[board] in _GAMES and not entry.has_game(state):
                with _about_board(board):
                    entry.add_game(state, given[board], assigner)
        after = "\n".join(
            entry.describe(board, state, given[board]) for board, state in changes.items()
        )
        summary = f"Entered {counted(len(changes), 'result')} in {where}, on {day}."
        return flag_rerated_history(action, action.finish(summary, after=after))


def _parse_results(results: Sequence[str]) -> dict[int, Entered]:
    known = {text: result for result, texts in _SPELLINGS.items() for text in texts.split()}
    given: dict[int, Entered] = {}
    for typed in results:
        plain = re.sub("[–−]", "-", normalise_width(typed)).replace(" ", "").casefold()
        parts = re.fullmatch("([0-9]{1,4})[=:](.+)", plain)
        if not parts or parts[2] not in known:
            raise LadderError(
                f"{quoted(typed)} is not a board and its result, as 3=1-0 is.",
                "The results are 1-0, draw and 0-1, the forfeits +/-, -/+ and -/-, and none.",
                code="bad_score",
                field="results",
            )
        if given.setdefault(int(parts[1]), known[parts[2]]) != known[parts[2]]:
            problem = f"Board {int(parts[1])} is given two results."
            raise LadderError(problem, code="repeated", field="results")
    if not given:
        raise LadderError("There is no result to enter.", code="missing", field="results")
    return dict(sorted(given.items()))


def _check_versions(round: Round, seen: Mapping[int, str]) -> None:
    now = board_versions(round)
    if changed := sorted(board for board, version in seen.items() if version != now.get(board)):
        which = numbered("board", changed)
        raise StaleError(f"Someone has changed {which} meanwhile. Look again, and then save.")


def _find_boards(
    swiss: StoredTournament, round: Round, given: dict[int, Entered]
) -> dict[int, FixtureState]:
    boards = {
        state.fixture.slot + 1: state for state in round.states if state.status != "cancelled"
    }
    if unknown := sorted(given.keys() - boards.keys()):
        problem = f"Round {round.number} of {swiss.name} has no {numbered('board', unknown)}."
        raise LadderError(problem, code="not_found", field="results")
    return {board: boards[board] for board in given}


@contextmanager
def _about_board(board: int) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except LadderError as error:
        problem = Words("Board {}: {}", board, error.message)
        raise LadderError(problem, code=error.code, field="results") from None


@dataclass
class _Entry:
    """Writes the results of boards."""

    action: Action
    visitor: Visitor | None
    swiss: StoredTournament
    names: EntrantNames
    on: When | None

    @staticmethod
    def has_game(state: FixtureState) -> bool:
        return bool(state.played and state.played.result.ending != "w/o")

    def replace_result(self, state: FixtureState, result: Entered) -> None:
        """Correct a board's game. Or take off what it has, and give it any forfeit."""
        action = self.action
        if result == "none" and not (state.played or state.is_awarded):
            raise LadderError(
                "Its forfeit is by a withdrawal.",
                Words("{} brings the player back.", Command("competition join")),
                code="not_an_entrant",
            )
        if state.played:
            old = find_match(action, state.played.match)
            if result in _GAMES and self.has_game(state):
                if (board_result(state) or waiting_result(self.swiss, state)) != result:
                    apply_edit(
                        action, old, self._winner_first(state, result), {"draw": result == "½-½"}
                    )
                if old.status != "counted":
                    confirm(action, find_match(action, state.played.match), self.visitor)
                return
            set_status(action, old, "void")
            action.notices.append(f"Match {state.played.match} is now void.")
        if result in _GAMES or result == "none":
            if self.swiss.forfeits.get(state.fixture.id):
                drop_award(action, self.swiss, state.fixture.id)
        else:
            winner = {"+/-": seated(state)[0], "-/+": seated(state)[1]}.get(result)
            store_award(action, self.swiss, state, winner, self.on)

    def add_game(self, state: FixtureState, result: Entered, assigner: Assigner) -> None:
        details: MatchDetails = {
            "fixture": state.fixture.id,
            "draw": result == "½-½",
            "on": self.on,
        }
        draft = draft_match(self.action, self._winner_first(state, result), details)
        new = NewReport(draft, read_near(self.action, draft.match))
        (finding,) = find_on_file(self.action, self.visitor, [new])
        if finding.matches and not finding.is_same:
            # The board has no game yet, and the arbiter says that it was played.
            for other in (other for other in finding.matches if not other.competition):
                also = f"Match {other.match.id} is on file too, as a friendly: {other.words}."
                void = Command(f"match void {other.match.id}")
                self.action.notices.append(
                    Message(also, Words("If that is this board's game, run {}.", void))
                )
            new, finding = new._replace(another=True), Finding()
        take_report(self.action, self.visitor, new, finding, assigner=assigner)

    def _winner_first(self, state: FixtureState, result: Entered) -> list[list[str]]:
        sides = [self.names.players(side) for side in seated(state)]
        return sides[::-1] if result == "0-1" else sides

    def describe(self, board: int, state: FixtureState, result: Entered) -> str:
        first, second = (self.names[side] for side in seated(state))
        now = f"{first} v {second}, no result" if result == "none" else f"{first} {result} {second}"
        if was := board_result(state):
            now += f", in place of {was}"
        elif (entered := waiting_result(self.swiss, state)) not in (None, result):
            now += f", in place of a player's entry of {entered}"
        return f"Board {board}: {now}"
