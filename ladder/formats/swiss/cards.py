"""Pairing cards: what each entrant of a Swiss had in each round.

A card names an opponent by their starting number, which is their seed, as FIDE's report does.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ladder.formats.facts import Entrant
from ladder.formats.points import DECIMALS
from ladder.formats.tournament import FixtureState, Tournament
from ladder.rating.results import Outcome

WHITE, BLACK = 1, -1
BYE = 0
"""The starting number that stands for the bye, as an opponent."""


class CardEntry(NamedTuple):
    """One round on a card."""

    kind: Literal["game", "forfeit", "bye", "absent"]
    """The pairing gives a "bye". Whoever asked for one, or missed the round, is "absent"."""
    outcome: Outcome | None
    """None for a game that has no result yet. For an absence, the result that it is worth."""
    points: float = 0
    opponent: int = BYE
    colour: int = 0

    @property
    def is_voluntary(self) -> bool:
        """Whether they chose not to play: C.07's "voluntary unplayed round"."""
        return self.kind in ("forfeit", "absent") and self.outcome != "W"


Card = tuple[CardEntry, ...]
_MISSED = CardEntry("absent", "L")


def pairing_cards(
    tournament: Tournament, states: Sequence[FixtureState] | None = None
) -> dict[Entrant, Card]:
    """Return each entrant's card up to the last round that is paired, in order of seed."""
    states = tournament.states() if states is None else states
    states = [state for state in states if state.status != "cancelled"]
    named = {*tournament.drawn, *(side for state in states for side in state.sides if side)}
    entrants = [side for side in tournament.seats if side in named]
    entrants += sorted(named - tournament.seats.keys())
    numbers = {entrant: number for number, entrant in enumerate(entrants, 1)}

    entries = {
        key: absence(tournament, worth) for key, (worth, _) in tournament.requested_byes.items()
    }
    for step in tournament.byes:
        points = tournament.format.scoring.for_a_bye
        entries[step.entrant, step.place or 0] = CardEntry("bye", "W", points)
    for state in states:
        first, second = (side or () for side in state.sides)
        black = state.away or second
        for side, rival in ((first, second), (second, first)):
            entries[side, state.fixture.round or 0] = CardEntry(
                *_result(tournament, state, side),
                opponent=numbers.get(rival, BYE),
                colour=BLACK if side == black else WHITE,
            )
    rounds = range(1, tournament.last_round + 1)
    return {side: tuple(entries.get((side, at), _MISSED) for at in rounds) for side in entrants}


def absence(tournament: Tournament, worth: Outcome) -> CardEntry:
    """Return the entry of a requested bye that is worth a win, a draw or nothing."""
    scoring = tournament.format.scoring
    points = {"W": scoring.for_a_win, "D": scoring.draw_points, "L": 0}
    return CardEntry("absent", worth, points[worth])


def _result(
    tournament: Tournament, state: FixtureState, side: Entrant
) -> tuple[Literal["game", "forfeit"], Outcome | None, float]:
    if state.status == "played" and (played := state.played):
        at, result = played.sides.index(side), played.result
        points = tournament.scoring_for(played).points(result)[at]
        return "forfeit" if result.ending == "w/o" else "game", result.outcome(at), points
    if not state.is_settled:
        return "game", None, 0
    if side == state.winner:
        return "forfeit", "W", tournament.format.scoring.for_a_walkover
    return "forfeit", "L", 0


def score(card: Card) -> float:
    """Return the points on a card."""
    return round(float(sum(entry.points for entry in card)), DECIMALS)


def opponents(card: Card) -> list[int]:
    """Return whom a player has met. Two who were paired but did not play may be paired again."""
    return [entry.opponent for entry in card if entry.kind == "game"]


def colours(card: Card) -> list[int]:
    """Return a player's colour in each game."""
    return [entry.colour for entry in card if entry.kind == "game"]


def may_have_bye(card: Card, win_points: float) -> bool:
    """Whether a player has had neither a bye nor a win's points without playing (C.04.3 C2)."""
    return not any(
        entry.kind == "bye" or (entry.kind != "game" and entry.points == win_points)
        for entry in card
    )
