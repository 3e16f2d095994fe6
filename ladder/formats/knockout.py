"""A seeded bracket. A tie's winner goes on to the next round's tie at half its slot."""

from collections.abc import Iterator, Sequence

from ladder.formats.facts import Entrant, Fixture


def round_count(size: int) -> int:
    """Return the rounds that it takes to leave one of so many."""
    return (size - 1).bit_length()


def draw_bracket(seeds: Sequence[Entrant], third_place: bool = False) -> Iterator[Fixture]:
    """Yield every tie, best seed first. A bye is no tie: its side starts in the second round."""
    rounds = round_count(len(seeds))
    sides = [() if seed is None else seeds[seed] for seed in seed_order(len(seeds))]
    for number in range(1, rounds + 1):
        pairs, sides = list(zip(sides[::2], sides[1::2], strict=True)), []
        for slot, pair in enumerate(pairs):
            is_bye = number == 1 and not pair[1]
            sides.append(pair[0] if is_bye else ())
            if not is_bye:
                yield Fixture(pair, round=number, slot=slot)
    if third_place and rounds > 1 and len(seeds) > 3:
        yield Fixture(((), ()), round=rounds, slot=1)


def seed_order(size: int) -> list[int | None]:
    """Return the seeds, from 0, down a bracket in which the best meet last. None is a bye."""
    order = [0]
    while len(order) < size:
        order = [seed for top in order for seed in (top, 2 * len(order) - 1 - top)]
    return [seed if seed < size else None for seed in order]


def is_for_third_place(fixture: Fixture, rounds: int) -> bool:
    """Whether a tie is the one beside the final, between the losers of the semi-finals."""
    return (fixture.round, fixture.slot) == (rounds, 1)


def round_name(number: int, rounds: int) -> str:
    """Name a round of a knockout."""
    return {0: "Final", 1: "Semi-final", 2: "Quarter-final"}.get(rounds - number, f"Round {number}")
