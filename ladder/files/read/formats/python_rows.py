"""Mappings or a DataFrame as the rows of text that their CSV file would hold."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeGuard

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.read.formats.json_lists import SCORE_KEY, Json, flatten
from ladder.text import quoted
from ladder.values import as_text, is_several, score_as_text

_ACCEPTED_SOURCES = (
    "Pass a path, an open file, a DataFrame, or a list with a dictionary for each row."
)


def python_rows(source: object) -> list[list[str]]:
    """Return the headers, and then each row's cells."""
    if hasattr(source, "columns") and hasattr(source, "index"):
        rows = _frame_rows(source)
    elif isinstance(source, Iterable) and is_several(source):
        rows = _mapping_rows(source)
    else:
        kind = "None" if source is None else f"a value of type {type(source).__name__}"
        raise LadderError(
            f"There are no rows to read in {kind}.", _ACCEPTED_SOURCES, code="wrong_type"
        )
    if len(rows) < 2:
        raise LadderError(
            "There are no rows to read.", "An iterator gives its rows only once.", code="empty_file"
        )
    _check_width(len(rows[0]))
    return rows


def _frame_rows(frame: Any) -> list[list[str]]:
    columns = [(_header(name), column) for name, column in frame.items()]
    columns[:0] = _index_columns(frame.index, {header.casefold() for header, _ in columns})
    cells = [_column_cells(header, column) for header, column in columns]
    return [[header for header, _ in columns], *map(list, zip(*cells, strict=True))]


def _index_columns(index: Any, taken: set[str]) -> Iterator[tuple[str, object]]:
    """Yield the levels of an index that have a name, or that hold days and so need none."""
    for position, name in enumerate(index.names):
        level = index.get_level_values(position)
        if name is None and level.inferred_type in ("datetime64", "datetime", "date"):
            name = "date"
        if name is not None and _header(name).casefold() not in taken:
            yield _header(name), level


def _header(name: object) -> str:
    return " ".join(map(as_text, name)).strip() if isinstance(name, tuple) else as_text(name)


def _column_cells(header: str, column: Any) -> list[str]:
    # As a list, a float32's 0.1 would be 0.10000000149.
    values = column.array if str(column.dtype).lower() == "float32" else column.tolist()
    return [value if type(value) is str else _cell(header, value) for value in values]


def _mapping_rows(items: Iterable[object]) -> list[list[str]]:
    headers: dict[str, None] = {}
    records = []
    for number, item in enumerate(items, 1):
        fields = item._asdict() if hasattr(item, "_asdict") else item
        if not _has_keys(fields):
            raise LadderError(
                f"Row {number} is of type {type(item).__name__}, so its values have no headers.",
                _ACCEPTED_SOURCES,
                code="wrong_type",
            )
        records.append(record := flatten(_as_texts(dict(fields), number)))
        headers |= dict.fromkeys(record)
        _check_width(len(headers))
    return [list(headers), *([record.get(key) or "" for key in headers] for record in records)]


def _has_keys(row: object) -> TypeGuard[Mapping[object, object]]:
    # A row of pandas or sqlite3 is not a `Mapping`, but `dict` can copy it all the same.
    return hasattr(row, "keys")


def _as_texts(fields: Mapping[object, object], number: int) -> dict[str, Json]:
    """Return a row with its keys and values as text. A nested mapping stays nested."""
    if None in fields:  # Where `csv.DictReader` puts the cells beyond the last header.
        raise LadderError(
            f"Row {number} has more values than there are headers.", code="unreadable_file"
        )
    texts: dict[str, Json] = {}
    for key, value in fields.items():
        if (header := _header(key)) in texts:
            raise LadderError(
                f"Two keys of row {number} read as {quoted(header)}. Rename one.", code="repeated"
            )
        texts[header] = (
            _as_texts(value, number) if isinstance(value, dict) else _cell(header, value)
        )
    return texts


def _cell(header: str, value: object) -> str:
    """Write a value as a person would: a team as "Ann + Bo", and a score as "3-1"."""
    if not (isinstance(value, Iterable) and is_several(value)):
        return as_text(value)
    if SCORE_KEY.search(header.replace("_", " ")):
        return score_as_text(value)
    return " + ".join(filter(None, (_cell(header, part) for part in value)))


def _check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise limits.too_large("The number of columns", f"{limits.COLUMNS:,}")
