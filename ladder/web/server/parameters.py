"""Refusing the query parameters and form fields that a page would otherwise silently ignore."""

import re
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase

from flask import current_app, request

from ladder.errors import LadderError
from ladder.text import listed, quoted
from ladder.web.context import visit
from ladder.web.server.access import View, who_may_use

# Mail and social sites add parameters of their own to a link, so the unknown ones must pass.
_LOOKS_LIKE_A_FILTER = re.compile(
    "asof|since|until|from|to|on|date|day|month|year|before|after|season|active|mingames"
    "|player|team|name|vs|opponent|rival|q|search|competition|in|group|round|league"
    "|by|sort|order|top|last|limit|page|status|format|dryrun|version|score|reason"
)
_IN_EVERY_FORM = ("form_key", "request_key", "seen")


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
