"""Emptying the outbox. No transaction is open while a service is called.

A sender leases a channel for one message at a time, by setting its `rests_until`. So several
senders can run at once, a channel's messages keep their order, and a dead sender's lease expires.

A message that has been sent in part, or a member's mail that was refused, waits by itself. So one
bad recipient delays no other.
"""

import logging
import math
import time
from collections import Counter
from contextlib import suppress
from threading import Event, Thread
from typing import NamedTuple

from sqlalchemy import ColumnElement, Executable, delete, exists, func, select, update

from ladder.club.access.mailed_links import LIFETIMES
from ladder.club.core.session import Session
from ladder.club.matches.confirmation import count_overdue
from ladder.club.notifications import services
from ladder.club.notifications.channels import (
    IS_WAITING,
    MEMBERS,
    RETRY_MINUTES,
    ChannelRow,
    find_channel,
    read_channels,
)
from ladder.club.notifications.letters import Letter, write_letter
from ladder.club.notifications.news import announce_time
from ladder.club.notifications.outbox import has_channels
from ladder.club.notifications.plugins import DeliveryProgress, require_apprise
from ladder.columns import Column
from ladder.errors import LadderError, StorageError
from ladder.messages import Command, Words
from ladder.store.models import Channel, Club, Link, MailedLink, Outgoing, Site

_LEASE_SECONDS, _RENEW_SECONDS = 15 * 60, 60
_THREADS_PER_SERVER = 4
_POLL_SECONDS, _SURVEY_SECONDS, _STOP_SECONDS = 2, 60, 20
MAIL_PAUSE_SECONDS = 1.0
"""Between two members' mails. Providers take a quicker run for spam."""
FEW_MAILS = 5
_log = logging.getLogger(__name__)


class DeliveryRow(NamedTuple):
    """How many messages a channel has just sent, and the failure that stopped it."""

    channel: int
    recipient: str
    service: str
    sent: int
    failure: str | None

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("#", "channel"),
            Column("For", "recipient", "name"),
            Column("Service", "service", "words"),
            Column("Sent", "sent"),
            Column("Failure", "failure", "words"),
        ]


def send_messages(
    club: Session, *, again: bool = False, most_mails: int | None = None
) -> list[DeliveryRow]:
    """Queue the reminders that are due, and send what waits."""
    club.require("organiser")
    with club.reading() as view:
        if not (channels := read_channels(view)):
            return []
    require_apprise()
    announce_time(club)
    if again:
        _write(
            club,
            update(Outgoing).where(~IS_WAITING).values(attempts=0),
            update(Outgoing).values(retry_at=None),
            update(Channel).where(Channel.failure.is_not(None)).values(rests_until=None),
        )
    # A page cannot wait for a whole club's mail. The server that it runs in sends the rest.
    most = most_mails or (FEW_MAILS if club.is_remote else math.inf)
    sender = _Sender(club, Event(), most)
    while sender.start_due():
        sender.thread_ended.wait()
        sender.thread_ended.clear()
    if sender.error:
        raise sender.error
    sent, failures = sender.sent, sender.failures
    tried = [row for row in channels if row.channel in sent or row.channel in failures]
    return [_row(row, sent[row.channel], failures.get(row.channel)) for row in tried]


def keep_sending(club: Session, stop: Event) -> None:
    """Send messages as they come until `stop` is set. It is meant for a thread of its own."""
    club.require("organiser")
    sender, surveyed, last_problem = _Sender(club, stop), None, None
    while not stop.is_set():
        try:
            with club.reading() as view:
                has_any = has_channels(view)
            if has_any:
                require_apprise()
                if surveyed is None or time.monotonic() - surveyed >= _SURVEY_SECONDS:
                    surveyed = time.monotonic()
                    count_overdue(club)
                    announce_time(club)
                sender.start_due()
            error, sender.error = sender.error, None
        except Exception as raised:  # A locked or unreachable club may be back on the next round.
            error = raised
        # Only our own refusals are known to hold no URL.
        problem = error and (str(error) if isinstance(error, LadderError) else type(error).__name__)
        if problem and problem != last_problem:
            _log.warning("Messages are not being sent: %s", problem)
            last_problem = problem
        stop.wait(_POLL_SECONDS)
    sender.finish()


