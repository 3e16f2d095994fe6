"""Conditions that many queries share, written so that SQLite picks the right index."""

from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, FunctionElement, SQLColumnExpression, literal_column, tuple_
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from ladder.rating.moments import Position
from ladder.store.models import UNCOUNTED, Event, History, Match, Standing, Status

# Past this many ids, reading the whole table is quicker, and no limit on parameters is in reach.
FEW = 2000


class _Likely(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Likely)
def _without_hint(element: _Likely, compiler: SQLCompiler, **options: object) -> str:
    return compiler.process(element.clauses, **options)


@compiles(_Likely, "sqlite")
def _with_hint(element: _Likely, compiler: SQLCompiler, **options: object) -> str:
    return f"likely({compiler.process(element.clauses, **options)})"


def likely(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    """Tell SQLite that a condition holds for nearly every row."""
    return _Likely(condition)


def in_league(table: type[Event | History | Standing], league_id: int) -> ColumnElement[bool]:
    """A league's rows of a large table.

    SQLite assumes that an equality picks about ten rows. Unless told that this one picks nearly
    all, it walks a league's whole history to find one player's part of it.
    """
    return likely(table.league_id == league_id)


def counted_in(league_id: int) -> list[ColumnElement[bool]]:
    """The matches that count in a league."""
    return [in_league(Match, league_id), Match.status == "counted"]


def at_or_after(table: type[Event | History], point: Position) -> ColumnElement[bool]:
    """The rows of a table of events, or of the history, from a point on."""
    return tuple_(table.moment, table.seq) >= point


def among(
    column: SQLColumnExpression[int | None], ids: Collection[int] | None
) -> list[ColumnElement[bool]]:
    """Keep the rows with these ids. For None, or for very many, every row is kept."""
    return [column.in_(ids)] if ids is not None and len(ids) <= FEW else []


def with_status(statuses: Iterable[Status]) -> list[ColumnElement[bool]]:
    """Return the conditions that pick matches by status, through the index if none is counted."""
    wanted = list(statuses)
    if "counted" in wanted:
        return [Match.status.in_(wanted)]
    return [Match.status.in_(wanted), literal_column(UNCOUNTED)]
