"""Conditions that many queries share, written so that SQLite picks the right index."""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import ColumnElement, FunctionElement, text, tuple_
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from ladder.rating.moments import Position
from ladder.store.models import UNCOUNTED, Event, History, Match, Standing, Status

# Past this many ids, reading the whole table is quicker, and no limit on parameters is in reach.
FEW = 2000


class _Likely(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Likely)
def _plainly(element: _Likely, compiler: SQLCompiler, **options: Any) -> str:
    return compiler.process(element.clauses, **options)


@compiles(_Likely, "sqlite")
def _with_a_hint(element: _Likely, compiler: SQLCompiler, **options: Any) -> str:
    return f"likely({compiler.process(element.clauses, **options)})"


def in_league(table: type[Event | History | Standing], league_id: int) -> ColumnElement[bool]:
    """A league's rows of a large table.

    SQLite assumes that an equality picks about ten rows. Unless told that this one picks nearly
    all, it walks a league's whole history to find one player's part of it.
    """
    return _Likely(table.league_id == league_id)


def counted_in(league_id: int) -> list[ColumnElement[bool]]:
    """The matches that count in a league."""
    return [in_league(Match, league_id), Match.status == "counted"]


def at_or_after(table: type[Event | History], point: Position) -> ColumnElement[bool]:
    """The rows of a table of events, or of the history, from a point on."""
    return tuple_(table.moment, table.seq) >= point


def among(column: Any, ids: Collection[int] | None) -> list[ColumnElement[bool]]:
    """At least the rows with these ids, or all for None."""
    return [column.in_(ids)] if ids is not None and len(ids) <= FEW else []


def with_status(statuses: Iterable[Status]) -> list[Any]:
    """Return the conditions that pick matches by status, through the index if none is counted."""
    wanted = list(statuses)
    return [Match.status.in_(wanted), *([] if "counted" in wanted else [text(UNCOUNTED)])]
