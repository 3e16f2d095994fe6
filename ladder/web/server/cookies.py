"""The cookie that keeps a browser signed in."""

from flask import request
from werkzeug import Response

_MAX_AGE_SECONDS = 400 * 24 * 3600  # The longest that browsers keep one.


def cookie_name() -> str:
    # Cookies ignore ports, and two clubs may be served from one computer.
    return f"ladder-{request.environ['SERVER_PORT']}"


def with_sign_in_cookie(response: Response, token: str, address: str) -> Response:
    """Add the cookie that signs a browser in to the club at `address`."""
    response.set_cookie(
        cookie_name(),
        token,
        _MAX_AGE_SECONDS,
        path=request.script_root or "/",
        secure=address.lower().startswith("https:"),
        httponly=True,
        samesite="Lax",
    )
    return response
