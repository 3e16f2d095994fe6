"""What the tables share: the kinds of column, and the names of constraints."""

from typing import Any, Literal

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, MetaData, Named, Text, TypedColumns

from ladder.scores.sports import catalogue

Sport = catalogue.Sport
Status = Literal["counted", "void", "waiting", "disputed"]
Source = Literal["typed", "file", "undated file"]
WaitsFor = Literal["time", "opponent", "organiser"]
HeldFor = Literal["score", "many results"]
Gone = Literal["window", "removed", "voided"]
Readers = Literal["anyone", "members"]
PlayersAre = Literal["players", "teams"]
AdjustmentKind = Literal["to", "by", "points"]
ChangeKind = Literal["added", "changed", "removed", "used"]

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


def id_column(*refers_to: ForeignKey) -> Column[int]:
    """A number in a table's key.

    Ids come from the counters table, so that none is reused and a copy needs no sequences reset.
    """
    return Column(Integer, *refers_to, primary_key=True, autoincrement=False)


def word_column(default: str | None = None) -> Column[Any]:
    """Text that is one of a few words, which its annotation lists."""
    return Column(Text, server_default=default)


class EventColumns(TypedColumns):
    """A fact with a place in its league's order. See `ladder.rating.moments`."""

    id: Named[int] = id_column()
    league_id: Named[int] = Column(ForeignKey("leagues.id"))
    moment: Named[int] = Column(BigInteger)
    seq: Named[int] = Column(BigInteger)
