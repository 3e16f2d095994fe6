"""Keeping a channel's connections to public addresses.

Python raises an audit event just before a socket connects, with the numeric address. Checking there
covers every redirect, every spelling of an address, and a name whose address has changed.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

_INTERNET_IPV6 = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# `is_global` accepts these in some or all versions of Python.
_NOT_PUBLIC = (
    ip_network("168.63.129.16/32"),  # Azure's service for the machine that calls it.
    ip_network("192.0.0.0/24"),  # For protocols within one network.
    ip_network("224.0.0.0/4"),  # Multicast.
    ip_network("2002::/16"),  # 6to4, which can wrap a private address.
    ip_network("3fff::/20"),  # For documentation.
)


class _Guard(NamedTuple):
    is_allowed: Callable[[str], bool]
    refused: list[str]


_guard: ContextVar[_Guard | None] = ContextVar("guard", default=None)


def is_public(text: str) -> bool:
    """Tell whether text is a numeric address on the public internet. A name is not."""
    try:
        address = ip_address(text)
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            address = IPv4Address(address.packed[-4:])
        elif address not in _INTERNET_IPV6:
            return False
    return address.is_global and not any(address in network for network in _NOT_PUBLIC)


@contextmanager
def connecting_only_if(is_allowed: Callable[[str], bool]) -> Iterator[list[str]]:
    """Fail this thread's connections to other addresses, and collect those addresses."""
    _install_hooks()
    refused: list[str] = []
    token = _guard.set(_Guard(is_allowed, refused))
    try:
        yield refused
    finally:
        _guard.reset(token)


@cache
def _install_hooks() -> None:
    """Hook into sockets and Requests, once. Neither hook does anything outside a guard."""
    from requests import Session

    original_init = Session.__init__

    @wraps(original_init)
    def init_without_environment(session: Session) -> None:
        original_init(session)
        # A proxy would hide the real address, and ~/.netrc would lend the server's passwords.
        # Apprise has no setting for this.
        if _guard.get():
            session.trust_env = False

    Session.__init__ = init_without_environment  # type: ignore[method-assign, assignment]
    sys.addaudithook(_check_connection)


def _check_connection(event: str, arguments: tuple[object, ...]) -> None:
    if event == "socket.connect" and (guard := _guard.get()):
        _, target = arguments
        address = str(target[0] if isinstance(target, tuple) else target)
        if not guard.is_allowed(address):
            guard.refused.append(address)
            raise PermissionError("This channel may not connect to that address.")
