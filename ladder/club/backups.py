"""Backing a club up."""

from ladder.club.action import Receipt
from ladder.club.desk import Desk, Target
from ladder.store.copying import check_vacant, copy_club
from ladder.store.database import Database
from ladder.text import counted


def backup(
    club: Desk, destination: Target, *, reason: str | None = None, dry_run: bool = False
) -> Receipt:
    """Copy the whole club to a new file or an empty PostgreSQL database, and check the copy.

    The club is only read, so no entry goes into its audit, and `reason` is not kept.
    """
    copy = Database(destination)
    if dry_run:
        check_vacant(copy)
        return Receipt(None, f"Would copy the club to {copy.label}.", [], [])
    matches = copy_club(club.database, copy)
    summary = (
        f"Copied the club, with {counted(matches, 'match')}, to {copy.label}. The copy is intact."
    )
    return Receipt(None, summary, [], [])
