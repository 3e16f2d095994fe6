"""Finding which sheet holds a table, and which of its rows is the header."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import repeat, zip_longest
from typing import TypeVar

from ladder.errors import LadderError
from ladder.files.read.grids import Grid, SheetTop
from ladder.files.read.headers import ChosenColumns, english_key, field_of
from ladder.files.read.profiles import Kind, kind_of
from ladder.files.rows import ReadOptions, SheetNotice, column_letter
from ladder.messages import Option, Words
from ladder.text import listed, name_key, quoted

_ROWS_SEARCHED = 50
Found = TypeVar("Found")


def chosen_columns(titles: list[str], options: ReadOptions) -> ChosenColumns:
    """Return the column that `--column` gives each field, and refuse one that this row lacks."""
    known = column_names(titles if options.header else [""] * len(titles))
    chosen = {field: known.get(name_key(name)) for field, name in options.columns.items()}
    for field, name in options.columns.items():
        if name and (chosen[field] is None or list(chosen.values()).count(chosen[field]) > 1):
            fault = "is not there" if chosen[field] is None else "is given for two fields"
            raise LadderError(
                f"The column {quoted(name)} {fault}. {headers_seen(titles)}", code="unclear_file"
            )
    return chosen


def column_names(titles: Sequence[str]) -> dict[str, int]:
    """Return the column that each letter, number and title stands for. A title comes first."""
    columns = range(len(titles))
    names = {name: n for n in columns for name in (column_letter(n).lower(), str(n + 1))}
    return names | {name_key(titles[n]): n for n in reversed(columns) if titles[n]}


def name_for(column: int, titles: Sequence[str]) -> str:
    """Return what to call a column in `--column`: its letter, unless that is another's title."""
    known, names = column_names(titles), (column_letter(column), str(column + 1), titles[column])
    return next((name for name in names if known.get(name_key(name)) == column), names[0])


def fullest_row(rows: list[list[str]]) -> list[str]:
    """Return the row near the top that has the most cells."""
    return max(rows[:_ROWS_SEARCHED], key=lambda cells: sum(map(bool, cells)))


def headers_seen(titles: list[str]) -> str:
    """List a row's titles for a message."""
    return f"The headers seen are {listed(map(quoted, filter(None, titles)), most=30)}."


def possible_headers(top: SheetTop, options: ReadOptions) -> list[int]:
    """Return the rows that have all the columns which `--column` names."""
    rows = []
    for row, cells in enumerate(top.rows[:_ROWS_SEARCHED]):
        with suppress(LadderError):
            # A row with only one cell is a caption above the header.
            if not chosen_columns(cells, options) or sum(map(bool, cells)) >= min(2, len(cells)):
                rows.append(row)
    return rows


def unlike_row(rows: list[list[str]], candidates: list[int]) -> int | None:
    """Return the row that is most unlike those below it, or None if the table starts at once."""
    different = set(map(tuple, rows))
    columns = [Counter(map(kind_of, cells)) for cells in zip_longest(*different, fillvalue="")]
    uses = Counter(name_key(cell) for cells in different for cell in set(cells))
    best, most, widest = None, -1, sum(map(bool, fullest_row(rows)))
    for row in (row for row in candidates if 2 * sum(map(bool, rows[row])) > widest):
        cells = rows[row]
        if ",1,2,3," in f",{','.join(cells)}," and "day" not in map(kind_of, cells):
            cells = ["" if cell.isdecimal() else cell for cell in cells]  # Numbered columns.
        score = sum(map(_unlikeness, cells, columns, repeat(uses)))
        if score < -1:
            break
        # With nothing else to go by, a name that comes twice is a winner's. But one name that
        # recurs may be in a line such as "Organiser, Ann", above a plain header.
        if score < 0 or (not score and len(set(filter(None, cells))) < sum(map(bool, cells))):
            most = max(most, 0)
        elif score > most:
            best, most = row, score
    return best


def _unlikeness(cell: str, kinds: Counter[Kind], uses: Counter[str]) -> int:
    """Return more than 0 if a cell looks like its column's title, and less if like its data."""
    kind, filled = kind_of(cell), kinds.total() - kinds["empty"]
    if kind in ("empty", "day", "score", "round"):
        return -2 * (kind != "empty" and (kinds[kind] > 1 or filled == 1))
    is_known = len(cell) > 2 and field_of(english_key(cell)) is not None
    if 3 * (kinds["name"] + kinds["pairing"] + kinds["text"]) <= 2 * filled:
        is_a_word = kind in ("name", "text") or (kind == "code" and kinds[kind] == 1)
        return 1 + is_known if is_a_word else -1
    return 1 if is_known else -(filled > 1 and uses[name_key(cell)] > 1)


def only_sheet(found: list[tuple[SheetTop, Found]]) -> tuple[SheetTop, Found] | None:
    """Return the one sheet in which something was found, and refuse to choose among several."""
    if len(found) > 1:
        names = listed((quoted(top.sheet.name or "") for top, _ in found), most=20)
        raise LadderError(
            f"The sheets {names} could each be imported.",
            Words("Import one at a time, with {}.", Option("sheet", "NAME")),
            code="unclear_file",
        )
    return found[0] if found else None


def find_header(
    tops: list[SheetTop], options: ReadOptions, is_header: Callable[[SheetTop, int], object]
) -> tuple[SheetTop, int] | None:
    """Return the one sheet that has a header, and the first row that is one."""
    found = []
    for top in tops:
        rows = (row for row in possible_headers(top, options) if is_header(top, row))
        if (row := next(rows, None)) is not None:
            found.append((top, row))
    return only_sheet(found)


def say_where_read(grid: Grid, description: str, tops: list[SheetTop]) -> None:
    """Put first among a grid's notices its file's format, and which sheets were left out."""
    name = grid.sheet.name
    opening = SheetNotice(f"Read as {description}{f', sheet {quoted(name)}' if name else ''}.")
    opening.sheet = name
    if others := [quoted(top.sheet.name or "") for top in tops if top.sheet is not grid.sheet]:
        grid.has_other_sheets = True
        grid.notices.insert(0, f"Found nothing to read in {listed(others, most=10)}.")
    grid.notices.insert(0, opening)
