"""The lists in a JSON file, each as a sheet.

Which of them holds the results is for the reader of headers to say, as it does for a workbook. So
a list of players is named as left out, and two lists of results ask for a choice.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.read.formats.json_cells import NESTED, Record, cell_text, flattened, is_team
from ladder.files.rows import Cells
from ladder.text import listed, name_key, quoted

Rows = Callable[[], Iterable[Cells]]
_Path = tuple[str, ...]

_DATE = re.compile(r"\d{4}[-./]\d\d?[-./]\d\d?(?:[T ].*)?|\d\d?[-./]\d\d?[-./]\d{4}")
_OPENING = re.compile(r"(?:\s*(?:```|//|#).*\n)+")
_HANDED_DOWN = {"date", "time", "season", "league", "round"}
_OF_A_MATCH = {"players", "participants", "results", "scores", "placings", "sides", "teams"}


def looks_like_json(start: str) -> bool:
    """Tell JSON from the start of a file."""
    return bool(re.match(r'\[\s*[{\[\]]|\{\s*"', _unwrapped(start).lstrip()))


def _unwrapped(text: str) -> str:
    """Take off the code fence or opening comment that pasted JSON may have, and keep its lines."""
    opening = _OPENING.match(text)
    if opening is None:
        return text
    return "\n" * opening[0].count("\n") + text[opening.end() :].rstrip().removesuffix("```")


def json_sheets(text: str, wanted: str | None) -> list[tuple[str | None, Rows]]:
    """Return each list with its name, or the one that is wanted. An only list needs no name."""
    finder = _Finder()
    try:
        whole = json.loads(
            _unwrapped(text), parse_int=str, parse_float=str, object_pairs_hook=_object
        )
        finder.search(whole, (), {})
        if isinstance(whole, dict) and not finder.lists:
            finder.add([whole], (), {})
    except (ValueError, RecursionError) as error:
        raise LadderError(f"The file is not valid JSON: {error}.", code="unreadable_file") from None
    sheets = finder.sheets()
    if wanted is None:
        return [(name if len(sheets) > 1 else None, rows) for name, rows in sheets.items()]
    for name, rows in sheets.items():
        if name_key(name) == name_key(wanted):
            return [(name, rows)]
    known = listed(map(quoted, sheets), most=20) or "none"
    raise LadderError(f"There is no list {quoted(wanted)}. The file has {known}.", code="not_found")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise LadderError(
            f"The key {quoted(key)} comes twice in one object, so one of its values would be "
            "lost. Rename one, or take it out.",
            code="repeated",
        )
    return found


@dataclass
class _List:
    keys: dict[str, None] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)
    grid: list[list[str]] = field(default_factory=list)
    """In place of records, for a list of rows."""

    def is_like(self, keys: dict[str, None]) -> bool:
        return 2 * len(self.keys.keys() & keys) > min(len(self.keys), len(keys))

    def rows(self) -> Iterator[Cells]:
        yield from enumerate(self.grid or [list(self.keys)], 1)
        # `export` writes "[" and then an object on each line.
        for line, record in enumerate(self.records, 2):
            yield line, [record.get(key) or "" for key in self.keys]


class _Finder:
    """Gathers lists. Those that differ only by a number, as week1 and week2 do, are one."""

    def __init__(self) -> None:
        self.lists: dict[str, list[_List]] = {}
        self._matches = 0

    def sheets(self) -> dict[str, Rows]:
        return {
            f"{name} ({number})" if number > 1 else name: each.rows
            for name, lists in self.lists.items()
            for number, each in enumerate(lists, 1)
        }

    def search(self, value: Any, path: _Path, above: Record) -> None:
        """Find the lists in a value that is not itself a row."""
        if isinstance(value, list):
            self._search_list([each for each in value if each is not None], path, above)
        elif isinstance(value, dict) and _is_keyed_list(value):
            rows = [_dated(key) | each for key, each in value.items()]
            self.add(rows, path, above)
        elif isinstance(value, dict) and path and _is_lone_row(value):
            self.add([value], path, above)
        elif isinstance(value, dict):
            above = above | _handed_down(value)
            for key, each in value.items():
                self.search(each, (*path, key), above | _dated(key))

    def _search_list(self, items: list[Any], path: _Path, above: Record) -> None:
        if any(isinstance(each, dict) for each in items):
            self.add(items, path, above)
        elif any(map(_holds_objects, items)):
            for each in items:
                self.search(each, path, above)
        elif items:
            rows = (each if isinstance(each, list) else [each] for each in items)
            grid = [[cell_text("", cell) for cell in row] for row in rows]
            self.lists.setdefault(_name(path), []).append(_List(grid=grid))

    def add(self, items: list[Any], path: _Path, above: Record) -> None:
        """Take a list of objects as rows, and search them for lists of their own."""
        if not all(isinstance(each, dict) for each in items):
            raise LadderError(
                f"The list {quoted(_name(path))} mixes objects with other values. "
                "Write each of its entries as an object, in { and }.",
                code="unreadable_file",
            )
        records = [flattened(each) for each in items]
        keys = {key: None for record in records for key in record}
        lists = self.lists.setdefault(_name(path), [])
        if (found := next((each for each in lists if each.is_like(keys)), None)) is None:
            if len(lists) == limits.COLUMNS:
                raise limits.too_large("The number of unlike lists", f"{limits.COLUMNS:,}")
            lists.append(found := _List())
        own = {key.casefold() for key in keys}
        extra = {key: value for key, value in above.items() if key.casefold() not in own}
        found.keys |= keys | dict.fromkeys(extra)
        found.records += [record | extra for record in records] if extra else records
        if len(found.keys) > limits.COLUMNS:
            raise limits.too_large("The number of keys", f"{limits.COLUMNS:,} columns")
        for item, record in zip(items, records, strict=True):
            if item is not record:  # Otherwise nothing is nested in it.
                self._search_row(item, path, above | _handed_down(item, path))

    def _search_row(self, item: dict[str, Any], path: _Path, above: Record) -> None:
        for key, value in item.items():
            if isinstance(value, dict):
                self._search_row(value, (*path, key), above)
            elif _holds_objects(value) and not is_team(value):
                # The players of one match become a row each, which a number holds together.
                self._matches += 1
                match = {"match": str(self._matches)} if key.lower() in _OF_A_MATCH else {}
                self.search(value, (*path, key), above | match | _dated(key))


def _name(path: _Path) -> str:
    return re.sub(r"\d+", "N", ".".join(path)) or "top"


def _dated(key: str) -> Record:
    return {"date": key} if _DATE.fullmatch(key) else {}


def _holds_objects(value: Any) -> bool:
    """Tell whether there is a list of objects anywhere in a value."""
    if isinstance(value, list):
        return any(isinstance(each, dict) or _holds_objects(each) for each in value)
    return isinstance(value, dict) and any(map(_holds_objects, value.values()))


def _is_lone_row(value: dict[str, Any]) -> bool:
    """Tell what may be one match beside the lists, such as a "final"."""
    is_plain = any(not isinstance(each, NESTED) for each in value.values())
    return len(value) > 1 and is_plain and not _holds_objects(value)


def _is_keyed_list(value: dict[str, Any]) -> bool:
    """Tell rows that stand under their ids, as in {"m1": {"winner": …}, "m2": {"winner": …}}."""
    rows = list(value.values())
    if not rows or not all(isinstance(row, dict) for row in rows) or _holds_objects(value):
        return False
    shared = set(rows[0]).intersection(*rows)
    return any(not isinstance(rows[0][key], NESTED) for key in shared)


def _handed_down(item: dict[str, Any], path: _Path | None = None) -> Record:
    """Return what an object says of the lists in it. `path` is given if it is itself in a list."""
    plain = {key: value for key, value in item.items() if isinstance(value, str)}
    found = {key: value for key, value in plain.items() if key.casefold() in _HANDED_DOWN}
    if path is not None:
        found |= {key: value for key, value in plain.items() if _DATE.fullmatch(value)}
    if path and "name" in plain:  # The name of one of the "leagues" is a league.
        found.setdefault(path[-1].removesuffix("s"), plain["name"])
    return found
