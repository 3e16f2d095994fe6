"""Reading texts, numbers and days from a request's query string."""

import datetime as dt
import re

from flask import request

from ladder.errors import LadderError
from ladder.text import quoted

_LARGEST_NUMBER = 1_000_000


def query_text(name: str) -> str | None:
    """Read a text. An empty one counts as missing, because a form sends its empty fields too."""
    return request.args.get(name, "").strip() or None


def query_number(name: str, default: int | None = None) -> int | None:
    """Read a whole number that is not negative."""
    if (text := query_text(name)) is None:
        return default
    if not re.fullmatch("[0-9]{1,9}", text) or int(text) > _LARGEST_NUMBER:
        raise LadderError(
            f"{name} must be a whole number up to {_LARGEST_NUMBER:,}.",
            code="out_of_range" if re.fullmatch("-?[0-9]+", text) else "bad_number",
        )
    return int(text)


def query_day(name: str) -> dt.date | None:
    """Read a day in ISO format."""
    if (text := query_text(name)) is None:
        return None
    try:
        return dt.date.fromisoformat(text)
    except ValueError:
        raise LadderError(
            f"{quoted(text)} is not a day. Write a real one, as in 2026-03-01.", code="bad_date"
        ) from None


def query_period() -> tuple[dt.date | None, dt.date | None]:
    """Read the days `since` and `until`."""
    since, until = query_day("since"), query_day("until")
    if since and until and since > until:
        raise LadderError(
            f"The first day, {since}, is after the last, {until}. Swap them.",
            code="dates_out_of_order",
        )
    return since, until
