"""Numbering the lines of a table."""

from collections.abc import Iterable, Iterator


def ranks(ordered: Iterable[object]) -> Iterator[int]:
    """Yield the rank of each value of a sorted series. Equal values share one: 1, 1, 3."""
    rank, previous = 0, None
    for count, value in enumerate(ordered, 1):
        if value != previous:
            rank, previous = count, value
        yield rank
