"""The club's mail sender, and the mail that has failed."""

import datetime as dt
import re
from typing import NamedTuple, Unpack
from urllib.parse import quote, urlencode

from sqlalchemy import select, update

from ladder.club.core.action import Receipt
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.notifications import services
from ladder.club.notifications.channels import IS_WAITING, store_channel
from ladder.club.notifications.outbox import Mailing, read_mailing
from ladder.columns import Column
from ladder.contact import parse_email
from ladder.errors import LadderError, about_field
from ladder.inputs import ActionOptions
from ladder.messages import Command, Message, Option, Words
from ladder.store.erasure import overwrite_what_is_deleted
from ladder.store.models import Channel, Club, MailKind, Outgoing, Player

_SERVER = re.compile(r"(?P<host>[a-z0-9.-]+)(?::(?P<port>[0-9]{1,5}))?", re.A | re.I)
_PORT_FOR_TLS = "465"
_NO_ADDRESS = (
    "The club has no address yet, so a mail could link to nothing.",
    Words("Give it one with {}.", Command("serve --address URL")),
)


def sender_url(server: str, name: str, password: str, sender: str = "") -> str:
    """Return Apprise's URL for a mail server, which is reached only with encryption."""
    if not (parts := _SERVER.fullmatch(server.strip())):
        problem = "Give the server's name, as in smtp.example.org or smtp.example.org:465."
        raise LadderError(problem, code="bad_address", field="server")
    if not (sender.strip() or "@" in name):
        problem = "The name is no mail address, so say which address the mail is from."
        raise LadderError(problem, code="missing", field="sender")
    with about_field("sender"):
        address = parse_email(sender.strip() or name)
    mode = "ssl" if parts["port"] == _PORT_FOR_TLS else "starttls"
    # With `smtp`, Apprise puts no provider's own settings in place of these.
    options = {"smtp": parts["host"], "mode": mode, "from": address or ""}
    options |= {"user": name.strip(), "pass": password}
    return f"mailtos://{parts[0]}?{urlencode(options, quote_via=quote)}"


def set_mail_sender(
    club: Session, url: str, *, trial: bool = False, **acting: Unpack[ActionOptions]
) -> Receipt:
    """Mail the members through an Apprise `url`, in place of any earlier sender."""
    club.require("organiser")
    if "://" in (acting.get("reason") or ""):  # It is shown, and a URL is secret.
        raise LadderError(Words("A URL does not go in {}.", Option("reason")), code="bad_text")
    url = url.strip()
    service = services.describe_service(url, public_only=club.is_remote)
    if not service.is_mail:
        raise LadderError(
            f"That URL is for {service.name}, and the members are sent mail.",
            "Give one such as mailtos://USER:PASSWORD@example.org.",
            code="bad_address",
            field="url",
        )
    if trial and not acting.get("dry_run"):
        _send_trial(club, url)
    with club.acting("notify mail", acting) as action:
        values = {"url": url, "public_only": club.is_remote}
        if number := action.connection.scalar(select(Channel.id).where(Channel.is_mail_sender)):
            overwrite_what_is_deleted(action.connection)
            fresh = {"hint": service.hint, "failure": None, "rests_until": None}
            action.connection.execute(update(Channel).filter_by(id=number), values | fresh)
        else:
            number = store_channel(action, service, organiser=False, is_mail_sender=True, **values)
        tried = Words("{} sends a trial.", Command(f"notify test {number}"))
        action.notices.append(
            f"A trial has gone to {service.hint}."
            if trial
            else Message("Nothing has been sent yet.", tried)
        )
        if not read_mailing(action):
            action.notices.append(Message(*_NO_ADDRESS))
        return action.finish(f"Invited members are now mailed through channel {number}.")


def _send_trial(club: Session, url: str) -> None:
    with club.reading() as view:
        name = view.connection.execute(select(Club.name)).scalar_one()
    body = "This is a trial. The club can now mail its members."
    if failure := services.deliver(url, name, body, None, public_only=club.is_remote):
        raise LadderError(
            f"The trial could not be sent, so nothing was saved. {failure}.",
            "Check the server, the name and the password. Many providers want a password that is "
            "made for apps.",
            code="bad_address",
            field="url",
        )


def can_mail(club: Session) -> bool:
    """Whether the club has both a mail sender and an address."""
    with club.reading() as view:
        return read_mailing(view) is not None


def require_mailing(view: View) -> Mailing:
    """Return how the members are mailed, or tell the organiser what is missing."""
    if mailing := read_mailing(view):
        return mailing
    if view.rows(select(Channel.id).where(Channel.is_mail_sender)):
        raise LadderError(*_NO_ADDRESS, code="missing")
    remedy = Words("Give it one with {}.", Command("notify mail URL"))
    raise LadderError("The club has no mail sender yet.", remedy, code="missing")


class FailedMailRow(NamedTuple):
    """A mail that the server refused. Without a `next_try`, it has been given up."""

    player: str
    kind: MailKind
    failure: str
    next_try: dt.datetime | None
    """In the league's time."""

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Mail for", "player", "name"),
            Column("Kind", "kind", "text"),
            Column("Failure", "failure", "words"),
            Column(
                "Next try",
                lambda row: f"{row.next_try:%a %H:%M}" if row.next_try else "given up",
                "text",
            ),
        ]


def failed_mail(club: Session) -> list[FailedMailRow]:
    """List the mail for members that the server has refused, oldest first."""
    club.require("organiser")
    query = select(Player.name, Outgoing.kind, Outgoing.failure, Outgoing.retry_at, IS_WAITING)
    with club.reading() as view:
        rows = view.rows(
            query.join(Outgoing).where(Outgoing.failure.is_not(None)).order_by(Outgoing.id)
        )

    def local(seconds: int | None) -> dt.datetime:
        return dt.datetime.fromtimestamp(seconds or view.seconds, view.now.tzinfo).replace(
            tzinfo=None
        )

    return [
        FailedMailRow(name, kind or "news", failure or "", local(retry_at) if is_waiting else None)
        for name, kind, failure, retry_at, is_waiting in rows
    ]
