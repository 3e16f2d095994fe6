"""Which pairings of a Swiss break one of the Dutch system's absolute rules.

Such a breach has the round as its number, and a player of the entrant as its other.
"""

from collections.abc import Iterator

from ladder.formats.breaches import Breach, Rule
from ladder.formats.swiss.cards import Card, colours, may_have_bye, opponents, pairing_cards, score
from ladder.formats.tournament import Tournament


def pairing_breaches(tournament: Tournament) -> Iterator[Breach]:
    """Yield each repeated game, each bye that was not due, and in chess each forbidden colour."""
    cards = pairing_cards(tournament)
    in_order = list(cards.values())
    for number, entrant in enumerate(cards, 1):
        for at in range(tournament.last_round):
            for rule in _broken_rules(tournament, in_order, number, at):
                yield Breach(rule, at + 1, entrant[0])


def _broken_rules(
    tournament: Tournament, cards: list[Card], number: int, rounds_before: int
) -> Iterator[Rule]:
    before, entry = cards[number - 1][:rounds_before], cards[number - 1][rounds_before]
    win = tournament.format.scoring.for_a_win
    if entry.kind == "bye" and not may_have_bye(before, win):
        yield "second bye"
    if entry.kind != "game":
        return
    if number < entry.opponent and entry.opponent in opponents(before):
        yield "repeated game"
    # C.04.3 C3: in the last round, the colours give way for anyone with over half the points.
    is_last = rounds_before + 1 == tournament.format.rounds
    both = before, cards[entry.opponent - 1][:rounds_before]
    if not tournament.league.is_chess or (
        is_last and any(score(card) > win * rounds_before / 2 for card in both)
    ):
        return
    earlier = colours(before)
    if earlier[-2:] == [entry.colour] * 2:
        yield "same colour thrice"
    elif sum(earlier) * entry.colour >= 2:
        yield "uneven colours"
