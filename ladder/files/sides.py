"""Sides written as text: `A+B` for a team, and quotes round a name that holds + or ; itself."""

import re
from collections.abc import Callable, Iterable

from ladder.errors import LadderError
from ladder.text import quoted

IsPlayer = Callable[[str], bool]
"""Tells whether the club has a player of this name, so that "A+B" need not be a team."""

BYE = "bye"
PLACEHOLDER_NAMES = {"", "-", "–", "?", "tba", "tbc", "tbd", "n/a", '"', "〃"}
PLACEHOLDER_NAMES |= {"#n/a", "#ref!", "#name?", "#value!"}
"""What people write where nobody is known yet. It is a name only if a player has it."""

_NAME = re.compile(r'\s*(?:"((?:[^"]|"")*)"|([^"+;]+))\s*([+;]|$)')
_MOST_SEPARATORS_IN_A_NAME = 8


def split_names(text: str, separator: str, is_player: IsPlayer) -> list[str]:
    """Split names at a separator, except inside the name of a known player."""
    if separator not in text or is_player(text):
        return [text]
    parts = text.split(separator)
    names: list[str] = []
    start = 0
    while start < len(parts):
        ends = range(min(len(parts), start + _MOST_SEPARATORS_IN_A_NAME + 1), start + 1, -1)
        end = next((end for end in ends if is_player(separator.join(parts[start:end]))), start + 1)
        names.append(separator.join(parts[start:end]).strip())
        start = end
    # "C++" is a name that is not known yet, rather than a team with two empty places.
    return names if all(names) else [text]


def write_sides(sides: Iterable[Iterable[str]]) -> str:
    """Write sides so that `read_sides` needs no list of players to read them back."""
    return "; ".join(" + ".join(map(_quote_if_needed, side)) for side in sides)


def _quote_if_needed(name: str) -> str:
    if "+" in name or ";" in name or '"' in name:
        return '"' + name.replace('"', '""') + '"'
    return name


def read_sides(text: str) -> list[tuple[str, ...]]:
    """Read what `write_sides` wrote."""
    sides: list[tuple[str, ...]] = []
    side: list[str] = []
    position = 0
    while position < len(text) or side:
        name = _NAME.match(text, position)
        if not name:
            raise LadderError(
                f"Cannot read the players in {quoted(text)}. Check its quotes.", code="bad_sides"
            )
        side.append(name[2].strip() if name[1] is None else name[1].replace('""', '"'))
        if name[3] != "+":
            sides.append(tuple(side))
            side = []
        position = name.end()
    return sides
