"""Reading a list of players, with or without ratings."""

from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read.dates import parse_stamp, settle_order
from ladder.files.read.formats.sources import open_sheets
from ladder.files.read.headers import find_fields, header_names, squashed
from ladder.files.read.shapes.finding import by_headers
from ladder.files.read.tables import Heading, column_notices, fullest, headers_seen, read_table
from ladder.files.read.values import parse_number
from ladder.files.rows import PlayerLine, Reading, ReadOptions, Source
from ladder.messages import Command, Message, Option, Words
from ladder.rating import limits
from ladder.text import clean_name, listed, quoted

_SYNONYMS = {
    "name": "name player playername fullname names players member nickname spieler spielername",
    "first_name": "firstname givenname forename",
    "last_name": "lastname surname familyname",
    "rating": "rating elo startingrating startrating initialrating initialelo startingelo "
    "currentrating currentelo elorating rtg start",
    "games": "games gamesplayed matches matchesplayed earliergames played",
    "date": "date day",
}
_RATING_COLUMN = Option("column", "rating=HEADER")


class _Layout(NamedTuple):
    fields: dict[str, int]

    def label(self, field: str) -> str:
        return field.replace("_", " ")


def read_players(source: Source, options: ReadOptions) -> Reading[PlayerLine]:
    """Read the players in a file. With no header, the columns are name, rating and games."""
    table = read_table(open_sheets(source, options), options, [_layout], _headless)
    table.notices += column_notices(table)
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
    if "rating" not in table.columns and any(table.header) and table.header[1:]:
        table.notices.append(
            Message("No column holds ratings.", Words("If one does, pass {}.", _RATING_COLUMN))
        )
    if rows[1:] and rows[-1].name.casefold() in ("total", "sum", "average", "mean"):
        table.notices.append(f"Passed over the {rows[-1].name.lower()} on line {rows.pop().line}.")
    faulty = {problem.line for problem in table.problems}
    sound = [row for row in rows if row.name and row.line not in faulty]
    return Reading(sound, problems=table.problems, notices=table.notices)


def _layout(heading: Heading) -> _Layout | None:
    header, given = heading.cells, heading.given
    for name in given:
        if not _meaning(squashed(name)):
            known = listed(_SYNONYMS)
            raise LadderError(
                Words(
                    "{} knows no field {}. The fields are {}.",
                    Option("column"),
                    quoted(name),
                    known,
                ),
                code="unknown_field",
            )
    names = header_names(header, given, _meaning)
    fields = find_fields(names, _SYNONYMS)
    if {"first_name", "last_name"} <= fields.keys():
        fields.pop("name", None)
    has_names = bool(fields.keys() & {"name", "first_name", "last_name"})
    # Further right, a team is the one that the player belongs to.
    leading = next((at for at, name in enumerate(names) if name not in ("", "rank", "pos")), 0)
    if not has_names and names[leading] in ("team", "teams", "club"):
        fields["name"], has_names = leading, True
    rated = [at for at, name in enumerate(names) if _meaning(name) == "rating"]
    if has_names and "rating" not in fields and rated[1:]:
        choices = listed((quoted(header[at]) for at in rated), "or")
        raise LadderError(
            Words("Say which is the rating, {}, with {}.", choices, _RATING_COLUMN),
            code="unclear_file",
        )
    if "rating" not in fields and rated:
        fields["rating"] = rated[0]
    return _Layout(fields) if has_names else None


def _meaning(name: str) -> str | None:
    is_rating = name.endswith(("rating", "elo", "grade"))
    return next(iter(find_fields([name], _SYNONYMS)), "rating" if is_rating else None)


def _headless(rows: list[list[str]]) -> _Layout:
    cells = fullest(rows)
    if by_headers(Heading(cells, {}, rows[rows.index(cells) + 1 :])):
        raise LadderError(
            "This file holds results, not players.",
            Words("Use {} for it.", Command("import")),
            code="unclear_file",
        )
    if len(cells) > 3 or any(_meaning(squashed(cell)) for cell in cells[1:]):
        raise LadderError(
            f"Cannot find the names. {headers_seen(cells)}",
            Words(
                "Say which column is which, as in {} {}.",
                Option("column", "name=1"),
                Option("column", "rating=2"),
            ),
            code="unclear_file",
        )
    return _Layout(dict(zip(("name", "rating", "games"), range(len(cells)), strict=False)))


def _rating(cell: str) -> float | None:
    if cell.casefold() in ("", "-", "unrated", "n/a"):
        return None
    return limits.RATING.check("A rating", parse_number(cell, may_be_thousands=True))


def _games(cell: str) -> int | None:
    if cell in ("", "-"):
        return None
    games = limits.GAMES.check("The number of games", parse_number(cell, may_be_thousands=True))
    if games % 1:
        raise LadderError(f"{quoted(cell)} is not a whole number of games.", code="bad_number")
    return int(games)
