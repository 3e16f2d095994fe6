"""A cross-table: the same players down the side and along the top."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, count, permutations, takewhile

from ladder.errors import LadderError
from ladder.files.read.headers import is_total
from ladder.files.read.layout import Layout, OpenQuestionError, Proposal
from ladder.files.read.profiles import Column
from ladder.files.read.samples import Sample
from ladder.files.read.shapes.two_sides.result_cells import (
    DRAWN,
    FIRST_WON,
    SECOND_WON,
    is_unplayed,
)
from ladder.files.read.tables import Table, TableMatches
from ladder.files.read.values import BLANK, is_name, is_number, mostly, share_of_sums
from ladder.files.read.vocabulary import BYSTANDERS
from ladder.files.rows import column_letter
from ladder.rating.results import Result
from ladder.scores.decisions import decide
from ladder.scores.formatter import reordered
from ladder.scores.parser import parse_score
from ladder.text import name_key, quoted

_COLUMNS_SEARCHED = 60
_LETTERS = re.compile(r"[a-z]|[A-Z]{1,3}|[A-Za-z]\d\d?")
_RESULT_CODES = {
    **dict.fromkeys(("1", "1.0", "1,0", "w"), FIRST_WON),
    **dict.fromkeys(("0", "0.0", "0,0", "l"), SECOND_WON),
    **dict.fromkeys(("½", "1/2", "0.5", "0,5", "=", "d"), DRAWN),
}


class _CellsDisagreeError(LadderError):
    """The two cells of a pair of players give different results."""

    code = "contradictory_result"


def detect(sample: Sample) -> Layout | None:
    """Return the layout, if `--column` names the column of a cross-table's players."""
    layout = _find_layout(sample) if {"player", "home", "away"} & {*sample.chosen} else None
    return layout if layout and sample.is_chosen(layout.fields["player"]) else None


def propose(sample: Sample) -> Iterator[Proposal]:
    if layout := _find_layout(sample):
        yield Proposal({"player": layout.fields["player"]}, is_obeyed=True)


def _find_layout(sample: Sample) -> Layout | None:
    """Return the layout, if the titles repeat a column of names, or number its rows."""
    titles = [name_key(title) for title in sample.titles]
    for column in sample.columns[:_COLUMNS_SEARCHED]:
        cells, index = column.cells, column.index
        if not mostly(is_name, cells) or titles[index] in map(name_key, filter(None, cells)):
            continue
        names = [name_key(cell) for cell in cells if cell and not is_total(cell)]
        opponents = [n for n, title in enumerate(titles) if n != index and title in names]
        if len(opponents) < 2 or len(set(names)) < len(names):
            opponents = _numbered_opponents(sample, column)
        if not opponents or any(mostly(_is_full_name, sample.columns[n].cells) for n in opponents):
            continue
        fields = {"player": index} | {f"against{n}": c for n, c in enumerate(opponents, 1)}
        if (names_column := _names_beside_letters(sample, column, opponents)) is not None:
            fields |= {"letter": index, "player": names_column}
        # A corner such as "Home \ Away" says which side the rows are.
        words = sample.keys[fields["player"]], *column.words
        if corner := [word for word in words if word in ("home", "away")]:
            return Layout("cross-table", fields, "home", home_side=int(corner[0] == "away"))
        return Layout("cross-table", fields)
    return None


def _is_full_name(cell: str) -> bool:
    return is_name(cell) and len(set(cell.lower())) > 1 and not is_unplayed(cell)


def _names_beside_letters(sample: Sample, column: Column, opponents: list[int]) -> int | None:
    """Return the column of names, if this one has only letters or initials that stand for them."""
    letters = {name_key(sample.titles[opponent]) for opponent in opponents}
    rows = [row for row, cell in enumerate(column.cells) if name_key(cell) in letters]
    if not rows or not all(_LETTERS.fullmatch(column.cells[row]) for row in rows):
        return None
    for other in sorted(sample.columns, key=lambda c: (abs(c.index - column.index), -c.index)):
        names = {other.cells[row] for row in rows}
        is_free = other.index not in (column.index, *opponents) and not BYSTANDERS & {*other.words}
        if is_free and len(names) == len(rows) and mostly(_is_full_name, names):
            return other.index
    return None


def _numbered_opponents(sample: Sample, names: Column) -> list[int]:
    """Find columns titled 1, 2, 3 or A, B, C. An empty diagonal tells them from rounds."""
    by_title = {title.upper(): n for n, title in reversed(list(enumerate(sample.titles)))}
    titles = map(str if "1" in by_title else lambda n: column_letter(n - 1), count(1))
    opponents = list(takewhile(lambda n: n > names.index, (by_title.get(t, 0) for t in titles)))
    rows = [row for row, cell in enumerate(names.cells) if cell and not is_total(cell)]
    if "1" not in by_title:
        opponents = opponents[: len(rows)]  # A further "D" is for draws.
    diagonal = [sample.columns[n].cells[row] for n, row in zip(opponents, rows, strict=False)]
    is_square = len(diagonal) == len(opponents) > 2
    return opponents if is_square and not re.search(r"[\d½]", "".join(diagonal)) else []


