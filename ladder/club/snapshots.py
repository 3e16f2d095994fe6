"""A club at one instant, for work that reads it many times over."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ladder.club.api import Club
from ladder.club.core.session import Clock
from ladder.store.copies.copying import copy_rows
from ladder.store.database import Database
from ladder.store.permissions import OWNER_ONLY
from ladder.store.snapshots import copy_pages

# Enough for all that one page reads, and what every page reads.
_KEPT = 64


@contextmanager
def still_of(club: Club) -> Iterator[Club]:
    """Give a private copy of a club, with its clock stopped. Writers wait only for the copying."""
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
        still = _Still(path, lambda: now)
        with still.database.kept_open():
            yield still


def _once(name: str) -> Any:
    def method(club: "_Still", *values: Any, **options: Any) -> Any:
        return club.answer(name, *values, **options)

    return method


def _once_for_any_top(name: str) -> Any:
    def method(club: "_Still", *, top: int | None = None, **options: Any) -> Any:
        return club.answer(name, **options)[:top]

    return method


class _Still(Club):
    """A club that nothing changes, so a report that many pages share is read once."""

    def __init__(self, path: Path, clock: Clock) -> None:
        super().__init__(path, clock=clock)
        self._kept: OrderedDict[Hashable, Any] = OrderedDict()

    def catch_up(self) -> None:
        """Do nothing, as no time passes."""

    def answer(self, name: str, *values: Any, **options: Any) -> Any:
        """Give a report's answer, from memory if it was asked for lately."""
        key = self._session.league_name, self._session.audience, name, repr((values, options))
        if key not in self._kept:
            self._kept[key] = getattr(Club, name)(self, *values, **options)
        self._kept.move_to_end(key)
        if len(self._kept) > _KEPT:
            self._kept.popitem(last=False)
        return self._kept[key]

    about = _once("about")
    competition_names = _once("competition_names")
    current_season = _once("current_season")
    season_names = _once("season_names")
    player = _once("player")
    present_name = _once("present_name")
    standings = _once_for_any_top("standings")
    points_table = _once_for_any_top("points_table")
