"""Who may read a club's files. They hold notes and the passwords of channels."""

import glob
import stat
from pathlib import Path

OWNER_ONLY = 0o600


def make_private(path: Path) -> bool:
    """Remove other accounts' access to a club and its safety copies, but keep the group's.

    Return whether that worked for the club itself. Only a file's owner can change its permissions.
    """
    for copy in path.parent.glob(f"{glob.escape(path.name)}.*.bak*"):
        _remove_others_access(copy)
    return _remove_others_access(path)


def _remove_others_access(path: Path) -> bool:
    try:
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & stat.S_IRWXO:
            path.chmod(mode & ~stat.S_IRWXO)
    except OSError:
        return False
    return True
