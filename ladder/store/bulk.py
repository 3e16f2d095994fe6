"""Reading and writing many rows as plain tuples, because SQLAlchemy's work on each row adds up."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent import futures
from contextlib import contextmanager
from functools import partial, reduce
from itertools import chain, islice
from operator import iadd
from typing import Any, TypeVar, TypeVarTuple

from sqlalchemy import CompoundSelect, Connection, Select

from ladder.store.models import Base

Item = TypeVar("Item")
Columns = TypeVarTuple("Columns")

ROWS_A_WRITE = 1400  # SQLite takes 32,766 values in a statement, and the widest row has 21.
_ROWS_A_READ = 200  # Few enough to stay in the processor's cache while they are worked on.
_MANY_MATCHES = 20_000
_SORT_KB = 2000


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Yield lists of at most `size` items."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def made_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """Yield items, while another thread makes the next. So making them must not use a connection.

    The first two are made in this thread, so that a single item starts no other.
    """
    remaining = iter(items)

    def take_one() -> list[Item]:
        return list(islice(remaining, 1))

    yield from take_one()
    ready, worker = take_one(), None
    while ready:
        try:
            worker = worker or futures.ThreadPoolExecutor(1)
            coming = worker.submit(take_one)
        except RuntimeError:
            break  # Python gives no worker once a program's main thread has ended.
        yield from ready
        ready = coming.result()
    yield from ready
    yield from remaining


def insert_rows(
    connection: Connection,
    model: type[Base],
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    ahead: bool = False,
    **same: object,
) -> None:
    """Insert rows of values that the driver takes as they are. `same` goes into every row.

    SQLite lets Python run while it writes. With `ahead`, another thread makes the next rows
    meanwhile, so making them must not use the connection.
    """
    batches = batched(rows, ROWS_A_WRITE)
    writes = (_prepare_insert(connection, model, columns, batch, same) for batch in batches)
    for write in made_ahead(writes) if ahead else writes:
        write()


def _prepare_insert(
    connection: Connection,
    model: type[Base],
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    same: Mapping[str, object],
) -> Callable[[], object]:
    """Return a function that inserts these rows. Nothing is sent until it is called."""
    if connection.dialect.name == "sqlite":
        statement, parameters = _insert_statement(connection, model, columns, rows, same)
        return partial(connection.exec_driver_sql, statement, parameters)
    return partial(_copy, connection, model, columns, rows, same)


def _target(connection: Connection, model: type[Base], columns: Iterable[str]) -> str:
    quote = connection.dialect.identifier_preparer.quote
    return f"{quote(model.__tablename__)} ({', '.join(map(quote, columns))})"


def _copy(
    connection: Connection,
    model: type[Base],
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    same: Mapping[str, object],
) -> None:
    """Send rows to PostgreSQL."""
    target, shared = _target(connection, model, [*same, *columns]), tuple(same.values())
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for row in rows:
            copy.write_row((*shared, *row))


def _insert_statement(
    connection: Connection,
    model: type[Base],
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    same: Mapping[str, object],
) -> tuple[str, tuple[object, ...]]:
    """Return one statement that gives SQLite all these rows, and its parameters.

    Binding the values is much of the work. So a column that has one value throughout gets it once.
    """
    values: list[object] = reduce(iadd, rows, [])
    fixed, varied = dict(same), list(columns)
    for index, first in reversed(list(enumerate(rows[0]))):
        if first == rows[-1][index] and values[index :: len(varied)].count(first) == len(rows):
            del values[index :: len(varied)]
            fixed[varied.pop(index)] = first
    start = f"INSERT INTO {_target(connection, model, [*fixed, *varied])}"
    source = _select_sql(len(fixed), len(varied), len(rows))
    values[:0] = fixed.values()
    return f"{start} {source}", tuple(values)


def _select_sql(fixed: int, varied: int, rows: int) -> str:
    """Write a query for rows that start with the same `fixed` parameters."""
    row = f"({', '.join('?' * varied) or 'NULL'})"
    terms = ["?"] * fixed + ["*"] * bool(varied)
    return f"SELECT {', '.join(terms)} FROM (VALUES {', '.join([row] * rows)})"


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
    # This is the default. Left as it was, changed pages would crowd out all those that are read.
    connection.exec_driver_sql("PRAGMA cache_spill = 1")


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
