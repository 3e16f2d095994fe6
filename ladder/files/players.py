"""Reading a list of players, with or without ratings."""

from collections.abc import Mapping
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.dates import parse_stamp, settle_order
from ladder.files.headers import find_fields, renamed, results_shape, squashed
from ladder.files.rows import PlayerLine, Reading, ReadOptions, Source
from ladder.files.tables import headers_seen, read_table
from ladder.files.values import parse_number
from ladder.rating import limits
from ladder.text import clean_name, listed, quoted

_SYNONYMS = {
    "name": "name player playername fullname names players member team teams club spieler",
    "first_name": "firstname givenname forename",
    "last_name": "lastname surname familyname",
    "rating": "rating elo startingrating startrating initialrating initialelo startingelo "
    "currentrating currentelo elorating rtg start",
    "games": "games gamesplayed matches matchesplayed earliergames played",
    "date": "date day",
}


class _Shape(NamedTuple):
    fields: dict[str, int]

    def label(self, field: str) -> str:
        return field.replace("_", " ")


def read_players(source: Source, options: ReadOptions) -> Reading[PlayerLine]:
    """Read the players in a file. With no header, the columns are name, rating and games."""
    table = read_table(source, options, _shape, _headless)
    order = settle_order(set(table.column("date")), options.date_order)
    ratings, games = table.parsed("rating", _rating), table.parsed("games", _games)
    days = table.parsed("date", lambda cell: parse_stamp(cell, order)[0])
    parts = zip(*map(table.column, ("first_name", "name", "last_name")), strict=True)
    table.columns["name"] = [" ".join(filter(None, each)) for each in parts]
    names = table.parsed("name", clean_name)
    rows = [
        PlayerLine(line, names[row] or "", ratings[row], games[row], days[row])
        for row, line in enumerate(table.lines)
    ]
    return Reading(
        [row for row in rows if row.name], problems=table.problems, notices=table.notices
    )


def _shape(header: list[str], given: Mapping[int, str]) -> _Shape | None:
    for name in given.values():
        if not find_fields([squashed(name)], _SYNONYMS):
            known = listed(_SYNONYMS)
            raise LadderError(f"--column knows no field {quoted(name)}. The fields are {known}.")
    fields = find_fields(renamed(header, given, _SYNONYMS), _SYNONYMS)
    if {"first_name", "last_name"} <= fields.keys():
        fields.pop("name", None)
    return _Shape(fields) if fields.keys() & {"name", "first_name", "last_name"} else None


def _headless(cells: list[str]) -> _Shape:
    if results_shape(cells, {}):
        raise LadderError("This file holds results, not players. Use `ladder import` for it.")
    if len(cells) > 3:
        raise LadderError(
            f"Cannot find the names. {headers_seen(cells)} Say which column is which, as in "
            "--column name=1 --column rating=2."
        )
    return _Shape(dict(zip(("name", "rating", "games"), range(len(cells)), strict=False)))


def _rating(cell: str) -> float | None:
    if cell.casefold() in ("", "-", "unrated", "n/a"):
        return None
    return limits.RATING.check("A rating", parse_number(cell, may_be_thousands=True))


def _games(cell: str) -> int | None:
    if cell in ("", "-"):
        return None
    games = limits.GAMES.check("The number of games", parse_number(cell, may_be_thousands=True))
    if games % 1:
        raise LadderError(f"{quoted(cell)} is not a whole number of games.")
    return int(games)
