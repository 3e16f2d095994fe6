"""Writing a file whole or not at all.

A file is drafted in a hidden folder beside its place, and gets its name only once it is complete.
The writer holds a lock in that folder, which the system drops however the process ends. So a later
writer can tell what a killed one left from what a live one is still writing, and remove it.
"""

import errno
import os
import re
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PARTIAL = re.compile(r"\.ladder-[0-9a-f]{12}\.partial(-journal)?")
_LOCK, _DRAFTS = "lock", "drafts"
_SECONDS_A_DAY = 24 * 60 * 60
# On Windows, a file would keep its folder's closed permissions when it moves out.
_OWNER_ONLY = 0o777 if os.name == "nt" else 0o700


@contextmanager
def drafts_folder(folder: Path) -> Iterator[Path]:
    """Give a private folder for drafts inside this one, and remove it afterwards."""
    from filelock import FileLock

    _remove_leftovers(folder)
    partial = folder / f".ladder-{os.urandom(6).hex()}.partial"
    partial.mkdir(_OWNER_ONLY)
    lock = FileLock(partial / _LOCK, timeout=0)
    try:
        # On a drive without locks, no other writer can get the lock either, so the folder is safe.
        with suppress(OSError):
            lock.acquire()
        (partial / _DRAFTS).mkdir()
        yield partial / _DRAFTS
        _sync_folder(folder)
    finally:
        shutil.rmtree(partial / _DRAFTS, ignore_errors=True)
        lock.release()
        with suppress(OSError):
            _remove_empty_folder(partial)


def put_in_place(draft: Path, path: Path, *, overwrite: bool, mode: int | None = None) -> None:
    """Move a finished draft to its path in one step. Without `overwrite`, the path must be free."""
    with draft.open("rb+") as stream:
        os.fsync(stream.fileno())  # Otherwise a power cut can leave the name on an empty file.
    if mode is not None:
        with suppress(PermissionError):  # A memory stick has no permissions to set.
            draft.chmod(mode)
    if overwrite:
        draft.replace(path)
    elif os.name == "nt":
        draft.rename(path)  # Only on Windows does this refuse a name that is taken.
    else:
        _link(draft, path)


def _link(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS):
            raise
        # A memory stick has no hard links, so there the name is claimed and then filled.
        path.touch(exist_ok=False)
        try:
            draft.replace(path)
        except OSError:
            path.unlink()
            raise


def _sync_folder(folder: Path) -> None:
    # Windows and some drives cannot sync a folder, and the files are in place either way.
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _remove_leftovers(folder: Path) -> None:
    with suppress(OSError):
        for path in folder.iterdir():
            if _PARTIAL.fullmatch(path.name):
                with suppress(OSError):  # A lock that is held raises a TimeoutError.
                    _remove_if_abandoned(path)


def _remove_if_abandoned(partial: Path) -> None:
    from filelock import FileLock

    status = partial.lstat()
    if os.name != "nt" and status.st_uid != os.geteuid():
        return
    is_old = time.time() - status.st_mtime > _SECONDS_A_DAY
    if stat.S_ISREG(status.st_mode) and is_old:
        partial.unlink()  # Version 0.1.0 drafted in plain files, and took no lock.
    # Until its drafts folder is there, a writer may be about to take the lock.
    elif stat.S_ISDIR(status.st_mode) and ((partial / _DRAFTS).is_dir() or is_old):
        with FileLock(partial / _LOCK, timeout=0):
            shutil.rmtree(partial / _DRAFTS, ignore_errors=True)
        _remove_empty_folder(partial)


def _remove_empty_folder(partial: Path) -> None:
    (partial / _LOCK).unlink(missing_ok=True)
    partial.rmdir()
