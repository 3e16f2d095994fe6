"""A request's parameters: reading them, paging by them, and refusing any that would be ignored."""

import datetime as dt
import re
from collections.abc import Callable, Collection, Sequence
from fnmatch import fnmatchcase
from typing import Generic, NamedTuple, TypeVar

from flask import current_app, request

from ladder.errors import LadderError
from ladder.text import listed, quoted
from ladder.web.context import visit
from ladder.web.server.security import View, who_may_use

# Mail and social sites add parameters of their own to a link, so the unknown ones must pass.
_LOOKS_LIKE_A_FILTER = re.compile(
    "asof|since|until|from|to|on|date|day|month|year|before|after|season|active|mingames"
    "|player|team|name|vs|opponent|rival|q|search|competition|in|group|round|league"
    "|by|sort|order|top|last|limit|page|status|format|dryrun|version|score|reason"
)
_IN_EVERY_FORM = ("form_key", "request_key", "seen")
_LARGEST_NUMBER = 1_000_000
PAGE_ROWS = 50
Row = TypeVar("Row")


def takes(*names: str) -> Callable[[View], View]:
    """Declare the query parameters of a reader's page, besides `league`."""

    def mark(view: View) -> View:
        vars(view)["takes"] = names
        return view

    return mark


def check_parameters() -> None:
    """Hold a reader's page to its declared parameters. The API has its own, stricter check."""
    if request.endpoint and who_may_use(request.endpoint) == "reader" and not visit().is_api:
        refuse_other_parameters(*getattr(current_app.view_functions[request.endpoint], "takes", ()))


def refuse_other_parameters(*names: str) -> None:
    """Refuse any other parameter that looks like a filter, and any of these given twice."""
    known = [*names, "league"]
    for name, values in request.args.lists():
        given = set(values) - {""}
        if name in known and len(given) > 1:
            raise LadderError(f"The address gives {quoted(name)} twice. Keep one.", code="repeated")
        if (
            given
            and name not in known
            and _LOOKS_LIKE_A_FILTER.fullmatch(re.sub("[-_]", "", name.lower()))
        ):
            raise LadderError(
                f"This page has no parameter called {quoted(name)}. "
                f"It takes {listed(map(quoted, known))}.",
                code="unknown_field",
            )


def check_form(*fields: str, in_address: Collection[str] = ()) -> None:
    """Refuse a form that holds anything but these fields, whose names may have a `*` in them.

    `in_address` are the parameters of the page that drew the form, if it is sent back there.
    """
    refuse_other_parameters(*in_address)
    known = [*fields, *_IN_EVERY_FORM]
    for name in (*request.form, *request.files):
        if not any(fnmatchcase(name, pattern) for pattern in known):
            raise LadderError(
                f"This form has no field called {quoted(name)}, so nothing was done.",
                code="unknown_field",
            )


def form_fields() -> list[tuple[str, str]]:
    """Return what a form asks for, which is the same before its preview and after."""
    return [pair for pair in request.form.items(multi=True) if pair[0] != "seen"]


def apply_request_key() -> None:
    """Have the club carry out a form once, however often it is sent."""
    here = visit()
    if request.method == "POST" and request.endpoint and not here.is_api and here.visitor:
        key = request.form.get("request_key")
        here.club = here.club.for_request(key, request.full_path, form_fields())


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
            field=name,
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
            f"{quoted(text)} is not a day. Write a real one, as in 2026-03-01.",
            code="bad_date",
            field=name,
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