def read(table: Table) -> TableMatches:
    """Yield each pair's matches. Their two cells are one match, unless the rows are home sides."""
    names, fields = table.cells["player"], _opponent_field_of_each_row(table)
    everyone = [names[row] for row in fields]
    table.other_names = dict.fromkeys(table.lines, everyone)
    cells = {(one, two): table.cells[fields[two]][one] for one, two in permutations(fields, 2)}
    is_home_and_away = table.layout.family == "home"
    are_points = any(is_number(cell) and cell not in _RESULT_CODES for cell in cells.values())
    matches, errors = [], []
    for one, two in (permutations if is_home_and_away else combinations)(fields, 2):
        own, other = cells[one, two], "" if is_home_and_away else cells[two, one]
        try:
            results = _pair_results(own, other, are_points, table.layout.lowest_wins)
            matches += [(one, two, result) for result in results]
        except LadderError as error:
            errors.append((one, two, error))
    disagreeing = sum(isinstance(error, _CellsDisagreeError) for _, _, error in errors)
    filled_twice = sum(not (is_unplayed(cells[a, b]) or is_unplayed(cells[b, a])) for a, b in cells)
    if disagreeing > 1 and 4 * disagreeing > filled_twice:  # That counts each pair twice.
        raise OpenQuestionError(
            "The two halves of this cross-table differ, so each cell may be a match of its own, "
            "with the row's side at home.",
            [Proposal({"home": table.layout.fields["player"]})],
        )
    for one, two, cause in errors:
        table.add_problem(one, cause, fields[two])
        if not is_home_and_away:
            table.add_problem(two, cause, fields[one])
    bad_lines = table.bad_lines
    table.notices.append("This is a cross-table. Each cell is the result of its row's side.")
    for one, two, result in matches:
        if is_home_and_away or table.lines[two] not in bad_lines:
            yield one, (table.team_in(names[one]), table.team_in(names[two])), result


def _opponent_field_of_each_row(table: Table) -> dict[int, str]:
    """Return, for each player's row, the field of the column in which they are the opponent."""
    fields, names = table.layout.numbered_fields("against"), table.cells["player"]
    by_title = {name_key(table.header[table.layout.fields[field]]): field for field in fields}
    labels = list(map(name_key, table.cells.get("letter", names)))
    rows = [row for row, name in enumerate(names) if name and not is_total(name)]
    if by_title.keys().isdisjoint(labels):
        by_row = dict(zip(rows, fields, strict=False))
    else:
        by_row = {row: by_title.pop(labels[row]) for row in rows if labels[row] in by_title}
    columns = table.numbered_cells("against")
    for row in (row for row in range(len(names)) if row not in by_row):
        adds_up = not names[row] and share_of_sums(columns, row, range(row)) == 1
        is_empty = all(is_unplayed(cells[row]) for cells in columns)
        if not (adds_up or is_empty or is_total(names[row] or labels[row])):
            raise LadderError(
                f"{quoted(names[row])} on line {table.lines[row]} has no column in this "
                "cross-table. Spell each name alike in its row and its column, and keep one "
                "table to a sheet.",
                code="unclear_file",
            )
        table.skipped_lines.append(table.lines[row])
    return by_row


def _pair_results(
    own: str, other: str, are_points: bool, lowest_wins: bool
) -> Sequence[Result | None]:
    """Return the results in a pair's two cells, with the side of `own` first."""
    if "+" in (own, other) and (own in BLANK or other in BLANK):
        return [Result(FIRST_WON if own == "+" else SECOND_WON, weight=0.0, ending="w/o")]
    if is_unplayed(own) and is_unplayed(other):
        return [None]
    codes = {_RESULT_CODES.get(own), _RESULT_CODES.get(other)}
    are_codes = codes == {FIRST_WON, SECOND_WON} or "½" in (own, other)
    if are_points and any(map(is_number, (own, other))) and not are_codes:
        if not (is_number(own) and is_number(other)) or re.search(r"\b0\d", f"{own} {other}"):
            raise LadderError(
                f"{quoted(own)} and {quoted(other)} are not a score for each side.",
                code="bad_score",
            )
        return [decide(FIRST_WON, parse_score(f"{own} to {other}", 2, lowest_wins))]
    results = _cell_results(own, lowest_wins)
    mirrored = [reordered(result, (1, 0)) for result in _cell_results(other, lowest_wins)]
    outcomes = [[(result.places, result.scores) for result in r] for r in (results, mirrored)]
    if results and mirrored and outcomes[0] != outcomes[1]:
        raise _CellsDisagreeError(
            f"{quoted(own)} and {quoted(other)} disagree about the same match."
        )
    return results or mirrored


def _cell_results(cell: str, lowest_wins: bool) -> list[Result]:
    """Read one cell, which holds a score, or a code for each of several games."""
    if is_unplayed(cell):
        return []
    if all(code in _RESULT_CODES for code in cell.lower().split()):
        return [Result(_RESULT_CODES[code]) for code in cell.lower().split()]
    score = parse_score(cell.removeprefix("'"), 2, lowest_wins)
    if score.is_bare_dnf or (score.ending and score.winner is None):
        raise LadderError(
            f"{quoted(cell)} does not tell who won. Write + and - for a walkover.",
            code="ambiguous_score",
        )
    return [decide(SECOND_WON if score.winner else FIRST_WON, score)]
