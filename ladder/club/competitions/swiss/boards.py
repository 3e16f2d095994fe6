"""A round of a Swiss as it goes on the wall: by board, and by name."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.swiss.lookup import find_round, find_swiss
from ladder.club.competitions.swiss.remarks import round_remarks
from ladder.club.competitions.swiss.rounds import Round, is_stale
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.requests import digest
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import Column, OnPage
from ladder.formats.facts import Entrant
from ladder.formats.swiss.cards import CardEntry, pairing_cards, score
from ladder.formats.tournament import FixtureState
from ladder.scores.formatter import score_text
from ladder.store.tournaments import StoredTournament
from ladder.text import alphabetical_key

BoardResult = Literal["1-0", "½-½", "0-1", "+/-", "-/+", "-/-"]
"""How a board ended, with its first side's part first. The last three are forfeits."""
NoGame = Literal["bye", "full-point bye", "half-point bye", "zero-point bye", "not paired"]
_REQUESTED: dict[str, NoGame] = {
    "W": "full-point bye",
    "D": "half-point bye",
    "L": "zero-point bye",
}


class BoardRow(NamedTuple):
    """A board, or with no number someone who has no game. In chess, `side1` has White."""

    round: int
    board: int | None
    side1: str
    points1: float
    """With `points2`, the points that each had before this round."""
    result: BoardResult | NoGame | None
    points2: float | None = None
    side2: str | None = None
    score: str | None = None
    fixture: int | None = None
    is_fixed: bool = False
    """Whether it was paired by hand."""
    waiting: BoardResult | None = None
    """What a player has entered, while that does not count yet. Only organisers are told."""

    @staticmethod
    def columns(is_chess: bool = True) -> list[Column]:
        first, second = ("White", "Black") if is_chess else ("Player", "Opponent")
        points = OnPage(title="Points before this round")

        def result(row: BoardRow) -> str | None:
            if row.waiting:
                return f"{row.waiting}, waiting"
            return (not is_chess and row.score) or row.result

        return [
            Column("Board", "board"),
            Column(first, "side1", "name"),
            Column("Pts", "points1", page=points),
            Column("Result", result, "text"),
            Column("Pts", "points2", page=points),
            Column(second, "side2", "words"),
        ]


class SeatRow(NamedTuple):
    """Where someone sits in a round. `colour` is None without a game, and outside chess."""

    player: str
    board: int | None
    colour: Literal["White", "Black"] | None
    opponent: str
    """Or why they have none."""

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Player", "player", "name"),
            Column("Board", "board"),
            Column("Colour", "colour", "text"),
            Column("Opponent", "opponent", "words"),
        ]


class Pairings(NamedTuple):
    """One round of a Swiss."""

    competition: str
    round: int
    latest_round: int
    date: dt.date | None
    boards: list[BoardRow]
    by_name: list[SeatRow]
    remarks: list[str]
    """Where it departs from FIDE's rules."""
    is_draft: bool
    is_stale: bool
    """Whether it is a draft, and the results or the entrants have changed since."""
    versions: dict[int, str]
    """Each board's, which changes with its players or its result."""


def pairings(
    club: Session, competition: str | None = None, *, round: int | None = None
) -> Pairings:
    """Return one `round` of a Swiss `competition`, or its latest. Only organisers get a draft."""
    with club.reading() as view:
        swiss = load_tournament(view, find_swiss(view, competition))
        swiss = swiss.with_draft_round() if view.is_for_organiser else swiss
        chosen = find_round(swiss, round)
        names = EntrantNames(view, swiss.all_entrants)
        boards = board_rows(view, swiss, [chosen], names)[chosen.number]
        return Pairings(
            competition=swiss.name,
            round=chosen.number,
            latest_round=swiss.last_round,
            date=chosen.day,
            boards=boards,
            by_name=_by_name(boards, swiss.league.is_chess),
            remarks=round_remarks(view, swiss, [chosen])[chosen.number],
            is_draft=chosen.is_draft,
            is_stale=is_stale(view, swiss, chosen),
            versions=board_versions(chosen),
        )


def board_versions(round: Round) -> dict[int, str]:
    return {
        state.fixture.slot + 1: digest(round.number, seated(state), state.status, state.winner)
        for state in round.states
    }


def seated(state: FixtureState) -> tuple[Entrant, Entrant]:
    """Return a board's sides with White first: as it was played, or else as it is paired."""
    first, second = state.as_fixture.sides
    return (second, first) if state.away == first else (first, second)


def _score(state: FixtureState) -> str | None:
    if state.status != "played" or not (played := state.played):
        return None
    return score_text(played.result, list(map(played.sides.index, seated(state)))) or None


def board_result(state: FixtureState) -> BoardResult | None:
    """Return how a board ended, or None while nothing counts on it."""
    if state.status not in ("played", "walkover", "both lost"):
        return None
    has_first_won = state.winner == seated(state)[0]
    if state.played and state.played.result.ending != "w/o":
        return "½-½" if state.winner is None else "1-0" if has_first_won else "0-1"
    return "-/-" if not state.winner else "+/-" if has_first_won else "-/+"


def waiting_result(swiss: StoredTournament, state: FixtureState) -> BoardResult | None:
    """Return how a board ended by a player's entry, if it has one that does not count yet."""
    if not state.played or state.played.counts:
        return None
    counted = state.played._replace(counts=True)
    return board_result(swiss.state_of(state.fixture, state.sides, counted))


def board_rows(
    view: View, swiss: StoredTournament, rounds: Sequence[Round], names: EntrantNames
) -> dict[int, list[BoardRow]]:
    """Return the boards of each of these rounds, and after them those who have no game."""
    cards, active = pairing_cards(swiss), set(swiss.active)

    def rows(round: Round) -> Iterator[BoardRow]:
        at = round.number
        points = {entrant: score(card[: at - 1]) for entrant, card in cards.items()}
        for state in (state for state in round.states if state.status != "cancelled"):
            fixture, (first, second) = state.fixture, seated(state)
            yield BoardRow(
                *(at, fixture.slot + 1, names[first], points[first], board_result(state)),
                *(points[second], names[second], _score(state), fixture.id, fixture.is_fixed),
                waiting_result(swiss, state) if view.is_for_organiser else None,
            )
        fixed = {step.entrant for step in round.byes if step.options}
        for entrant, card in sorted(cards.items(), key=lambda item: item[1][at - 1].kind != "bye"):
            is_requested = (entrant, at) in swiss.requested_byes
            why = _why_no_game(card[at - 1], is_requested)
            if why and (why != "not paired" or (at == swiss.last_round and entrant in active)):
                name = names[entrant]
                yield BoardRow(at, None, name, points[entrant], why, is_fixed=entrant in fixed)

    return {round.number: list(rows(round)) for round in rounds}


def _why_no_game(entry: CardEntry, is_requested: bool) -> NoGame | None:
    if entry.kind == "absent":
        return _REQUESTED[entry.outcome or "L"] if is_requested else "not paired"
    return "bye" if entry.kind == "bye" else None


def _by_name(boards: Sequence[BoardRow], has_colours: bool) -> list[SeatRow]:
    seats = []
    for row in boards:
        if row.side2 is None:
            seats.append(SeatRow(row.side1, None, None, row.result or ""))
            continue
        seats.append(SeatRow(row.side1, row.board, "White" if has_colours else None, row.side2))
        seats.append(SeatRow(row.side2, row.board, "Black" if has_colours else None, row.side1))
    return sorted(seats, key=lambda seat: alphabetical_key(seat.player))
