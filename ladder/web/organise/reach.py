"""Who can reach the club, as far as its server can tell."""

from typing import Literal
from urllib.parse import urlsplit

from ladder.club.access.addresses import is_this_computer, reaches_phones
from ladder.web.server.settings import Settings

Reach = Literal["computer", "network without an address", "network", "internet"]


def reach_of(server: Settings, address: str | None) -> Reach:
    """An HTTPS address means that a proxy passes requests on. A funnel ends with its server."""
    is_closed = server.listens_on is not None and is_this_computer(server.listens_on)
    if not (address and reaches_phones(address)):
        return "computer" if is_closed or not server.listens_on else "network without an address"
    parts = urlsplit(address)
    funnel_is_off = (parts.hostname or "").endswith(".ts.net") and not server.is_funnelled
    if parts.scheme == "https" and not (funnel_is_off and server.listens_on):
        return "internet"
    if is_closed:
        return "computer"
    return "network without an address" if funnel_is_off else "network"
