"""The read-only pages as a static site."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ladder.atomic import drafts_in, put_in_place
from ladder.club.api import Club
from ladder.club.matches.history import HistoryRow
from ladder.club.snapshots import still_of
from ladder.errors import LadderError
from ladder.files.rows import Progress
from ladder.messages import Command, Option, Words
from ladder.rating import limits
from ladder.web.app import create_app
from ladder.web.pages import site_search
from ladder.web.pages.charts import Chart, rating_chart
from ladder.web.site_names import SiteNames

MANIFEST = ".ladder-files"
_OWN_NAME = re.compile(r"[a-z][a-z0-9-]*\.(?:html|csv|ics|css|js|svg)")


class _Crawl:
    """Queues each page that a template links to, and draws it."""

    def __init__(self, club: Club, matches: int) -> None:
        self._app = create_app(club)
        self._app.register_blueprint(site_search.blueprint)
        self._app.extensions["ladder"].linker = self._link
        self._app.jinja_env.globals["rating_chart"] = self._chart
        self._names = SiteNames(club, matches)
        self._queue: deque[tuple[str, str]] = deque()
        self._seen: set[str] = set()
        self._charted: tuple[Sequence[HistoryRow], Chart] | None = None

    def files(self) -> Iterator[tuple[str, bytes]]:
        self._link("pages.standings", {})
        # A stranger's requests, so nothing that needs a link can get into the files.
        client = self._app.test_client(use_cookies=False)
        while self._queue:
            name, url = self._queue.popleft()
            with client.get(url) as response:
                if response.status_code != 200:
                    raise LadderError(
                        f"{name} could not be drawn ({response.status}), so nothing was published.",
                        Words("Run {}.", Command("verify")),
                        code="cannot_write",
                    )
                yield name, response.data

    def _link(self, endpoint: str, values: dict[str, Any]) -> str | None:
        if endpoint == "pages.match":
            if (league := self._names.league_of_match.get(values["match_id"])) is None:
                return None
            values = {**values, "league": league}
        name = self._names.file_of(endpoint, values)
        if name and name not in self._seen:
            self._seen.add(name)
            if values.get("league") == self._names.first_league:
                del values["league"]
            page = name, self._app.url_map.bind("localhost").build(endpoint, values)
            # A list's next page comes at once, while its rows are still in memory.
            (self._queue.appendleft if "page" in values else self._queue.append)(page)
        return name

    def _chart(self, history: Sequence[HistoryRow], rival: Sequence[HistoryRow] = ()) -> Chart:
        """Lay out a player's chart once for all their pages."""
        if rival:
            return rating_chart(history, rival)
        if self._charted is None or self._charted[0] is not history:
            self._charted = history, rating_chart(history)
        return self._charted[1]


def publish(
    club: Club,
    folder: str | os.PathLike[str],
    *,
    matches: int = 1000,
    progress: Progress | None = None,
    public: bool = False,
) -> int:
    """Write the site, with a page for each league's latest `matches`. Return how many files.

    A club that is for members only is refused, unless it is to be made `public` in this way.
    """
    if club.as_it_stands().about().readers == "members" and not public:
        raise LadderError(
            "This club is for members only, and anyone can read a static site.",
            Words("To write it all the same, pass {}.", Option("public")),
            code="members_only",
        )
    limits.COUNT.check(Option("matches"), matches)
    root = Path(folder)
    files = {}
    with still_of(club) as still:
        for name, content in _Crawl(still, matches).files():
            files[name] = content
            if progress:
                progress("Writing pages", 1, None)
    try:
        root.mkdir(parents=True, exist_ok=True)
        _replace_site(root, files)
    except OSError as error:
        raise LadderError(
            f"Cannot write to {root}: {error.strerror}.", code="cannot_write"
        ) from None
    return len(files)


def _replace_site(root: Path, files: dict[str, bytes]) -> None:
    """Write the files, and touch no file unless it is just as an earlier run left it."""
    manifest = root / MANIFEST
    earlier = manifest.read_text(errors="replace").splitlines() if manifest.exists() else []
    known = set(earlier)

    def is_own(name: str) -> bool:
        path = root / name
        is_plain = _OWN_NAME.fullmatch(name) and path.is_file() and not path.is_symlink()
        return bool(is_plain) and _entry(name, path.read_bytes()) in known

    for name in files:
        if os.path.lexists(root / name) and not is_own(name):
            raise LadderError(
                f"{root / name} was not written by ladder, or has been changed since, so nothing "
                "was published. Move it, or name another folder.",
                code="file_exists",
            )
    entries = [_entry(name, content) for name, content in files.items()]
    with drafts_in(root) as drafts:
        # Old and new are both listed until the end, so an interrupted run can be repeated.
        _write(drafts, manifest, "\n".join([*earlier, *entries]).encode())
        for name, content in files.items():
            _write(drafts, root / name, content)
        for name in set(map(_name_in, earlier)) - files.keys():
            if is_own(name):
                (root / name).unlink()
        _write(drafts, manifest, "\n".join(entries).encode())


def _entry(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()} {name}"


def _name_in(entry: str) -> str:
    _digest, _, name = entry.partition(" ")
    return name


def _write(drafts: Path, path: Path, content: bytes) -> None:
    if path.is_file() and path.read_bytes() == content:
        return  # Its date stays, so a tool that uploads only what changed can pass it over.
    draft = drafts / path.name
    draft.write_bytes(content)
    put_in_place(draft, path, overwrite=True, mode=path.stat().st_mode if path.exists() else None)
