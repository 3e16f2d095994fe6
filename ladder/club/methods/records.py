"""The methods of `Club` for the audit, undo, checks and backups."""

from collections.abc import Collection
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.core.arguments import checking
from ladder.club.core.session import Clock, Target
from ladder.club.inputs.records import EntryId
from ladder.club.inputs.reports import AuditFilters
from ladder.club.methods.base import ClubBase, club_method, previewing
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
    @previewing
    def repair(self, **acting: Unpack[ActionOptions]) -> Receipt:
        """Rebuild the history and the standings from the facts."""
        from ladder.club.records.verification import repair

        return repair(self._session, **acting)

    @checking
    def backup(
        self, destination: Target, *, reason: str | None = None, dry_run: bool = False
    ) -> Receipt:
        """Copy the whole club to a `destination`, and check the copy.

        That is a new file or an empty PostgreSQL database. The club is only read, so no entry goes
        into its audit, and `reason` is not kept.
        """
        from ladder.club.records.backups import backup

        return backup(self._session, destination, reason=reason, dry_run=dry_run)

    @staticmethod
    @checking
    def restore(
        backup: Target,
        *,
        db: Target,
        actor: str | None = None,
        clock: Clock | None = None,
        wait: float = WAIT_SECONDS,
        **acting: Unpack[ActionOptions],
    ) -> Receipt:
        """Put a `backup` in the place of the club at `db`, which may be damaged or missing.

        The backup is checked and never changed. The present club is kept aside, and a notice says
        where. Its sign-in links and channels stay in force, or if it cannot be read, none do.
        `actor`, `clock` and `wait` are as for `Club`.
        """
        from ladder.club.records.backups import restore

        return restore(backup, db=db, actor=actor, clock=clock, wait=wait, **acting)
