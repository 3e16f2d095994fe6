"""Putting names in place of the ids by which one list of a JSON file points into another."""

import re
from collections.abc import Iterator, Mapping

from ladder.files.read.headers import english_key, field_of, parse_side_header
from ladder.files.read.values import is_name

Record = dict[str, str | None]
"""A row's cells by header."""

NAME_KEY = re.compile("name|tag$|nick|handle|alias", re.IGNORECASE)
_ID_ENDING = re.compile(r"[ _-]?(?:ref)?[ _-]?(?:u?u?ids?|refs?)$", re.IGNORECASE)
_MOST_LISTS = 50


def names_by_id(records: list[Record]) -> dict[str, str]:
    """Return the names in a list of things that each have an id and a name, or else nothing."""

    def cells(key: str) -> list[str]:
        return [record.get(key) or "" for record in records]

    keys = list(records[0]) if records else []
    ids = (key for key in keys if _ID_ENDING.search(key) and len(set(cells(key))) == len(records))
    names = (key for key in keys if NAME_KEY.search(key) or len(keys) == 2)
    name = next(
        (key for key in names if not _ID_ENDING.search(key) and any(map(is_name, cells(key)))), None
    )
    return (
        {id_: own for key in ids for id_, own in zip(cells(key), cells(name), strict=True)}
        if name
        else {}
    )


def replace_ids(lists: Mapping[str, list[Record]]) -> Iterator[tuple[str, str, str]]:
    """Put names for ids in each list. Yield its name, and each such column's old and new header."""
    if not 1 < len(lists) <= _MOST_LISTS:
        return
    named = {name: names for name, records in lists.items() if (names := names_by_id(records))}
    for own, records in lists.items() if named else ():
        keys = dict.fromkeys(key for record in records for key in record)
        columns = {key: _values(records, key) for key in keys}
        for other, names in named.items():
            # A list that has the names already needs none, and its numbers may be anything.
            if other == own or any(
                not values.isdisjoint(names.values()) for values in columns.values()
            ):
                continue
            for key in _pointing_keys(other, names, columns):
                header = _ID_ENDING.sub("", key)
                header = key if header in keys or not header else header
                for record in records:
                    ids = (record.pop(key, None) or "").split(" + ")
                    record[header] = " + ".join(names.get(id_, "?") for id_ in ids if id_)
                del columns[key]
                yield own, key, header


def _values(records: list[Record], key: str) -> set[str]:
    cells = {record.get(key) or "" for record in records}
    return {value for cell in cells for value in cell.split(" + ") if value}


def _pointing_keys(
    list_name: str, names: dict[str, str], columns: dict[str, set[str]]
) -> list[str]:
    """Return the keys that hold a list's ids: those named after it, or else any that fit."""
    thing = list_name.rpartition(".")[2].removesuffix("s").casefold()
    fitting = {
        key: _ID_ENDING.sub("", key)
        for key, values in columns.items()
        if 2 * len(values & names.keys()) > len(values)
    }
    titled = [key for key, stem in fitting.items() if thing in stem.casefold() and stem != key]
    are_players = bool(titled) and parse_side_header(f"{english_key(thing)}1") is not None
    return titled + [
        key
        for key, stem in fitting.items()
        if stem
        and key not in titled
        and columns[key] <= names.keys()
        and (are_players or not titled)
        if _may_be_players(stem, has_id_ending=stem != key, is_sure=not titled)
    ]


def _may_be_players(stem: str, has_id_ending: bool, is_sure: bool) -> bool:
    if side := parse_side_header(key := english_key(stem)):
        return side.role != "score"
    return field_of(key) == "player" or (is_sure and has_id_ending and not field_of(key))
