"""Turning a URL into one of Apprise's plugins, set up as the outbox needs it."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from types import ModuleType
from typing import TYPE_CHECKING

from ladder.errors import LadderError

if TYPE_CHECKING:
    from apprise import NotifyBase

# Giving up on a service that has taken the message would send it twice, so the wait is long.
_ANSWER_SECONDS = 120.0
_CONNECT_SECONDS = 15.0
_LOGGERS = ("apprise", "urllib3.connection", "urllib3.connectionpool", "urllib3.poolmanager")
_logged: ContextVar[list[str] | None] = ContextVar("logged", default=None)


def require_apprise() -> ModuleType:
    """Import Apprise, which is slow to load and may not be installed."""
    try:
        import apprise
    except ImportError:
        raise LadderError(
            "Sending messages needs Apprise, which is not installed.",
            'Install ladder with its "notify" extra, or run: pipx inject league-ladder apprise',
            code="not_installed",
        ) from None
    return apprise


def load_plugin(url: str) -> "NotifyBase | None":
    """Return the plugin for a URL, or None if Apprise does not accept it."""
    apprise = require_apprise()
    # Without a time limit of its own, Apprise sends on this thread, where addresses are checked.
    asset = apprise.AppriseAsset(
        app_id="ladder", async_mode=False, service_timeout=0, interpret_emojis=False
    )
    plugin: NotifyBase | None = None
    with suppress(Exception):
        plugin = apprise.Apprise.instantiate(url, asset=asset)
    if plugin is None:
        return None
    # The outbox does the retrying, and must hear of every failure.
    plugin.retry, plugin.optional = 0, False
    plugin.socket_read_timeout = _ANSWER_SECONDS
    # Mail uses its time limit for connecting as the limit for every answer too.
    plugin.socket_connect_timeout = _ANSWER_SECONDS if _uses_smtp(plugin) else _CONNECT_SECONDS
    if plugin.overflow_mode == apprise.OverflowMode.UPSTREAM:
        plugin.overflow_mode = apprise.OverflowMode.SPLIT
    _address_copies_separately(plugin)
    return plugin


def close_plugin(plugin: "NotifyBase") -> None:
    """Log out now. Some services would do so when garbage-collected, outside the address check."""
    if log_out := getattr(plugin, "__del__", None):
        # A logout that fails must not be tried again then.
        plugin.__class__ = type("Closed", (type(plugin),), {"__del__": lambda _: None})
        with suppress(Exception):
            log_out()


def _address_copies_separately(plugin: "NotifyBase") -> None:
    """Give each cc and bcc address a mail of its own.

    Apprise would copy them on every other recipient's mail, and fail that mail if one is refused.
    """
    targets = getattr(plugin, "targets", None)
    for field in ("cc", "bcc"):
        copies = getattr(plugin, field, None)
        if targets and isinstance(copies, set) and isinstance(targets[0], str | tuple):
            # Some services keep a recipient as a name and an address, and others as an address.
            has_names = isinstance(targets[0], tuple)
            present = {target[1] if has_names else target for target in targets}
            targets += [(False, copy) if has_names else copy for copy in sorted(copies - present)]
            copies.clear()


def uses_http_or_smtp(plugin: "NotifyBase") -> bool:
    """Tell whether a service sends by Requests or by SMTP, whose connections can be checked.

    The others act on this computer, or connect through a library or a thread of their own.
    """
    imports = {name for kind in type(plugin).__mro__ for name in vars(sys.modules[kind.__module__])}
    return _uses_smtp(plugin) or ("requests" in imports and "socket" not in imports)


def _uses_smtp(plugin: "NotifyBase") -> bool:
    from apprise.plugins.email import NotifyEmail

    return isinstance(plugin, NotifyEmail)


@contextmanager
def capturing_logs() -> Iterator[list[str]]:
    """Collect what the libraries log during this call, which quotes URLs, and let none out."""
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_capture)
    logged: list[str] = []
    token = _logged.set(logged)
    try:
        yield logged
    finally:
        _logged.reset(token)


def _capture(record: logging.LogRecord) -> bool:
    if (logged := _logged.get()) is not None:
        logged.append(record.getMessage())
    return logged is None
