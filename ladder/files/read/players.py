"""Reading a list of players, with or without ratings."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial

from ladder.contact import parse_email, parse_phone
from ladder.errors import LadderError
from ladder.files.official_details import PARSERS, OfficialDetails, if_readable
from ladder.files.read.dates import detect_date_order, parse_day_and_time
from ladder.files.read.formats.sources import open_file
from ladder.files.read.grids import Grid
from ladder.files.read.header_rows import fullest_row, headers_seen
from ladder.files.read.headers import ChosenColumns, find_fields, header_keys, plain_key
from ladder.files.read.layout import Layout
from ladder.files.read.samples import Sample
from ladder.files.read.shapes.detection import lay_out
from ladder.files.read.tables import Table, column_notices, read_titled_table
from ladder.files.read.values import parse_number
from ladder.files.rows import ParsedFile, PlayerLine, ReadOptions, Sheet, Source, TerminalWords
from ladder.messages import Command, Message, Option, Words
from ladder.rating import limits
from ladder.text import clean_name, listed, name_key, quoted

_SYNONYMS = {
    "name": "name player playername fullname names players member nickname spieler spielername",
    "first_name": "firstname givenname forename",
    "last_name": "lastname surname familyname",
    "rating": "rating elo startingrating startrating initialrating initialelo startingelo "
    "currentrating currentelo elorating rtg start",
    "games": "games gamesplayed matches matchesplayed earliergames played",
    "date": "date day",
    "fide_id": "fideid fideno fidenr fidenumber fidecode idnumber idfide fin",
    "federation": "federation fed fidefederation fidefed",
    "title": "title fidetitle tit titel",
    "official_rating": "officialrating fiderating fideelo elofide fidertg rtgi irtg srtng",
    "email": "email emailaddress mail mailaddress youremail youremailaddress contactemail "
    "emailadresse courriel correo",
    "phone": "mobile mobilenumber mobilephone mobileno mob cell cellphone handy phone phonenumber "
    "phoneno telephone telephonenumber tel telno telefon telefono contactnumber",
}
_ADDRESS_OR_NUMBER = re.compile(r"@|^[+(]?[0-9][0-9 ()/-]{7,}$")
_RATING_COLUMN = Option("column", "rating=HEADER")


def read_players(
    source: Source,
    options: ReadOptions,
    timezone: str = "UTC",
    fields: Sequence[str] = (),
    known_fields: Collection[str] = (),
) -> ParsedFile[PlayerLine]:
    """Read the players in a file. With no header, the columns are name, rating and games.

    `timezone` gives a phone number its country. `fields` are the headers of other columns to keep.
    So are `known_fields`, which the club has already, but the file may lack those.
    """
    table = read_titled_table(open_file(source, options), options, _detect, _layout_without_header)
    _drop_other_titles(table)
    kept = _take_own_fields(table, fields, known_fields)
    table.notices += column_notices([table])
    order = detect_date_order(set(table.cells_of("date")), options.date_order)
    ratings, games = table.parse("rating", _parse_rating), table.parse("games", _parse_games)
    days = table.parse("date", lambda cell: parse_day_and_time(cell, order)[0])
    name_parts = zip(*map(table.cells_of, ("first_name", "name", "last_name")), strict=True)
    table.cells["name"] = [" ".join(filter(None, parts)) for parts in name_parts]
    names = table.parse("name", clean_name)
    columns = (table.parse(field, parse) for field, parse in PARSERS.items())
    details = list(map(OfficialDetails._make, zip(*columns, strict=True)))
    contacts = _read_contacts(table, timezone)
    players = [
        PlayerLine(
            *(line, names[row] or "", ratings[row], games[row], days[row], details[row]),
            {field: text for field, texts in contacts.items() if (text := texts[row])},
            {header: cells[row] for header, cells in kept.items()},
        )
        for row, line in enumerate(table.lines)
    ]
    if (
        table.cells.keys().isdisjoint(("rating", "official_rating", "email", "phone"))
        and not kept
        and any(table.header)
        and len(table.header) > 1
    ):
        table.notices.append(
            Message("No column holds ratings.", Words("If one does, pass {}.", _RATING_COLUMN))
        )
    if len(players) > 1 and players[-1].name.casefold() in ("total", "sum", "average", "mean"):
        total = players.pop()
        table.notices.append(f"Passed over the {total.name.lower()} on line {total.line}.")
    bad_lines = table.bad_lines
    players = [player for player in players if player.name and player.line not in bad_lines]
    return ParsedFile(players, problems=table.problems, notices=table.notices)


def _take_own_fields(
    table: Table, headers: Sequence[str], known: Collection[str]
) -> dict[str, list[str]]:
    """Return the cells under each of these headers."""
    columns = {name_key(table.header[column]): column for column in table.unused}
    kept, present = {}, (header for header in known if name_key(header) in columns)
    for header in dict.fromkeys(map(name_key, (*headers, *present))):
        if (column := columns.get(header)) is None:
            spare = listed(quoted(table.header[own]) for own in table.unused if table.header[own])
            raise LadderError(
                f"No column that is left over has the header {quoted(header)}.",
                f"Those are {spare}." if spare else "",
                code="not_found",
                field="fields",
            )
        kept[table.header[column]] = table.unused.pop(column)
    if kept:
        table.notices.append(f"Kept {listed(map(quoted, kept))} as the club's own.")
    return kept


def _read_contacts(table: Table, timezone: str) -> dict[str, list[str | None]]:
    parsers: dict[str, Callable[[str], str | None]] = {
        "email": parse_email,
        "phone": partial(parse_phone, timezone=timezone),
    }
    contacts = {}
    for field, parse in parsers.items():
        known = len(table.problems)
        contacts[field] = table.parse(field, parse)
        if table.problems[known:]:
            remedy = Words("To leave that column out, pass {}", Option("column", f"{field}="))
            what = "mail address" if field == "email" else "phone number"
            table.notices.append(Message(f"Mend or empty each cell that is no {what}.", remedy))
    return contacts


def _drop_other_titles(table: Table) -> None:
    """Ignore a Title or a Federation in which no cell is FIDE's: it holds "Dr", or "England"."""
    for field in ("title", "federation"):
        is_guessed = field in table.cells and field not in table.options.columns
        if is_guessed and not any(
            if_readable(PARSERS[field], cell) for cell in set(table.cells[field])
        ):
            table.remove_field(field)


