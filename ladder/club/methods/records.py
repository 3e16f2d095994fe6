"""The methods of `Club` for the audit, undo, checks, backups, and the channels for news."""

from collections.abc import Collection
from threading import Event
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.core.arguments import checking
from ladder.club.core.session import Clock, Target
from ladder.club.inputs.records import ChannelId, ChannelUrl, EntryId, NewChannel
from ladder.club.inputs.reports import AuditFilters
from ladder.club.methods.base import ClubBase, club_method, once, previewing
from ladder.inputs import ActionOptions
from ladder.store.database import WAIT_SECONDS


class RecordMethods(ClubBase):
    @club_method
    def audit(self, *, skip: int = 0, **filters: Unpack[AuditFilters]) -> "list[ladder.AuditRow]":
        """List the club's actions, oldest first.

        Keep those on one `player` or `match`, or `since` and `until` a day. `last` keeps the latest
        few, after leaving out `skip`.
        """
        from ladder.club.records.audit import audit

        return audit(self._session, skip=skip, **filters)

    @club_method
    def audit_entry(self, entry_id: int) -> "ladder.AuditRow":
        """Return the audit's entry `entry_id`."""
        from ladder.club.records.audit import audit_entry

        return audit_entry(self._session, entry_id)

    @club_method
    def matches_of_entries(self, entry_ids: Collection[int]) -> dict[int, list[int]]:
        """Return the first few stored matches that each of these `entry_ids` concerns."""
        from ladder.club.records.audit import matches_of_entries

        return matches_of_entries(self._session, entry_ids)

    @club_method
    def undo(self, entry_id: EntryId = None, **acting: Unpack[ActionOptions]) -> Receipt:
        """Reverse the audit entry `entry_id`, or the caller's latest. Undoing an undo redoes."""
        from ladder.club.records.undo import undo

        return undo(self._session, entry_id, **acting)

    @checking
    def verify(self) -> "list[ladder.Check]":
        """Check the database, replay every league's facts, and compare each stored row."""
        from ladder.club.records.verification import verify

        return verify(self._session)

    @checking
    @once
    @previewing
    def repair(self, **acting: Unpack[ActionOptions]) -> Receipt:
        """Rebuild the history and the standings from the facts."""
        from ladder.club.records.verification import repair

        return repair(self._session, **acting)

    @checking
    def backup(self, destination: Target, **acting: Unpack[ActionOptions]) -> Receipt:
        """Copy the whole club to a `destination`, and check the copy.

        That is a new file or an empty PostgreSQL database. The club is only read, so no entry goes
        into its audit, and neither `reason` nor `request_key` is kept.
        """
        from ladder.club.records.backups import backup

        return backup(self._session, destination, **acting)

    @staticmethod
    @checking
    def restore(
        backup: Target,
        *,
        db: Target,
        address: str | None = None,
        actor: str | None = None,
        clock: Clock | None = None,
        wait: float = WAIT_SECONDS,
        **acting: Unpack[ActionOptions],
    ) -> Receipt:
        """Put a `backup` in the place of the club at `db`, which may be damaged or missing.

        The backup is checked and never changed. The present club is kept aside, and a notice says
        where. Its sign-in links and channels stay in force, or if it cannot be read, none do.
        Where the place has no address and the backup has one, say which `address` links are to use,
        or "none". `actor`, `clock` and `wait` are as for `Club`.
        """
        from ladder.club.records.backups import restore

        return restore(
            backup, db=db, address=address, actor=actor, clock=clock, wait=wait, **acting
        )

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
    def send_messages(
        self, *, again: bool = False, most_mails: int | None = None
    ) -> "list[ladder.DeliveryRow]":
        """Queue the reminders that are due, send what waits, and return the channels tried.

        `again` also tries the messages that were given up, and the channels that are paused after a
        failure. With `most_mails`, the rest of the members' mail waits for the next call.
        """
        from ladder.club.notifications.delivery import send_messages

        return send_messages(self._session, again=again, most_mails=most_mails)

    @checking
    def keep_sending(self, stop: Event) -> None:
        """Send messages as they come until `stop` is set. It is meant for a thread of its own."""
        from ladder.club.notifications.delivery import keep_sending

        return keep_sending(self._session, stop)
