"""Putting names in place of the ids by which one list of a JSON file points into another."""

import re
from collections.abc import Iterator, Mapping

from ladder.files.read.headers import english_key, field_of, parse_side_header
from ladder.files.read.values import is_name

Record = dict[str, str | None]
"""A row's cells by header."""

NAME_KEY = re.compile("name|tag$|nick|handle|alias", re.IGNORECASE)
_ID_ENDING = re.compile(r"[ _-]?(?:ref)?[ _-]?(?:u?u?ids?|refs?)$", re.IGNORECASE)
_PEOPLE = re.compile("player|user|member|people|participant|entrant|team", re.IGNORECASE)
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
        # A list that has some names already needs no ids for them, and its numbers may be anything.
        others = {
            other: names
            for other, names in named.items()
            if other != own
            and all(values.isdisjoint(names.values()) for values in columns.values())
        }
        for key, names in _pointing_keys(columns, others).items():
            header = _ID_ENDING.sub("", key)
            header = key if header in keys else header
            for record in records:
                ids = (record.pop(key, None) or "").split(" + ")
                record[header] = " + ".join(names.get(id_, "?") for id_ in ids if id_)
            yield own, key, header


def _values(records: list[Record], key: str) -> set[str]:
    cells = {record.get(key) or "" for record in records}
    return {value for cell in cells for value in cell.split(" + ") if value}


def _pointing_keys(
    columns: dict[str, set[str]], lists: dict[str, dict[str, str]]
) -> dict[str, dict[str, str]]:
    """Return the names for each key whose values are ids in another list."""
    pointing, unnamed = {}, {}
    for key, values in columns.items():
        stem = _ID_ENDING.sub("", key).casefold()
        fitting = {
            name: names
            for name, names in lists.items()
            if 2 * len(values & names.keys()) > len(values)
        }
        titled = [
            name for name in fitting if name.rpartition(".")[2].casefold().removesuffix("s") in stem
        ]
        whole = [names for names in fitting.values() if values <= names.keys()]
        side = parse_side_header(english_key(stem))
        is_player = side.role != "score" if side else field_of(english_key(stem)) == "player"
        if titled and (is_player or stem != key.casefold()):
            pointing[key] = fitting[titled[0]]
        elif (
            is_player
            and len(people := [n for n in fitting if _PEOPLE.search(n)] or [*fitting]) == 1
        ):
            pointing[key] = fitting[people[0]]
        elif (
            stem and len(whole) == 1 and stem != key.casefold() and not field_of(english_key(stem))
        ):
            unnamed[key] = whole[0]
    return pointing or unnamed
