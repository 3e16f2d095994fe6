"""A knockout's bracket, in lines of text."""

from typing import TYPE_CHECKING

from ladder.cli.output.tables import text_width
from ladder.text import printable

if TYPE_CHECKING:
    from ladder import Bracket, Tie


def bracket_lines(bracket: "Bracket") -> list[str]:
    """Draw the rounds from left to right. Each side stands halfway between the two it came from."""
    rounds = {
        name: [label for tie in ties for label in _labels(tie)]
        for name, ties in bracket.rounds.items()
    }
    height = 2 * len(next(iter(rounds.values()))) - 1
    heading, lines = "", [""] * height
    for depth, (name, labels) in enumerate(rounds.items()):
        size = max(map(text_width, [name, *labels])) + 1
        heading += name.ljust(size + 4)
        step = 2**depth
        for at in range(height):
            side, offset = divmod(at + 1 - step, 2 * step)
            if offset == 0:
                label = f"{labels[side]} " if labels[side] else ""
                lines[at] += (
                    label + "─" * (size - text_width(label)) + ("─┘  " if side % 2 else "─┐  ")
                )
            else:
                join = "    " if side % 2 else " ├─ " if offset == step else " │  "
                lines[at] += " " * size + join
    lines[height // 2] += printable(bracket.winner or "")
    return [line.replace("├─ ─", "├───").rstrip() for line in (heading, *lines)]


def _labels(tie: "Tie") -> list[str]:
    first, second = (printable(f"{side.name or ''} {side.score}".strip()) for side in tie.sides)
    return [first, second if tie.fixture else "(bye)"]
