"""The column of labels, and reading each row's score as its label has it."""

import re
from collections.abc import Callable
from datetime import date

from ladder.files.read.headers import english_key
from ladder.files.read.tables import Table
from ladder.files.read.values import fill_down, is_date, is_score, mostly, non_blank
from ladder.files.read.vocabulary import LABEL_HEADERS
from ladder.files.rows import MatchLine, ParsedFile
from ladder.text import LONGEST_NAME, clean_note, printable

# "Game 3", "G12" and "a81f09" number a match, and say nothing of its sort.
_WORD = re.compile(r"(?!(?:game|match|round|race|heat)\W*\d+$)(?:.*\W)?[^\W\d_]{2,}(?:\W.*)?", re.I)


def read_labels(table: Table) -> list[str | None] | None:
    """Return each row's label, or None if the table has no column of them."""
    fields = table.layout.fields
    if "label" not in fields and "label" not in table.layout.chosen_fields:
        _find_column(table)
    if "label" not in fields:
        return None
    if fields["label"] == fields.get("match"):
        table.cells["label"] = fill_down(table.cells["label"])
    return table.parse("label", lambda cell: clean_note(cell, "label", LONGEST_NAME))


def _find_column(table: Table) -> None:
    """Take a column of words under a known header. It keeps any other use that it has."""
    columns, fields = dict(table.spare_columns), table.layout.fields
    if "match" in fields:
        columns[fields["match"]] = table.cells["match"]
    by_key = {english_key(table.header[column]): column for column in sorted(columns)[::-1]}
    for column in (by_key[key] for key in LABEL_HEADERS if key in by_key):
        cells = non_blank(dict.fromkeys(columns[column]))
        are_fit = all(len(cell) <= LONGEST_NAME and cell == printable(cell) for cell in cells)
        if cells and are_fit and mostly(_is_words, cells):
            fields["label"], table.cells["label"] = column, columns[column]
            return


def _is_words(cell: str) -> bool:
    return bool(_WORD.fullmatch(cell)) and not (is_date(cell) or is_score(cell))


def take_lines(
    parsed: ParsedFile[MatchLine], other: ParsedFile[MatchLine], is_wanted: Callable[[int], bool]
) -> None:
    """Replace some lines of one reading of a file with those of another."""
    backwards = parsed.is_newest_first

    def in_order(match: MatchLine) -> tuple[date, int]:
        return match.day or date.min, -match.line if backwards else match.line

    for own, theirs in ((parsed.rows, other.rows), (parsed.fixtures, other.fixtures)):
        kept = [match for match in own if not is_wanted(match.line)]
        own[:] = sorted(
            [*kept, *(match for match in theirs if is_wanted(match.line))], key=in_order
        )
    parsed.problems = [problem for problem in parsed.problems if not is_wanted(problem.line)]
    parsed.problems += [problem for problem in other.problems if is_wanted(problem.line)]
