"""The dated backups that a server keeps by itself."""

import hashlib
import logging
import os
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.core.session import Clock
from ladder.errors import LadderError, StorageError
from ladder.store.database import Database
from ladder.store.models import Entry
from ladder.store.transfer import copy_club

_LEAST_INTERVAL = timedelta(hours=1)
_TIME_FORMAT = "%Y-%m-%d-%H%M%S"
# Keep the last backup in each of the latest 6 hours, 14 days and 12 months that have one.
_KEPT = {"%Y%m%d%H": 6, "%Y%m%d": 14, "%Y%m": 12}

_log = logging.getLogger(__name__)


class DatedBackup(NamedTuple):
    """One of a club's own backups. `entry` is the latest in its audit."""

    at: datetime
    entry: int
    path: Path
    size: int


class DatedBackups:
    """A club's backups in one folder.

    Each name ends in a hash of the club's location and of when it was created. So pruning never
    deletes another club's backup, or a file that a person named or renamed.
    """

    def __init__(self, database: Database, clock: Clock, folder: str | None = None) -> None:
        self._database, self._clock = database, clock
        usual = f"{database.path}.backups" if database.path else "ladder-backups"
        self.folder = Path(os.path.realpath(os.path.expanduser(folder or usual)))  # noqa: PTH111
        self.failure: str | None = None
        """Why the latest attempt failed, if it did."""
        # A club that is moved together with its usual folder still knows its backups.
        self._place = database.path.name if database.path and not folder else database.label

    def _club_hash(self) -> str:
        # A new club in the place of a lost one must not prune the lost one's backups.
        with self._database.reading() as connection:
            founded = connection.execute(select(Entry.at).order_by(Entry.id).limit(1)).scalar_one()
        club = os.fsencode(f"{self._place} {founded:{_TIME_FORMAT}}")
        return hashlib.sha256(club).hexdigest()[:8]

    def listed(self) -> list[DatedBackup]:
        """List the club's backups, newest first."""
        backups = []
        pattern = re.compile(rf"ladder-([0-9-]{{17}})-([0-9]+)-{self._club_hash()}\.db")
        for path in self.folder.glob("ladder-*.db"):
            if parts := pattern.fullmatch(path.name):
                with suppress(OSError, ValueError):  # It may be pruned at this moment.
                    at = datetime.strptime(parts[1], _TIME_FORMAT).replace(tzinfo=UTC)
                    backups.append(DatedBackup(at, int(parts[2]), path, path.stat().st_size))
        return sorted(backups, reverse=True)

    def back_up_if_due(self) -> None:
        """Back up a club that has changed, unless that was done within the hour."""
        failure: str | None = None
        try:
            self._back_up()
        except LadderError as error:
            failure = error.message
        except OSError as error:
            failure = f"Cannot write in {self.folder}: {error.strerror}."
        except Exception as error:  # The thread must live on, and the organiser must hear of it.
            failure = f"Something went wrong ({type(error).__name__})."
        if failure and failure != self.failure:
            _log.warning("The automatic backup failed: %s", failure)
        self.failure = failure

    def _back_up(self) -> None:
        now = self._clock().astimezone(UTC)
        with self._database.reading() as connection:
            query = select(Entry.id, Entry.at).order_by(Entry.id.desc()).limit(1)
            entry, changed = connection.execute(query).one()
        for backup in self.listed():
            is_current = backup.entry == entry and backup.at >= changed.replace(tzinfo=UTC)
            if is_current or abs(now - backup.at) < _LEAST_INTERVAL:
                return
        if os.path.lexists(self.folder) and not self.folder.is_dir():
            raise StorageError(f"{self.folder} is not a folder.", code="cannot_write")
        # Its parent is not made: that may be a drive which is not plugged in.
        self.folder.mkdir(0o700, exist_ok=True)
        path = self.folder / f"ladder-{now:{_TIME_FORMAT}}-{entry}-{self._club_hash()}.db"
        copy_club(self._database, Database(path))
        self._prune(path)

    def _prune(self, newest: Path) -> None:
        backups, kept = self.listed(), {newest}
        for period, count in _KEPT.items():
            last_in_period = {f"{backup.at:{period}}": backup.path for backup in reversed(backups)}
            kept.update(list(last_in_period.values())[-count:])
        for backup in backups:
            if backup.path not in kept:
                backup.path.unlink(missing_ok=True)
