"""A report's columns, made ready for templates/table.html."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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
    values: list[Any]
    heading_classes: str
    cell_classes: str


class PageTable(NamedTuple):
    columns: list[PageColumn]
    wraps_below: int
    """The width in rem under which even the columns that stay do not fit side by side."""


def page_table(rows: Sequence[Any], columns: Sequence[Column], terms: Terms) -> PageTable:
    """Return the columns that a page shows of these rows, each with the room that it needs."""
    on_page = [each.for_page() for each in columns if Hide.PAGE not in each.hide]
    every = [(column, column.values(rows)) for column in in_terms(terms, on_page, rows)]
    # A missing rank is still shown, as a dash.
    filled = [(each, own) for each, own in every if each.kind == "rank" or set(own) != {None}]
    fit, shown = fit_columns(filled), []
    for at, (column, values) in enumerate(filled):
        needs = f"needs-{fit.needs[at]}" if at in fit.needs else None
        both = [_CLASSES.get(column.kind), "wide" if Hide.PHONE in column.hide else None, needs]
        style = column.page.style
        heading, cells = ([*both, style], both) if style == "long" else (both, [*both, style])
        shown.append(PageColumn(column, values, _joined(heading), _joined(cells)))
    return PageTable(shown, fit.wraps_below)


def _joined(classes: Sequence[str | None]) -> str:
    return " ".join(filter(None, classes))
