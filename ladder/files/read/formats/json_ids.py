"""Putting names in place of the ids by which one list of a JSON file points into another."""

import re
from collections.abc import Iterator, Mapping

from ladder.files.read.headers import english_key, field_of, parse_side_header
from ladder.files.read.values import is_name

Record = dict[str, str | None]
"""A row's cells by header."""

NAME_KEY = re.compile("name|tag$|nick|handle|alias", re.IGNORECASE)
ID_ENDING = re.compile(r"[ _-]?(?:ref)?[ _-]?(?:u?u?ids?|refs?)$", re.IGNORECASE)
_PEOPLE = re.compile("player|user|member|people|participant|entrant|team", re.IGNORECASE)
_MOST_LISTS = 50


def names_by_id(records: list[Record]) -> dict[str, str]:
    """Return the names in a list of things that each have an id and a name, or else nothing."""

    def cells(key: str) -> list[str]:
        return [record.get(key) or "" for record in records]

    keys = list(records[0]) if records else []
    ids = (key for key in keys if ID_ENDING.search(key) and len(set(cells(key))) == len(records))
    names = (key for key in keys if NAME_KEY.search(key) or len(keys) <= 3)
    name = next(
        (key for key in names if not ID_ENDING.search(key) and any(map(is_name, cells(key)))), None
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
            header = ID_ENDING.sub("", key)
            header = key if header in keys else header
            for record in records:
                ids = (record.pop(key, None) or "").split(" + ")
                is_known = all(id_ in names for id_ in ids)
                record[header] = " + ".join(map(names.__getitem__, ids)) if is_known else ""
            yield own, key, header


def _values(records: list[Record], key: str) -> set[str]:
    cells = {record.get(key) or "" for record in records}
    return {value for cell in cells for value in cell.split(" + ") if value}


def _pointing_keys(
    columns: dict[str, set[str]], lists: dict[str, dict[str, str]]
) -> dict[str, dict[str, str]]:
    """Return the names for each key that holds ids, going by the key or else by its values."""
    stems = {key: ID_ENDING.sub("", key) for key in columns}
    pointing: dict[str, dict[str, str]] = {}
    unnamed: list[tuple[bool, dict[str, str], list[str]]] = []
    for name, names in lists.items():
        thing = name.rpartition(".")[2].casefold().removesuffix("s")
        fitting = [
            key
            for key, own in columns.items()
            if stems[key] and 2 * len(own & names.keys()) > len(own)
        ]
        titled = [
            key
            for key in fitting
            if thing in key.casefold() and (stems[key] != key or _is_a_side(key))
        ]
        pointing |= dict.fromkeys(titled, names)
        if _PEOPLE.search(name) and titled:
            pointing |= {
                key: names for key in fitting if stems[key] != key and _is_a_side(stems[key])
            }
            unnamed.append((True, names, []))
        elif not titled:
            unnamed.append((bool(_PEOPLE.search(name)), names, fitting))
    _, names, fitting = max(unnamed, key=lambda own: (own[0], len(own[1])), default=(0, {}, []))
    keys = [
        k
        for k in fitting
        if k not in pointing and (_is_a_side(stems[k]) or not field_of(english_key(stems[k])))
    ]
    # Small scores may all be ids by chance, but the sides have more different ones.
    whole = [key for key in keys if columns[key] <= names.keys()]
    most = max((len(columns[key]) for key in whole), default=0)
    widest = [key for key in whole if _is_a_side(key) or len(columns[key]) == most]
    return pointing | dict.fromkeys([key for key in keys if stems[key] != key] or widest, names)


def _is_a_side(header: str) -> bool:
    side = parse_side_header(key := english_key(header))
    return side.role != "score" if side else field_of(key) == "player"
