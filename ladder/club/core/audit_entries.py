"""The audit's entries, as they are read."""

import datetime as dt
from typing import NamedTuple

from sqlalchemy import ColumnElement, or_, select

from ladder.club.core.view import View
from ladder.columns import Column
from ladder.store.journal import concerning
from ladder.store.models import Base, Change, Entry

CANNOT_BE_UNDONE = (
    *("init", "repair", "restore", "notify add", "notify remove", "notify mail", "notify write"),
    *("player link", "player invite", "player decline", "own details", "player forget"),
    *("chat add", "chat remove"),
)
"""Forgetting someone, and the actions that change no fact."""


class AuditRow(NamedTuple):
    """One action. `at` is in the league's time zone."""

    id: int
    at: dt.datetime
    actor: str
    action: str
    summary: str
    reason: str | None
    before: str | None
    after: str | None
    undone_by: int | None

    @property
    def can_be_undone(self) -> bool:
        """Whether an undo is worth trying. Later actions may still depend on it."""
        return self.action not in CANNOT_BE_UNDONE and not self.undone_by

    @property
    def particulars(self) -> list[str]:
        """The lines that go under the summary."""
        said = {"Before": self.before, "After": self.after, "Reason": self.reason}
        lines = [f"{label}: {words}" for label, words in said.items() if words]
        return [*lines, f"Undone by entry {self.undone_by}."] if self.undone_by else lines

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("ID", "id"),
            Column("When", lambda row: f"{row.at:%Y-%m-%d %H:%M}", "text"),
            Column("Who", "actor", "words"),
            Column("What", lambda row: "\n".join([row.summary, *row.particulars]), "words"),
        ]


def entries_about(table: type[Base], *ids: int) -> ColumnElement[bool]:
    """The entries whose action wrote or used one of these rows."""
    covered = or_(*(concerning(table, row_id) for row_id in ids))
    return Entry.id.in_(select(Change.entry_id).where(covered))


def read_entries(
    view: View, *where: ColumnElement[bool], last: int | None = None, skip: int = 0
) -> list[AuditRow]:
    """Read the entries that meet these conditions, oldest first."""
    undone, zone = read_undone(view), view.now.tzinfo
    query = select(*Entry.columns(AuditRow._fields[:-1])).where(*where)
    rows = view.rows(query.order_by(Entry.id.desc()).offset(skip).limit(last))
    return [
        AuditRow._make(
            [entry, at.replace(tzinfo=dt.UTC).astimezone(zone), *rest, undone.get(entry)]
        )
        for entry, at, *rest in reversed(rows)
    ]


def read_undone(view: View) -> dict[int, int]:
    """Map each undone entry to the entry that undid it. An undo that was undone is left out."""
    undone: dict[int, int] = {}
    query = select(Entry.id, Entry.undoes_id).where(Entry.undoes_id > 0)
    for undo, target in sorted(view.rows(query), reverse=True):
        if target and undo not in undone:
            undone[target] = undo
    return undone
