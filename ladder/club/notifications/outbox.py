"""News, whom it is for, and putting it in the outbox."""

from collections.abc import Collection, Sequence
from datetime import time
from typing import Any, Literal, NamedTuple

from sqlalchemy import delete, insert, select

from ladder.club.core.view import View
from ladder.store.journal import Journal
from ladder.store.models import Channel, Outgoing, Site

MORNING = time(9)
"""Reminders wait for this time of day."""
_KEPT_SECONDS = 30 * 86_400


class News(NamedTuple):
    """A sentence, and who is to hear it."""

    text: str
    to: Literal["club", "organiser", "organiser or club"] | Collection[int]
    """Otherwise the ids of players."""
    match: int | None = None
    page: str | None = None
    """Where to read more, from the club's address, unless that is a match's page."""


def seconds(view: View) -> int:
    """Return the time as the outbox keeps it."""
    return int(view.utc.timestamp())


def read_recipients(view: View) -> list[Any]:
    """Read whom each channel is for."""
    return view.rows(select(Channel.id, Channel.player_id, Channel.organiser).order_by(Channel.id))


def queue(view: View, news: Sequence[News]) -> None:
    """Give each channel one message, with all of the news that is for it."""
    if not news:
        return
    channels, address = read_recipients(view), view.connection.scalar(select(Site.address))
    has_organiser = any(channel.organiser for channel in channels)
    for channel in channels:
        if own := [each for each in news if _is_for(each, channel, has_organiser)]:
            values = {
                "id": Journal(view.connection).take(Outgoing.__tablename__),
                "channel_id": channel.id,
                "body": "\n".join(each.text for each in own),
                "link": address and f"{address}/{_page_for(own)}",
                "queued_at": seconds(view),
                "attempts": 0,
            }
            view.connection.execute(insert(Outgoing), values)
    # Done here, so that the outbox stays small even where nothing ever sends.
    view.connection.execute(
        delete(Outgoing).where(Outgoing.queued_at < seconds(view) - _KEPT_SECONDS)
    )


def _page_for(news: Sequence[News]) -> str:
    """Return the page of the one match or other subject of a message, or else the front page."""
    matches = [each.match for each in news if each.match]
    if len(matches) == 1:
        return f"matches/{matches[0]}"
    pages = {each.page for each in news if each.page}
    return pages.pop() if len(pages) == 1 else ""


def _is_for(news: News, channel: Any, has_organiser: bool) -> bool:
    if not isinstance(news.to, str):
        return channel.player_id in news.to
    if news.to == "organiser" or (news.to == "organiser or club" and has_organiser):
        return bool(channel.organiser)
    return channel.player_id is None and not channel.organiser
