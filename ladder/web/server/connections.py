"""How many connections the server keeps open. It accepts no more until one of them closes."""

import select
import sys
from contextlib import suppress
from typing import Any

# A browser keeps up to six open, so this is enough for over 300 phones.
_CONNECTIONS = 2000
# Windows has no poll(), and its select() takes 512 sockets. Elsewhere that takes 1,024 files.
_CONNECTIONS_WITHOUT_POLL = 500
# For the database, and for large requests and answers, which wait in files.
_SPARE_FILES = 200
# Closing an idle connection makes room, and the browser silently opens another.
_IDLE_SECONDS = 30
# Caddy reuses a connection for up to two minutes. If the server closed it just as a result came,
# Caddy would answer 502, because it does not send a POST again. So the proxy must close first.
_IDLE_SECONDS_BEHIND_A_PROXY = 150


def connection_options(behind_a_proxy: bool = False) -> dict[str, Any]:
    """Return waitress's options for as many connections as this system allows."""
    has_poll = hasattr(select, "poll")
    connections = _CONNECTIONS if has_poll else _CONNECTIONS_WITHOUT_POLL
    files = _raise_file_limit(connections + _SPARE_FILES)
    return {
        "connection_limit": max(files - _SPARE_FILES, files // 2),
        "asyncore_use_poll": has_poll,
        "channel_timeout": _IDLE_SECONDS_BEHIND_A_PROXY if behind_a_proxy else _IDLE_SECONDS,
        "cleanup_interval": 5,
    }


def _raise_file_limit(wanted: int) -> int:
    """Raise the limit on open files, which macOS sets at 256, and return how many are allowed."""
    if sys.platform == "win32":
        return wanted
    import resource

    def capped(limit: int) -> int:
        return wanted if limit == resource.RLIM_INFINITY else min(wanted, limit)

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if capped(soft) < capped(hard):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (capped(hard), hard))
    return capped(resource.getrlimit(resource.RLIMIT_NOFILE)[0])
