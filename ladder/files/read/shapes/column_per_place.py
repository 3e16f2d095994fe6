"""A column for each place: `1st, 2nd, 3rd`, or `Winner, 2nd, 3rd, Loser`."""

import re

from ladder.errors import LadderError
from ladder.files.read.headers import find_fields
from ladder.files.read.layout import Layout
from ladder.files.read.samples import Sample
from ladder.files.read.shapes.multiplayer import RowMatch, read_row_per_match, result_from
from ladder.files.read.shapes.teams import TeamSplitter
from ladder.files.read.shapes.two_sides import side_columns
from ladder.files.read.tables import Table, TableMatches
from ladder.files.read.vocabulary import COMMON_HEADERS, LAST_PLACE, PLACES
from ladder.files.sides import split_names
from ladder.text import quoted

_ORDINAL_SUFFIX = "(?:st|nd|rd|th|er|e|eme|o|ste|de)"
_NUMBERED = rf"(?:place|rank|position|pos)(\d\d?)|(\d\d?)(?:{_ORDINAL_SUFFIX}(?:place)?|place)"


def detect(sample: Sample) -> Layout | None:
    """Return the layout, if the titles are places with names under them."""
    # "1.Rd" over "12w1" is a wall chart's round, but "1st" over "W2" is a team's place.
    kinds = {"name", "code", "text", "empty"} | ({"round"} if "1st" in sample.keys else set())
    places = sorted(
        (place, column.index)
        for column, key in zip(sample.columns, sample.keys, strict=True)
        if (place := place_of(key, column.title)) and column.kind in kinds
    )
    numbers = [place for place, _ in places if place != LAST_PLACE]
    has_names = sum(bool(sample.columns[column].filled) for _, column in places) > 1
    if not has_names or numbers != list(range(1, len(numbers) + 1)):
        return None
    # Winner and Loser are two sides, and First name and Last name are one person.
    is_a_name = any(sample.keys[column].startswith("first") for _, column in places)
    if len(places) == 2 and (
        is_a_name or ((sides := side_columns.detect(sample)) and sides.has_results)
    ):
        return None
    fields = {f"place{n}": column for n, (_, column) in enumerate(places, 1)}
    return Layout("column per place", find_fields(sample.keys, COMMON_HEADERS) | fields)


def place_of(key: str, title: str) -> int | None:
    """Return the place that a title such as "2nd" stands for."""
    if digits := re.fullmatch(_NUMBERED, key):
        return int(digits[1] or digits[2])
    if re.fullmatch(r"\d\d?[.°]", title) and key == title[:-1]:
        return int(key)
    return PLACES.get(key.removesuffix("name").removesuffix("place"))


def read(table: Table) -> TableMatches:
    """Yield each row's match. "Ann = Bo" in one cell is a tie."""
    columns = table.numbered_cells("place")
    teams = TeamSplitter(columns, table.is_player)

    def read_row(row: int) -> RowMatch:
        finishers = [
            (place, side)
            for place, cells in enumerate(columns, 1)
            for cell in split_names(cells[row], "=", table.is_player)
            if (side := teams.side(cell))
        ]
        places, sides = [place for place, _ in finishers], tuple(side for _, side in finishers)
        if sides and places[0] != 1:
            raise LadderError("Nobody has the first place.", code="bad_sides")
        if len(sides) == 1 and table.is_player(sides[0][0]):
            raise LadderError(f"{quoted(sides[0][0])} has no opponent.", code="bad_sides")
        # Among pairs "&" joins a team, but among single players it may as well mark a tie.
        joined = [cells[row] for cells in columns if re.search("[&/]", cells[row])]
        pairs = [cell for cell in joined if len(teams.side(cell)) > 1]
        if pairs and min(map(len, sides)) == 1:
            raise LadderError(
                f'{quoted(pairs[0])} could be a team or a tie. Write "+" or "=".', code="bad_sides"
            )
        return sides, result_from(table.layout, places) if len(sides) > 1 else None

    yield from read_row_per_match(table, read_row)
    table.notices += teams.notices()
