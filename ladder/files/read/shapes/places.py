"""Places across a row: `1st, 2nd, 3rd`, or `Winner, 2nd, 3rd, Loser`."""

import re
from collections.abc import Callable

from ladder.errors import LadderError
from ladder.files.read import words
from ladder.files.read.cells import filled, is_name, mostly
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.shapes.placings import Match, each_row, placed
from ladder.files.read.shapes.teams import Teams
from ladder.files.read.shapes.vocabulary import common_fields
from ladder.files.read.tables import Heading, Table
from ladder.files.rows import Played
from ladder.files.sides import split_at
from ladder.text import quoted

_LAST = 1000
_PLACES = {word: place for place, each in enumerate(words.ORDINALS, 1) for word in each.split()}
_PLACES |= {"winner": 1, "winners": 1} | dict.fromkeys(words.LAST.split(), _LAST)
_ENDING = "(?:st|nd|rd|th|er|e|eme|o|ste|de)"
_NUMBER = rf"(?:place|rank|position|pos)(\d\d?)|(\d\d?)(?:{_ENDING}(?:place)?|place)"


def _place(name: str, cell: str) -> int | None:
    if found := re.fullmatch(_NUMBER, name):
        return int(found[1] or found[2])
    if re.fullmatch(r"\d\d?[.°]", cell) and name == cell[:-1]:
        return int(name)
    return _PLACES.get(name.removesuffix("name").removesuffix("place"))


def find(heading: Heading, names: list[str], fewest: int) -> Layout | None:
    """Return the layout, if at least so many headers are places with names under them."""
    found = [
        (place, at)
        for at, name in enumerate(names)
        if (place := _place(name, heading.cells[at]))
        and (mostly(is_name, heading.columns[at]) or not filled(heading.columns[at]))
    ]
    places = sorted(place for place, _ in found)
    counted = [place for place in places if place != _LAST]
    is_named = sum(bool(filled(heading.columns[at])) for _, at in found) > 1
    if len(places) < fewest or not is_named or counted != list(range(1, len(counted) + 1)):
        return None
    fields = {f"place{place}": at for place, (_, at) in enumerate(sorted(found), 1)}
    return Layout("places", common_fields(names) | fields)


def read(table: Table[Layout], is_player: Callable[[str], bool]) -> Played:
    """Yield each row's match. "Ann = Bo" in one cell is a tie."""
    columns = [table.columns[field] for field in table.layout.numbered("place")]
    teams = Teams(columns, is_player)

    def match_in(row: int) -> Match:
        found = [
            (place, side)
            for place, cells in enumerate(columns, 1)
            for cell in split_at(cells[row], "=", is_player)
            if (side := teams.side(cell))
        ]
        sides = tuple(side for _, side in found)
        if sides and found[0][0] != 1:
            raise LadderError("Nobody has the first place.", code="bad_sides")
        if len(sides) == 1 and is_player(sides[0][0]):
            raise LadderError(f"{quoted(sides[0][0])} has no opponent.", code="bad_sides")
        # Among pairs it joins a team, but among single players it may as well mark a tie.
        joined = [cells[row] for cells in columns if re.search("[&/]", cells[row])]
        shared = [cell for cell in joined if len(teams.side(cell)) > 1]
        if shared and min(map(len, sides)) == 1:
            raise LadderError(
                f'{quoted(shared[0])} could be a team or a tie. Write "+" or "=".', code="bad_sides"
            )
        return sides, placed([place for place, _ in found], None) if sides[1:] else None

    yield from each_row(table, match_in)
    table.notices += teams.notices()
