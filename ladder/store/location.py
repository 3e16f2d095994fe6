"""Where a club is kept: a file or a PostgreSQL server, and how to say so without the password."""

import os
import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from ladder.errors import StorageError

Location = Path | URL

# Also catches mistyped URLs, which would otherwise be printed as paths, password and all.
_MEANT_AS_URL = re.compile(r"^\s*[a-z][\w+]+:/|://|password=|^[^/\\:]{2,}:\S+@", re.IGNORECASE)
_SCHEMES = ("postgres", "postgresql", "postgresql+psycopg")


def locate(target: str | os.PathLike[str]) -> Location:
    """Return the location that a `--db` value names."""
    if not isinstance(target, str) or not _MEANT_AS_URL.search(target):
        # realpath, unlike Path.resolve, takes a loop of links without raising.
        return Path(os.path.realpath(os.path.expanduser(target)))  # noqa: PTH111
    try:
        url = make_url(target)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.drivername not in _SCHEMES or target.count("@") > 1:
        raise StorageError(
            "The database must be a path, or a URL such as postgresql://user:password@host/club. "
            "Write an @ in the password as %40."
        )
    return url.set(drivername="postgresql+psycopg")


def label(location: Location) -> str:
    """Name a location in a message."""
    if isinstance(location, Path):
        return str(location)
    # The query can hold a password too.
    return location.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
