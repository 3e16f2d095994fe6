"""One JSON object as a row of text cells."""

import re
from collections.abc import Iterator, Mapping
from typing import TypeAlias, TypeGuard

from ladder.errors import LadderError
from ladder.text import quoted

Json: TypeAlias = "str | bool | list[Json] | dict[str, Json] | None"
"""A parsed value. Numbers are kept as the text that the file has."""
Record = dict[str, str | None]
"""A row's cells by header."""
NESTED = (dict, list)

_CELL_TYPES = {str, type(None)}
SCORE_KEY = re.compile(r"score|result|goals|points|\b(?:sets?|games?|ft|ht)\b", re.IGNORECASE)
_NUMBER = re.compile(r"-?[0-9.]+")


def flatten(item: Mapping[str, Json]) -> Record:
    """Return an object's cells. The "name" inside "home" gets the header "home name"."""
    if _is_flat(item):
        return item
    record: Record = {}
    for header, text in _cells(item, ""):
        if header in record:
            raise LadderError(
                f"Two keys of one object read as {quoted(header)}. Rename one.", code="repeated"
            )
        record[header] = text
    return record


def _is_flat(item: Mapping[str, Json]) -> TypeGuard[Record]:
    return _CELL_TYPES.issuperset(map(type, item.values()))


def _cells(item: Mapping[str, Json], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in item.items():
        # So {"winner": "Ann"} and {"winner": {"name": "Ann"}} share a column.
        header = prefix if prefix and key == "name" else f"{prefix} {key}".strip()
        if isinstance(value, dict):
            yield from _cells(value, header)
        elif key.lower() in ("teams", "sides") and isinstance(value, list) and len(value) == 2:
            yield from _cells({"team 1": value[0], "team 2": value[1]}, prefix)
        else:
            yield header, cell_text(header, value)


def is_team(value: Json) -> bool:
    """Whether a value is a list of objects that only name players."""
    return isinstance(value, list) and all(
        isinstance(item, dict) and "name" in item and item.keys() <= {"name", "id"}
        for item in value
    )


def cell_text(header: str, value: Json) -> str:
    """Write a value as a person would in a cell: a team as "Ann + Bo", a score as "3-1"."""
    if isinstance(value, dict):
        return cell_text(header, value.get("name"))
    if not isinstance(value, list):
        return "" if value is None else str(value)
    parts = [cell_text(header, item) for item in value]
    if not any(parts):
        return ""
    if SCORE_KEY.search(header):
        return ("-" if all(map(_NUMBER.fullmatch, parts)) else " ").join(parts)
    return " + ".join(filter(None, parts))
