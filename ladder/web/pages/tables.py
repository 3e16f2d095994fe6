"""A report's columns, made ready for templates/table.html.

When a table is short of room some columns are hidden, so that no name has to be broken. CSS cannot
drop a column by what the others hold. So widths are estimated here, in rem for a wide typeface, and
static/fitting.css compares them with the room that there is.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from unicodedata import east_asian_width

from ladder.columns import Column, Hide, in_terms
from ladder.terms import Terms

_CLASSES = {
    **dict.fromkeys(("text", "words"), "text"),
    **dict.fromkeys(("name", "player", "match"), "name"),
    **dict.fromkeys(("rank", "place", "outcome"), "rank"),
}
STEPS = (*range(8, 25), 28, 32, 36, 40, 44)
"""The widths that the style sheet knows. A desktop has more than the last, and drops nothing."""

_NAME_KINDS = ("name", "player", "match")
_FIXED_WIDTHS = {"rank": 1.6, "place": 1.6, "outcome": 1.5, "form": 5.0, "day": 6.5}
_EDGES, _PADDING, _WIDE_PADDING = 0.6, 0.6, 1.2
_HEADING_SIZE = 0.75


class PageColumn(NamedTuple):
    column: Column
    values: list[object]
    heading_classes: str
    cell_classes: str


def page_table(
    rows: Sequence[object], columns: Sequence[Column], terms: Terms
) -> tuple[list[PageColumn], int]:
    """Return the columns that a page shows of these rows, and the width under which cells wrap."""
    on_page = [column.for_page() for column in columns if Hide.PAGE not in column.hide]
    filled = []
    for column in in_terms(terms, on_page, rows):
        values = column.values(rows)
        # A missing rank is still shown, as a dash.
        if column.kind == "rank" or set(values) != {None}:
            filled.append((column, values))
    hidden_below, wraps_below = _fit_columns(filled)
    shown = []
    for index, (column, values) in enumerate(filled):
        classes = [
            _CLASSES.get(column.kind),
            "wide" if Hide.PHONE in column.hide else None,
            f"needs-{hidden_below[index]}" if index in hidden_below else None,
        ]
        plain, styled = _joined(classes), _joined([*classes, column.page.style])
        heading, cells = (styled, plain) if column.page.style == "long" else (plain, styled)
        shown.append(PageColumn(column, values, heading, cells))
    return shown, wraps_below


def _joined(classes: Sequence[str | None]) -> str:
    return " ".join(filter(None, classes))


def _fit_columns(columns: Sequence[tuple[Column, list[object]]]) -> tuple[dict[int, int], int]:
    """Keep the name, the rank and the main figure, then changes, then the rest from the left.

    Return the width under which each optional column is hidden, by its index, and the width under
    which even the columns that stay do not fit side by side.
    """
    # Without a rank or a main figure, no column says enough alone.
    has_key_column = any(column.kind == "rank" or _is_figure(column) for column, _ in columns)
    width, optional = _EDGES, []
    for index, (column, values) in enumerate(columns):
        is_key = column.kind in (*_NAME_KINDS, "rank", "place", "outcome") or _is_figure(column)
        if Hide.PHONE in column.hide or (has_key_column and not is_key):
            optional.append((Hide.PHONE in column.hide, column.kind != "change", index))
        else:
            width += _width(column, values) + _PADDING
    wraps_below, hidden_below = _next_step(width), {}
    for is_wide, _, index in sorted(optional):
        width += _width(*columns[index]) + (_WIDE_PADDING if is_wide else _PADDING)
        hidden_below[index] = _next_step(width)
    return hidden_below, wraps_below


def _is_figure(column: Column) -> bool:
    return column.page.style == "figure"


def _next_step(width: float) -> int:
    return next((step for step in STEPS if step >= round(width)), STEPS[-1])


def _width(column: Column, values: list[object]) -> float:
    heading = _widest(column.heading.split() if column.page.style == "long" else [column.heading])
    if column.kind in _FIXED_WIDTHS:
        cells = _FIXED_WIDTHS[column.kind]
    elif column.kind in (*_NAME_KINDS, "text", "words"):
        cells = _widest(" ".join(map(column.text, set(values))).replace("-", "- ").split())
    else:
        cells = _widest(map(column.text, set(values))) + 0.5 * (column.kind == "rating")
    return max(cells, heading * _HEADING_SIZE)


def _widest(words: Iterable[str]) -> float:
    longest = sorted(sorted(set(words)), key=len, reverse=True)[:10]
    return max(map(_word_width, longest), default=0)


@lru_cache(maxsize=20_000)
def _word_width(word: str) -> float:
    return sum(map(_letter_width, word))


def _letter_width(letter: str) -> float:
    if letter in "mwMW%" or east_asian_width(letter) in "WF":
        return 1.05
    if letter in "iljftrI.,' ":
        return 0.42
    return 0.78 if letter.isupper() else 0.68