def try_channels(club: Session, channel_id: int | None = None) -> list[DeliveryRow]:
    """Send a test message at once, past the outbox: to `channel_id`, or to every channel."""
    club.require("organiser")
    with club.reading() as view:
        chosen = read_channels(view) if channel_id is None else [find_channel(view, channel_id)]
        urls = dict(view.rows(select(Channel.id, Channel.url)))
        title = view.connection.execute(select(Club.name)).scalar_one()
        address = view.connection.scalar(select(Site.address))
    if not chosen:
        raise LadderError(
            "The club has no channel.",
            Words("{} adds one.", Command("notify add URL")),
            code="too_few",
        )
    rows = []
    for row in chosen:
        how = "be sent from" if row.recipient == MEMBERS else "arrive"
        body = f"This is a test. Messages for {row.recipient} will {how} here."
        url, link = urls[row.channel], address and f"{address}/"
        failure = services.deliver(url, title, body, link, public_only=row.public_only)
        rows.append(_row(row, int(failure is None), failure))
    return rows


def _row(channel: ChannelRow, sent: int, failure: str | None) -> DeliveryRow:
    return DeliveryRow(channel.channel, channel.recipient, channel.service, sent, failure)


class _Sender:
    """Gives each channel a thread of its own, so that a slow one holds up no other."""

    def __init__(self, club: Session, stop: Event, most_mails: float = math.inf) -> None:
        self.club, self.stop, self._mails_left = club, stop, most_mails
        self.sent: Counter[int] = Counter()
        self.failures: dict[int, str] = {}
        self.error: Exception | None = None
        self.thread_ended = Event()
        self._running: dict[int, tuple[str, Thread]] = {}

    def start_due(self) -> bool:
        """Start on each channel that has something due. Return whether there is work to await."""
        was_busy = bool(self._running)
        if self.error:
            return was_busy
        with self.club.reading() as view:
            query = select(Channel.id, Channel.url).where(*_is_due(self.club))
            query = query if self._mails_left else query.where(~Channel.is_mail_sender)
            due = view.rows(query.order_by(Channel.id))
        for channel, url in due:
            server, running = services.server_of(url), self._running.copy()
            sharing = sum(other == server for other, _ in running.values())
            if channel not in running and sharing < _THREADS_PER_SERVER:
                thread = Thread(target=self._send_all, args=[channel], daemon=True)
                self._running[channel] = server, thread
                thread.start()
        return was_busy or bool(due)

    def finish(self) -> None:
        """Wait for the messages that are being sent, so that none is sent twice."""
        end = time.monotonic() + _STOP_SECONDS
        for _, thread in self._running.copy().values():
            thread.join(max(0, end - time.monotonic()))

    def _send_all(self, channel: int) -> None:
        try:
            while not self.stop.is_set() and (lease := _lease(self.club, channel)):
                if failure := _send(self.club, lease):
                    self.failures[channel] = failure
                else:
                    self.sent[channel] += 1
                if lease.letter:
                    self._mails_left -= 1
                    if not self._mails_left:
                        return
                    self.stop.wait(MAIL_PAUSE_SECONDS)
        except Exception as error:
            self.error = error  # For the thread that started this one.
        finally:
            del self._running[channel]
            self.thread_ended.set()


def _now(club: Session) -> int:
    return int(club.clock().timestamp())


def _is_ready(club: Session) -> ColumnElement[bool]:
    return IS_WAITING & (func.coalesce(Outgoing.retry_at, 0) <= _now(club))


def _is_due(club: Session) -> list[ColumnElement[bool]]:
    has_message = (
        exists().where(Outgoing.channel_id == Channel.id, _is_ready(club)).correlate(Channel)
    )
    return [has_message, func.coalesce(Channel.rests_until, 0) <= _now(club)]


class _Lease(NamedTuple):
    channel: Channel
    message: Outgoing
    club_name: str
    letter: Letter | None
    """The message written out, if it is a member's mail."""


