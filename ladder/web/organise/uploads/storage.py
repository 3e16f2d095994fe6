"""Uploads that wait for their organiser's decision. They are in memory, and never on disk."""

import re
import secrets
import threading
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from flask import abort, request

from ladder.club.core.session import Clock
from ladder.errors import LadderError
from ladder.files.rows import NamedFile
from ladder.text import printable
from ladder.web.server.limits import FILE_TOO_LARGE, LARGEST_FILE

KEPT_FOR = timedelta(hours=1)
MOST_BYTES = 5 * LARGEST_FILE
_MOST_FILES = 100
_LONGEST_NAME = 255


def sent_file() -> NamedFile:
    """Return the current request's file, under its name without any folder."""
    sent = request.files.get("file")
    if sent is None or not sent.filename:
        raise LadderError("Choose a file to import.", code="missing")
    data = sent.read()
    if len(data) > LARGEST_FILE:
        abort(413, FILE_TOO_LARGE)
    name = printable(re.split(r"[/\\]", sent.filename)[-1]).strip()
    return NamedFile(name[:_LONGEST_NAME] or "upload", data)


@dataclass
class Upload:
    """A file, and the token of the one who sent it."""

    owner: str | None
    name: str
    data: bytes
    used: datetime
    receipt: str | None = None
    """The address of its receipt once it is imported, when its data is dropped."""
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Held while it is being imported, so that a double tap imports it once."""


class Uploads:
    """The latest uploads. The one that was used longest ago makes room for a new one."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._kept: dict[str, Upload] = {}

    def keep(self, owner: str | None, file: NamedFile) -> str:
        """Keep a file, and return its key."""
        key, kept = secrets.token_urlsafe(16), self._kept
        with self._lock:
            kept[key] = Upload(owner, file.name, file.getvalue(), self._clock())
            while (
                len(kept) > _MOST_FILES
                or sum(len(upload.data) for upload in kept.values()) > MOST_BYTES
            ):
                del kept[next(iter(kept))]
        return key

    def get(self, owner: str | None, key: str) -> Upload | None:
        """Return an upload to its sender alone, and keep it for longer."""
        with self._lock:
            upload = self._kept.get(key)
            if upload is None or upload.owner != owner:
                return None
            self._kept[key], upload.used = self._kept.pop(key), self._clock()
            return upload

    def drop_expired(self) -> None:
        with self._lock:
            for key, upload in list(self._kept.items()):
                if self._clock() - upload.used > KEPT_FOR:
                    del self._kept[key]
