"""A round that is to be paired, as one plain value, so that pairing it needs no tournament."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Literal, NamedTuple

from ladder.errors import LadderError
from ladder.formats.facts import Entrant
from ladder.formats.swiss.cards import BYE, Card, pairing_cards, score
from ladder.formats.tournament import Tournament

MOST_ENTRANTS = 1000

Board = tuple[int, int]
"""The starting numbers of White and of Black, who may be `BYE`."""
Departure = Literal["to finish", "no pairing"]
"""Why a round is not FIDE's: that would leave a later one impossible, or there is none."""


class Pairing(NamedTuple):
    """The new boards of a round."""

    boards: tuple[Board, ...]
    departure: Departure | None = None


class RoundToPair(NamedTuple):
    """Everything on which the pairing of a round depends."""

    cards: tuple[Card, ...]
    """Everyone's earlier rounds, in order of starting number."""
    players: frozenset[int]
    """Those who need an opponent."""
    rounds: int
    later_fields: tuple[frozenset[int], ...] = ()
    """Those who are expected in each of the later rounds."""
    settled: tuple[Board, ...] = ()
    """The boards around which they are paired."""
    adjustments: tuple[tuple[int, float], ...] = ()
    points: tuple[float, float, float] = (1, 0.5, 0)
    """For a win, a draw and a loss."""
    first_colour: str = "white"

    def card(self, number: int) -> Card:
        return self.cards[number - 1]

    def score(self, number: int) -> float:
        """Return the score by which a player is paired. A game without a result is a draw."""
        card = self.card(number)
        undecided = sum(entry.outcome is None for entry in card)
        adjustment = sum(amount for player, amount in self.adjustments if player == number)
        return score(card) + undecided * self.points[1] + adjustment

    def board_order(self, board: Board) -> tuple[float, ...]:
        """Sort boards by the higher score, then by both scores, and then by the better seed."""
        scores = [self.score(number) for number in board if number != BYE]
        return BYE in board, -max(scores), -sum(scores), min(board)


def expected_on(tournament: Tournament, number: int, day: date) -> list[Entrant]:
    """Return those who are to play in a round on a day: not withdrawn, away or given a bye."""
    present = tournament.present_on(day)
    return [entrant for entrant in present if (entrant, number) not in tournament.requested_byes]


def round_to_pair(
    tournament: Tournament,
    number: int,
    day: date,
    field: Collection[Entrant],
    settled: Sequence[tuple[Entrant, Entrant]] = (),
) -> tuple[RoundToPair, dict[Entrant, int]]:
    """Describe a round between the entrants of `field`, and return everyone's starting number.

    A bye among the `settled` boards has an empty second side.
    """
    if not 2 <= len(field) <= MOST_ENTRANTS:
        raise LadderError(
            f"A round of a Swiss takes from 2 to {MOST_ENTRANTS:,} entrants, and round {number} of "
            f"{tournament.name} would have {len(field):,}.",
            code="too_few" if len(field) < 2 else "over_limit",
        )
    format, cards = tournament.format, pairing_cards(tournament)
    numbers = {entrant: at for at, entrant in enumerate(cards, 1)}
    # An entrant who is expunged has no number, though their board may still stand.
    boards = tuple((numbers.get(white, BYE), numbers.get(black, BYE)) for white, black in settled)
    rounds, scoring, later_fields = format.rounds or number, format.scoring, []
    for later in range(number + 1, rounds + 1):
        day = format.day_after(day)
        later_fields.append(expected_on(tournament, later, day))
    adjustments = (
        (numbers[entrant], adjusted.amount)
        for adjusted in tournament.adjustments
        for entrant in cards
        if tournament.is_for(adjusted, entrant)
    )
    described = RoundToPair(
        cards=tuple(card[: number - 1] for card in cards.values()),
        players=frozenset(numbers.get(entrant, BYE) for entrant in field).difference(
            [BYE], *boards
        ),
        rounds=rounds,
        later_fields=tuple(frozenset(map(numbers.__getitem__, later)) for later in later_fields),
        settled=boards,
        adjustments=tuple(sorted(adjustments)),
        points=(scoring.for_a_win, scoring.draw_points, scoring.loss_points),
        first_colour=str(format.settings()["first_colour"]),
    )
    return described, numbers
