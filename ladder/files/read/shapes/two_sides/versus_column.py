"""Both sides in one column, as in "Ann vs Bo"."""

import re
from functools import cache

from ladder.files.read.cells import is_name, mostly
from ladder.files.read.layout import Layout
from ladder.files.read.shapes.two_sides import side_columns
from ladder.files.read.tables import HeaderCandidate, Table

_VERSUS = re.compile(r" (?:v|(?i:vs|versus|gegen|contre|contra|tegen))\.? ")
_DASH = re.compile(" [-–] ")


def detect(candidate: HeaderCandidate, keys: list[str]) -> Layout | None:
    """Return the layout, if one column holds pairings. Both players' fields get that column."""
    columns = [
        column
        for column, cells in enumerate(candidate.samples)
        if keys[column] and mostly(lambda cell: all(map(is_name, _split(cell))), cells)
        # Under another title, "Spring - final" is more likely an event.
        if keys[column] in ("match", "fixture", "pairing") or mostly(_has_versus, cells)
    ]
    if len(columns) != 1:
        return None
    (column,) = columns
    titles = [*candidate.titles, candidate.titles[column]]
    keys = [*keys[:column], "player1", *keys[column + 1 :], "player2"]
    layout = side_columns.detect(titles, keys, candidate.chosen)
    if not layout or layout.fields["player1"] != column:
        return None
    layout.fields["player2"] = column
    return layout


def split_versus_column(table: Table) -> None:
    """Give each side cells of its own, if they share a column."""
    if table.layout.fields["player1"] == table.layout.fields["player2"]:
        pairs = list(map(cache(_split), table.cells["player1"]))
        table.cells["player1"] = [first for first, _ in pairs]
        table.cells["player2"] = [second for _, second in pairs]


def _has_versus(cell: str) -> bool:
    return bool(_VERSUS.search(cell))


def _split(cell: str) -> tuple[str, str]:
    parts = (_VERSUS if _has_versus(cell) else _DASH).split(cell)
    return (parts[0], parts[1]) if len(parts) == 2 else (cell, "")
