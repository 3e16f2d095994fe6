"""The record of who did what, and why."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import select

from ladder.club.core.audit_entries import AuditRow, entries_about, read_entries
from ladder.club.core.dates import parse_period
from ladder.club.core.roster import find_player, read_merges
from ladder.club.core.session import Session
from ladder.club.core.view import LARGEST_ID, View
from ladder.inputs import When
from ladder.rating import limits
from ladder.store.conditions import likely
from ladder.store.models import Change, Entry, Match, Player

_MOST_MATCHES = 12


def audit(
    club: Session,
    *,
    player: str | None = None,
    match: int | None = None,
    since: When | None = None,
    until: When | None = None,
    last: int | None = None,
    skip: int = 0,
) -> list[AuditRow]:
    """List the club's actions, oldest first."""
    club.require("organiser")
    with club.reading() as view:
        where = []
        if player is not None:
            player_id = find_player(view, player)
            merged = [old for old, became in read_merges(view).items() if became == player_id]
            where.append(entries_about(Player, player_id, *merged))
        if match is not None:
            # A match that an undo removed is no longer on file, but still has entries.
            entries = select(Entry.id).where(entries_about(Match, match))
            if not 0 < match <= LARGEST_ID or not view.rows(entries):
                view.get(Match, match, "match", "match list")
            where.append(entries_about(Match, match))
        first_day, last_day = parse_period(view, since, until)
        if first_day:
            where.append(Entry.at >= _utc(view, first_day, dt.time.min))
        if last_day:
            where.append(Entry.at <= _utc(view, last_day, dt.time.max))
        if last is not None:
            limits.COUNT.check("The number of rows", last)
        return read_entries(view, *where, last=last, skip=skip)


def audit_entry(club: Session, entry_id: int) -> AuditRow:
    """Return the audit's entry `entry_id`."""
    club.require("organiser")
    with club.reading() as view:
        view.get(Entry, entry_id, "audit entry", "audit")
        return read_entries(view, Entry.id == entry_id)[0]


def matches_of_entries(club: Session, entry_ids: Collection[int]) -> dict[int, list[int]]:
    """Return the first few stored matches that each of these `entry_ids` concerns."""
    club.require("organiser")
    runs = select(Change.entry_id, Change.first_id, Change.last_id).where(
        Change.entry_id.in_(entry_ids), likely(Change.table_name == Match.__tablename__)
    )
    matches: dict[int, set[int]] = defaultdict(set)
    with club.reading() as view:
        for entry, first, last in view.rows(runs):
            if len(matches[entry]) < _MOST_MATCHES:
                matches[entry].update(range(first, last + 1)[:_MOST_MATCHES])
        query = select(Match.id).where(Match.id.in_(set().union(*matches.values())))
        stored = set(view.connection.scalars(query))
    return {entry: sorted(ids & stored)[:_MOST_MATCHES] for entry, ids in matches.items()}


def _utc(view: View, day: dt.date, clock: dt.time) -> dt.datetime:
    bounded = min(day, dt.date(9000, 1, 1))
    local = dt.datetime.combine(bounded, clock, view.now.tzinfo)
    return local.astimezone(dt.UTC).replace(tzinfo=None)
