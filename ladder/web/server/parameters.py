"""What a page's address and its form may ask for. A page never does one thing for another."""

import datetime as dt
import re
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase

from flask import current_app, request

from ladder.errors import LadderError
from ladder.text import listed, quoted
from ladder.web.context import visit
from ladder.web.server.access import View, who_may_use

# Mail and social sites add parameters of their own to a link, so the unknown ones must pass.
_MEANINGFUL = re.compile(
    "asof|since|until|from|to|on|date|day|month|year|before|after|season|active|mingames"
    "|player|team|name|vs|opponent|rival|q|search|competition|in|group|round|league"
    "|by|sort|order|top|last|limit|page|status|format|dryrun|version|score|reason"
)
_IN_EVERY_FORM = ("form_key", "request_key", "seen")


def takes(*names: str) -> Callable[[View], View]:
    """Say which parameters a reader's page heeds, besides `league`."""

    def mark(view: View) -> View:
        vars(view)["takes"] = names
        return view

    return mark


def check_parameters() -> None:
    """Refuse what a reader's page would otherwise ignore. The API has its own, stricter check."""
    if request.endpoint and who_may_use(request.endpoint) == "reader" and not visit().is_api:
        heed_only(*getattr(current_app.view_functions[request.endpoint], "takes", ()))


def heed_only(*names: str) -> None:
    """Refuse any other parameter that looks as if it chose what is shown."""
    known = [*names, "league"]
    for name, values in request.args.lists():
        given = set(values) - {""}
        if name in known and len(given) > 1:
            raise LadderError(f"The address gives {quoted(name)} twice. Keep one.", code="repeated")
        if given and name not in known and _MEANINGFUL.fullmatch(re.sub("[-_]", "", name.lower())):
            raise LadderError(
                f"This page has no parameter called {quoted(name)}. "
                f"It takes {listed(map(quoted, known))}.",
                code="unknown_field",
            )


def check_form(*fields: str, in_address: Collection[str] = ()) -> None:
    """Refuse a form that holds anything but these fields, whose names may have a `*` in them.

    `in_address` are the parameters of the page that drew the form, if it is sent back there.
    """
    heed_only(*in_address)
    known = [*fields, *_IN_EVERY_FORM]
    for name in (*request.form, *request.files):
        if not any(fnmatchcase(name, pattern) for pattern in known):
            raise LadderError(
                f"This form has no field called {quoted(name)}, so nothing was done.",
                code="unknown_field",
            )


def asked(name: str) -> str | None:
    """Read a text from the query string. A form sends its empty fields too."""
    return request.args.get(name, "").strip() or None


def asked_day(name: str) -> dt.date | None:
    """Read a day from the query string."""
    text = asked(name)
    try:
        return dt.date.fromisoformat(text) if text else None
    except ValueError:
        raise LadderError(
            f"{quoted(text or '')} is not a day. Write a real one, as in 2026-03-01.",
            code="bad_date",
        ) from None


def asked_period() -> tuple[dt.date | None, dt.date | None]:
    """Read the days `since` and `until`."""
    since, until = asked_day("since"), asked_day("until")
    if since and until and since > until:
        raise LadderError(
            f"The first day, {since}, is after the last, {until}. Swap them.",
            code="dates_out_of_order",
        )
    return since, until
