"""Undoing any action, unless a later one depends on it."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple, Unpack

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.exc import IntegrityError

from ladder.club.access.accounts import invited_addresses
from ladder.club.access.links import delete_links_of_leavers, shut_out_old_addresses
from ladder.club.core.action import Action, Receipt
from ladder.club.core.audit_entries import CANNOT_BE_UNDONE, read_undone
from ladder.club.core.session import Session
from ladder.club.leagues.seasons import seasons_clash
from ladder.club.matches.claims import hold_revived_results
from ladder.club.matches.deadlines import overdue_cards
from ladder.errors import LadderError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Words
from ladder.store.models import Card, Change, ChangeKind, Entry

_WRITES: tuple[ChangeKind, ...] = ("added", "changed", "removed")
# For each thing that an action did to a row, what a later action must not have done to that row.
_CONFLICTS: dict[ChangeKind, tuple[ChangeKind, ...]] = {
    "added": (*_WRITES, "used"),
    "changed": _WRITES,
    "removed": _WRITES,
    "used": ("removed",),
}
_ABOUT_A_PERSON = {"player forget", "own details"}
"""These cannot be undone, and no undo of an earlier action may overrule them."""
_INSTEAD_OF_UNDO = {
    "player link": Words(
        "\nTo revoke a link, run {}. To give a new one, run {}.",
        Command("player link NAME --revoke"),
        Command("player link NAME"),
    ),
    "notify add": Words("\nTo remove the channel, run {}.", Command("notify remove ID")),
    "notify remove": Words("\nTo add the channel again, run {}.", Command("notify add URL")),
    "notify mail": Words("\nTo remove the sender, run {}.", Command("notify remove ID")),
    "player invite": Words("\nTo end the invitation, run {}.", Command("player invite --revoke")),
    "restore": "\nTo take the restore back, restore the copy that it kept.",
}


class _Change(NamedTuple):
    """What an audit entry's action did to a run of ids in one table."""

    entry_id: int
    action: str
    summary: str
    table: str
    first_id: int
    last_id: int
    kind: ChangeKind


def undo(club: Session, entry_id: int | None = None, **acting: Unpack[ActionOptions]) -> Receipt:
    """Reverse the audit entry `entry_id`, or the caller's own latest. Undoing an undo redoes."""
    with club.in_league(None).acting("undo", acting) as action:
        undone = read_undone(action)
        entry = _latest(action, undone) if entry_id is None else _chosen(action, entry_id, undone)
        original, is_redo = _original(action, entry)

        addresses = invited_addresses(action.connection)
        take_back(action, entry, undone, is_import=is_redo and original.action == "import")
        _hold_revived_cards(action)
        delete_links_of_leavers(action)
        shut_out_old_addresses(action, addresses)
        summary = f"{'Redid' if is_redo else 'Undid'} entry {original.id}: {original.summary}"
        return action.finish(summary, entry.after, entry.before, undoes=entry.id)


def _hold_revived_cards(action: Action) -> None:
    """Keep a card whose time is up from counting again at once."""
    for fixture in overdue_cards(action.connection, action.utc):
        cards = action.connection.scalars(select(Card.id).filter_by(fixture_id=fixture)).all()
        action.journal.change(Card, cards, counts_at=None)
        action.notices.append(f"The card of fixture {fixture} now waits until someone confirms it.")


def take_back(
    action: Action, entry: Entry, undone: dict[int, int], is_import: bool = False
) -> None:
    """Put an entry's rows back, or refuse. `is_import` says that this brings an import back."""
    changes = _read_changes(action, Entry.id == entry.id)
    later = _later_changes(action, entry.id, undone)
    blocking = _dependants(changes, later)
    if is_import:
        # A later import may have brought the same matches in afresh.
        blocking += [change for change in later if change.action == "import"]
    _refuse_if_any(entry, blocking)
    if not _reverse(action, entry):
        tables = {change.table for change in changes if change.kind != "used"}
        writes = [change for change in later if change.kind != "used"]
        _refuse_if_any(entry, [change for change in writes if change.table in tables])
        raise LadderError(
            f"Entry {entry.id} cannot be undone.",
            Words("Run {}.", Command("verify")),
            code="cannot_undo",
        )


def _reverse(action: Action, entry: Entry) -> bool:
    """Put an entry's rows back. Return False if a name, a start or a season's day is now taken."""
    try:
        with hold_revived_results(action):
            action.journal.reverse(entry.id)
    except IntegrityError:
        return False
    return not seasons_clash(action)


def _read_changes(action: Action, *where: ColumnElement[bool]) -> list[_Change]:
    run = Change.table_name, Change.first_id, Change.last_id, Change.kind
    query = select(Entry.id, Entry.action, Entry.summary, *run).join_from(Change, Entry)
    return [_Change(*row) for row in action.rows(query.where(*where))]


