"""Who may use a route, the other checks on every request, and the headers of every response."""

import hmac
import ipaddress
import socket
from collections.abc import Callable
from typing import Literal, TypeVar
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, g, request

from ladder.club.core.requests import digest
from ladder.errors import NotAllowedError
from ladder.messages import Command, Words
from ladder.web.context import visit, with_sign_in_cookie

Who = Literal["anyone", "reader", "player", "organiser"]
"""A reader is whoever may read the club. A player is anyone with a link."""

View = TypeVar("View", bound=Callable[..., object])
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self'; connect-src 'self'; manifest-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_FRAMED_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "cross-origin",
}


def allow(who: Who) -> Callable[[View], View]:
    """Declare who may use a route. One that does not say is refused to everyone."""

    def mark(view: View) -> View:
        vars(view)["who"] = who
        return view

    return mark


def who_may_use(endpoint: str) -> Who | None:
    """Return who may use a route of the current application, or None if it does not say."""
    if endpoint == "static":
        return "anyone"
    return getattr(current_app.view_functions[endpoint], "who", None)


def _check_access() -> None:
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


def install(app: Flask) -> None:
    """Guard all of an application's routes, so that a new one cannot forget to."""
    app.before_request(_check_host)
    app.before_request(_check_write)
    app.before_request(_check_access)
    app.after_request(_add_page_headers)
    app.after_request(_renew_cookie)


def _check_host() -> None:
    """Refuse a name that a stranger's site has pointed at this computer (DNS rebinding)."""
    if request.endpoint == "service.health":
        return  # A host's own checks come by any name, and the answer holds nothing.
    try:
        host = urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        host = ""
    machine, site = socket.gethostname().lower(), visit().site
    known = {
        "localhost",
        machine,
        f"{machine}.local",
        *site.hosts,
        urlsplit(visit().address).hostname,
    }
    former = f"host-{digest(host)}"
    if not (host in known or _is_ip_address(host) or site.work.recent.find(former)):
        abort(
            400,
            Words("This is not the club's address, which {} sets.", Command("serve --address URL")),
        )
    g.host_is_known = True
    is_moving = (
        request.method == "POST" and (request.view_args or {}).get("method") == "set_address"
    )
    if is_moving and (visitor := visit().visitor) and visitor.organiser:
        if site.settings.fixes_address:
            raise NotAllowedError("Whoever runs the server sets the club's address.")
        # If they mistype the new address, they must still be able to come back and correct it.
        site.work.recent.write(former, b"")


def _is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _check_write() -> None:
    """Refuse a write from another site, from a stranger, or without its form's key."""
    if request.method in ("GET", "HEAD", "OPTIONS") or request.endpoint is None:
        return
    origin = request.headers.get("Origin")
    own_hosts = {request.host.lower(), urlsplit(visit().address).netloc.lower()} - {""}
    is_foreign = origin is not None and origin.lower().partition("://")[2] not in own_hosts
    if is_foreign or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        abort(403, "This request came from another site, and was refused.")
    if who_may_use(request.endpoint) == "anyone":
        return  # It goes by a token of its own, and not by the cookie.
    if visit().signed_in and not visit().is_api:
        sent = request.form.get("form_key", "")
        if not hmac.compare_digest(sent.encode(), visit().form_key.encode()):
            abort(403, "This form is out of date. Go back, reload the page, and try again.")


def _renew_cookie(response: Response) -> Response:
    """Renew the cookie on each page, because its lifetime runs from when it was last set."""
    here = visit()
    is_page = response.status_code == 200 and response.mimetype == "text/html"
    # A response that sets the cookie itself is signing someone in or out.
    if is_page and here.token and here.visitor and "Set-Cookie" not in response.headers:
        with_sign_in_cookie(response, here.token)
    return response


def _add_page_headers(response: Response) -> Response:
    add_headers(response).headers.update(_FRAMED_HEADERS if visit().is_framed else {})
    return response


def add_headers(response: Response) -> Response:
    """Give a response the headers that every one carries."""
    response.headers.update(_HEADERS)
    if request.endpoint != "static" and not response.cache_control.no_store:
        response.headers["Cache-Control"] = "private, no-cache"
    return response
