"""Turning a URL into one of Apprise's plugins, set up as the outbox needs it."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import sha256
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
_EVERYONE = ("every recipient",)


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
    plugin.socket_connect_timeout = _ANSWER_SECONDS if uses_smtp(plugin) else _CONNECT_SECONDS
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


def address_to_one(plugin: "NotifyBase", to: str, sender_name: str, stop_link: str) -> None:
    """Turn a mail plugin to one recipient, with the headers of RFC 8058 for stopping such mail."""
    from apprise.plugins.email import NotifyEmail

    assert isinstance(plugin, NotifyEmail)
    name, address = plugin.from_addr
    plugin.targets = [(False, to)]
    plugin.from_addr = [name if name and name != plugin.app_id else sender_name, address]
    plugin.headers |= {
        "List-Unsubscribe": f"<{stop_link}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }


def uses_http_or_smtp(plugin: "NotifyBase") -> bool:
    """Tell whether a service sends by Requests or by SMTP, whose connections can be checked.

    The others act on this computer, or connect through a library or a thread of their own.
    """
    imports = {name for kind in type(plugin).__mro__ for name in vars(sys.modules[kind.__module__])}
    return uses_smtp(plugin) or ("requests" in imports and "socket" not in imports)


def uses_smtp(plugin: "NotifyBase") -> bool:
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


class DeliveryProgress:
    """Which recipients have which pieces of a message, so that a retry goes only to the others.

    Apprise's services ask `is_delivered` before each recipient and call `mark_delivered` after.
    Apprise forgets the answers when a call ends, and the outbox retries hours later, so they are
    kept here. `save` is called with them before each next attempt.
    """

    def __init__(self, delivered: Iterable[str], save: Callable[[list[str]], None]) -> None:
        self.delivered = list(delivered)
        """Digests, because a recipient's name may be a secret part of the URL."""
        self._save = save
        self._piece: tuple[int, int] | None = None

    def track(self, plugin: "NotifyBase") -> None:
        """Make a service skip what has been delivered, and report what it delivers."""
        send: Callable[..., bool] = plugin.send

        def send_piece(*, index: int, total: int, **piece: object) -> bool:
            self._piece = index, total
            try:
                # A service with only one recipient does not ask for itself.
                if not self._is_delivered(_EVERYONE):
                    if not send(index=index, total=total, **piece):
                        return False
                    self._mark_delivered(_EVERYONE)
                return True
            finally:
                self._piece = None

        vars(plugin).update(
            send=send_piece, is_delivered=self._is_delivered, mark_delivered=self._mark_delivered
        )

    def _is_delivered(self, key: object, per_message: bool = False) -> bool:
        if self._digest(key, per_message) in self.delivered:
            return True
        self._save(self.delivered)
        return False

    def _mark_delivered(self, key: object, per_message: bool = False) -> None:
        # Between pieces Apprise marks them too, by a key that is valid in one process only.
        if self._piece:
            self.delivered.append(self._digest(key, per_message))

    def _digest(self, key: object, per_message: bool) -> str:
        return sha256(repr((None if per_message else self._piece, key)).encode()).hexdigest()[:16]
