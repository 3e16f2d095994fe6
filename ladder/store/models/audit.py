"""The audit. Triggers refuse to update or delete these rows."""

from datetime import datetime

from sqlalchemy import (
    CheckConstraint,
    Column,
    ForeignKey,
    Named,
    Table,
    Text,
    TypedColumns,
)

from ladder.store.models.base import ChangeKind, id_column, metadata, word_column


class _EntryColumns(TypedColumns):
    id: Named[int] = id_column()
    at: Named[datetime]
    """UTC."""
    actor: Named[str] = Column(Text)
    action: Named[str] = Column(Text)
    summary: Named[str] = Column(Text)
    reason: Named[str | None] = Column(Text)
    before: Named[str | None] = Column(Text)
    after: Named[str | None] = Column(Text)
    undoes_id: Named[int | None] = Column(ForeignKey("audit.id"))


Entry = Table("audit", metadata, _EntryColumns)


class _ChangeColumns(TypedColumns):
    """What an action did to a run of ids in one table. See `ladder.store.journal`."""

    entry_id: Named[int] = id_column(ForeignKey("audit.id"))
    number: Named[int] = id_column()
    table_name: Named[str] = Column(Text)
    first_id: Named[int]
    last_id: Named[int]
    kind: Named[ChangeKind] = word_column()
    rows_before: Named[str | None] = Column(Text)


Change = Table(
    "changes",
    metadata,
    _ChangeColumns,
    CheckConstraint("kind IN ('added', 'changed', 'removed', 'used')", "kind"),
)
