"""Cutting a long list into pages."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from ladder.web.server.query import query_number

PAGE_ROWS = 50
Row = TypeVar("Row")


class Page(NamedTuple, Generic[Row]):
    """One page of a list."""

    rows: Sequence[Row]
    number: int
    has_more: bool


def page_number() -> int:
    """Read the number of the requested page."""
    return query_number("page") or 1


def page_of(rows: Sequence[Row], skipped: bool = False) -> Page[Row]:
    """Return the requested page of the rows. Pass `skipped` if they already start at that page."""
    number = page_number()
    start = 0 if skipped else (number - 1) * PAGE_ROWS
    return Page(rows[start : start + PAGE_ROWS], number, len(rows) > start + PAGE_ROWS)
