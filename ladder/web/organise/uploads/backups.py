"""A backup that waits for its organiser to say whether it is to be restored."""

import secrets
from pathlib import Path

from flask import request

from ladder.club.records.uploaded_backups import make_safe
from ladder.errors import LadderError
from ladder.web.server.limits import LARGEST_BACKUP
from ladder.web.server.work_folder import PrivateFiles, WorkFolder

GONE = "That backup is no longer here: it is kept for an hour at most. Choose it again."
_MOST_FILES = 2


class SentBackups:
    """One browser's uploaded backups. Like the club beside them, they are not encrypted."""

    def __init__(self, work: WorkFolder, token: str | None) -> None:
        self._work, self._names = work, PrivateFiles(work.recent, "backup", token)

    def keep_sent_file(self, size_limit: int | None) -> str:
        """Keep a safe copy of the current request's file, and return its key."""
        if not (sent := request.files.get("file")):
            raise LadderError("Choose a backup.", code="missing")
        key, recent = secrets.token_urlsafe(16), self._work.recent
        file, copy = (recent.place_for(f"draft-{secrets.token_hex(8)}") for _ in range(2))
        try:
            with self._work.lock("sent backup"):
                sent.save(file)
                make_safe(file, copy, size_limit or 2 * LARGEST_BACKUP)
            copy.replace(recent.place_for(self._names.name_of(key)))
        finally:
            file.unlink(missing_ok=True)
            copy.unlink(missing_ok=True)
        recent.trim("backup", _MOST_FILES)
        return key

    def find(self, key: str) -> Path | None:
        return self._work.recent.find(self._names.name_of(key))
