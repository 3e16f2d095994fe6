"""A cached snapshot of a club, for work that reads it many times over."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ParamSpec, TypeVar, Unpack

from ladder.club.api import Club
from ladder.club.competitions.lists import CompetitionName
from ladder.club.core.session import Clock
from ladder.club.inputs.reports import TableFilters
from ladder.club.leagues.settings import About
from ladder.club.tables.points import PointsRow
from ladder.club.tables.profiles import Profile
from ladder.club.tables.standings import StandingRow
from ladder.store.database import Database
from ladder.store.snapshots import OWNER_ONLY, copy_pages
from ladder.store.transfer import copy_rows

# Enough for all that one page reads, and what every page reads.
_CACHED_REPORTS = 64

Arguments = ParamSpec("Arguments")
Report = TypeVar("Report")


@contextmanager
def cached_snapshot(club: Club) -> Iterator[Club]:
    """Yield a private copy of a club, with its clock stopped. Writers wait only for the copy."""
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
        snapshot = _Snapshot(path, lambda: now)
        with snapshot.database.kept_open():
            yield snapshot


class _Snapshot(Club):
    """A club that nothing changes, so a report that many pages share is read once."""

    def __init__(self, path: Path, clock: Clock) -> None:
        super().__init__(path, clock=clock)
        self._cache: OrderedDict[Hashable, Any] = OrderedDict()

    def catch_up(self) -> None:
        """Do nothing, because no time passes."""

    def about(self) -> About:
        return self._cached(super().about)

    def competition_names(self) -> list[CompetitionName]:
        return self._cached(super().competition_names)

    def season_names(self) -> list[str]:
        return self._cached(super().season_names)

    def label_names(self) -> list[str]:
        return self._cached(super().label_names)

    def player(self, name: str) -> Profile:
        return self._cached(super().player, name)

    def present_name(self, name: str) -> str | None:
        return self._cached(super().present_name, name)

    def standings(self, **filters: Unpack[TableFilters]) -> list[StandingRow]:
        top = filters.pop("top", None)
        return self._cached(super().standings, **filters)[:top]

    def points_table(self, **filters: Unpack[TableFilters]) -> list[PointsRow]:
        top = filters.pop("top", None)
        return self._cached(super().points_table, **filters)[:top]

    def _cached(
        self,
        read: Callable[Arguments, Report],
        *values: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Report:
        """Return a report, from the cache if it was read lately."""
        session = self._session
        key = session.league_name, session.audience, read.__name__, repr((values, options))
        if key not in self._cache:
            self._cache[key] = read(*values, **options)
        self._cache.move_to_end(key)
        if len(self._cache) > _CACHED_REPORTS:
            self._cache.popitem(last=False)
        report: Report = self._cache[key]
        return report
