"""Who may read a club's files. They hold notes and the passwords of channels."""

import glob
import stat
from pathlib import Path

OWNER_ONLY = 0o600


def close_to_others(path: Path) -> bool:
    """Take other accounts' access off a club and its safety copies, and leave the group's.

    Return whether the club is closed to them. Only a file's owner can change that.
    """
    for copy in path.parent.glob(f"{glob.escape(path.name)}.*.bak*"):
        _close(copy)
    return _close(path)


def _close(path: Path) -> bool:
    try:
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & stat.S_IRWXO:
            path.chmod(mode & ~stat.S_IRWXO)
    except OSError:
        return False
    return True
