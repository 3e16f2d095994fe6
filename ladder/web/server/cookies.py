"""The cookie that keeps a browser signed in."""

from flask import request
from werkzeug import Response

_SECONDS = 400 * 24 * 3600  # The longest that browsers keep one.


def cookie_name() -> str:
    # Cookies ignore ports, and two clubs may be served from one computer.
    return f"ladder-{request.environ['SERVER_PORT']}"


def signing_in(response: Response, token: str, address: str) -> Response:
    """Make a response sign its browser in to the club at this address."""
    response.set_cookie(
        cookie_name(),
        token,
        _SECONDS,
        path=request.script_root or "/",
        secure=address.lower().startswith("https:"),
        httponly=True,
        samesite="Lax",
    )
    return response
