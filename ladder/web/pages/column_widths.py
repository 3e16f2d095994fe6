"""Which columns make way when a table is short of room, so that no name has to be broken.

CSS cannot drop a column by what the others hold. So widths are estimated here, in rem for a wide
typeface, and static/fitting.css compares them with the room that there is.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from ladder.columns import Column, Hide

STEPS = (*range(8, 25), 28, 32, 36, 40, 44)
"""The widths that the style sheet knows. A desktop has more than the last, and drops nothing."""

_NAMES = ("name", "player", "match")
_FIXED = {"rank": 1.6, "place": 1.6, "outcome": 1.5, "form": 5.0, "day": 6.5}
_EDGES, _PADDING, _WIDE_PADDING = 0.6, 0.6, 1.2
_HEADING_SIZE = 0.75


class Fit(NamedTuple):
    needs: dict[int, int]
    """For each column that may go, by its place, the width under which it does."""
    wraps_below: int


def fit_columns(columns: Sequence[tuple[Column, list[Any]]]) -> Fit:
    """Keep the name, the rank and the main figure, then changes, then the rest from the left."""
    # Without a rank or a main figure, no column says enough alone.
    has_lead = any(each.kind == "rank" or each.page.style == "figure" for each, _ in columns)
    width, optional = _EDGES, []
    for at, (column, values) in enumerate(columns):
        leads = (
            column.kind in (*_NAMES, "rank", "place", "outcome") or column.page.style == "figure"
        )
        if Hide.PHONE in column.hide or (has_lead and not leads):
            optional.append((Hide.PHONE in column.hide, column.kind != "change", at))
        else:
            width += _width(column, values) + _PADDING
    wraps_below, needs = _step(width), {}
    for is_wide, _, at in sorted(optional):
        width += _width(*columns[at]) + (_WIDE_PADDING if is_wide else _PADDING)
        needs[at] = _step(width)
    return Fit(needs, wraps_below)


def _step(width: float) -> int:
    return next((step for step in STEPS if step >= round(width)), STEPS[-1])


def _width(column: Column, values: list[Any]) -> float:
    heading = _widest(column.heading.split() if column.page.style == "long" else [column.heading])
    if column.kind in _FIXED:
        cells = _FIXED[column.kind]
    elif column.kind in (*_NAMES, "text", "words"):
        cells = _widest(" ".join(map(column.text, values)).replace("-", "- ").split())
    else:
        cells = _widest([column.text(each) for each in values]) + 0.5 * (column.kind == "rating")
    return max(cells, heading * _HEADING_SIZE)


def _widest(words: Sequence[str]) -> float:
    longest = sorted(set(words), key=lambda word: (-len(word), word))[:10]
    return max((sum(map(_letter_width, word)) for word in longest), default=0)


def _letter_width(letter: str) -> float:
    if letter in "mwMW%" or east_asian_width(letter) in "WF":
        return 1.05
    if letter in "iljftrI.,' ":
        return 0.42
    return 0.78 if letter.isupper() else 0.68
