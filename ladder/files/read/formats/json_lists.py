"""The lists in a JSON file, each as a sheet.

The search for a header then finds which sheet holds the results, as it does in a workbook. So a
list of players is reported as left out, and a file with two lists of results needs `--sheet`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, TypeGuard

from ladder.errors import LadderError
from ladder.files.read.formats import limits
from ladder.files.read.formats.json_ids import ID_ENDING, NAME_KEY, Record, replace_ids
from ladder.files.read.headers import english_key, field_of
from ladder.files.rows import NumberedRow, Sheet
from ladder.files.sides import IsPlayer
from ladder.text import listed, name_key, quoted

_Path = tuple[str, ...]

_DATE = re.compile(r"\d{4}[-./]\d\d?[-./]\d\d?(?:[T ].*)?|\d\d?[-./]\d\d?[-./]\d{4}")
_OPENING = re.compile(r"(?:\s*(?:```|//|#).*\n)+")
_INHERITED_KEYS = {"date", "time", "season", "league", "round"}
Json: TypeAlias = "str | bool | list[Json] | dict[str, Json] | None"
"""A parsed value. Numbers are kept as the text that the file has."""
_NESTED = (dict, list)

_CELL_TYPES = {str, type(None)}
SCORE_KEY = re.compile(r"score|result|goals|points|\b(?:sets?|games?|ft|ht)\b", re.IGNORECASE)
_NUMBER = re.compile(r"-?[0-9.]+")


def looks_like_json(start: str) -> bool:
    """Whether a file that starts with this text is JSON."""
    return bool(re.match(r'\[\s*[{\[\]]|\{\s*"', _strip_fence(start).lstrip()))


def _strip_fence(text: str) -> str:
    """Take off the code fence or opening comment that pasted JSON may have, and keep its lines."""
    opening = _OPENING.match(text)
    if opening is None:
        return text
    return "\n" * opening[0].count("\n") + text[opening.end() :].rstrip().removesuffix("```")


def json_sheets(text: str, wanted: str | None, is_player: IsPlayer) -> list[Sheet]:
    """Return each list as a sheet, or the one that is wanted. A file's only list has no name."""
    finder = _ListFinder(len(text) + limits.NEARLY_EMPTY_SHEET_CELLS)
    try:
        document = json.loads(
            _strip_fence(text), parse_int=str, parse_float=str, object_pairs_hook=_make_object
        )
        finder.search(document, (), {})
        if isinstance(document, dict) and not finder.lists:
            finder.add([document], (), {})
    except (ValueError, RecursionError) as error:
        raise LadderError(f"The file is not valid JSON: {error}.", code="unreadable_file") from None
    lists = {
        f"{name} ({number})" if number > 1 else name: merged
        for name, alike in finder.lists.items()
        for number, merged in enumerate(alike, 1)
    }
    for name, old, new in replace_ids(
        {name: rows.records for name, rows in lists.items()}, is_player
    ):
        lists[name].rename(old, new)
    if wanted is None:
        return [rows.sheet(name if len(lists) > 1 else None) for name, rows in lists.items()]
    for name, rows in lists.items():
        if name_key(name) == name_key(wanted):
            return [rows.sheet(name)]
    known = listed(map(quoted, lists), most=20) or "none"
    raise LadderError(f"There is no list {quoted(wanted)}. The file has {known}.", code="not_found")


