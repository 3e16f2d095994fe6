"""Detecting a table's shape from a header row, and choosing the reader of that shape."""

from collections.abc import Iterator
from datetime import date

from ladder.files.read.cells import is_date, is_score
from ladder.files.read.headers import english_key
from ladder.files.read.layout import Layout
from ladder.files.read.shapes import (
    column_per_place,
    column_per_player,
    cross_table,
    exported,
    numbered_players,
    row_per_player,
)
from ladder.files.read.shapes.header_fields import result_keys
from ladder.files.read.shapes.two_sides import custom_sides, matches, side_columns, versus_column
from ladder.files.read.tables import HeaderCandidate, Table, TableMatches
from ladder.files.sides import IsPlayer


def detect_by_headers(candidate: HeaderCandidate) -> Layout | None:
    """Return the first layout that the titles alone show."""
    keys = result_keys(candidate)

    def layouts() -> Iterator[Layout | None]:
        yield column_per_place.detect(candidate, keys, fewest=3)
        yield numbered_players.detect(candidate, keys)
        side_keys = custom_sides.number_pair_positions(candidate, keys)
        if "winner" in side_keys and "loser" not in side_keys:
            side_keys = ["loser" if key == "runnerup" else key for key in side_keys]
        yield side_columns.detect(candidate.titles, side_keys, candidate.chosen)
        yield row_per_player.detect(candidate, keys)

    return _first_usable(layouts(), candidate, keys)


def detect_by_cells(candidate: HeaderCandidate) -> Layout | None:
    """Return the first layout that the titles show together with the cells below them."""
    keys = result_keys(candidate)

    def layouts() -> Iterator[Layout | None]:
        yield cross_table.detect(candidate, keys)
        yield column_per_place.detect(candidate, keys, fewest=2)
        # The names in a row of results would pass for a club's own words for the sides.
        is_match = any(is_date(title) or is_score(title) for title in candidate.titles)
        yield None if is_match else custom_sides.detect(candidate, keys)
        yield column_per_player.detect(candidate, keys)
        yield None if is_match else versus_column.detect(candidate, keys)

    return _first_usable(layouts(), candidate, keys)


def _first_usable(
    layouts: Iterator[Layout | None], candidate: HeaderCandidate, keys: list[str]
) -> Layout | None:
    """Return the first layout that has results if they are needed, and note `--column` on it."""
    for layout in layouts:
        if layout and (layout.has_results or not candidate.options.needs_results):
            layout.chosen_fields = set(candidate.chosen)
            layout.forfeit_column = candidate.chosen.get("forfeit")
            layout.ignored_columns = {
                column
                for column, key in enumerate(keys)
                if key.startswith("ignore") or (not key and english_key(candidate.titles[column]))
            }
            return layout
    return None


def read_matches(table: Table, days: list[date | None], is_player: IsPlayer) -> TableMatches:
    """Yield a table's matches. A row that cannot be read becomes one of the table's problems."""
    match table.layout.shape:
        case "two sides":
            return matches.read(table, days, is_player)
        case "row per player":
            return row_per_player.read(table, days, is_player)
        case "column per place":
            return column_per_place.read(table, is_player)
        case "numbered players":
            return numbered_players.read(table, is_player)
        case "column per player":
            return column_per_player.read(table, is_player)
        case "cross-table":
            return cross_table.read(table, is_player)
        case "export":
            return exported.read(table)
        case "player list":
            return iter(())
