"""Which shape a row of headers adds up to, and which reader that takes."""

from collections.abc import Callable, Iterator
from datetime import date

from ladder.files.read.cells import is_date, is_score
from ladder.files.read.headers import translated
from ladder.files.read.shapes import (
    column_per_player,
    cross_table,
    exported,
    places,
    row_per_player,
    several,
)
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.shapes.two_sides import one_cell, side_columns, side_words
from ladder.files.read.shapes.two_sides import reading as two_sides
from ladder.files.read.shapes.vocabulary import names_of
from ladder.files.read.tables import Heading, Table
from ladder.files.rows import Played


def by_headers(
    heading: Heading, needs_results: bool = True, lowest_wins: bool = False
) -> Layout | None:
    """Return the layout of the rows under this one, if its words make it their header."""
    names = names_of(heading)

    def layouts() -> Iterator[Layout | None]:
        yield places.find(heading, names, fewest=3)
        yield several.find(heading, names)
        sided = side_words.with_positions(heading, names)
        if "winner" in sided and "loser" not in sided:
            sided = ["loser" if name == "runnerup" else name for name in sided]
        yield side_columns.find(heading.cells, sided, heading.given)
        yield row_per_player.find(heading, names, lowest_wins)

    found = (each for each in layouts() if each and (each.has_results or not needs_results))
    return _with_choices(next(found, None), heading, names)


def by_cells(
    heading: Heading, needs_results: bool = True, lowest_wins: bool = False
) -> Layout | None:
    """Return a layout that only the cells under a row can show."""
    names = names_of(heading)
    found = cross_table.find(heading, names) or places.find(heading, names, fewest=2)
    # The names in a row of results would pass for a club's own words for the sides.
    is_match = any(is_date(cell) or is_score(cell) for cell in heading.cells)
    for renamed, marks in () if found or is_match else side_words.renamings(heading, names):
        layout = side_columns.find(heading.cells, renamed, heading.given)
        if layout and (layout.has_results or not needs_results):
            found = layout._replace(marks=marks)
    found = found or column_per_player.find(heading, names, lowest_wins)
    if not (found or is_match) and (layout := one_cell.find(heading, names)):
        found = layout if layout.has_results or not needs_results else None
    return _with_choices(found, heading, names)


def _with_choices(layout: Layout | None, heading: Heading, names: list[str]) -> Layout | None:
    left_out = {
        at
        for at, name in enumerate(names)
        if name.startswith("ignore") or (not name and translated(heading.cells[at]))
    }
    return layout and layout._replace(
        chosen=set(heading.given), left_out=left_out, forfeits=heading.given.get("forfeit")
    )


def read_matches(
    table: Table[Layout], days: list[date | None], is_player: Callable[[str], bool]
) -> Played:
    """Yield a table's matches. A row that cannot be read becomes one of its problems."""
    match table.layout.shape:
        case "two sides":
            return two_sides.read(table, days, is_player)
        case "row per player":
            return row_per_player.read(table, days, is_player)
        case "places":
            return places.read(table, is_player)
        case "several":
            return several.read(table, is_player)
        case "column per player":
            return column_per_player.read(table, is_player)
        case "cross-table":
            return cross_table.read(table, is_player)
        case "export":
            return exported.read(table)
