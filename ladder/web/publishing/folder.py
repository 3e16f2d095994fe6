"""The folder of a static site, which may hold other people's files too."""

import hashlib
import os
import re
import stat
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ladder.atomic import drafts_folder, put_in_place
from ladder.errors import LadderError

MANIFEST = ".ladder-files"
_SITE_FILE_NAME = re.compile(r"[a-z][a-z0-9-]*\.(?:html|csv|ics|css|js|svg)")
# Each file is waited for until it is on the disk, which can take many at a time.
_WRITERS = 8


class SiteFolder:
    """Replaces or deletes only those files that are as an earlier run left them."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._read_manifest()

    def _read_manifest(self) -> None:
        path = self._root / MANIFEST
        self.manifest = path.read_text(errors="replace") if path.exists() else ""
        """A line for each file that was published, with the digest of its content."""
        self._lines = set(self.manifest.splitlines())

    def read(self, name: str) -> bytes | None:
        """Return a file's content, if it is as an earlier run left it."""
        path = self._root / name
        try:
            if not (_SITE_FILE_NAME.fullmatch(name) and stat.S_ISREG(path.lstat().st_mode)):
                return None
            content = path.read_bytes()
        except OSError:
            return None
        return content if _manifest_line(name, content) in self._lines else None

    def replace(self, files: Mapping[str, bytes]) -> None:
        """Write these files, and delete the other files of the earlier site."""
        self._root.mkdir(parents=True, exist_ok=True)
        self._read_manifest()  # Another run may have ended while the pages were drawn.
        # An unchanged file keeps its date, so a tool that uploads only what changed can skip it.
        changed = [name for name, content in files.items() if self._is_due(name, content)]
        earlier = self.manifest.splitlines()
        lines = [_manifest_line(name, content) for name, content in files.items()]
        manifest = "\n".join(lines)
        gone = {line.partition(" ")[2] for line in earlier} - files.keys()
        with drafts_folder(self._root) as drafts, ThreadPoolExecutor(_WRITERS) as writers:
            # Old and new are both listed until the end, so an interrupted run can be repeated.
            self._write(drafts, MANIFEST, "\n".join([*earlier, *lines]).encode())
            list(writers.map(lambda name: self._write(drafts, name, files[name]), changed))
            for name in gone:
                if self.read(name) is not None:
                    (self._root / name).unlink()
            self._write(drafts, MANIFEST, manifest.encode())
        self.manifest = manifest

    def _is_due(self, name: str, content: bytes) -> bool:
        """Return whether a file has to be written, and refuse to replace someone else's."""
        present = self.read(name)
        if present is None and os.path.lexists(self._root / name):
            raise LadderError(
                f"{self._root / name} was not written by ladder, or has been changed since, so "
                "nothing was published. Move it, or name another folder.",
                code="file_exists",
            )
        return present != content

    def _write(self, drafts: Path, name: str, content: bytes) -> None:
        draft, path = drafts / name, self._root / name
        draft.write_bytes(content)
        mode = path.stat().st_mode if path.exists() else None
        put_in_place(draft, path, overwrite=True, mode=mode)


def _manifest_line(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()} {name}"
