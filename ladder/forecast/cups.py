"""The exact chances in a knockout, before it begins or part-way through."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product

from ladder.formats.facts import Entrant
from ladder.formats.knockout import is_for_third_place
from ladder.formats.tournament import FixtureState, Tournament

Chances = dict[Entrant, float]
Beats = Callable[[Entrant, Entrant, int | None], float]
"""Gives the chance that the first side goes through, from the sides and which is at home."""


def cup_chances(cup: Tournament, beats: Beats) -> tuple[Chances, Chances]:
    """Return the chances of the title and of reaching the final, for those who have any."""
    winners: dict[tuple[int, int], Chances] = {}
    sides: list[Chances] = [{}, {}]
    rounds = cup.last_round
    for tie in cup.states():
        if not is_for_third_place(tie.fixture, rounds):
            number, slot = tie.fixture.round or 1, tie.fixture.slot
            sides = [
                winners[number - 1, 2 * slot + index] if side is None else {side: 1.0}
                for index, side in enumerate(tie.sides)
            ]
            winners[number, slot] = _winners(cup, tie, sides, beats)
    return winners[rounds, 0], sides[0] | sides[1]


def _winners(cup: Tournament, tie: FixtureState, sides: list[Chances], beats: Beats) -> Chances:
    chances: Chances = defaultdict(float)
    for first, second in product(*sides):
        meet = sides[0][first] * sides[1][second]
        state = cup.state_of(tie.fixture, (first, second), tie.played)
        if state.is_settled:
            chances[state.winner or ()] += meet
        else:
            won = beats(first, second, tie.fixture.home)
            chances[first] += meet * won
            chances[second] += meet * (1 - won)
    return dict(chances)


def title_chances(
    slots: Sequence[int | None], beats: Callable[[int, int], float]
) -> dict[int, float]:
    """Return each seed's chance of winning a bracket that has not begun. None is a bye."""
    if len(slots) == 1:
        return {} if slots[0] is None else {slots[0]: 1.0}
    half = len(slots) // 2
    upper, lower = title_chances(slots[:half], beats), title_chances(slots[half:], beats)
    if not (upper and lower):
        return upper or lower
    return {
        seed: chance
        * sum(other_chance * beats(seed, other) for other, other_chance in others.items())
        for own, others in ((upper, lower), (lower, upper))
        for seed, chance in own.items()
    }