def _lease(club: Session, channel_id: int) -> _Lease | None:
    """Lease a channel for its oldest due message. A link that someone waits for goes first.

    Return None if no message is due, or if another sender was quicker.
    """
    with club.in_league(None).writing() as view:
        channels = view.load(select(Channel).filter_by(id=channel_id).where(*_is_due(club)))
        name = view.connection.execute(select(Club.name)).scalar_one()
        due = select(Outgoing).filter_by(channel_id=channel_id).where(_is_ready(club))
        is_awaited = func.coalesce(Outgoing.kind, "").in_(LIFETIMES)
        while channels and (messages := view.load(due.order_by(~is_awaited, Outgoing.id).limit(1))):
            message = messages[0]
            letter = write_letter(view, message, name) if message.kind else None
            if letter or not message.kind:
                # With no failure on file, sending `again` leaves a leased channel alone.
                leased = {"rests_until": _now(club) + _LEASE_SECONDS, "failure": None}
                view.connection.execute(update(Channel).filter_by(id=channel_id), leased)
                return _Lease(channels[0], message, name, letter)
            view.connection.execute(delete(Outgoing).filter_by(id=message.id))
    return None


def _send(club: Session, lease: _Lease) -> str | None:
    """Send a message on a leased channel, and store the outcome. Return the failure, if any."""
    channel, message, title, letter = lease
    if letter:
        failure = services.deliver(
            *(channel.url, letter.subject, letter.text, None),
            public_only=channel.public_only,
            envelope=letter.envelope,
        )
        _store_outcome(club, lease, failure, [])
        return failure
    saved, saved_at = len(message.delivered or []), _now(club)

    def save(delivered: list[str]) -> None:
        """Store the progress in case this sender dies, and renew its lease."""
        nonlocal saved, saved_at
        if len(delivered) > saved or _now(club) - saved_at >= _RENEW_SECONDS:
            saved, saved_at = len(delivered), _now(club)
            until = saved_at + _LEASE_SECONDS
            with suppress(StorageError):  # `_store_outcome` stores it too.
                _write(
                    club,
                    update(Outgoing).filter_by(id=message.id).values(delivered=delivered),
                    update(Channel).filter_by(id=channel.id).values(rests_until=until),
                )

    progress = DeliveryProgress(message.delivered or [], save)
    failure = services.deliver(
        channel.url,
        title,
        message.body,
        message.link,
        public_only=channel.public_only,
        progress=progress,
    )
    if failure and progress.delivered:
        failure = f"Sent in part. {failure}"
    _store_outcome(club, lease, failure, progress.delivered)
    return failure


def _store_outcome(club: Session, lease: _Lease, failure: str | None, delivered: list[str]) -> None:
    message, is_refused_mail = lease.message, failure == services.MAIL_REFUSED
    is_message = Outgoing.id == message.id
    channel = update(Channel).filter_by(id=message.channel_id)
    statements: list[Executable]
    if failure:
        later = _now(club) + 60 * RETRY_MINUTES[message.attempts % len(RETRY_MINUTES)]
        failed = update(Outgoing).where(is_message).values(attempts=message.attempts + 1)
        if is_refused_mail:
            statements = [
                failed.values(retry_at=later, failure=failure),
                channel.values(rests_until=None),
            ]
        else:
            statements = [
                failed.values(delivered=delivered, retry_at=later) if delivered else failed,
                channel.values(rests_until=None if delivered else later, failure=failure),
            ]
        if unsent := lease.letter and lease.letter.token_hash:
            statements += [delete(own).filter_by(token_hash=unsent) for own in (Link, MailedLink)]
    else:
        statements = [delete(Outgoing).where(is_message), channel.values(rests_until=None)]
    # A long import can outlast one wait for the lock, and giving up would send the message twice.
    for _ in range(10):
        with suppress(StorageError):
            return _write(club, *statements)
    return _write(club, *statements)


def _write(club: Session, *statements: Executable) -> None:
    with club.database.writing() as connection:
        for statement in statements:
            connection.execute(statement)
        connection.commit()