def _later_changes(action: Action, entry_id: int, undone: dict[int, int]) -> list[_Change]:
    """Read what later actions did, leaving out each pair of an action and its undo."""
    is_later = (Entry.id > entry_id) & (func.coalesce(Entry.undoes_id, 0) < entry_id)
    can_stand_in_the_way = Entry.action.not_in(set(CANNOT_BE_UNDONE) - _ABOUT_A_PERSON)
    changes = _read_changes(action, is_later, can_stand_in_the_way)
    return [change for change in changes if change.entry_id not in undone]


def _get_entry(action: Action, entry_id: int) -> Entry:
    return action.get(Entry, entry_id, "audit entry", "audit")


def _original(action: Action, entry: Entry) -> tuple[Entry, bool]:
    """Return the action at the root of a chain of undos, and whether this entry takes it back."""
    takes_back = False
    while entry.undoes_id:
        entry, takes_back = _get_entry(action, entry.undoes_id), not takes_back
    return entry, takes_back


def _latest(action: Action, undone: dict[int, int]) -> Entry:
    """Return the caller's latest action that is in effect, or refuse if it cannot be undone."""

    def is_in_effect(entry: Entry) -> bool:
        original, takes_back = _original(action, entry)
        return not takes_back and original.id not in undone

    # A restore replaces everyone's actions, so it is the latest whoever made it.
    is_theirs = (Entry.actor == action.actor) | (Entry.action == "restore")
    query = select(Entry.id).where(is_theirs, Entry.action != "init").order_by(Entry.id.desc())
    ids = action.connection.scalars(query).all()
    # The first entry is usually the one, so they are loaded one at a time.
    entries = (_get_entry(action, entry_id) for entry_id in ids if entry_id not in undone)
    in_effect = filter(is_in_effect, entries)
    latest = next(in_effect, None)
    if latest is None:
        raise LadderError(
            f"{action.actor} has nothing left to undo.",
            Words(
                "For someone else's action, find its number with {}, and run {}.",
                Command("audit"),
                Command("undo ID"),
            ),
            code="already_done",
        )
    if latest.action not in CANNOT_BE_UNDONE:
        return latest
    remedies = [_INSTEAD_OF_UNDO.get(latest.action, "")]
    undoable = (entry for entry in in_effect if entry.action not in CANNOT_BE_UNDONE)
    if earlier := next(undoable, None):
        command = Command(f"undo {earlier.id}")
        remedies.append(Words("\nTo undo an earlier one, run {}: {}", command, earlier.summary))
    raise LadderError(
        f"The latest action cannot be undone: {latest.summary}", *remedies, code="cannot_undo"
    )


def _chosen(action: Action, entry_id: int, undone: dict[int, int]) -> Entry:
    entry = _get_entry(action, entry_id)
    if entry.action in CANNOT_BE_UNDONE:
        raise LadderError(
            f"Entry {entry_id} ({entry.action}) cannot be undone.",
            _INSTEAD_OF_UNDO.get(entry.action, ""),
            code="cannot_undo",
        )
    if entry_id in undone:
        raise LadderError(
            f"Entry {entry_id} is already undone.",
            Words("To redo it, run {}.", Command(f"undo {undone[entry_id]}")),
            code="already_done",
        )
    return entry


def _dependants(changes: list[_Change], later: list[_Change]) -> list[_Change]:
    """Return the later changes that conflict with undoing these."""
    guarded: defaultdict[tuple[str, ChangeKind], list[_Change]] = defaultdict(list)
    for change in sorted(changes, key=lambda change: change.first_id):
        for kind in _CONFLICTS[change.kind]:
            guarded[change.table, kind].append(change)
    # With the runs sorted by start, the furthest end so far tells whether any overlaps another run.
    reach = {
        key: [*accumulate((run.last_id for run in runs), max)] for key, runs in guarded.items()
    }
    dependants = []
    for change in later:
        key = change.table, change.kind
        begun = bisect_right(guarded[key], change.last_id, key=lambda run: run.first_id)
        if begun and reach[key][begun - 1] >= change.first_id:
            dependants.append(change)
    return dependants


def _refuse_if_any(entry: Entry, blocking: list[_Change]) -> None:
    if summaries := {change.entry_id: change.summary for change in blocking}:
        newest = sorted(summaries, reverse=True)
        lines = [f"  {entry_id}: {summaries[entry_id]}" for entry_id in newest[:20]]
        if newest[20:]:
            lines.append(f"  and {len(newest[20:]):,} more")
        raise LadderError(
            f"Entry {entry.id} cannot be undone, because later actions depend on it. Undo these "
            "first, newest first, or make the correction directly:\n" + "\n".join(lines),
            code="in_use",
        )
