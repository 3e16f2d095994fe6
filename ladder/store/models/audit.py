"""The audit. Triggers refuse to update or delete these rows."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, CheckConstraint, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from ladder.store.models.base import Base, ChangeKind, Numbered, id_column


class Entry(Numbered):
    """One action in the audit."""

    __tablename__ = "audit"

    at: Mapped[datetime]
    """UTC."""
    actor: Mapped[str]
    action: Mapped[str]
    summary: Mapped[str]
    reason: Mapped[str | None]
    before: Mapped[str | None]
    after: Mapped[str | None]
    undoes_id: Mapped[int | None] = mapped_column(ForeignKey("audit.id"), index=True)
    request_key: Mapped[str | None] = mapped_column(index=True)
    request_body: Mapped[str | None]
    """Both are hashes. See `ladder.club.core.requests`."""
    answer: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
    """What a request with a key was given besides its receipt, for its retries."""


class Change(Base):
    """What an action did to a run of ids in one table. See `ladder.store.journal`."""

    __tablename__ = "changes"
    __table_args__ = (
        CheckConstraint("kind IN ('added', 'changed', 'removed', 'used')", "kind"),
        Index(None, "table_name", "first_id", "last_id"),
    )

    entry_id: Mapped[int] = id_column(ForeignKey("audit.id"))
    number: Mapped[int] = id_column()
    table_name: Mapped[str]
    first_id: Mapped[int]
    last_id: Mapped[int]
    kind: Mapped[ChangeKind]
    rows_before: Mapped[str | None]
