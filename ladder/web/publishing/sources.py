"""What each page of a static site was drawn from, which is kept for the next run.

A page follows from the program, its address, the reports that it reads, and the files to which its
links lead. All four are noted as it is drawn. While they stay the same, so does the page.

The notes hold names, and digests of more than the pages show. So they are kept in the club's
private work folder, and not in the site. They are encrypted with the site's manifest, which ties
them to exactly those files, and makes them unreadable once that site is replaced or deleted.
"""

import hashlib
import locale
import marshal
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from cryptography.fernet import InvalidToken

import ladder
from ladder.club.api import Club
from ladder.web.server.work_folder import PrivateFiles, WorkFolder

Link = tuple[str, ...]
"""An endpoint, the names of its parameters, and then their values."""

_KIND = "site"
_MOST_SITES = 4
_DRAWING_LIBRARIES = ("anyascii", "flask", "jinja2", "markupsafe", "werkzeug")


class Sources(NamedTuple):
    """What one page was drawn from."""

    url: str
    reports: Mapping[str, str] | None
    """The digest of each report that it read, or None if it read the club in some other way too."""
    links: Mapping[Link, str | None]
    """The file of each link that it asked for, or None where the site has no such page."""


def link_to(endpoint: str, values: Mapping[str, object]) -> Link:
    """Return a link in a form that can be compared and stored."""
    return endpoint, *values, *map(str, values.values())


def link_values(link: Link) -> dict[str, str]:
    """Return the values that `link_to` was given, as text."""
    count = len(link) // 2
    return dict(zip(link[1 : 1 + count], link[1 + count :], strict=True))


class KeptSources:
    """The sources of the sites that were last published from a club."""

    def __init__(self, club: Club) -> None:
        self._files = WorkFolder(club.database.path, club.database.label).lasting

    def read(self, manifest: str) -> dict[str, Sources]:
        """Return the sources of a site's files by name, if this same program drew them."""
        try:
            packed = self._private(manifest).read(self._program)
        except (OSError, InvalidToken):
            return {}
        pages = marshal.loads(zlib.decompress(packed)) if packed else {}
        return {name: Sources(*own) for name, own in pages.items()}

    def replace(self, earlier_manifest: str, manifest: str, sources: Mapping[str, Sources]) -> None:
        """Keep a site's sources, in place of those of the site that it replaced."""
        pages = {name: tuple(own) for name, own in sources.items() if own.reports is not None}
        # JSON takes several times as long, and reading a pickle can run code.
        packed = zlib.compress(marshal.dumps(pages), level=1)
        # The site is complete without them. The next run then draws every page.
        with suppress(OSError):
            self._files.delete(self._private(earlier_manifest).name_of(self._program))
            self._private(manifest).write(self._program, packed)
            self._files.trim(_KIND, _MOST_SITES)

    def _private(self, manifest: str) -> PrivateFiles:
        return PrivateFiles(self._files, _KIND, hashlib.sha256(manifest.encode()).hexdigest())

    @cached_property
    def _program(self) -> str:
        return program_digest(Path(ladder.__file__).parent)


def program_digest(package: Path) -> str:
    """Return a digest of all that turns reports into pages. A version's number would miss edits."""
    versions = sys.version, *map(metadata.version, _DRAWING_LIBRARIES)
    digest = hashlib.sha256(repr((versions, locale.setlocale(locale.LC_TIME))).encode())
    for path in sorted(package.rglob("*.*")):
        if "__pycache__" not in path.parts and path.is_file():
            digest.update(repr(path.relative_to(package).parts).encode())
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()
