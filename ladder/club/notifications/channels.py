"""Where messages go. A channel's URL is a secret, so it is kept outside the journal."""

import datetime as dt
from typing import NamedTuple, Unpack

from sqlalchemy import delete, func, insert, select, update

from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import find_player, read_names, read_retirements
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.notifications.news import mark_news_announced
from ladder.club.notifications.outbox import has_channels
from ladder.club.notifications.services import Service, describe_service
from ladder.columns import Column
from ladder.errors import LadderError, NotFoundError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Message, Option, Words
from ladder.store.erasure import overwrite_what_is_deleted
from ladder.store.models import Channel, Outgoing, Player
from ladder.text import counted

RETRY_MINUTES = (1, 5, 15, 60, 180, 360, 720)
"""How long a channel pauses after each failure of a message. After the last, it is given up."""
MEMBERS = "the members"
"""Whom the club's mail sender is listed for."""
IS_WAITING = Outgoing.attempts <= len(RETRY_MINUTES)


class ChannelRow(NamedTuple):
    """A channel, without its URL. `failure` is why its last attempt failed, if it did."""

    channel: int
    recipient: str
    service: str
    hint: str | None
    waiting: int
    given_up: int
    failure: str | None
    next_try: dt.datetime | None
    """In the league's time."""
    public_only: bool
    """Whether it may reach only public addresses."""

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("#", "channel"),
            Column("For", "recipient", "name"),
            Column("Service", lambda row: f"{row.service} {row.hint or ''}".strip(), "words"),
            Column("Reaches", lambda row: "public only" if row.public_only else None, "words"),
            Column("Waiting", "waiting"),
            Column("Given up", lambda row: row.given_up or None),
            Column("Failure", "failure", "words"),
            Column("Next try", lambda row: row.next_try and f"{row.next_try:%a %H:%M}", "text"),
        ]


def add_channel(
    club: Session,
    url: str,
    *,
    player: str | None = None,
    organiser: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Send the club's news to an Apprise `url`, or a `player`'s own, or the `organiser`'s."""
    club.require("organiser")
    if "://" in f"{player} {acting.get('reason')}":  # Both are shown, and a URL is secret.
        raise LadderError(
            Words("A URL does not go in {} or {}.", Option("player"), Option("reason")),
            code="bad_text",
        )
    url = url.strip()
    service = describe_service(url, public_only=club.is_remote)
    with club.acting("notify add", acting) as action:
        player_id = None if player is None else find_player(action, player)
        if player_id in read_retirements(action):
            raise LadderError(f"{player} has retired. Reinstate them first.", code="retired")
        values = {"url": url, "player_id": player_id, "organiser": organiser}
        values["is_mail_sender"] = False
        if existing := action.connection.scalar(select(Channel.id).filter_by(**values)):
            if find_channel(action, existing).public_only and not club.is_remote:
                channel = update(Channel).filter_by(id=existing)
                action.connection.execute(channel.values(public_only=False))
                return action.finish(f"Channel {existing} may now reach any address.")
            return action.unchanged(f"That is already channel {existing}.")
        number = store_channel(action, service, public_only=club.is_remote, **values)
        action.journal.use(Player, filter(None, [player_id]))
        remedy = Words("{} tries it.", Command(f"notify test {number}"))
        action.notices.append(Message("Nothing has been sent to it yet.", remedy))
        return action.finish(f"Added {_describe(find_channel(action, number))}.")


def store_channel(action: Action, service: Service, **values: object) -> int:
    """Store a new channel, and return its number. The club's first hears nothing old."""
    if not has_channels(action):
        mark_news_announced(action)
    number = action.journal.take(Channel.__tablename__)
    shown = {"id": number, "service": service.name, "hint": service.hint}
    action.connection.execute(insert(Channel), values | shown)
    return number


def remove_channel(club: Session, channel_id: int, **acting: Unpack[ActionOptions]) -> Receipt:
    """Forget the channel `channel_id`, with its URL and its unsent messages."""
    with club.acting("notify remove", acting) as action:
        channel = find_channel(action, channel_id)
        if unsent := channel.waiting + channel.given_up:
            action.notices.append(f"That drops {counted(unsent, 'unsent message')}.")
        overwrite_what_is_deleted(action.connection)
        action.connection.execute(delete(Channel).where(Channel.id == channel_id))
        return action.finish(f"Removed {_describe(channel)}.")


def channels(club: Session) -> list[ChannelRow]:
    """List where messages go, with what waits and what has failed."""
    club.require("organiser")
    with club.reading() as view:
        return read_channels(view)


def find_channel(view: View, channel_id: int) -> ChannelRow:
    """Return a channel by the number that a person typed."""
    for row in read_channels(view):
        if row.channel == channel_id:
            return row
    raise NotFoundError(
        f"There is no channel {channel_id}.", Words("{} shows the numbers.", Command("notify list"))
    )


def read_channels(view: View) -> list[ChannelRow]:
    """Read every channel, oldest first."""
    channels = view.load(select(Channel).order_by(Channel.id))
    names = read_names(view, {channel.player_id for channel in channels if channel.player_id})
    counts = select(Outgoing.channel_id, func.count()).group_by(Outgoing.channel_id)
    waiting, given_up = (dict(view.rows(counts.where(only))) for only in (IS_WAITING, ~IS_WAITING))
    retries = select(Outgoing.channel_id, func.min(Outgoing.retry_at)).where(IS_WAITING)
    retry_at = dict(view.rows(retries.group_by(Outgoing.channel_id)))

    def next_try(channel: Channel) -> dt.datetime | None:
        seconds = channel.rests_until or retry_at.get(channel.id)
        if not (channel.failure and channel.id in waiting and seconds):
            return None
        return dt.datetime.fromtimestamp(seconds, view.now.tzinfo).replace(tzinfo=None)

    return [
        ChannelRow(
            channel.id,
            _recipient_name(channel, names),
            channel.service,
            channel.hint,
            waiting.get(channel.id, 0),
            given_up.get(channel.id, 0),
            channel.failure,
            next_try(channel),
            channel.public_only,
        )
        for channel in channels
    ]


def _recipient_name(channel: Channel, names: dict[int, str]) -> str:
    if channel.is_mail_sender:
        return MEMBERS
    if channel.player_id is None:
        return "the organiser" if channel.organiser else "the club"
    return names[channel.player_id] + (" (organiser)" if channel.organiser else "")


def _describe(channel: ChannelRow) -> str:
    return f"channel {channel.channel}: {channel.service} for {channel.recipient}"
