"""The read-only pages as a static site."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ladder.atomic import drafts_in, put_in_place
from ladder.club.api import Club
from ladder.errors import LadderError
from ladder.files.rows import Progress
from ladder.messages import Option, Words
from ladder.rating import limits
from ladder.web.app import create_app
from ladder.web.context import PAGE_ROWS

MANIFEST = ".ladder-files"
_OWN_NAME = re.compile(r"[a-z][a-z0-9-]*\.(?:html|csv|ics|css|svg)")


class _Crawl:
    """Names each page that a template links to, and queues it to be written.

    All files lie side by side and are named by ids, so links work from any folder or from disk,
    and no name that a person typed becomes a file's.
    """

    def __init__(self, club: Club, matches: int) -> None:
        self._app = create_app(club)
        self._app.extensions["ladder"].linker = self._link
        self._last_page = -(-matches // PAGE_ROWS)
        leagues = club.leagues()
        self._first = club.about().league.name
        self._leagues = {league.name: league.id for league in leagues}
        self._players = {row.player: row.id for row in club.players()}
        self._competitions = {
            (each.league, each.name): each.id for each in club.competition_names()
        }
        self._matches = {
            row.match: league.name
            for league in leagues
            for row in club.in_league(league.name).matches(statuses=["counted"], last=matches)
        }
        self._queue: deque[tuple[str, str]] = deque()
        self._seen: set[str] = set()

    def files(self) -> Iterator[tuple[str, bytes]]:
        self._link("pages.standings", {})
        # A stranger's requests, so nothing that needs a link can get into the files.
        client = self._app.test_client()
        while self._queue:
            name, url = self._queue.popleft()
            with client.get(url) as response:
                if response.status_code != 200:
                    raise LadderError(f"The club changed while {name} was written. Publish again.")
                yield name, response.data

    def _link(self, endpoint: str, values: dict[str, Any]) -> str | None:
        if endpoint == "pages.match":
            values = {**values, "league": self._matches.get(values["match_id"])}
        if values.get("league") == self._first:
            del values["league"]
        name = self._name(endpoint, values)
        if name and name not in self._seen:
            self._seen.add(name)
            self._queue.append((name, self._app.url_map.bind("localhost").build(endpoint, values)))
        return name

    def _name(self, endpoint: str, values: dict[str, Any]) -> str | None:
        if endpoint == "static":
            return str(values["filename"])
        if endpoint == "pages.match":
            return (
                f"match-{values['match_id']}.html" if values["match_id"] in self._matches else None
            )
        if endpoint == "ladders.challenge":
            return f"challenge-{values['challenge_id']}.html"
        competition = self._competitions.get(
            (values.get("league", self._first), values.get("name", ""))
        )
        league = f"league-{self._leagues[values['league']]}-" if "league" in values else ""
        page = values.get("page", 1)
        part = f"round-{values['round']}" if "round" in values else "fixtures"
        stems = {
            "pages.standings": {"points": "points", "rating": "ratings"}.get(
                values.get("by", ""), "index"
            ),
            "ladders.ladder": f"ladder-{competition}",
            "competitions.index": "competitions",
            "competitions.show": f"competition-{competition}",
            "competitions.fixtures": f"competition-{competition}-{part}",
            "pages.player": f"player-{self._players.get(values.get('name', ''))}",
            "pages.matches": "matches" if page <= self._last_page else None,
            "pages.downloads": "downloads",
        }
        if endpoint == "pages.download":
            return f"{league}{values['report']}.csv"
        if endpoint == "competitions.download":
            return f"{league}competition-{competition}-{values['report']}.csv"
        if endpoint == "competitions.calendar":
            return f"{league}competition-{competition}.ics"
        stem = stems.get(endpoint)
        return stem and f"{league}{stem}{f'-page-{page}' if page > 1 else ''}.html"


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
    if club.about().readers == "members" and not public:
        raise LadderError(
            "This club is for members only, and anyone can read a static site.",
            Words("To write it all the same, pass {}.", Option("public")),
        )
    limits.COUNT.check(Option("matches"), matches)
    root = Path(folder)
    files = {}
    for name, content in _Crawl(club, matches).files():
        files[name] = content
        if progress:
            progress("Writing pages", 1, None)
    try:
        root.mkdir(parents=True, exist_ok=True)
        _replace_site(root, files)
    except OSError as error:
        raise LadderError(f"Cannot write to {root}: {error.strerror}.") from None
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
                "was published. Move it, or name another folder."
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
    draft = drafts / path.name
    draft.write_bytes(content)
    put_in_place(draft, path, overwrite=True, mode=path.stat().st_mode if path.exists() else None)
