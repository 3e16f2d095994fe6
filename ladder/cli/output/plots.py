"""A line chart for a terminal."""

from collections.abc import Sequence
from itertools import pairwise

from ladder.cli.output import markdown
from ladder.cli.output.terminal import print_output, width

_HEIGHT = 10


def plot(values: Sequence[float], first: str, last: str, decimals: int = 0) -> None:
    """Draw evenly spaced values, with labels for the two ends."""
    low, high = min(values), max(values)
    height = _HEIGHT if high > low else 0
    labels = [
        f"{low + (high - low) * level / (height or 1):.{decimals}f}" for level in range(height + 1)
    ]
    margin = max(map(len, labels))
    room = max(10, min(width(), 100) - margin - 4)
    levels = [
        round((value - low) / (high - low) * height) if height else 0
        for value in _resampled(values, room)
    ]
    grid = [[" "] * (len(levels) - 1) for _ in labels]
    for x, (start, end) in enumerate(pairwise(levels)):
        for level in range(min(start, end), max(start, end)):
            grid[level][x] = "│"
        grid[start][x], grid[end][x] = "──" if start == end else "╯╭" if end > start else "╮╰"
    lines = [
        f"{label:>{margin}} ┤{''.join(row)}".rstrip()
        for label, row in zip(reversed(labels), reversed(grid), strict=True)
    ]
    gap = max(1, len(levels) - 1 - len(first) - len(last))
    axis = f"{'':{margin + 2}}{first}{'':{gap}}{last}"
    if markdown.is_wanted.get():
        print(markdown.code_block([*lines, axis]))
    else:
        print_output("\n".join(lines))
        print_output(axis, "dim")


def _resampled(values: Sequence[float], room: int) -> list[float]:
    """Stretch or thin the values to fill the room, keeping the ends and the extremes."""
    if len(values) <= room:
        times = min(room // len(values), 8)
        return [value for value in values for _ in range(times)]
    samples = [values[round(x * (len(values) - 1) / (room - 1))] for x in range(room)]
    for extreme in (min(values), max(values)):
        x = round(values.index(extreme) * (room - 1) / (len(values) - 1))
        samples[max(1, min(x, room - 2))] = extreme
    return samples
