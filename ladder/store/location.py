"""Where a club is kept: a file or a PostgreSQL server, and how to name it without the password."""

import os
import re
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path, PurePath
from urllib.parse import quote, unquote_to_bytes

from ladder.errors import StorageError


@dataclass(frozen=True)
class Server:
    """A PostgreSQL database, as libpq's connection parameters."""

    parameters: dict[str, str] = field(repr=False)


Location = Path | Server

# Also catches mistyped URLs, which would otherwise be printed as paths, password and all.
_MEANT_AS_URL = re.compile(r"^\s*[a-z][\w+]+:/|://|password=|^[^/\\:]{2,}:\S+@", re.IGNORECASE)
_IN_MEMORY = re.compile(r"^\s*(?:file:|sqlite:/*)?:memory:|^file:.*[?&]mode=memory", re.IGNORECASE)
_SCHEMES = ("postgres", "postgresql", "postgresql+psycopg")


def locate(target: str | os.PathLike[str]) -> Location:
    """Return the location that a `--db` value names."""
    if _IN_MEMORY.search(os.fspath(target)):
        raise StorageError(
            "A club cannot be kept in memory, because each action opens it anew.",
            "Name a file. For a club that you will throw away, put it in a temporary folder.",
            code="bad_location",
        )
    if "\0" in os.fspath(target):
        raise StorageError(
            "The database's path holds a NUL character. Type it again.", code="bad_location"
        )
    if not isinstance(target, str) or not _MEANT_AS_URL.search(target):
        # realpath, unlike Path.resolve, takes a loop of links without raising.
        return Path(os.path.realpath(os.path.expanduser(target)))  # noqa: PTH111
    scheme, _, rest = target.partition("://")
    if scheme not in _SCHEMES or not rest or rest.count("@") > 1:
        raise _bad_url()
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise StorageError(
            "PostgreSQL needs its driver.",
            'Install ladder with its "postgres" extra, or run: '
            'pipx inject league-ladder "psycopg[binary]"',
            code="not_installed",
        ) from None
    try:
        # This is libpq's own parser. SQLAlchemy's takes neither a socket folder nor several hosts.
        parsed = conninfo_to_dict(f"postgresql://{_with_password_escaped(rest)}")
    except (ProgrammingError, UnicodeError):
        raise _bad_url() from None  # libpq's message quotes the URL.
    parameters = {name: str(value) for name, value in parsed.items()}
    # Where the "@host" was left out, the password is read as a port.
    if not re.fullmatch("[0-9,]*", parameters.get("port", "")):
        raise _bad_url()
    return Server(parameters)


def _bad_url() -> StorageError:
    return StorageError(
        "The database must be a path, or a URL such as postgresql://user:password@host/club with "
        "only the options that PostgreSQL knows. Write an @ in the password as %40.",
        code="bad_location",
    )


def _with_password_escaped(url: str) -> str:
    """Escape a "/" in a password, whose parts libpq would take for a port and a database."""
    login, at, rest = url.partition("@")
    if not at or re.search(r"/[^?]*\?\w+=", login):
        return url  # There is no @, or it is in an option's value.
    if re.search(r"\?\w+=", login):
        raise _bad_url()  # libpq would take the options for a user's name.
    user, colon, password = login.partition(":")
    return f"{user}{colon}{quote(unquote_to_bytes(password), safe='')}@{rest}"


def label(location: Location) -> str:
    """Name a location in a message."""
    if isinstance(location, Path):
        return str(location)
    user, hosts, ports, name, options = (
        location.parameters.get(part, "") for part in ("user", "host", "port", "dbname", "options")
    )
    servers = ",".join(
        (f"[{host}]" if ":" in host else quote(host, safe="")) + (port and f":{port}")
        for host, port in zip_longest(hosts.split(","), ports.split(","), fillvalue="")
    )
    query = options and f"?options={quote(options)}"  # They can name a schema.
    return f"postgresql://{user and f'{user}@'}{servers}/{name}{query}"


def file_uri(path: PurePath) -> str:
    """Return an absolute path as SQLite reads it.

    `Path.as_uri` gives file://server/share for a Windows network path. SQLite refuses any host in
    that place, and wants file:////server/share.
    """
    text = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{text}" if text.startswith("/") else f"file:///{text}"


def journal_of(path: Path) -> Path:
    """Return the path of a SQLite file's rollback journal."""
    return Path(f"{path}-journal")
