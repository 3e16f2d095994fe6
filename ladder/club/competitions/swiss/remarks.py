"""What is said beside a Swiss's rounds: where they depart from FIDE's rules, and who sits out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.swiss.rounds import Round, departure_words
from ladder.club.core.view import View
from ladder.formats.breaches import Breach, Rule
from ladder.formats.swiss.cards import WHITE, pairing_cards
from ladder.formats.tournament import Tournament
from ladder.text import listed

_SENTENCES: dict[Rule, str] = {
    "repeated game": "{player} and {opponent} meet again in round {round}",
    "second bye": "{player} has the bye in round {round}, after a bye or a win without playing",
    "same colour thrice": "{player} has {colour} for the third time running in round {round}",
    "uneven colours": "With round {round}, {player} has {colour} over twice more than the other",
}


def broken_rules(view: View, swiss: Tournament, breaches: Iterable[Breach]) -> Iterator[str]:
    """Yield a sentence for each of these breaches that is of a rule of pairing."""
    if not (own := [breach for breach in breaches if breach.rule in _SENTENCES]):
        return
    cards = pairing_cards(swiss.with_draft_round())
    entrants, names = list(cards), EntrantNames(view, cards)
    with_first_player = {entrant[0]: entrant for entrant in cards}
    for rule, round, player in own:
        entrant = with_first_player[player]
        entry = cards[entrant][round - 1]
        words = _SENTENCES[rule].format(
            round=round,
            player=names[entrant],
            opponent=entry.opponent and names[entrants[entry.opponent - 1]],
            colour="White" if entry.colour == WHITE else "Black",
        )
        yield f"{words}, which FIDE's rules do not allow."


def round_remarks(view: View, swiss: Tournament, rounds: Sequence[Round]) -> dict[int, list[str]]:
    """Return what is to be said of each of these rounds, by its number."""
    breaches = list(swiss.format.breaches(swiss))
    remarks = {}
    for round in rounds:
        own = (breach for breach in breaches if breach.number == round.number)
        remarks[round.number] = list(broken_rules(view, swiss, own))
        if departure := round.options.get("departure"):
            remarks[round.number].insert(0, departure_words(round.number, departure))
    return remarks


def coming_byes(swiss: Tournament, names: EntrantNames) -> list[str]:
    """Return a sentence for each round to come in which someone has asked for a bye."""
    asking, active = defaultdict(list), set(swiss.active)
    for (entrant, round), requested in swiss.requested_byes.items():
        if round > swiss.last_round and entrant in active and not swiss.closing:
            worth = " (no points)" if requested.worth == "L" else ""
            asking[round].append(names[entrant] + worth)
    return [f"Byes requested for round {at}: {listed(asking[at])}." for at in sorted(asking)]
