"""The address at which phones reach the club, which its links use."""

import ipaddress
import re
from typing import Unpack
from urllib.parse import urlsplit

from sqlalchemy import delete, insert, select

from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Message, Words
from ladder.store.models import IS_FOR_CHAT, Link, Site
from ladder.text import quoted

_THIS_COMPUTER = "http://127.0.0.1:8000"
_ADDRESS = re.compile(
    r"https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::[0-9]{1,5})?(?:/[\w.~-]+)*", re.A | re.I
)


def set_address(club: Session, address: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Store the `address` at which phones reach the club's pages."""
    with club.acting("player link", acting) as action:
        old = action.connection.scalar(select(Site.address))
        if (new := store_address(action, address)) == old:
            return action.unchanged(f"The address is already {new}.")
        if old and action.rows(select(Link.token_hash).where(~IS_FOR_CHAT).limit(1)):
            action.notices.append(
                Message(
                    f"The address was {old}, and the links that were given out still lead there.",
                    Words("To make new ones, run {}.", Command("player link --all")),
                )
            )
        return action.finish("Changed the address that links use.", old, new)


def clean_address(given: str) -> str:
    """Return an address without its trailing slash, or refuse it."""
    address = given.strip().rstrip("/")
    if not _ADDRESS.fullmatch(address):
        raise LadderError(
            f"{quoted(given)} is not an address such as http://192.168.1.20:8000, or "
            "https://ladder.example.org. It must start with http:// or https://.",
            code="bad_address",
        )
    return address


def store_address(action: Action, given: str) -> str:
    """Make this the club's address, and return it as it is stored."""
    address = clean_address(given)
    action.connection.execute(delete(Site))
    action.connection.execute(insert(Site), {"address": address})
    return address


def address_for_links(action: Action, given: str | None, reached_at: str | None) -> str:
    """Return the address for new links: the given one, which is stored, or else the club's.

    A club without one gets the address by which the visitor came, or this computer's.
    """
    if given is not None:
        return store_address(action, given)
    if stored := action.connection.scalars(select(Site.address)).first():
        return stored
    address = reached_at or _THIS_COMPUTER
    if not reaches_phones(address):
        remedy = Words("For phones, run {}, and then give links again.", Command("serve --lan"))
        if reached_at:
            # No page can do this, and a page drops a remedy that names a command.
            remedy = Words("The Organise page says how to let phones in. Then give links again.")
        action.notices.append(Message(f"{address} works only on this computer.", remedy))
    return address


def reaches_phones(address: str) -> bool:
    """Whether an address can work on another device."""
    host = urlsplit(address).hostname or ""
    return not (is_this_computer(host) or host in ("0.0.0.0", "::"))


def is_this_computer(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
