"""One JSON object as a row of text cells."""

import re
from collections.abc import Iterator
from typing import Any

from ladder.errors import LadderError
from ladder.text import quoted

Record = dict[str, str]
"""A row's cells by header. An empty one may be None."""
NESTED = (dict, list)

_NEEDS_NO_CHANGE = {str, type(None)}
SCORE_KEY = re.compile(r"score|result|goals|points|\b(?:sets?|games?|ft|ht)\b", re.IGNORECASE)
_NUMBER = re.compile(r"-?[0-9.]+")


def flattened(item: dict[str, Any]) -> Record:
    """Return an object's cells. The "name" inside "home" gets the header "home name"."""
    if _NEEDS_NO_CHANGE.issuperset(map(type, item.values())):
        return item
    record: Record = {}
    for header, text in _cells(item, ""):
        if header in record:
            raise LadderError(
                f"Two keys of one object read as {quoted(header)}. Rename one.", code="repeated"
            )
        record[header] = text
    return record


def _cells(item: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in item.items():
        # So {"winner": "Ann"} and {"winner": {"name": "Ann"}} share a column.
        header = prefix if prefix and key == "name" else f"{prefix} {key}".strip()
        if isinstance(value, dict):
            yield from _cells(value, header)
        elif key.lower() in ("teams", "sides") and isinstance(value, list) and len(value) == 2:
            yield from _cells({"team 1": value[0], "team 2": value[1]}, prefix)
        else:
            yield header, cell_text(header, value)


def is_team(value: Any) -> bool:
    """Tell a list of objects that say nothing but who the players are."""
    return isinstance(value, list) and all(
        isinstance(each, dict) and "name" in each and each.keys() <= {"name", "id"}
        for each in value
    )


def cell_text(header: str, value: Any) -> str:
    """Write a value as a person would in a cell: a team as "Ann + Bo", a score as "3-1"."""
    if isinstance(value, dict):
        return cell_text(header, value.get("name"))
    if not isinstance(value, list):
        return "" if value is None else str(value)
    parts = [cell_text(header, each) for each in value]
    if not any(parts):
        return ""
    if SCORE_KEY.search(header):
        return ("-" if all(map(_NUMBER.fullmatch, parts)) else " ").join(parts)
    return " + ".join(filter(None, parts))
