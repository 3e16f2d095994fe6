"""A cached snapshot of a club, for work that reads it many times over."""

import hashlib
import json
import pickle
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial, wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar, Unpack, cast

from sqlalchemy import Connection

from ladder.club.api import Club
from ladder.club.inputs.reports import TableFilters
from ladder.club.matches.explanation import MatchDetail, latest_matches
from ladder.club.tables.points import PointsRow
from ladder.club.tables.profiles import Profile, read_profiles
from ladder.club.tables.standings import StandingRow
from ladder.errors import LadderError
from ladder.store.database import Database
from ladder.store.snapshots import OWNER_ONLY, copy_pages
from ladder.store.transfer import copy_rows

# Enough for all that one page reads, and what the pages of a list share.
_CACHED_REPORTS = 128

Method = TypeVar("Method", bound=Callable[..., object])
_Reader = tuple[str | None, bool]
"""The league that is asked for, and whether a stranger asks."""


@contextmanager
def cached_snapshot(club: Club, matches: int = 1) -> Iterator["Snapshot"]:
    """Yield a private copy of a club, with its clock stopped. Writers wait only for the copy.

    `matches` is how many of each league's latest matches will be asked for.
    """
    with TemporaryDirectory(prefix="ladder-") as folder:
        path, now = Path(folder) / "club.db", club.clock()
        path.touch(OWNER_ONLY)
        label = f"a temporary copy in {folder}"
        if club.database.path:
            copy_pages(club.database, path, label)
        else:
            copy_rows(club.database, Database(path, label=label))
        # What has fallen due counts in the copy, as it will in the club when that is next used.
        Club(path, clock=lambda: now).catch_up()
        snapshot = Snapshot(path, now, matches)
        with snapshot.database.kept_open():
            yield snapshot


@dataclass
class Reads:
    """What some work has read from a snapshot."""

    digests: dict[str, str] = field(default_factory=dict)
    """The digest of each cached report, by a text that says how it was asked for."""
    is_complete: bool = True
    """False once it has read the database or the clock other than through a cached report."""


class _Cache:
    """The reports that a snapshot has given, in all its leagues and to any reader."""

    def __init__(self) -> None:
        self.reads = Reads()
        self.digests: dict[str, str] = {}
        self._latest: OrderedDict[str, object] = OrderedDict()

    def report(self, key: str, read: Callable[[], object]) -> object:
        """Return a report, from the cache if it was read lately."""
        if key not in self._latest:
            was_complete = self.reads.is_complete
            self._latest[key] = report = read()
            self.reads.is_complete = was_complete  # The digest stands for all that this has read.
            if key not in self.digests:
                self.digests[key] = hashlib.sha256(pickle.dumps(report)).hexdigest()
        self.reads.digests[key] = self.digests[key]
        self._latest.move_to_end(key)
        if len(self._latest) > _CACHED_REPORTS:
            self._latest.popitem(last=False)
        return self._latest[key]

    def note_direct_read(self) -> None:
        self.reads.is_complete = False


class _WatchedDatabase(Database):
    def __init__(self, path: Path, on_read: Callable[[], None]) -> None:
        super().__init__(path)
        self._on_read = on_read

    def reading(self) -> AbstractContextManager[Connection]:  # type: ignore[override]
        self._on_read()
        return super().reading()


def _cached(method: Method) -> Method:
    """Make one of `Club`'s reports a cached report of `Snapshot`."""

    @wraps(method)
    def read(club: "Snapshot", /, *values: object, **options: object) -> object:
        session = club._session
        asked = session.league_name, session.is_remote, method.__name__, values, options
        key = json.dumps(asked, default=str)
        return club._cache.report(key, partial(method, club, *values, **options))

    return cast(Method, read)


class Snapshot(Club):
    """A club that nothing changes, so a report that many pages share is read once.

    It is for the organiser and for strangers, and does not tell signed-in visitors apart.
    """

    def __init__(self, path: Path, now: datetime, matches: int) -> None:
        # These are read for a whole league at once, which saves a dozen queries for each.
        self._profiles: dict[_Reader, dict[str, Profile]] = {}
        self._matches: dict[_Reader, dict[int, MatchDetail]] = {}
        self._match_count = matches
        self._cache = cache = _Cache()

        def clock() -> datetime:
            cache.note_direct_read()
            return now

        super().__init__(path, clock=clock)
        database = _WatchedDatabase(path, cache.note_direct_read)
        with self._session.reading() as view:
            view.competitions()  # Its memo then has them for every report.
        self._session = replace(self._session, database=database, lasting_memo=view.memo)

    def catch_up(self) -> None:
        """Do nothing, because no time passes."""

    @contextmanager
    def noting_reads(self) -> Iterator[Reads]:
        """Give a record of what is read meanwhile."""
        self._cache.reads = Reads()
        try:
            yield self._cache.reads
        finally:
            self._cache.reads = Reads()

    def digest_of(self, key: str) -> str | None:
        """Return the digest here of a report in any `Reads`, or None if it is refused."""
        if key not in self._cache.digests:
            league, is_remote, name, values, options = json.loads(key)
            if name not in vars(Snapshot):
                return None
            club = self._with(league_name=league, is_remote=is_remote)
            try:
                getattr(club, name)(*values, **options)
            except LadderError:
                return None
        return self._cache.digests.get(key)

    about = _cached(Club.about)
    competition_names = _cached(Club.competition_names)
    label_names = _cached(Club.label_names)
    leagues_of = _cached(Club.leagues_of)
    places = _cached(Club.places)
    present_name = _cached(Club.present_name)
    season_names = _cached(Club.season_names)
    shortlist = _cached(Club.shortlist)
    squad_name = _cached(Club.squad_name)
    tournament_overview = _cached(Club.tournament_overview)

    @_cached
    def player(self, name: str) -> Profile:
        key = self._session.league_name, self._session.is_remote
        if key not in self._profiles:
            with self._session.reading() as view:
                self._profiles[key] = read_profiles(view)
        return self._profiles[key].get(name) or super().player(name)

    @_cached
    def match(self, match_id: int) -> MatchDetail:
        key = self._session.league_name, self._session.is_remote
        if key not in self._matches:
            self._matches[key] = latest_matches(self._session, self._match_count)
        return self._matches[key].get(match_id) or super().match(match_id)

    def standings(self, **filters: Unpack[TableFilters]) -> list[StandingRow]:
        top = filters.pop("top", None)
        return _cached(Club.standings)(self, **filters)[:top]

    def points_table(self, **filters: Unpack[TableFilters]) -> list[PointsRow]:
        top = filters.pop("top", None)
        return _cached(Club.points_table)(self, **filters)[:top]
