"""A report's columns, made ready for templates/table.html."""

from collections.abc import Sequence
from typing import NamedTuple

from ladder.columns import Column, Hide, in_terms
from ladder.terms import Terms
from ladder.web.pages.column_widths import fit_columns

_CLASSES = {
    **dict.fromkeys(("text", "words"), "text"),
    **dict.fromkeys(("name", "player", "match"), "name"),
    **dict.fromkeys(("rank", "place", "outcome"), "rank"),
}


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
    hidden_below, wraps_below = fit_columns(filled)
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
