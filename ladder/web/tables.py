"""A report's columns, made ready for templates/table.html."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ladder.columns import Column, Hide, in_terms
from ladder.terms import Terms

_CLASSES = {
    **dict.fromkeys(("text", "words"), "text"),
    **dict.fromkeys(("name", "player", "match"), "name"),
    **dict.fromkeys(("rank", "place", "outcome"), "rank"),
}


class PageColumn(NamedTuple):
    column: Column
    values: list[Any]
    heading_classes: str
    cell_classes: str


def page_columns(rows: Sequence[Any], columns: Sequence[Column], terms: Terms) -> list[PageColumn]:
    """Return the columns that a page shows of these rows."""
    shown = []
    on_page = [each.for_page() for each in columns if Hide.PAGE not in each.hide]
    for column in in_terms(terms, on_page, rows):
        values, style = column.values(rows), column.page.style
        # A missing rank is still shown, as a dash.
        if column.kind == "rank" or set(values) != {None}:
            both = [_CLASSES.get(column.kind), "wide" if Hide.PHONE in column.hide else None]
            heading, cells = ([*both, style], both) if style == "long" else (both, [*both, style])
            shown.append(PageColumn(column, values, _joined(heading), _joined(cells)))
    return shown


def _joined(classes: Sequence[str | None]) -> str:
    return " ".join(filter(None, classes))
