"""What the tables share: the kinds of column, and the names of constraints."""

from typing import Annotated, Any, ClassVar, Literal

from sqlalchemy import (
    BigInteger,
    Double,
    ForeignKey,
    MetaData,
    Table,
    Text,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from ladder.scores.sports import catalogue

Sport = catalogue.Sport
Status = Literal["counted", "void", "waiting", "disputed"]
Source = Literal["typed", "file", "undated file"]
WaitsFor = Literal["time", "opponent", "organiser"]
Gone = Literal["window", "removed", "voided"]
Readers = Literal["anyone", "members"]
PlayersAre = Literal["players", "teams"]
AdjustmentKind = Literal["to", "by", "points"]
ChangeKind = Literal["added", "changed", "removed", "used"]

# Ids come from the counters table, so that none is reused and a copy needs no sequences reset.
Id = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]
Big = Annotated[int, mapped_column(BigInteger)]
LeagueId = Annotated[int, mapped_column(ForeignKey("leagues.id"))]
PlayerId = Annotated[int, mapped_column(ForeignKey("players.id"))]
MaybePlayerId = Annotated[int | None, mapped_column(ForeignKey("players.id"))]
CompetitionId = Annotated[int, mapped_column(ForeignKey("competitions.id"))]


class Base(DeclarativeBase):
    """Every constraint has a name, because a rebuilt SQLite table loses those that have none."""

    __table__: ClassVar[Table]
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        float: Double,
        Readers: Text,
        **dict.fromkeys(
            (str, Status, Source, WaitsFor, Gone, Sport, PlayersAre, AdjustmentKind, ChangeKind),
            Text,
        ),
    }


class Event(Base):
    """A fact with a place in its league's order. See `ladder.rating.moments`."""

    __abstract__ = True
    id: Mapped[Id] = mapped_column(sort_order=-1)
    league_id: Mapped[LeagueId] = mapped_column(sort_order=-1)
    moment: Mapped[Big] = mapped_column(sort_order=-1)
    seq: Mapped[Big] = mapped_column(sort_order=-1)
