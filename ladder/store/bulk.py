"""Many rows at once, as plain tuples: ORM objects cost over ten times as much."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from operator import itemgetter
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, Table

Item = TypeVar("Item")

_ROWS_A_STATEMENT = 50
_ROWS_A_CALL = 2000
_MANY_MATCHES = 20_000


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Yield lists of at most `size` items."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert_rows(
    connection: Connection,
    table: Table,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    **same: int,
) -> None:
    """Insert rows of values that the driver takes as they are. `same` goes into every row."""
    for batch in batched(rows, _ROWS_A_CALL):
        # sqlite3 takes several times longer to bind None than a value, so empty columns stay out.
        used = [at for at in range(len(columns)) if not _is_empty(batch, at)]
        kept = batch if len(used) == len(columns) else map(itemgetter(*used), batch)
        values = chain.from_iterable(kept)
        names = [columns[at] for at in used]
        for statements, size in zip(
            divmod(len(batch), _ROWS_A_STATEMENT), (_ROWS_A_STATEMENT, 1), strict=True
        ):
            if groups := [tuple(islice(values, size * len(used))) for _ in range(statements)]:
                connection.exec_driver_sql(_insert(connection, table, names, same, size), groups)


def _is_empty(rows: list[Sequence[Any]], at: int) -> bool:
    return rows[0][at] is None and set(map(itemgetter(at), rows)) == {None}


def _insert(
    connection: Connection, table: Table, columns: list[str], same: dict[str, int], rows: int
) -> str:
    quote = connection.dialect.identifier_preparer.quote
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    row = f"({', '.join([f'{value:d}' for value in same.values()] + [mark] * len(columns))})"
    names = ", ".join(map(quote, [*same, *columns]))
    return f"INSERT INTO {quote(table.name)} ({names}) VALUES {', '.join([row] * rows)}"


@contextmanager
def indexed_afterwards(
    connection: Connection, table: Table, matches: int, of: int
) -> Iterator[None]:
    """Build a table's indexes anew after a write that covers many of all its matches.

    One sort is several times quicker than an insert for each row, and the transaction hides the
    gap. On PostgreSQL it would shut readers out, so there the indexes stay.
    """
    is_worth_it = connection.dialect.name == "sqlite" and matches >= max(_MANY_MATCHES, of / 4)
    indexes = table.indexes if is_worth_it else ()
    for index in indexes:
        index.drop(connection)
    yield
    for index in indexes:
        connection.exec_driver_sql("PRAGMA threads = 2")  # For the sort.
        index.create(connection)


def tuples(connection: Connection, query: Executable) -> Iterator[tuple[Any, ...]]:
    """Yield a query's rows as the driver gives them, so booleans and JSON are not converted."""
    result = connection.execute(query)
    connection.info.setdefault("streams", []).append(result)
    return chain.from_iterable(iter(partial(result.cursor.fetchmany, _ROWS_A_CALL), []))


def close_streams(connection: Connection) -> None:
    """Close what `tuples` opened. A cursor that is left half read keeps SQLite's read lock."""
    for result in connection.info.pop("streams", ()):
        result.close()
