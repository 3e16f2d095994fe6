"""The record of who did what, and why."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import select

from ladder.club.core.audit_entries import AuditRow, concerning, read_entries
from ladder.club.core.dates import parse_period
from ladder.club.core.roster import find_player, read_merges
from ladder.club.core.session import Session
from ladder.club.core.view import LARGEST_ID, View
from ladder.inputs import When
from ladder.rating import limits
from ladder.store.models import Change, Entry, Match, Player

_FEW_MATCHES = 12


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
            own = find_player(view, player)
            merged = [old for old, became in read_merges(view).items() if became == own]
            where.append(concerning(Player, own, *merged))
        if match is not None:
            if not 0 < match <= LARGEST_ID or not view.rows(
                select(Entry.id).where(concerning(Match, match))
            ):
                view.get(Match, match, "match", "match list")
            where.append(concerning(Match, match))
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
    """Return the first few matches that each of these `entry_ids` concerns, of those on file."""
    club.require("organiser")
    runs = select(Change.entry_id, Change.first_id, Change.last_id).where(
        Change.entry_id.in_(entry_ids), Change.table_name == Match.__tablename__
    )
    found: dict[int, set[int]] = defaultdict(set)
    with club.reading() as view:
        for entry, first, last in view.rows(runs):
            if len(found[entry]) < _FEW_MATCHES:
                found[entry].update(range(first, last + 1)[:_FEW_MATCHES])
        on_file = select(Match.id).where(Match.id.in_(set().union(*found.values())))
        kept = set(view.connection.scalars(on_file))
    return {entry: sorted(matches & kept)[:_FEW_MATCHES] for entry, matches in found.items()}


def _utc(view: View, day: dt.date, clock: dt.time) -> dt.datetime:
    bounded = min(day, dt.date(9000, 1, 1))
    local = dt.datetime.combine(bounded, clock, view.now.tzinfo)
    return local.astimezone(dt.UTC).replace(tzinfo=None)
