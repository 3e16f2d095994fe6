"""How one club is served."""

import ipaddress
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ladder.club.access.addresses import clean_address
from ladder.club.core.session import Target
from ladder.errors import LadderError
from ladder.text import quoted

NO_BACKUPS = "none"
Network = ipaddress.IPv4Network | ipaddress.IPv6Network


class Settings(NamedTuple):
    db: Target
    league: str | None = None
    address: str | None = None
    """It becomes the club's own."""
    backups: str | None = None
    """The folder of the dated backups if it is not the usual one, or `NO_BACKUPS`."""
    proxies: Sequence[Network] = ()
    """Those who are believed about where a request comes from."""
    listens_on: str | None = None
    """None under another's WSGI server."""
    is_funnelled: bool = False
    is_hosted: bool = False
    """Whether it is one of a host's clubs, whose organisers have no terminal."""
    size_limit: int | None = None
    starts_private: bool = False
    """Whether set-up suggests that only members can read it."""

    @property
    def fixes_address(self) -> bool:
        """Whether the club would get this address back at any moment, if it were changed."""
        return self.is_hosted or bool(self.address and not self.listens_on)


def from_environment(environment: Mapping[str, str]) -> Settings:
    """Read the settings of a server that has no command line."""
    for name, example in (
        ("LADDER_DB", "/srv/club/ladder.db"),
        ("LADDER_ADDRESS", "https://ladder.example.org"),
    ):
        if not environment.get(name):
            raise LadderError(f"Set {name}, as in {name}={example}.", code="missing")
    return Settings(
        db=environment["LADDER_DB"],
        league=environment.get("LADDER_LEAGUE") or None,
        address=clean_address(environment["LADDER_ADDRESS"]),
        backups=environment.get("LADDER_BACKUPS") or None,
        proxies=parse_proxies(environment.get("LADDER_PROXY", "").split()),
    )


def parse_proxies(given: Iterable[str]) -> list[Network]:
    networks = []
    for text in given:
        try:
            networks.append(ipaddress.ip_network(text, strict=False))
        except ValueError:
            raise LadderError(
                f"{quoted(text)} is not a proxy's IP address or network, such as 127.0.0.1 or "
                "10.0.0.0/8.",
                code="bad_address",
            ) from None
    return networks
