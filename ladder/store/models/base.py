"""What the models share: their base class, the kinds of column, and how rows are loaded."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, TypeVar

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    ForeignKey,
    Integer,
    MetaData,
    Select,
    Table,
    Text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from ladder.scores.sports import catalogue

Sport = catalogue.Sport
Status = Literal["counted", "void", "waiting", "disputed"]
Source = Literal["typed", "file", "undated file"]
WaitsFor = Literal["time", "opponent", "organiser"]
HeldFor = Literal["score", "many results", "after the last day"]
Gone = Literal["window", "removed", "voided"]
"""A missing row's match stays for good, stays until `--sync`, or was voided with it."""
Readers = Literal["anyone", "members"]
PlayersAre = Literal["players", "teams"]
AdjustmentKind = Literal["to", "by", "points"]
ChangeKind = Literal["added", "changed", "removed", "used"]

JsonObject = dict[str, Any]
"""What a JSON column holds."""

# Every constraint has a name, because a rebuilt SQLite table loses those that have none.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Base(DeclarativeBase):
    """A stored row. An instance is only for reading: the journal writes every change."""

    __table__: ClassVar[Table]
    metadata = metadata
    type_annotation_map = {str: Text, Literal: Text}  # noqa: RUF012

    @classmethod
    def columns(cls, names: Sequence[str]) -> list[Column[Any]]:
        """Return the columns with these names, for a query that reads tuples."""
        return [cls.__table__.c[name] for name in names]

    def __eq__(self, other: object) -> bool:
        """Each load makes new objects, so they are compared by their values."""
        return type(other) is type(self) and other.as_tuple() == self.as_tuple()

    def __hash__(self) -> int:
        return hash(tuple(getattr(self, column.name) for column in self.__table__.primary_key))

    def as_tuple(self) -> tuple[object, ...]:
        """Return the row's values, in the order of its table's columns."""
        return tuple(getattr(self, column.name) for column in self.__table__.c)


Stored = TypeVar("Stored", bound=Base)


def load(connection: Connection, query: Select[Stored]) -> list[Stored]:
    """Return a query's rows as models, as they stand now in the connection's transaction."""
    # A longer-lived session would go on showing rows that the journal has since changed.
    with Session(connection, join_transaction_mode="rollback_only") as session:
        return list(session.scalars(query))


def id_column(*refers_to: ForeignKey) -> Mapped[int]:
    """Declare an integer column of a table's primary key.

    Ids come from the counters table, so that none is reused and a copy needs no sequences reset.
    """
    return mapped_column(Integer, *refers_to, primary_key=True, autoincrement=False)


class Numbered(Base):
    """A row whose primary key is an `id`."""

    __abstract__ = True

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False, sort_order=-2)


class Event(Numbered):
    """A fact with a place in its league's order. See `ladder.rating.moments`."""

    __abstract__ = True

    league_id: Mapped[int] = mapped_column(ForeignKey("leagues.id"), sort_order=-1)
    moment: Mapped[int] = mapped_column(BigInteger, sort_order=-1)
    seq: Mapped[int] = mapped_column(BigInteger, sort_order=-1)
