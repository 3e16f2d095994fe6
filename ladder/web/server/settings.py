"""How one club is served."""

from collections.abc import Mapping
from typing import NamedTuple

from ladder.club.access.addresses import clean_address
from ladder.club.core.session import Target
from ladder.errors import LadderError

NO_BACKUPS = "none"


class Settings(NamedTuple):
    db: Target
    league: str | None = None
    address: str | None = None
    """It becomes the club's own."""
    backups: str | None = None
    """The folder of the dated backups if it is not the usual one, or `NO_BACKUPS`."""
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
    )
