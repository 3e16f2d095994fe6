"""Handing text to a service through Apprise. Nothing that leaves this module quotes a URL."""

import re
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from ladder.club.notifications import addresses
from ladder.club.notifications.plugins import (
    DeliveryProgress,
    address_to_one,
    capturing_logs,
    close_plugin,
    load_plugin,
    require_apprise,
    uses_http_or_smtp,
    uses_smtp,
)
from ladder.errors import LadderError
from ladder.text import printable, without_markdown, without_markup

if TYPE_CHECKING:
    from apprise import NotifyBase

_LONGEST_URL = 2000
# A player may hand the organiser a URL, and these would have Apprise read a file or fetch one.
_NAMES_A_FILE = re.compile(r"[?&;][\s+]*(template|attach|keyfile|subfile|pgp|wkd)\w*[\s+]*=", re.I)
# Apprise logs one of these, and then sends to the rest of the URL.
_DROPS_A_RECIPIENT = re.compile(r"^Dropped invalid|is invalid and will be ignored$")
# ntfy's own codes are the HTTP status and two more digits.
_STATUS = re.compile(r"error=(?P<code>(?P<http>[1-5]\d\d)(\d\d)?)\b")
MAIL_REFUSED = "The mail server refused it, as it does a wrong address"
"""The failure of one member's mail, where the server itself answers."""
_NOT_PUBLIC = "Only a channel added in a terminal may reach an address that is not public"


class Service(NamedTuple):
    """The parts of a channel's URL that may be shown."""

    name: str
    hint: str | None
    is_mail: bool


class Envelope(NamedTuple):
    """What makes a message one member's mail, whomever its channel's URL names."""

    to: str
    sender_name: str
    stop_link: str


def describe_service(url: str, *, public_only: bool = False) -> Service:
    """Say which service a URL is for, or refuse it.

    Nothing is sent. For `public_only`, the name of the service's host is looked up.
    """
    require_apprise()
    if _NAMES_A_FILE.search(unquote(url)):
        raise _bad_url(
            "That URL names a template, an attachment or a key file, and messages read no files.",
            "Leave that part out.",
        )
    is_one_url = len(url) <= _LONGEST_URL and url == printable(url) and len(url.split()) == 1
    with capturing_logs() as logged:
        plugin = load_plugin(url) if is_one_url else None
    if plugin is None:
        raise _bad_url(
            "That is not a URL that Apprise can send to. It is not repeated here, as it may hold a "
            "secret.",
            "Give one URL, such as mailtos://USER:PASSWORD@example.org, ntfy://TOPIC or "
            "jsons://HOST/PATH.",
        )
    if refusal := _why_unusable(plugin, public_only):
        raise _bad_url(f"{refusal}.")
    if any(map(_DROPS_A_RECIPIENT.search, logged)):
        raise _bad_url(
            f"That URL has a recipient that {plugin.service_name} cannot send to.",
            "Check each address, number or topic in it.",
        )
    if public_only and not all(map(addresses.is_public, _destinations(plugin))):
        raise _bad_url(f"{_NOT_PUBLIC}.")
    return Service(str(plugin.service_name), _hint(plugin), uses_smtp(plugin))


def _bad_url(problem: str, *remedies: str) -> LadderError:
    return LadderError(problem, *remedies, code="bad_address", field="url")


def _why_unusable(plugin: "NotifyBase", public_only: bool) -> str | None:
    """Say why a service must not be used. A stored channel may be older than these rules."""
    if plugin.service_name == "Telegram" and not getattr(plugin, "targets", None):
        # Apprise would send to whoever last wrote to the bot.
        return "A Telegram URL needs a chat id, as in tgram://TOKEN/CHAT_ID"
    if public_only and not uses_http_or_smtp(plugin):
        return f"Only a channel added in a terminal may use {plugin.service_name}"
    return None


def _destinations(plugin: "NotifyBase") -> list[str]:
    """Return the addresses that a service connects to, by sending with every connection refused.

    The URL does not tell: its host may be a secret token, or an option may name another.
    """
    vars(plugin).update(throttle=lambda *_, **__: None)  # It would pause between recipients.
    with capturing_logs(), addresses.connecting_only_if(lambda _: False) as refused:
        with suppress(Exception):
            plugin.notify("This is a test.")
        close_plugin(plugin)
    return refused


def _hint(plugin: "NotifyBase") -> str | None:
    # Elsewhere what looks like a host is a token or a topic. So may a hook's subdomain be.
    if plugin.service_name == "E-Mail" and (targets := getattr(plugin, "targets", None)):
        name, _, domain = targets[0][1].rpartition("@")
        return f"{name[:1]}...@{domain}"
    if plugin.service_name in ("JSON", "XML", "Form"):
        host = str(plugin.host)
        return host if host[-1].isdigit() else ".".join(host.split(".")[-2:])
    return None


def server_of(url: str) -> str:
    """Return the scheme and host of a URL, to group channels by server. It may be secret."""
    scheme, _, rest = url.partition("://")
    return f"{scheme} {re.split('[/?]', rest)[0].rpartition('@')[2]}"


def deliver(
    url: str,
    title: str,
    body: str,
    link: str | None,
    *,
    public_only: bool = False,
    progress: DeliveryProgress | None = None,
    envelope: Envelope | None = None,
) -> str | None:
    """Send one message to those who lack it, and return why that failed, if it did."""
    apprise = require_apprise()
    refused: list[str] = []
    # An exception's words may quote the URL, so it counts as any other failure.
    with capturing_logs() as logged, suppress(Exception), ExitStack() as stack:
        if public_only:
            refused = stack.enter_context(addresses.connecting_only_if(addresses.is_public))
        if (plugin := load_plugin(url)) is None:
            return "Apprise no longer accepts its URL"
        stack.callback(close_plugin, plugin)
        if refusal := _why_unusable(plugin, public_only):
            return refusal
        if progress:
            progress.track(plugin)
        if envelope:
            address_to_one(plugin, *envelope)
        title, text = (title, body) if envelope else _format_message(plugin, title, body, link)
        # Declared as text, it is escaped for each service that takes Markdown or HTML.
        if apprise.Apprise(plugin).notify(text, title, body_format="text"):
            return None
    if envelope and any(line.startswith("Sending email to") for line in logged):
        return MAIL_REFUSED
    if status := _STATUS.search(" ".join(logged)):
        code = "" if status["code"] == status["http"] else f" (code {status['code']})"
        return f"The service answered HTTP {status['http']}{code}"
    return _NOT_PUBLIC if refused else "The service did not answer, or refused"


def _format_message(
    plugin: "NotifyBase", title: str, body: str, link: str | None
) -> tuple[str, str]:
    """Return a message's title and text, in the form that this service shows as they are."""
    title, body = without_markup(title), without_markup(body)
    if plugin.service_name == "Discord" and plugin.resolve_format("text") == "text":
        # Discord draws Markdown even in plain text, which Apprise passes on as it is.
        title, body = without_markdown(title), without_markdown(body)
    text = f"{body}\n{link}" if link else body
    if "MSTeams" in str(plugin.service_name):
        # Teams joins lines unless a blank one is between them.
        text = text.replace("\n", "\n\n")
    return title, text
