"""Reading a sheet of matches between squads, which has a row for each rubber."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from ladder.files.read.dates import detect_date_order, parse_day_and_time
from ladder.files.read.formats.sources import open_file
from ladder.files.read.header_rows import fullest_row, headers_seen
from ladder.files.read.headers import ChosenColumns, english_key, find_fields, header_keys
from ladder.files.read.layout import Layout
from ladder.files.read.tables import Table, column_notices, read_titled_table
from ladder.files.read.values import fill_down, is_score, mostly, without_exponents
from ladder.files.read.vocabulary import COMMON_HEADERS
from ladder.files.rows import NoResultsError, ParsedFile, ReadOptions, Source
from ladder.text import listed


def _for_each_side(field: str, keys: str) -> dict[str, str]:
    """Return the headers of a field for the two sides. In `keys`, N stands for a side."""
    return {
        f"{field}{side}": " ".join(key.replace("N", word) for key in keys.split() for word in words)
        for side, words in ((1, ("1", "home", "a")), (2, ("2", "away", "b")))
    }


_SYNONYMS = {
    "date": COMMON_HEADERS["date"],
    "fixture": "fixture",
    **_for_each_side("squad", "squadN Nsquad teamN Nteam sideN Nside"),
    **_for_each_side("player", "playerN Nplayer Nplayers playersN Nplayer1 Nname"),
    **_for_each_side("partner", "partnerN Npartner Nplayer2"),
    **_for_each_side("score", "scoreN Nscore Nframes Nlegs Ngames Nsets Npoints Ngoals Nracks"),
    "side1": "home",
    "side2": "away visitor visitors",
    "score": "score scores games frames legs sets",
    "winner": "winner result outcome",
    "loser": "loser",
}


class RubberLine(NamedTuple):
    """A row. Names are as they are written, and are empty where the row has none."""

    line: int
    day: date | None
    fixture: str
    squads: tuple[str, str]
    sides: tuple[str, str]
    """With the home side first, or under Winner and Loser the winner."""
    is_winner_first: bool
    score: str
    """In the order of the sides."""
    winner: str

    @property
    def is_fixture(self) -> bool:
        """Whether it only says that two squads are to meet."""
        return not (self.score or self.winner or any(self.sides))


def read_rubbers(
    source: Source, options: ReadOptions, is_squad: Callable[[str], bool]
) -> ParsedFile[RubberLine]:
    """Read the rows of a sheet of rubbers, in their order."""
    table = read_titled_table(open_file(source, options), options, _detect, _refuse)
    _settle_plain_sides(table, is_squad)
    fields = table.layout.fields
    order = detect_date_order(set(table.cells_of("date")), options.date_order, None)
    # A match's day and squads are often written on its first row alone.
    for field in fields.keys() & {"date", "squad1", "squad2"}:
        table.cells[field] = fill_down(table.cells[field])
    for field in fields.keys() & {"score1", "score2"}:
        table.cells[field] = without_exponents(table.cells[field])
    stamps = table.parse("date", lambda cell: parse_day_and_time(cell, order))
    is_winner_first = "loser" in fields and "player1" not in fields
    rows = []
    for row, line in enumerate(table.lines):
        cells = defaultdict(str, {field: column[row] for field, column in table.cells.items()})
        first, second = (
            " + ".join(filter(None, (cells[f"player{n}"], cells[f"partner{n}"]))) for n in "12"
        )
        totals = [cells[f"score{n}"].removesuffix(".0") for n in "12"]
        score = "-".join(totals) if any(totals) else cells["score"]
        sides, winner = (first, second), cells["winner"]
        if is_winner_first:
            sides, winner = (winner, cells["loser"]), ""
        elif not score and is_score(winner):
            score, winner = winner, ""
        day, squads = (stamps[row] or (None,))[0], (cells["squad1"], cells["squad2"])
        rows.append(
            RubberLine(line, day, cells["fixture"], squads, sides, is_winner_first, score, winner)
        )
    return ParsedFile(
        rows, problems=table.problems, notices=[*table.notices, *column_notices([table])]
    )


def _settle_plain_sides(table: Table, is_squad: Callable[[str], bool]) -> None:
    """Take the columns headed only Home and Away as squads or as players, by their cells."""
    fields = table.layout.fields
    names = [cell for field in ("side1", "side2") for cell in table.cells.get(field, ())]
    role = "squad" if "player1" in fields or mostly(is_squad, dict.fromkeys(names)) else "player"
    for side in "12":
        if (column := fields.get(f"side{side}")) is not None:
            table.remove_field(f"side{side}")
            if f"{role}{side}" not in fields:
                table.add_field(f"{role}{side}", column)


def _field_of(key: str) -> str | None:
    return next(iter(find_fields([key], _SYNONYMS)), None)


def _detect(titles: list[str], chosen: ChosenColumns) -> Layout | None:
    known = listed(field for field in _SYNONYMS if not field.startswith("side"))
    keys = header_keys(titles, chosen, _field_of, known, english_key)
    fields = find_fields(keys, _SYNONYMS)
    pairs = [{f"{role}1", f"{role}2"} for role in ("squad", "player", "side")] + [
        {"winner", "loser"}
    ]
    has_result = {"score", "winner"} & fields.keys() or {"score1", "score2"} <= fields.keys()
    return (
        Layout("two sides", fields)
        if has_result and any(pair <= fields.keys() for pair in pairs)
        else None
    )


def _refuse(rows: list[list[str]]) -> Layout:
    raise NoResultsError(
        "A sheet of rubbers needs headers such as Date, Home team, Away team, Home player, Away "
        f"player, and Score or Winner. {headers_seen(fullest_row(rows))}"
    )
