"""Drawing the rounds of a social evening that have not begun."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from ladder.formats.facts import Entrant, Fixture, entrant_of
from ladder.formats.social.americano import cyclic_rounds, is_whist, mix
from ladder.formats.social.courts import Meetings, balanced, by_order, courts_of
from ladder.formats.social.format import Social
from ladder.formats.social.rests import Rests
from ladder.formats.tables import group_tables
from ladder.formats.tournament import Tournament


class Round(NamedTuple):
    number: int
    fixtures: list[Fixture]
    resting: list[Entrant]


def last_round_begun(evening: Tournament) -> int:
    """Return the last round that has a score, or a court that was called off."""
    begun = (state for state in evening.states() if state.played or state.is_awarded)
    return max((state.fixture.round or 0 for state in begun), default=0)


def draw_rounds(
    format: Social, evening: Tournament, numbers: range, ratings: Mapping[Entrant, float], seed: int
) -> list[Round]:
    """Draw these rounds for those who are present, after all the rounds before them."""
    present, random = evening.active, Random(seed + numbers.start)
    places = format.places_on_court(len(present))
    if not (places and numbers):
        return []
    if format.pairing == "mexicano":
        present = [line.entrant for line in group_tables(evening)[1] if line.entrant in present]
    else:
        random.shuffle(present)
    players = range(len(present))
    rests, meetings = _history(evening, present, numbers.start)
    is_cyclic = format.pairing == "americano" and numbers.start == 1 and len(present) - places <= 1
    if is_cyclic:
        rounds = cyclic_rounds(len(present), len(numbers))
    else:
        resting = (rests.choose(players, len(present) - places, random) for _ in numbers)
        rounds = [[player for player in players if player not in out] for out in resting]
    if format.pairing == "americano":
        if not (is_cyclic and is_whist(len(present), len(numbers))):
            mix(rounds, meetings, random)
    elif format.pairing == "mexicano":
        rounds = list(map(by_order, rounds))
    else:
        rated = ({player: ratings[present[player]] for player in seats} for seats in rounds)
        rounds = [balanced(playing, meetings, random) for playing in rated]
    return [_round(number, seats, present) for number, seats in zip(numbers, rounds, strict=True)]


def _history(evening: Tournament, present: Sequence[Entrant], first: int) -> tuple[Rests, Meetings]:
    """Count the rounds before the first to be drawn. Those who have left are numbered last."""
    index = {entrant: at for at, entrant in enumerate(dict.fromkeys([*present, *evening.seats]))}
    seats, resting = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
    rests, meetings = Rests(), Meetings(len(index))
    for state in evening.states():
        if (number := state.fixture.round or 0) < first:
            court = [index[(player,)] for side in state.fixture.sides for player in side]
            seats[number] += court
            if state.status != "cancelled":
                meetings.count(court)
    for step in evening.byes:
        if (number := step.place or 0) < first:
            resting[number].append(index[step.entrant])
    for number in range(1, first):
        rests.note(seats[number] + resting[number], resting[number])
    return rests, meetings


def _round(number: int, seats: Sequence[int], present: Sequence[Entrant]) -> Round:
    fixtures = []
    for slot, court in enumerate(courts_of(seats)):
        players = [present[player][0] for player in court]
        sides = entrant_of(players[:2]), entrant_of(players[2:])
        fixtures.append(Fixture(sides, round=number, slot=slot))
    return Round(number, fixtures, [own for at, own in enumerate(present) if at not in seats])
