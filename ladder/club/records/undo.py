"""Undoing any action, unless a later one depends on it."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import Any, Unpack

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from ladder.club.access.links import revoke_those_who_left
from ladder.club.core.action import Action, Receipt
from ladder.club.core.audit_entries import FINAL, read_undone
from ladder.club.core.session import Session
from ladder.club.leagues.seasons import seasons_clash
from ladder.club.matches.claims import holding_revived
from ladder.errors import LadderError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Words
from ladder.store.models import Change, Entry

_WRITES = ("added", "changed", "removed")
# For each thing that an action did to a row, what a later action must not have done to that row.
_CONFLICTS = {
    "added": (*_WRITES, "used"),
    "changed": _WRITES,
    "removed": _WRITES,
    "used": ("removed",),
}
_INSTEAD_OF_UNDO = {
    "player link": Words(
        "\nTo revoke a link, run {}. To give a new one, run {}.",
        Command("player link NAME --revoke"),
        Command("player link NAME"),
    ),
    "notify add": Words("\nTo remove the channel, run {}.", Command("notify remove ID")),
    "notify remove": Words("\nTo add the channel again, run {}.", Command("notify add URL")),
    "restore": "\nTo take the restore back, restore the copy that it kept.",
}


def undo(club: Session, entry_id: int | None = None, **acting: Unpack[ActionOptions]) -> Receipt:
    """Reverse the audit entry `entry_id`, or the caller's own latest. Undoing an undo redoes."""
    with club.in_league(None).acting("undo", acting) as action:
        undone = read_undone(action)
        entry = _latest(action, undone) if entry_id is None else _chosen(action, entry_id, undone)
        original, redo = _original(action, entry)

        later = _later_changes(action, entry.id, undone)
        own = action.rows(_CHANGES.where(Change.entry_id == entry.id))
        blocking = _dependants(own, later)
        if redo and original.action == "import":
            # A later import may have brought the same matches in afresh.
            blocking += [change for change in later if change.action == "import"]
        _refuse(entry, blocking)
        try:
            with holding_revived(action):
                action.journal.reverse(entry.id)
            clashes = seasons_clash(action)
        except IntegrityError:
            clashes = True
        if clashes:
            # A name, a starting rating or a season's day that would come back is taken again.
            tables = {change.table_name for change in own if change.kind != "used"}
            _refuse(
                entry, [each for each in later if each.table_name in tables and each.kind != "used"]
            )
            raise LadderError(
                f"Entry {entry.id} cannot be undone.",
                Words("Run {}.", Command("verify")),
                code="cannot_undo",
            )
        revoke_those_who_left(action)
        summary = f"{'Redid' if redo else 'Undid'} entry {original.id}: {original.summary}"
        return action.finish(summary, entry.after, entry.before, undoes=entry.id)


_CHANGES = select(Change.table_name, Change.first_id, Change.last_id, Change.kind)


def _original(action: Action, entry: Any) -> tuple[Any, bool]:
    """Return the action at the root of a chain of undos, and whether this entry takes it back."""
    takes_back = False
    while entry.undoes_id:
        entry, takes_back = action.get(Entry, entry.undoes_id, "entry", "audit"), not takes_back
    return entry, takes_back


def _latest(action: Action, undone: dict[int, int]) -> Any:
    """Return the caller's latest action that stands, or refuse if that one cannot be undone."""
    # A restore replaces everyone's actions, so it is the latest whoever made it.
    theirs = (Entry.actor == action.actor) | (Entry.action == "restore")
    query = select(Entry).where(theirs, Entry.action != "init").order_by(Entry.id.desc())
    standing = (entry for entry in action.rows(query) if _stands(action, entry, undone))
    latest = next(standing, None)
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
    if latest.action not in FINAL:
        return latest
    remedies = [_INSTEAD_OF_UNDO.get(latest.action, "")]
    if earlier := next((entry for entry in standing if entry.action not in FINAL), None):
        command = Command(f"undo {earlier.id}")
        remedies.append(Words("\nTo undo an earlier one, run {}: {}", command, earlier.summary))
    raise LadderError(
        f"The latest action cannot be undone: {latest.summary}", *remedies, code="cannot_undo"
    )


def _stands(action: Action, entry: Any, undone: dict[int, int]) -> bool:
    original, takes_back = _original(action, entry)
    return not takes_back and undone.keys().isdisjoint((entry.id, original.id))


def _chosen(action: Action, entry_id: int, undone: dict[int, int]) -> Any:
    entry = action.get(Entry, entry_id, "audit entry", "audit")
    if entry.action in FINAL:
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


def _later_changes(action: Action, entry_id: int, undone: dict[int, int]) -> list[Any]:
    """Read what later actions did, less each pair of an action and its undo."""
    query = _CHANGES.add_columns(Entry.id, Entry.action, Entry.summary, Entry.undoes_id).join(Entry)
    return [
        change
        for change in action.rows(query.where(Entry.id > entry_id, Entry.action.not_in(FINAL)))
        if change.id not in undone and (change.undoes_id or 0) < entry_id
    ]


def _dependants(own: list[Any], later: list[Any]) -> list[Any]:
    guarded: defaultdict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for change in sorted(own, key=lambda change: change.first_id):
        for kind in _CONFLICTS[change.kind]:
            guarded[change.table_name, kind].append((change.first_id, change.last_id))
    # With the runs sorted by start, the furthest end so far tells whether any overlaps another run.
    reach = {
        key: list(accumulate((last for _, last in runs), max)) for key, runs in guarded.items()
    }
    found = []
    for change in later:
        key = change.table_name, change.kind
        begun = bisect_right(guarded[key], change.last_id, key=lambda run: run[0])
        if begun and reach[key][begun - 1] >= change.first_id:
            found.append(change)
    return found


def _refuse(entry: Any, blocking: list[Any]) -> None:
    if summaries := {change.id: change.summary for change in blocking}:
        newest = sorted(summaries, reverse=True)
        lines = [f"  {each}: {summaries[each]}" for each in newest[:20]]
        if newest[20:]:
            lines.append(f"  and {len(newest[20:]):,} more")
        raise LadderError(
            f"Entry {entry.id} cannot be undone, because later actions depend on it. Undo these "
            "first, newest first, or make the correction directly:\n" + "\n".join(lines),
            code="in_use",
        )
