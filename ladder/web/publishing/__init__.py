"""The read-only pages as a static site."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ladder.club.api import Club
from ladder.club.snapshots import cached_snapshot
from ladder.errors import LadderError
from ladder.files.rows import Progress
from ladder.messages import Option, Words
from ladder.rating import limits
from ladder.web.publishing.crawler import Crawler
from ladder.web.publishing.folder import SiteFolder
from ladder.web.publishing.sources import KeptSources


def publish(
    club: Club,
    folder: str | os.PathLike[str],
    *,
    matches: int = 1000,
    progress: Progress | None = None,
    public: bool = False,
) -> int:
    """Write the site, with a page for each league's latest `matches`. Return how many files.

    A club that is for members only is refused, unless `public` is true.
    """
    if club.as_it_stands().about().readers == "members" and not public:
        raise LadderError(
            "This club is for members only, and anyone can read a static site.",
            Words("To write it all the same, pass {}.", Option("public")),
            code="members_only",
        )
    limits.COUNT.check(Option("matches"), matches)
    root, kept = Path(folder), KeptSources(club)
    with _refusing_failures(root):
        site = SiteFolder(root)
    earlier_manifest = site.manifest
    files, sources = {}, {}
    with cached_snapshot(club, matches) as snapshot:
        crawler = Crawler(snapshot, matches)
        for name, content, own in crawler.files(kept.read(earlier_manifest), site.read):
            files[name], sources[name] = content, own
            if progress:
                progress("Writing pages", 1, None)
    with _refusing_failures(root):
        site.replace(files)
    kept.replace(earlier_manifest, site.manifest, sources)
    return len(files)


@contextmanager
def _refusing_failures(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LadderError(
            f"Cannot write to {root}: {error.strerror}.", code="cannot_write"
        ) from None
