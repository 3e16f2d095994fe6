"""News, whom it is for, and putting it in the outbox."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import time
from typing import Literal, NamedTuple

from sqlalchemy import delete, insert, select

from ladder.club.core.details import EMAIL
from ladder.club.core.view import View
from ladder.contact import Topic
from ladder.store.bulk import insert_rows
from ladder.store.journal import Journal
from ladder.store.models import (
    IS_ORGANISERS,
    Account,
    Channel,
    Contact,
    Link,
    MailKind,
    Outgoing,
    Site,
)

REMINDER_TIME = time(9)
"""Reminders wait for this time of day."""
_KEPT_SECONDS = 30 * 86_400


class News(NamedTuple):
    """A sentence, and who is to hear it."""

    text: str
    to: Literal["club", "organiser", "organiser or club"] | Collection[int]
    """A kind of channel, or players' ids. "organiser or club" prefers the organiser's."""
    match: int | None = None
    page: str | None = None
    """The path of a page to link to. News of a `match` links to that match instead."""
    topic: Topic = "matches"
    """For a member who chooses what they are mailed."""
    posted_in: str | None = None
    """The service in which a bot has said it already, whose channels are then not told."""


class Recipient(NamedTuple):
    """Whom a channel is for. One for neither a player nor the organiser is the club's."""

    channel_id: int
    player_id: int | None
    organiser: bool
    service: str


def read_recipients(view: View) -> list[Recipient]:
    """Read whom each channel is for, but for the one that mails the members."""
    query = select(Channel.id, Channel.player_id, Channel.organiser, Channel.service)
    rows = view.rows(query.where(~Channel.is_mail_sender).order_by(Channel.id))
    return [Recipient(*row) for row in rows]


def has_channels(view: View) -> bool:
    return bool(view.rows(select(Channel.id).limit(1)))


class Mailing(NamedTuple):
    """What it takes to mail the members: a sender, and the club's address for the links."""

    channel_id: int
    address: str


def read_mailing(view: View) -> Mailing | None:
    """Read how the members are mailed, or None if they cannot be."""
    sender = view.connection.scalar(select(Channel.id).where(Channel.is_mail_sender))
    address = sender and view.connection.scalar(select(Site.address))
    return Mailing(sender, address) if sender and address else None


def read_mailed(view: View) -> dict[int, Collection[Topic]]:
    """Read the members who are mailed their news, each with the topics that they have muted."""
    query = select(Account.player_id, Account.muted).where(Account.secret.is_not(None), EMAIL != "")
    query = query.outerjoin(Contact, Contact.player_id == Account.player_id)
    return {player: muted or () for player, muted in view.rows(query)} if read_mailing(view) else {}


def read_listeners(view: View) -> set[int]:
    """Read the players who get their own news, by a channel or by mail."""
    return {*read_mailed(view), *filter(None, (own.player_id for own in read_recipients(view)))}


class Mail(NamedTuple):
    """A mail for a member, as it waits in the outbox."""

    player_id: int
    kind: MailKind
    subject: str | None = None
    body: str = ""
    link: str | None = None


def queue_mail(view: View, mailing: Mailing, mails: Sequence[Mail]) -> None:
    """Put mail in the outbox."""
    if mails:
        first = Journal(view.connection).take(Outgoing.__tablename__, len(mails))
        rows = ((number, *mail) for number, mail in enumerate(mails, first))
        insert_rows(
            view.connection,
            Outgoing,
            ("id", *Mail._fields),
            rows,
            channel_id=mailing.channel_id,
            queued_at=view.seconds,
            attempts=0,
        )


def queue_news(view: View, news: Sequence[News]) -> None:
    """Give each channel and each member one message, with all of the news that is for them."""
    if not news:
        return
    channels, address = read_recipients(view), view.connection.scalar(select(Site.address))
    has_organiser = any(channel.organiser for channel in channels)
    for channel in channels:
        if items := [item for item in news if _is_for(item, channel, has_organiser)]:
            values = {
                "id": Journal(view.connection).take(Outgoing.__tablename__),
                "channel_id": channel.channel_id,
                "body": _text_of(items),
                "link": address and f"{address}/{_page_for(items)}",
                "queued_at": view.seconds,
                "attempts": 0,
            }
            view.connection.execute(insert(Outgoing), values)
    if any(item.to != "club" for item in news) and (mailing := read_mailing(view)):
        mails = [
            Mail(player, "news", None, _text_of(items), f"{address}/{_page_for(items)}")
            for player, items in _news_by_member(view, news).items()
        ]
        queue_mail(view, mailing, mails)
    # Done here, so that the outbox stays small even where nothing ever sends.
    too_old = Outgoing.queued_at < view.seconds - _KEPT_SECONDS
    view.connection.execute(delete(Outgoing).where(too_old))


def _news_by_member(view: View, news: Sequence[News]) -> dict[int, list[News]]:
    mailed, theirs = read_mailed(view), defaultdict[int, list[News]](list)
    organisers = set(view.connection.scalars(select(Link.player_id).where(IS_ORGANISERS)))
    for item in (item for item in news if item.to != "club"):
        players, topic = (
            (organisers, "organising") if isinstance(item.to, str) else (set(item.to), item.topic)
        )
        for player in filter(None, players):
            if player in mailed and topic not in mailed[player]:
                theirs[player].append(item)
    return theirs


def _text_of(news: Sequence[News]) -> str:
    return "\n".join(item.text for item in news)


def _page_for(news: Sequence[News]) -> str:
    """Return the page of the one match or other subject of a message, or else the front page."""
    matches = [item.match for item in news if item.match]
    if len(matches) == 1:
        return f"matches/{matches[0]}"
    pages = {item.page for item in news if item.page}
    to_answer = {page for page in pages if page.startswith("arrange")}
    return (to_answer or pages).pop() if len(to_answer or pages) == 1 else ""


def _is_for(news: News, channel: Recipient, has_organiser: bool) -> bool:
    if not isinstance(news.to, str):
        return channel.player_id in news.to
    if news.to == "organiser" or (news.to == "organiser or club" and has_organiser):
        return channel.organiser
    is_the_clubs = channel.player_id is None and not channel.organiser
    return is_the_clubs and channel.service != news.posted_in