def _make_object(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    """Refuse a repeated key, of which the library would keep only the last value."""
    item = dict(pairs)
    if len(item) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise LadderError(
            f"The key {quoted(key)} comes twice in one object, so one of its values would be "
            "lost. Rename one, or take it out.",
            code="repeated",
        )
    return item


@dataclass
class _List:
    """The rows of one sheet, gathered from JSON lists that have much the same keys."""

    keys: dict[str, None] = field(default_factory=dict)
    outer_keys: dict[str, None] = field(default_factory=dict)
    """The keys that come from the row which holds the list, in case that row is a match."""
    records: list[Record] = field(default_factory=list)
    grid: list[list[str]] = field(default_factory=list)
    """Used in place of `records` for a list of lists."""

    def is_like(self, keys: dict[str, None]) -> bool:
        return 2 * len(self.keys.keys() & keys) > min(len(self.keys), len(keys))

    def rename(self, old: str, new: str) -> None:
        self.keys, self.outer_keys = (
            {new if key == old else key: None for key in keys}
            for keys in (self.keys, self.outer_keys)
        )

    def sheet(self, name: str | None) -> Sheet:
        keys = list(self.keys | self.outer_keys)

        def rows() -> Iterator[NumberedRow]:
            yield from enumerate(self.grid or [keys], 1)
            # `export` writes "[" and then an object on each line.
            for line, record in enumerate(self.records, 2):
                yield line, [record.get(key) or "" for key in keys]

        return Sheet("json", rows, name, len(self.keys) if self.outer_keys else None)


class _ListFinder:
    """Gathers lists. Those whose paths differ only by a number, as week1 and week2 do, are one.

    `inherited` holds the cells that the enclosing objects give to each row, such as a date.
    """

    def __init__(self, most_cells: int) -> None:
        """A small file can make a huge table, since a row repeats the one that holds it."""
        self.lists: dict[str, list[_List]] = {}
        self._outer_rows, self._cells, self._most_cells = 0, 0, most_cells

    def search(self, value: Json, path: _Path, inherited: Record) -> None:
        """Find the lists in a value that is not itself a row."""
        if isinstance(value, list):
            self._search_list([item for item in value if item is not None], path, inherited)
        elif isinstance(value, dict) and _is_keyed_list(value):
            rows = [
                {
                    **_date_in_key(key),
                    **row,
                    **({"id": key} if _name_in(row) and "id" not in row else {}),
                }
                for key, row in value.items()
                if isinstance(row, dict)
            ]
            self.add(rows, path, inherited)
        elif isinstance(value, dict) and path and _is_lone_row(value):
            self.add([value], path, inherited)
        elif isinstance(value, dict):
            inherited = inherited | _cells_to_inherit(value)
            for key, child in value.items():
                self.search(child, (*path, key), inherited | _date_in_key(key))

    def _search_list(self, items: Sequence[Json], path: _Path, inherited: Record) -> None:
        if any(isinstance(item, dict) for item in items):
            self.add(items, path, inherited)
        elif any(map(_holds_objects, items)):
            for item in items:
                self.search(item, path, inherited)
        elif items:
            rows = (item if isinstance(item, list) else [item] for item in items)
            grid = [[_cell_text("", cell) for cell in row] for row in rows]
            self.lists.setdefault(_list_name(path), []).append(_List(grid=grid))

    def add(
        self, items: Sequence[Json], path: _Path, inherited: Record, outer: Record | None = None
    ) -> None:
        """Take a list of objects as rows, and search them for lists of their own.

        `outer` is the row that holds the list. These may be its players, so a number unites them.
        """
        objects = [_unwrapped(item) for item in items if isinstance(item, dict)]
        if len(objects) < len(items):
            raise LadderError(
                f"The list {quoted(_list_name(path))} mixes objects with other values. "
                "Write each of its entries as an object, in { and }.",
                code="unreadable_file",
            )
        records = [flatten(item) for item in objects]
        keys = {key: None for record in records for key in record}
        lists = self.lists.setdefault(_list_name(path), [])
        if (target := next((other for other in lists if other.is_like(keys)), None)) is None:
            if len(lists) == limits.COLUMNS:
                raise limits.too_large("The number of unlike lists", f"{limits.COLUMNS:,}")
            lists.append(target := _List())
        own = {key.casefold() for key in keys}
        extra = {key: value for key, value in inherited.items() if key.casefold() not in own}
        target.keys |= keys | dict.fromkeys(extra)
        if outer is not None:
            self._outer_rows += 1
            is_numbered = any(field_of(english_key(key)) == "match" for key in keys if key != "id")
            outer = outer | {"table" if is_numbered else "match": str(self._outer_rows)}
            outer = {key: value for key, value in outer.items() if key.casefold() not in own}
            target.outer_keys |= dict.fromkeys(outer)
            extra = outer | extra
        if (width := len(target.keys) + len(target.outer_keys)) > limits.COLUMNS:
            raise limits.too_large("The number of keys", f"{limits.COLUMNS:,} columns")
        self._cells += len(records) * width
        if self._cells > self._most_cells:
            raise limits.too_large("The table in this file", f"{self._most_cells:,} cells")
        target.records += [record | extra for record in records] if extra else records
        for item, record in zip(objects, records, strict=True):
            if item is not record:  # Otherwise nothing is nested in it.
                self._search_row(item, path, inherited | _cells_to_inherit(item, path), record)

    def _search_row(
        self, item: dict[str, Json], path: _Path, inherited: Record, row: Record
    ) -> None:
        for key, value in item.items():
            if isinstance(value, dict):
                self._search_row(value, (*path, key), inherited, row)
            elif isinstance(value, list) and _holds_objects(value) and not _is_team(value):
                dated, items = inherited | _date_in_key(key), [i for i in value if i is not None]
                if any(isinstance(entry, dict) for entry in items):
                    outer = {
                        header: cell for header, cell in row.items() if header not in (key, "id")
                    }
                    self.add(items, (*path, key), dated, outer)
                else:
                    self.search(value, (*path, key), dated)


def _unwrapped(item: dict[str, Json]) -> dict[str, Json]:
    """Return the object in {"match": {…}}, or any other as it is."""
    inner = next(iter(item.values())) if len(item) == 1 else None
    return inner if isinstance(inner, dict) and len(inner) > 1 else item


def _list_name(path: _Path) -> str:
    return re.sub(r"\d+", "N", ".".join(path)) or "top"


def _date_in_key(key: str) -> Record:
    return {"date": key} if _DATE.fullmatch(key) else {}


def _holds_objects(value: Json) -> bool:
    """Whether there is a list of objects anywhere in a value."""
    if isinstance(value, list):
        return any(isinstance(item, dict) or _holds_objects(item) for item in value)
    return isinstance(value, dict) and any(map(_holds_objects, value.values()))


def _is_lone_row(value: dict[str, Json]) -> bool:
    """Whether an object may be one match beside the lists, such as a "final"."""
    is_plain = any(not isinstance(item, _NESTED) for item in value.values())
    return len(value) > 1 and is_plain and not _holds_objects(value)


def _is_keyed_list(value: dict[str, Json]) -> bool:
    """Whether an object holds rows by their ids: {"m1": {"winner": …}, "m2": {"winner": …}}."""
    rows = [row for row in value.values() if isinstance(row, dict)]
    if not rows or len(rows) < len(value) or _holds_objects(value):
        return False
    shared = set(rows[0]).intersection(*rows)
    return any(not isinstance(rows[0][key], _NESTED) for key in shared)


def _cells_to_inherit(item: dict[str, Json], path: _Path | None = None) -> Record:
    """Return the cells that an object gives its nested rows. It has a `path` if it is a row."""
    plain = {key: value for key, value in item.items() if isinstance(value, str)}
    cells: Record = {key: text for key, text in plain.items() if key.casefold() in _INHERITED_KEYS}
    if path is not None:
        cells |= {key: text for key, text in plain.items() if _DATE.fullmatch(text)}
    if path and "name" in plain:  # The name of one of the "leagues" is a league.
        cells.setdefault(path[-1].removesuffix("s"), plain["name"])
    return cells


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
            yield header, _cell_text(header, value)


def _is_team(value: Json) -> bool:
    """Whether a value is a list of objects that only name players."""
    return isinstance(value, list) and all(
        isinstance(item, dict) and _name_in(item) and len(item.keys() - {"id"}) == 1
        for item in value
    )


def _name_in(item: dict[str, Json]) -> Json:
    return item.get("name") or next((item[key] for key in item if NAME_KEY.search(key)), None)


def _cell_text(header: str, value: Json) -> str:
    """Write a value as a person would in a cell: a team as "Ann + Bo", a score as "3-1"."""
    if isinstance(value, dict):
        return _cell_text(header, _name_in(value))
    if not isinstance(value, list):
        return "" if value is None else str(value)
    parts = [_cell_text(header, item) for item in value]
    if not any(parts):
        return ""
    is_pair = len(parts) == 2 and all(map(_NUMBER.fullmatch, parts))
    may_be_ids = ID_ENDING.search(header) or field_of(english_key(header))
    if SCORE_KEY.search(header) or (is_pair and not may_be_ids):
        return ("-" if all(map(_NUMBER.fullmatch, parts)) else " ").join(parts)
    return " + ".join(filter(None, parts))
