"""Handing text to a service through Apprise. Nothing that leaves this module quotes a URL."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from types import ModuleType
from typing import Any, NamedTuple
from urllib.parse import unquote

from ladder.errors import LadderError
from ladder.text import printable

_LONGEST_URL = 2000
_LONGEST_WAIT = 60.0
# A player may hand the organiser a URL, and these would have Apprise read a file or fetch one.
_NAMES_A_FILE = re.compile(r"[?&;][\s+]*(template|attach|keyfile|subfile|pgp|wkd)\w*[\s+]*=", re.I)
# Every service's mentions, tags and disguised links need one of these to touch what follows it.
_MARKUP = re.compile(r"[@<]|\](?=\()")
_DISCORD_MARKDOWN = re.compile(r"[\\*_~|`\[]|^[#>-]", re.M)
_LOGGERS = ("apprise", "urllib3.connection", "urllib3.connectionpool", "urllib3.poolmanager")
_logged: ContextVar[list[str] | None] = ContextVar("logged", default=None)


class Service(NamedTuple):
    """All that may be shown of a URL."""

    name: str
    hint: str | None


def require_apprise() -> ModuleType:
    """Import Apprise, which is slow to load and may not be installed."""
    try:
        import apprise
    except ImportError:
        raise LadderError(
            "Sending messages needs Apprise, which is not installed.",
            'Install ladder with its "notify" extra, or run: pipx inject league-ladder apprise',
        ) from None
    return apprise


def describe(url: str) -> Service:
    """Say which service a URL is for, or refuse it. Nothing is contacted."""
    require_apprise()
    if _NAMES_A_FILE.search(unquote(url)):
        raise LadderError(
            "That URL names a template, an attachment or a key file, and messages read no files.",
            "Leave that part out.",
            field="url",
        )
    is_one_url = len(url) <= _LONGEST_URL and url == printable(url) and len(url.split()) == 1
    with _unlogged():
        plugin = _plugin(url) if is_one_url else None
    if plugin is None:
        raise LadderError(
            "That is not a URL that Apprise can send to. It is not repeated here, as it may hold a "
            "secret.",
            "Give one URL, such as mailtos://USER:PASSWORD@example.org, ntfy://TOPIC or "
            "jsons://HOST/PATH.",
            field="url",
        )
    return Service(str(plugin.service_name), _hint(plugin))


def _hint(plugin: Any) -> str | None:
    # Elsewhere what looks like a host is a token or a topic. So may a hook's subdomain be.
    if plugin.service_name == "E-Mail" and plugin.targets:
        name, _, domain = plugin.targets[0][1].rpartition("@")
        return f"{name[:1]}…@{domain}"
    if plugin.service_name in ("JSON", "XML", "Form"):
        host = str(plugin.host)
        return host if host[-1].isdigit() else ".".join(host.split(".")[-2:])
    return None


def server_of(url: str) -> str:
    """Return what channels on one server have in common. It may be secret."""
    scheme, _, rest = url.partition("://")
    return f"{scheme} {re.split('[/?]', rest)[0].rpartition('@')[2]}"


def deliver(url: str, title: str, body: str, link: str | None) -> str | None:
    """Send one message, and return why that failed, if it did."""
    apprise = require_apprise()
    title, body = defused(title), defused(body)
    # An exception's words may quote the URL, so it counts as any other failure.
    with _unlogged() as logged, suppress(Exception):
        if (plugin := _plugin(url)) is None:
            return "Apprise no longer accepts its URL"
        if plugin.service_name == "Discord" and plugin.resolve_format("text") == "text":
            # Discord draws Markdown even in plain text, which Apprise passes on as it is.
            title, body = (_DISCORD_MARKDOWN.sub(r"\\\g<0>", each) for each in (title, body))
        text = f"{body}\n{link}" if link else body
        # Declared as text, it is escaped for each service that takes Markdown or HTML.
        if apprise.Apprise(plugin).notify(text, title, body_format="text"):
            return None
    if status := re.search(r"error=([1-5]\d\d)\b", " ".join(logged)):
        return f"The service answered HTTP {status[1]}"
    return "The service did not answer, or refused"


def defused(text: str) -> str:
    """Break mentions, tags and links with a space of no width, so that they read as they did."""
    return _MARKUP.sub(lambda found: found[0] + "\u200b", text)


def _plugin(url: str) -> Any:
    apprise = require_apprise()
    # Without a time limit of its own, Apprise sends on this thread and leaves none behind.
    asset = apprise.AppriseAsset(
        app_id="ladder", async_mode=False, service_timeout=0, interpret_emojis=False
    )
    with suppress(Exception):
        if (plugin := apprise.Apprise.instantiate(url, asset=asset)) is not None:
            # The outbox does the retrying, and must hear of every failure.
            plugin.retry, plugin.optional = 0, False
            plugin.socket_connect_timeout = min(plugin.socket_connect_timeout, _LONGEST_WAIT)
            plugin.socket_read_timeout = min(plugin.socket_read_timeout, _LONGEST_WAIT)
            if plugin.overflow_mode == apprise.OverflowMode.UPSTREAM:
                plugin.overflow_mode = apprise.OverflowMode.SPLIT
            return plugin
    return None


@contextmanager
def _unlogged() -> Iterator[list[str]]:
    """Collect what the libraries log during this call, which quotes URLs, and let none out."""
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_hold_back)
    logged: list[str] = []
    token = _logged.set(logged)
    try:
        yield logged
    finally:
        _logged.reset(token)


def _hold_back(record: logging.LogRecord) -> bool:
    if (logged := _logged.get()) is not None:
        logged.append(record.getMessage())
    return logged is None
