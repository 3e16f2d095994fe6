"""Putting names in place of the ids by which one list of a JSON file points into another."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read.headers import english_key, field_of, parse_side_header
from ladder.files.read.values import is_name, mostly
from ladder.files.sides import IsPlayer
from ladder.text import quoted

Record = dict[str, str | None]
"""A row's cells by header."""
_Values = dict[str, set[str]]
"""The different values under each key of a list."""

NAME_KEY = re.compile("name|tag$|nick|handle|alias", re.IGNORECASE)
ID_ENDING = re.compile(r"[ _-]?(?:ref)?[ _-]?(?:u?u?ids?|refs?)$", re.IGNORECASE)
_PEOPLE = re.compile("player|user|member|people|participant|entrant|team", re.IGNORECASE)
_NAME_KEYS = (
    *("name", "fullname", "displayname", "playername", "firstname lastname", "firstname surname"),
    *("gamertag", "username", "nickname"),
)
_MOST_LISTS = 50


class _Lookup(NamedTuple):
    """A list of things that each have an id and a name."""

    list_name: str
    names: dict[str, str]

    @property
    def holds_people(self) -> bool:
        return bool(_PEOPLE.search(self.list_name))


def replace_ids(
    lists: Mapping[str, list[Record]], is_player: IsPlayer
) -> Iterator[tuple[str, str, str]]:
    """Put names for ids in each list. Yield its name, and each such column's old and new header."""
    lookups = [
        _Lookup(list_name, names)
        for list_name, records in (lists.items() if 1 < len(lists) <= _MOST_LISTS else ())
        # A club whose players are called by their ids has imported the file so before.
        if (names := _names_by_id(records)) and not all(map(is_player, list(names)[:2]))
    ]
    for list_name, records in lists.items() if lookups else ():
        keys = dict.fromkeys(key for record in records for key in record)
        values = {key: _values(records, key) for key in keys}
        everything = set().union(*values.values())
        # A list that has some names already needs no ids for them, and its numbers may be anything.
        others = [lookup for lookup in lookups if everything.isdisjoint(lookup.names.values())]
        pointing = _pointing_keys(values, others)
        for key, lookup in pointing.items():
            stem = ID_ENDING.sub("", key)
            if lookup.holds_people or _is_a_side(stem):
                used = (values[other] for other in pointing if pointing[other] is lookup)
                _check_no_namesakes(lookup, set().union(*used))
            header = key if stem in keys else stem
            for record in records:
                team = [
                    lookup.names.get(id_, "") for id_ in (record.pop(key, "") or "").split(" + ")
                ]
                record[header] = " + ".join(team) if all(team) else ""
            yield list_name, key, header


def _names_by_id(records: list[Record]) -> dict[str, str]:
    """Return a list's names by their ids, or nothing if it lacks either."""

    def cells(key: str) -> list[str]:
        return [record.get(key) or "" for record in records]

    keys = {re.sub("[^a-z]", "", key.lower()) or key: key for key in records[0]} if records else {}
    ids = [key for key in keys.values() if ID_ENDING.search(key)]
    if not ids or len(set(cells(id_key := keys.get("id", ids[0])))) < len(records):
        return {}
    usual = [[keys.get(part, "") for part in parts.split()] for parts in _NAME_KEYS]
    others = [[key] for key in keys.values() if NAME_KEY.search(key) or len(keys) <= 3]
    for parts in (parts for parts in (*usual, *others) if all(parts) and parts[0] not in ids):
        names = [" ".join(row).strip() for row in zip(*map(cells, parts), strict=True)]
        if mostly(is_name, names):
            return dict(zip(cells(id_key), names, strict=True))
    return {}


def _values(records: list[Record], key: str) -> set[str]:
    cells = {record.get(key) or "" for record in records}
    return {value for cell in cells for value in cell.split(" + ") if value}


def _pointing_keys(values: _Values, lookups: list[_Lookup]) -> dict[str, _Lookup]:
    """Return the list that each key of ids points to: the one that it names, or else the people."""
    pointing = {
        key: lookup
        for lookup in lookups
        for key in _fitting_keys(values, lookup)
        if lookup.list_name.rpartition(".")[2].casefold().removesuffix("s") in key.casefold()
        if ID_ENDING.search(key) or _is_a_side(key)
    }
    unclaimed = [
        lookup for lookup in lookups if lookup.holds_people or lookup not in pointing.values()
    ]
    sides = (key for key in values if _is_a_side(key) and not ID_ENDING.search(key))
    all_ids = {id_ for lookup in lookups for id_ in lookup.names}
    has_sides = any(mostly(is_name, values[key] - all_ids) for key in sides)
    if not unclaimed or has_sides:
        return pointing
    people = max(unclaimed, key=lambda lookup: (lookup.holds_people, len(lookup.names)))
    stems = {
        key: ID_ENDING.sub("", key) for key in _fitting_keys(values, people) if key not in pointing
    }
    keys = [key for key, stem in stems.items() if _is_a_side(stem)]
    if people not in pointing.values():
        keys += [key for key, stem in stems.items() if not field_of(english_key(stem))]
    # Small scores may all be ids by chance, but the sides have more different ones.
    whole = [key for key in keys if values[key] <= people.names.keys()]
    most = max((len(values[key]) for key in whole), default=0)
    likely = [key for key in whole if _is_a_side(key) or len(values[key]) == most]
    return pointing | dict.fromkeys([key for key in keys if stems[key] != key] or likely, people)


def _fitting_keys(values: _Values, lookup: _Lookup) -> list[str]:
    """Return the keys most of whose values are ids in a list, other than a row's own id."""
    return [
        key
        for key, cells in values.items()
        if ID_ENDING.sub("", key) and 2 * len(cells & lookup.names.keys()) > len(cells)
    ]


def _is_a_side(header: str) -> bool:
    side = parse_side_header(key := english_key(header))
    return side.role != "score" if side else field_of(key) == "player"


def _check_no_namesakes(lookup: _Lookup, ids: set[str]) -> None:
    uses = Counter(filter(None, map(lookup.names.get, ids)))
    for name in (name for name, count in uses.items() if count > 1):
        raise LadderError(
            f"Two entries of the list {quoted(lookup.list_name)} are called {quoted(name)}, so "
            "they would become one player. Rename one.",
            code="repeated",
        )
