"""Who may use a route. A route without `@allow` is refused to everyone."""

from collections.abc import Callable
from typing import Literal, TypeVar

from flask import abort, current_app, request

from ladder.errors import NotAllowedError
from ladder.web.context import visit

Who = Literal["anyone", "reader", "player", "organiser"]
"""A reader is whoever may read the club. A player is anyone with a link."""

View = TypeVar("View", bound=Callable[..., object])


def allow(who: Who) -> Callable[[View], View]:
    """Declare who may use a route."""

    def mark(view: View) -> View:
        vars(view)["who"] = who
        return view

    return mark


def who_may_use(endpoint: str) -> Who | None:
    """Return who may use a route of the current application, or None if it does not say."""
    if endpoint == "static":
        return "anyone"
    return getattr(current_app.view_functions[endpoint], "who", None)


def check_access() -> None:
    """Refuse a visitor whom the route does not allow."""
    who = who_may_use(request.endpoint) if request.endpoint else "anyone"
    if who is None:
        raise NotAllowedError("Nobody can use this address.")
    if who == "reader" and not visit().may_read:
        if visit().is_api:
            abort(401, "This club is for its members. Send a link's token as a Bearer token.")
        abort(403, "This club is for its members. Open your personal link, or scan its code.")
    if who in ("player", "organiser"):
        visitor = visit().signed_in
        if who == "organiser" and not visitor.organiser:
            raise NotAllowedError("Only the organiser can do this.", code="organiser_only")
