"""A table's layout as its titles and `--column` give it, and the reader of each shape."""

from collections.abc import Callable

from ladder.files.read.layout import Layout, Shape
from ladder.files.read.samples import Sample
from ladder.files.read.shapes import (
    column_per_place,
    column_per_player,
    cross_table,
    exported,
    numbered_players,
    row_per_player,
    wall_chart,
)
from ladder.files.read.shapes.two_sides import matches, side_columns
from ladder.files.read.tables import Table, TableMatches

READERS: dict[Shape, Callable[[Table], TableMatches]] = {
    "two sides": matches.read,
    "row per player": row_per_player.read,
    "column per place": column_per_place.read,
    "numbered players": numbered_players.read,
    "column per player": column_per_player.read,
    "cross-table": cross_table.read,
    "wall chart": wall_chart.read,
    "export": exported.read,
}
"""Each yields a table's matches. A row that it cannot read becomes one of the table's problems."""

_DETECTORS: list[Callable[[Sample], Layout | None]] = [
    wall_chart.detect,
    column_per_player.detect,
    column_per_place.detect,
    numbered_players.detect,
    side_columns.detect,
    row_per_player.detect,
    cross_table.detect,
]


def lay_out(sample: Sample) -> Layout | None:
    """Return the first layout that the titles show, if it has results or needs none."""
    for detect in _DETECTORS:
        seen = sample if detect is row_per_player.detect else sample.without_inherited()
        layout = detect(seen)
        if layout and (layout.has_results or not sample.options.needs_results):
            layout.chosen_fields = set(sample.chosen)
            layout.forfeit_column = sample.chosen.get("forfeit")
            layout.ignored_columns = set(filter(seen.is_ignored, range(len(sample.titles))))
            layout.convention = sample.convention
            return layout
    return None
