"""FIDE's Dutch system, as Gacrux (https://www.gacrux.no) pairs it. Only this module calls it.

Its classes are not a published interface, so pyproject.toml bounds its version. It is given the
structure that its own TRF reader builds, because TRF cannot hold every sport's points.
"""

from collections.abc import Iterator
from decimal import Decimal

from gacrux.gacruxexeptions import GacruxNoLegalPairing
from gacrux.pairingdutch import pairing_dutch

from ladder.formats.points import DECIMALS
from ladder.formats.swiss.cards import BLACK, BYE, CardEntry
from ladder.formats.swiss.rounds import Board, RoundToPair


def dutch_boards(round: RoundToPair) -> tuple[Board, ...] | None:
    """Return a round's boards by the Dutch system, or None if its rules allow no pairing."""
    number = len(round.cards[0]) + 1
    win, draw, loss = map(_decimal, round.points)
    # Gacrux scores the bye as -1, and fails unless every player is above it.
    lift = max(0, -min(map(round.score, round.players)))
    tournament = {
        "tournamentType": "Swiss",
        "teamTournament": False,
        "numRounds": round.rounds,
        "currentRound": number - 1,
        "topColor": round.first_colour[0],
        "scoreSystem": {"game": {"W": win, "D": draw, "L": loss, "Z": Decimal(0)}},
        "competitors": [
            _competitor(round, player, lift) for player in range(1, len(round.cards) + 1)
        ],
        "gameList": list(_games(round)),
    }
    engine = pairing_dutch(tournament, number, {"experimental": [], "verbose": 0})
    try:
        brackets = engine.compute_pairing(False)
    except GacruxNoLegalPairing:
        return None
    return tuple((pair["w"], pair["b"]) for bracket in brackets for pair in bracket["pairs"])


def _competitor(round: RoundToPair, player: int, lift: float) -> dict[str, object]:
    amounts = [lift, *(amount for adjusted, amount in round.adjustments if adjusted == player)]
    return {
        "cid": player,
        "present": player in round.players,
        "random": player,  # Without it, Gacrux draws on the random numbers of the whole process.
        "adjust": [{"round": 0, "points": _decimal(own), "pairing": True} for own in amounts],
    }


def _games(round: RoundToPair) -> Iterator[dict[str, object]]:
    """Yield each game once, from White's card, and each round without an opponent."""
    for player, card in enumerate(round.cards, 1):
        for at, entry in enumerate(card):
            if entry.colour == BLACK:
                continue
            black = None
            if entry.opponent != BYE:
                black = _side(round, entry.opponent, round.card(entry.opponent)[at])
            yield {
                "round": at + 1,
                "white": _side(round, player, entry),
                "black": black,
                # Gacrux tells the pairing's own bye from the others by its being "played".
                "played": entry.kind in ("game", "bye"),
            }


def _side(round: RoundToPair, player: int, entry: CardEntry) -> dict[str, object]:
    points = entry.points if entry.outcome else round.points[1]
    return {"cid": player, "result": entry.outcome or "D", "score": _decimal(points)}


def _decimal(points: float) -> Decimal:
    return Decimal(str(round(points, DECIMALS)))
