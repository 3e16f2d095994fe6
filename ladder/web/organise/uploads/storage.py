"""Uploads that wait for their organiser's decision."""

import json
import re
import secrets
from typing import NamedTuple

from flask import abort, request

from ladder.errors import LadderError
from ladder.files.rows import NamedFile
from ladder.text import printable
from ladder.web.server.limits import FILE_TOO_LARGE, LARGEST_FILE
from ladder.web.server.work_folder import PrivateFiles, WorkFolder

_MOST_BYTES = 7 * LARGEST_FILE  # Five of the largest, since encryption adds a third.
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


class Upload(NamedTuple):
    """A file that has been sent."""

    name: str
    data: bytes
    receipt: str | None = None
    """The address of its receipt once it is imported, when its data is dropped."""


class Uploads:
    """One browser's uploads. Whoever's was used longest ago makes room for a new one."""

    def __init__(self, work: WorkFolder, token: str | None) -> None:
        self._work, self._files = work, PrivateFiles(work.recent, "upload", token)

    def keep(self, upload: Upload, key: str | None = None) -> str:
        """Keep a file, and return its key."""
        key, head = key or secrets.token_urlsafe(16), json.dumps([upload.name, upload.receipt])
        self._files.write(key, head.encode() + b"\n" + upload.data)
        self._work.recent.trim("upload", _MOST_FILES, _MOST_BYTES)
        return key

    def get(self, key: str) -> Upload | None:
        """Return an upload, and keep it for longer."""
        if (stored := self._files.read(key)) is None:
            return None
        head, _, data = stored.partition(b"\n")
        name, receipt = json.loads(head)
        return Upload(name, data, receipt)
