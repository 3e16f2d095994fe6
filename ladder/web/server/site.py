"""A club as it is served, with the server's own settings."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property

from ladder.club.api import Club
from ladder.club.core.requests import digest
from ladder.club.records.dated_backups import DatedBackups
from ladder.web.server.long_jobs import LongJobs
from ladder.web.server.settings import Settings
from ladder.web.server.work_folder import WorkFolder

Linker = Callable[[str, dict[str, object]], str | None]
"""Returns the static site's file for an endpoint and its values, or None if there is none."""
COOKIE_PREFIX = "ladder-"
_BACKUP_FAILURE = "backup-failure"


def cookie_name_for(club_label: str) -> str:
    # Cookies ignore ports, and two clubs may be served from one computer.
    return COOKIE_PREFIX + digest(club_label)[:8]


@dataclass
class Site:
    """What a request needs besides itself. With a `linker`, pages are being written as files."""

    club: Club
    settings: Settings
    hosts: Collection[str] = ()
    """The names under which it may be reached, besides its address's."""
    backups: DatedBackups | None = None
    linker: Linker | None = None
    long_jobs: LongJobs = field(default_factory=LongJobs)

    @cached_property
    def work(self) -> WorkFolder:
        return WorkFolder(self.club.database.path, self.club.database.label)

    @cached_property
    def cookie_name(self) -> str:
        return cookie_name_for(self.club.database.label)

    def back_up_if_due(self) -> None:
        """Make a dated backup if one is due, and let every worker know how that went."""
        if not self.backups:
            return
        with self.work.lock("backup"):
            self.backups.failure = self.backup_failure
            self.backups.back_up_if_due()
            if self.backups.failure:
                self.work.lasting.write(_BACKUP_FAILURE, os.fsencode(self.backups.failure))
            else:
                self.work.lasting.delete(_BACKUP_FAILURE)

    @property
    def backup_failure(self) -> str | None:
        """Why the latest dated backup failed, if it did."""
        return os.fsdecode(self.work.lasting.read(_BACKUP_FAILURE) or b"") or None
