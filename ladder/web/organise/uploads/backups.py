"""A backup that waits for its organiser to say whether it is to be restored."""

import secrets
from pathlib import Path

from flask import request

from ladder.club.records.uploaded_backups import contents_of, make_safe
from ladder.errors import LadderError
from ladder.text import name_key
from ladder.web.server.limits import LARGEST_BACKUP
from ladder.web.server.settings import Settings
from ladder.web.server.work_folder import PrivateFiles, WorkFolder

GONE = "That upload has been restored already, or has waited for over an hour."
_MOST_FILES = 2


class SentBackups:
    """One browser's uploaded backups. Like the club beside them, they are not encrypted."""

    def __init__(self, work: WorkFolder, token: str | None) -> None:
        self._work, self._names = work, PrivateFiles(work.recent, "backup", token)

    def keep_sent_file(self, settings: Settings) -> str:
        """Keep a safe copy of the current request's file, and return its key."""
        if not (sent := request.files.get("file")):
            raise LadderError("Choose a backup.", code="missing")
        key, recent = secrets.token_urlsafe(16), self._work.recent
        file, copy = (recent.place_for(f"draft-{secrets.token_hex(8)}") for _ in range(2))
        try:
            with self._work.lock("sent backup"):
                sent.save(file)
                make_safe(file, copy, settings.size_limit or 2 * LARGEST_BACKUP)
            leagues = map(name_key, contents_of(copy).leagues)
            if settings.league and name_key(settings.league) not in leagues:
                problem = f"This server opens the league {settings.league}, which the backup lacks."
                raise LadderError(problem, code="not_found")
            copy.replace(recent.place_for(self._names.name_of(key)))
        finally:
            file.unlink(missing_ok=True)
            copy.unlink(missing_ok=True)
        recent.trim("backup", _MOST_FILES)
        return key

    def find(self, key: str) -> Path | None:
        return self._work.recent.find(self._names.name_of(key))
