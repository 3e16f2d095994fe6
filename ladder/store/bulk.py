"""Many rows at once, as plain tuples: ORM objects cost over ten times as much."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, Table

Item = TypeVar("Item")

_ROWS_A_STATEMENT = 50
_ROWS_A_CALL = 10_000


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
    quote = connection.dialect.identifier_preparer.quote
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    head = f"INSERT INTO {quote(table.name)} ({', '.join(map(quote, [*same, *columns]))}) VALUES "
    values = f"({', '.join([f'{value:d}' for value in same.values()] + [mark] * len(columns))})"
    for batch in batched(rows, _ROWS_A_CALL):
        whole = len(batch) - len(batch) % _ROWS_A_STATEMENT
        if whole:
            flat = chain.from_iterable(batch[:whole])
            groups = list(zip(*[flat] * (len(columns) * _ROWS_A_STATEMENT), strict=True))
            connection.exec_driver_sql(head + ", ".join([values] * _ROWS_A_STATEMENT), groups)
        if batch[whole:]:
            connection.exec_driver_sql(head + values, [tuple(row) for row in batch[whole:]])


def tuples(connection: Connection, query: Executable) -> Iterator[tuple[Any, ...]]:
    """Yield a query's rows as the driver gives them, so booleans and JSON are not converted."""
    result = connection.execute(query)
    connection.info.setdefault("streams", []).append(result)
    return chain.from_iterable(iter(partial(result.cursor.fetchmany, _ROWS_A_CALL), []))


def close_streams(connection: Connection) -> None:
    """Close what `tuples` opened. A cursor that is left half read keeps SQLite's read lock."""
    for result in connection.info.pop("streams", ()):
        result.close()