def _detect(titles: list[str], chosen: ChosenColumns) -> Layout | None:
    """Return the layout, if one of the titles stands for the players' names."""
    keys = header_keys(titles, chosen, _field_of, listed(_SYNONYMS))
    fields = find_fields(keys, _SYNONYMS)
    if {"first_name", "last_name"} <= fields.keys():
        fields.pop("name", None)
    if fields.keys().isdisjoint(("name", "first_name", "last_name")):
        # Teams are the players only in the first column. Further right, they are a player's team.
        first = next((n for n, key in enumerate(keys) if key not in ("", "rank", "pos")), 0)
        if keys[first] not in ("team", "teams", "club"):
            return None
        fields["name"] = first
    ratings = [column for column, key in enumerate(keys) if _field_of(key) == "rating"]
    if "rating" not in fields and len(ratings) > 1:
        either = listed((quoted(titles[column]) for column in ratings), "or")
        raise LadderError(
            Words("Say which is the rating, {}, with {}.", either, _RATING_COLUMN),
            code="unclear_file",
        )
    if ratings:
        fields.setdefault("rating", ratings[0])
    return Layout("player list", fields)


def _field_of(key: str) -> str | None:
    is_rating = key.endswith(("rating", "elo", "grade"))
    return next(iter(find_fields([key], _SYNONYMS)), "rating" if is_rating else None)


def _layout_without_header(rows: list[list[str]]) -> Layout:
    cells = fullest_row(rows)
    if any(map(_ADDRESS_OR_NUMBER.search, cells[1:])):  # The other refusals would quote it.
        raise LadderError(
            "Cannot tell the columns apart. Give the list a first row of headers, such as Name, "
            "E-mail and Mobile.",
            code="unclear_file",
        )
    titles_alone = Grid(Sheet("csv", list), cells, [[] for _ in cells])
    if lay_out(Sample(titles_alone, ReadOptions(), lambda _name: False)):
        raise LadderError(
            "This file holds results, not players.",
            Words("Use {} for it.", Command("import")),
            code="unclear_file",
        )
    if len(cells) > 3 or any(_field_of(plain_key(cell)) for cell in cells[1:]):
        example = Option("column", "name=1"), Option("column", "rating=2")
        raise LadderError(
            f"Cannot find the names. {headers_seen(cells)}",
            TerminalWords(
                "Say which column is which, as in {} {}.",
                *example,
                on_a_page="Say which column is which, with {}.",
            ),
            code="unclear_file",
        )
    fields = ("name", "rating", "games")[: len(cells)]
    return Layout("player list", {field: column for column, field in enumerate(fields)})


def _parse_rating(cell: str) -> float | None:
    if cell.casefold() in ("", "-", "unrated", "n/a"):
        return None
    return limits.RATING.check("A rating", parse_number(cell, may_be_thousands=True))


def _parse_games(cell: str) -> int | None:
    if cell in ("", "-"):
        return None
    games = limits.GAMES.check("The number of games", parse_number(cell, may_be_thousands=True))
    if games % 1:
        raise LadderError(f"{quoted(cell)} is not a whole number of games.", code="bad_number")
    return int(games)
