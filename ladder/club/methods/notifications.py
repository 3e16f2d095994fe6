"""The methods of `Club` for channels and their messages."""

from threading import Event
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.core.arguments import checking
from ladder.club.inputs.records import ChannelId, ChannelUrl, NewChannel
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import ActionOptions


class NotificationMethods(ClubBase):
    @club_method
    def add_channel(self, url: ChannelUrl, **options: Unpack[NewChannel]) -> Receipt:
        """Send the club's news to an Apprise `url`, or a `player`'s own, or the `organiser`'s.

        A channel that a visitor adds, through the pages or the API, may reach only public
        addresses.
        """
        from ladder.club.notifications.channels import add_channel

        return add_channel(self._session, url, **options)

    @club_method
    def remove_channel(self, channel_id: ChannelId, **acting: Unpack[ActionOptions]) -> Receipt:
        """Forget the channel `channel_id`, with its URL and its unsent messages."""
        from ladder.club.notifications.channels import remove_channel

        return remove_channel(self._session, channel_id, **acting)

    @club_method
    def channels(self) -> "list[ladder.ChannelRow]":
        """List where messages go, with what waits and what has failed."""
        from ladder.club.notifications.channels import channels

        return channels(self._session)

    @club_method
    def try_channels(self, channel_id: int | None = None) -> "list[ladder.DeliveryRow]":
        """Send a test message at once, past the outbox: to `channel_id`, or to every channel."""
        from ladder.club.notifications.delivery import try_channels

        return try_channels(self._session, channel_id)

    @club_method
    def send_messages(self, *, again: bool = False) -> "list[ladder.DeliveryRow]":
        """Queue the reminders that are due, send what waits, and return the channels tried.

        `again` also tries the messages that were given up, and the channels that are paused after a
        failure.
        """
        from ladder.club.notifications.delivery import send_messages

        return send_messages(self._session, again=again)

    @checking
    def keep_sending(self, stop: Event) -> None:
        """Send messages as they come until `stop` is set. It is meant for a thread of its own."""
        from ladder.club.notifications.delivery import keep_sending

        return keep_sending(self._session, stop)
