"""All play all, in rounds."""

from collections.abc import Iterator, Sequence

from ladder.formats.facts import Entrant, Fixture


def fixture_count(size: int, meetings: int) -> int:
    """Return how many fixtures a group has."""
    return size * (size - 1) // 2 * meetings


def draw_rounds(entrants: Sequence[Entrant], meetings: int, group: int = 1) -> Iterator[Fixture]:
    """Yield a group's fixtures, home side first. Each later leg turns the one before it round."""
    rounds = list(_one_leg(len(entrants)))
    for leg in range(meetings):
        for number, pairs in enumerate(rounds, leg * len(rounds) + 1):
            for slot, pair in enumerate(pairs):
                home, away = pair[::-1] if leg % 2 else pair
                yield Fixture((entrants[home], entrants[away]), group, number, slot, home=0)


def _one_leg(size: int) -> Iterator[list[tuple[int, int]]]:
    """The circle method, with de Werra's choice of venues: home and away nearly always alternate.

    An odd number stand in a circle, and those either side of one of them pair off. That one has
    the bye, or in an even field meets the entrant who stands outside.
    """
    circle = size if size % 2 else size - 1
    for free in range(circle):
        pairs = [] if size % 2 else [(circle, free) if free % 2 else (free, circle)]
        for step in range(1, circle // 2 + 1):
            ahead, behind = (free + step) % circle, (free - step) % circle
            pairs.append((ahead, behind) if step % 2 else (behind, ahead))
        yield pairs
