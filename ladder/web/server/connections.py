"""How many connections the server keeps open. It accepts no more until one of them closes."""

import select
import sys
from contextlib import suppress
from typing import Any

# A browser keeps up to six open, so this is enough for over 300 phones.
_WANTED = 2000
# Windows has no poll(), and its select() takes 512 sockets. Elsewhere that takes 1,024 files.
_WITHOUT_POLL = 500
# For the database, and for large requests and answers, which wait in files.
_SPARE_FILES = 200
# An idle connection soon makes room, and a browser opens another without a word.
_IDLE_SECONDS = 30
# Caddy reuses a connection for up to two minutes. If the server closed it just as a result came,
# Caddy would answer 502, because it does not send a POST again. So the proxy must close first.
_IDLE_SECONDS_BEHIND_A_PROXY = 150


def connection_options(behind_a_proxy: bool = False) -> dict[str, Any]:
    """Return waitress's options for as many connections as this system allows."""
    has_poll = hasattr(select, "poll")
    files = _allow_files((_WANTED if has_poll else _WITHOUT_POLL) + _SPARE_FILES)
    return {
        "connection_limit": max(files - _SPARE_FILES, files // 2),
        "asyncore_use_poll": has_poll,
        "channel_timeout": _IDLE_SECONDS_BEHIND_A_PROXY if behind_a_proxy else _IDLE_SECONDS,
        "cleanup_interval": 5,
    }


def _allow_files(wanted: int) -> int:
    """Raise the limit on open files, which macOS sets at 256, and return how many are allowed."""
    if sys.platform == "win32":
        return wanted
    import resource

    def within(limit: int) -> int:
        return wanted if limit == resource.RLIM_INFINITY else min(wanted, limit)

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if within(soft) < within(hard):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (within(hard), hard))
    return within(resource.getrlimit(resource.RLIMIT_NOFILE)[0])
