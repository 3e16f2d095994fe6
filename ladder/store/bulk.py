"""Reading and writing many rows as plain tuples, because SQLAlchemy's work on each row adds up."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from itertools import chain, islice
from operator import iadd
from typing import Any, TypeVar, TypeVarTuple

from sqlalchemy import CompoundSelect, Connection, Select

from ladder.store.models import Base

Item = TypeVar("Item")
Columns = TypeVarTuple("Columns")

_ROWS_A_STATEMENT = 50
_ROWS_A_WRITE = 1000
_ROWS_A_READ = 200  # Few enough to stay in the processor's cache while they are worked on.
_MANY_MATCHES = 20_000
_SORT_KB = 2000


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Yield lists of at most `size` items."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert_rows(
    connection: Connection,
    model: type[Base],
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    **same: int,
) -> None:
    """Insert rows of values that the driver takes as they are. `same` goes into every row."""
    quote = connection.dialect.identifier_preparer.quote
    target = f"{quote(model.__tablename__)} ({', '.join(map(quote, [*same, *columns]))})"
    write = _insert if connection.dialect.name == "sqlite" else _copy
    for batch in batched(rows, _ROWS_A_WRITE):
        write(connection, target, tuple(same.values()), batch)


def _copy(
    connection: Connection, target: str, same: tuple[int, ...], rows: list[Sequence[object]]
) -> None:
    """Send rows to PostgreSQL."""
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for row in rows:
            copy.write_row((*same, *row))


def _insert(
    connection: Connection, target: str, same: tuple[int, ...], rows: list[Sequence[object]]
) -> None:
    """Give rows to SQLite, many to a statement."""
    values: list[object] = reduce(iadd, rows, [])
    width = len(rows[0])
    terms = ["?"] * width
    # sqlite3 takes several times longer to bind None or a flag than a number or text. So where a
    # whole column has one such value, that is written into the statement.
    for index, first in reversed(list(enumerate(rows[0]))):
        is_slow = first is None or isinstance(first, bool)
        if is_slow and values[index::width].count(first) == len(rows):
            terms[index] = "NULL" if first is None else str(first).upper()
            del values[index::width]
            width -= 1
    row = f"({', '.join([f'{value:d}' for value in same] + terms)})"
    whole = len(rows) - len(rows) % _ROWS_A_STATEMENT
    for first, end, size in ((0, whole, _ROWS_A_STATEMENT), (whole, len(rows), 1)):
        starts = range(first, end, size)
        if groups := [tuple(values[index * width : (index + size) * width]) for index in starts]:
            statement = f"INSERT INTO {target} VALUES {', '.join([row] * size)}"
            connection.exec_driver_sql(statement, groups)


@contextmanager
def deferred_indexes(
    connection: Connection, model: type[Base], matches: int, of: int
) -> Iterator[None]:
    """Build a table's indexes anew after a write that covers many of all its matches.

    One sort is several times quicker than an insert for each row, and the transaction hides the
    gap. On PostgreSQL it would shut readers out, so there the indexes stay.
    """
    is_worth_it = connection.dialect.name == "sqlite" and matches >= max(_MANY_MATCHES, of / 4)
    indexes = model.__table__.indexes if is_worth_it else ()
    for index in indexes:
        index.drop(connection)
    yield
    for index in indexes:
        with _sorting(connection):
            index.create(connection)


@contextmanager
def _sorting(connection: Connection) -> Iterator[None]:
    """SQLite sorts in runs as large as its cache. Small runs on two threads take half the time."""
    usual = connection.exec_driver_sql("PRAGMA cache_size").scalar_one()
    connection.exec_driver_sql("PRAGMA threads = 2")
    # Changed pages still stay in memory, as writing them out early would shut readers out.
    connection.exec_driver_sql(f"PRAGMA cache_spill = {usual}")
    connection.exec_driver_sql(f"PRAGMA cache_size = -{_SORT_KB}")
    yield
    connection.exec_driver_sql(f"PRAGMA cache_size = {usual}")


def tuples(
    connection: Connection, query: Select[*Columns] | CompoundSelect[*Columns], **values: object
) -> Iterator[tuple[*Columns]]:
    """Yield a query's rows as the driver gives them, so booleans and JSON are not converted.

    `values` are for the parameters of a query that was built ahead.
    """
    result = connection.execute(query, values)
    connection.info.setdefault("streams", []).append(result)
    return chain.from_iterable(iter(partial(result.cursor.fetchmany, _ROWS_A_READ), []))


def close_streams(connection: Connection) -> None:
    """Close what `tuples` opened. A cursor that is left half read keeps SQLite's read lock."""
    for result in connection.info.pop("streams", ()):
        result.close()
