"""Sides written as text: `A+B` for a team, and quotes where a name holds such a mark itself."""

import re
from collections.abc import Callable, Iterable

from ladder.errors import LadderError
from ladder.text import quoted

BYE = "bye"
NO_NAME = {"", "-", "–", "?", "tba", "tbc", "tbd", "n/a", '"', "〃"}
NO_NAME |= {"#n/a", "#ref!", "#name?", "#value!"}
"""What people write where nobody is known yet. It is a name only if a player has it."""

_NAME = re.compile(r'\s*(?:"((?:[^"]|"")*)"|([^"+;]+))\s*([+;]|$)')
_MOST_MARKS_IN_A_NAME = 8


def split_at(text: str, mark: str, is_player: Callable[[str], bool]) -> list[str]:
    """Split at a mark, except inside the name of a known player."""
    if mark not in text or is_player(text):
        return [text]
    parts = text.split(mark)
    names: list[str] = []
    start = 0
    while start < len(parts):
        ends = range(min(len(parts), start + _MOST_MARKS_IN_A_NAME + 1), start + 1, -1)
        end = next((end for end in ends if is_player(mark.join(parts[start:end]))), start + 1)
        names.append(mark.join(parts[start:end]).strip())
        start = end
    # "C++" is a name that is not known yet, rather than a team with two empty places.
    return names if all(names) else [text]


def write_sides(sides: Iterable[Iterable[str]]) -> str:
    """Write sides so that `read_sides` needs no list of players to read them back."""
    return "; ".join(" + ".join(map(_written, side)) for side in sides)


def _written(name: str) -> str:
    if "+" in name or ";" in name or '"' in name:
        return '"' + name.replace('"', '""') + '"'
    return name


def read_sides(text: str) -> list[tuple[str, ...]]:
    """Read what `write_sides` wrote."""
    sides: list[tuple[str, ...]] = []
    side: list[str] = []
    position = 0
    while position < len(text) or side:
        found = _NAME.match(text, position)
        if not found:
            raise LadderError(
                f"Cannot read the players in {quoted(text)}. Check its quotes.", code="bad_sides"
            )
        side.append(found[2].strip() if found[1] is None else found[1].replace('""', '"'))
        if found[3] != "+":
            sides.append(tuple(side))
            side = []
        position = found.end()
    return sides
