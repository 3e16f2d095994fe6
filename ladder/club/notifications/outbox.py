"""News, whom it is for, and putting it in the outbox."""

from collections.abc import Collection, Sequence
from datetime import time
from typing import Literal, NamedTuple

from sqlalchemy import delete, insert, select

from ladder.club.core.view import View
from ladder.store.journal import Journal
from ladder.store.models import Channel, Outgoing, Site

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


class Recipient(NamedTuple):
    """Whom a channel is for. One for neither a player nor the organiser is the club's."""

    channel_id: int
    player_id: int | None
    organiser: bool


def read_recipients(view: View) -> list[Recipient]:
    """Read whom each channel is for."""
    query = select(Channel.id, Channel.player_id, Channel.organiser).order_by(Channel.id)
    return [Recipient(*row) for row in view.rows(query)]


def queue_news(view: View, news: Sequence[News]) -> None:
    """Give each channel one message, with all of the news that is for it."""
    if not news:
        return
    channels, address = read_recipients(view), view.connection.scalar(select(Site.address))
    has_organiser = any(channel.organiser for channel in channels)
    now = int(view.utc.timestamp())
    for channel in channels:
        if items := [item for item in news if _is_for(item, channel, has_organiser)]:
            values = {
                "id": Journal(view.connection).take(Outgoing.__tablename__),
                "channel_id": channel.channel_id,
                "body": "\n".join(item.text for item in items),
                "link": address and f"{address}/{_page_for(items)}",
                "queued_at": now,
                "attempts": 0,
            }
            view.connection.execute(insert(Outgoing), values)
    # Done here, so that the outbox stays small even where nothing ever sends.
    view.connection.execute(delete(Outgoing).where(Outgoing.queued_at < now - _KEPT_SECONDS))


def _page_for(news: Sequence[News]) -> str:
    """Return the page of the one match or other subject of a message, or else the front page."""
    matches = [item.match for item in news if item.match]
    if len(matches) == 1:
        return f"matches/{matches[0]}"
    pages = {item.page for item in news if item.page}
    return pages.pop() if len(pages) == 1 else ""


def _is_for(news: News, channel: Recipient, has_organiser: bool) -> bool:
    if not isinstance(news.to, str):
        return channel.player_id in news.to
    if news.to == "organiser" or (news.to == "organiser or club" and has_organiser):
        return channel.organiser
    return channel.player_id is None and not channel.organiser
