"""What a server's workers share besides the club: locks, receipts, and uploads that wait.

It is a private folder beside the club. It holds no fact, so deleting it loses no result.
"""

import base64
import hmac
import os
import secrets
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from filelock import BaseFileLock, FileLock

from ladder.club.core.requests import digest

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

KEPT_SECONDS = 3600
"""For a recent file, since it was last used."""


class WorkFolder:
    """The work folder of one club. Nothing is made on disk until something is written."""

    def __init__(self, club_file: Path | None, club_label: str) -> None:
        self._name = f"ladder-{digest(club_label)[:8]}.work"
        self._root = Path(f"{club_file}.work") if club_file else Path(self._name).absolute()
        # A club that cannot be written can still be served, by one process.
        if not os.access(self._root if self._root.is_dir() else self._root.parent, os.W_OK):
            self._root = Path(_spare_folder().name, self._name)
        self.lasting = Files(self._root / "lasting")
        self.recent = Files(self._root / "recent", KEPT_SECONDS)

    def lock(self, name: str) -> BaseFileLock:
        """Return a lock that a thread may take again, and that a killed worker loses."""
        return FileLock(_made(self._root / "locks") / name, is_singleton=True)

    def lock_for(self, kind: str, *key: object) -> BaseFileLock:
        """Return the lock of one of many keys. A few share each, so that the files stay few."""
        return self.lock(f"{kind}-{digest(*key)[:2]}")


@cache
def _spare_folder() -> "TemporaryDirectory[str]":
    return TemporaryDirectory(prefix="ladder-")


def _made(folder: Path) -> Path:
    folder.parent.mkdir(0o700, exist_ok=True)
    folder.mkdir(0o700, exist_ok=True)
    return folder


class Files:
    """Files that are written whole. With `kept_seconds`, one that is not used for so long goes."""

    def __init__(self, folder: Path, kept_seconds: float = float("inf")) -> None:
        self._folder, self._kept_seconds = folder, kept_seconds

    def place_for(self, name: str) -> Path:
        """Return the path at which to write a file."""
        return _made(self._folder) / name

    def find(self, name: str) -> Path | None:
        """Return a file's path, and keep it for longer."""
        path = self._folder / name
        with suppress(FileNotFoundError):
            if not self._has_expired(path.stat()):
                os.utime(path)
                return path
        return None

    def read(self, name: str) -> bytes | None:
        with suppress(FileNotFoundError):  # Another worker may have just deleted it.
            if path := self.find(name):
                return path.read_bytes()
        return None

    def write(self, name: str, data: bytes) -> None:
        draft = self.place_for(f"draft-{secrets.token_hex(8)}")
        draft.write_bytes(data)
        draft.replace(self._folder / name)

    def delete(self, name: str) -> None:
        # Windows keeps a file that another thread is reading. It then goes once it has expired.
        with suppress(FileNotFoundError, PermissionError):
            (self._folder / name).unlink()

    def drop_expired(self) -> None:
        for path, status in self._newest_first("*"):
            if self._has_expired(status):
                self.delete(path.name)

    def trim(self, kind: str, most_files: int, most_bytes: float = float("inf")) -> None:
        """Delete the files of one kind that were used longest ago, and any that have expired."""
        self.drop_expired()
        size = 0
        for count, (path, status) in enumerate(self._newest_first(f"{kind}-*"), 1):
            size += status.st_size
            if count > most_files or size > most_bytes:
                self.delete(path.name)

    def _has_expired(self, status: os.stat_result) -> bool:
        return time.time() - status.st_mtime > self._kept_seconds

    def _newest_first(self, pattern: str) -> list[tuple[Path, os.stat_result]]:
        files = []
        for path in self._folder.glob(pattern):
            with suppress(FileNotFoundError):
                files.append((path, path.stat()))
        return sorted(files, key=lambda file: -file[1].st_mtime_ns)


class PrivateFiles:
    """One browser's files of one kind. They are encrypted with its token, which no file holds."""

    def __init__(self, files: Files, kind: str, token: str | None) -> None:
        self._files, self._kind, self._token = files, kind, token or ""

    def name_of(self, key: str) -> str:
        return f"{self._kind}-{self._derived(f'name of {key}').hex()}"

    def read(self, key: str) -> bytes | None:
        data = self._files.read(self.name_of(key))
        return self._cipher().decrypt(data) if data else None

    def write(self, key: str, data: bytes) -> None:
        self._files.write(self.name_of(key), self._cipher().encrypt(data))

    def _cipher(self) -> "Fernet":
        from cryptography.fernet import Fernet

        return Fernet(base64.urlsafe_b64encode(self._derived("private files")))

    def _derived(self, purpose: str) -> bytes:
        token = self._token.encode(errors="replace")
        return hmac.digest(token, purpose.encode(errors="replace"), "sha256")
