"""A cross-table: the same players down the side and along the top."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations, count, permutations, takewhile

from ladder.errors import LadderError
from ladder.files.read import words
from ladder.files.read.cells import BLANK, is_name, is_number, mostly
from ladder.files.read.headers import words_in
from ladder.files.read.hints import Choice, DoubtError
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.shapes.totals import is_total, share_of_sums
from ladder.files.read.shapes.two_sides.verdicts import DRAWN, FIRST, SECOND, is_unplayed, turned
from ladder.files.read.tables import Heading, Table, letter
from ladder.files.rows import Played
from ladder.files.sides import split_at
from ladder.rating.results import Result
from ladder.scores.deciding import decide
from ladder.scores.reading import parse_score
from ladder.text import name_key, quoted

_WIDEST = 60
_LABEL = re.compile(r"[a-z]|[A-Z]{1,3}|[A-Za-z]\d\d?")
_BYSTANDERS = set(words.BYSTANDERS.split())
_CODES = {
    **dict.fromkeys(("1", "1.0", "1,0", "w"), FIRST),
    **dict.fromkeys(("0", "0.0", "0,0", "l"), SECOND),
    **dict.fromkeys(("½", "1/2", "0.5", "0,5", "=", "d"), DRAWN),
}


def find(heading: Heading, names: list[str]) -> Layout | None:
    """Return the layout, if the headers repeat a column of names, or number its rows."""
    header = [name_key(cell) for cell in heading.cells]
    for at, cells in enumerate(heading.columns[:_WIDEST]):
        if not mostly(is_name, cells) or header[at] in map(name_key, filter(None, cells)):
            continue
        keys = [name_key(cell) for cell in cells if cell and not is_total(cell)]
        against = [each for each, key in enumerate(header) if each != at and key in keys]
        if len(against) < 2 or len(set(keys)) < len(keys):
            against = _numbered(heading, at)
        are_results = not any(mostly(_is_long_name, heading.columns[each]) for each in against)
        if against and are_results:
            fields = {"player": at} | {f"against{n}": each for n, each in enumerate(against, 1)}
            if (named := _names_beside_labels(heading, at, against)) is not None:
                fields |= {"label": at, "player": named}
            corner = [word for word in words_in(heading.cells[at]) if word in ("home", "away")]
            corner = [names[at]] if at in heading.given.values() else corner
            if corner[:1] in (["home"], ["away"]):
                return Layout("cross-table", fields, "home", host=int(corner[0] == "away"))
            return Layout("cross-table", fields)
    return None


def _is_long_name(cell: str) -> bool:
    return is_name(cell) and len(set(cell.lower())) > 1 and not is_unplayed(cell)


def _names_beside_labels(heading: Heading, at: int, against: list[int]) -> int | None:
    """Return the column of names, if this one has only letters or initials that stand for them."""
    titles = {name_key(heading.cells[each]) for each in against}
    rows = [row for row, cell in enumerate(heading.columns[at]) if name_key(cell) in titles]
    if not rows or not all(_LABEL.fullmatch(heading.columns[at][row]) for row in rows):
        return None
    others = set(range(len(heading.cells))) - {at, *against}
    for each in sorted(others, key=lambda each: (abs(each - at), -each)):
        names = {heading.columns[each][row] for row in rows}
        is_aside = not _BYSTANDERS.isdisjoint(words_in(heading.cells[each]))
        if len(names) == len(rows) and mostly(_is_long_name, names) and not is_aside:
            return each
    return None


def _numbered(heading: Heading, at: int) -> list[int]:
    """Find columns headed 1, 2, 3 or A, B, C. An empty diagonal tells them from rounds."""
    titles = {cell.upper(): each for each, cell in reversed(list(enumerate(heading.cells)))}
    marks = map(str, count(1)) if "1" in titles else map(letter, count())
    against = [titles[mark] for mark in takewhile(lambda mark: titles.get(mark, 0) > at, marks)]
    rows = [row for row, cell in enumerate(heading.columns[at]) if cell and not is_total(cell)]
    if "1" not in titles:
        against = against[: len(rows)]  # A further "D" is for draws.
    diagonal = [heading.columns[each][row] for each, row in zip(against, rows, strict=False)]
    is_square = len(diagonal) == len(against) > 2
    return against if is_square and not re.search(r"[\d½]", "".join(diagonal)) else []


def read(table: Table[Layout], is_player: Callable[[str], bool]) -> Played:
    """Yield each pair's matches: once if both cells tell of them, or else at home and away."""
    names, field_of = table.columns["player"], _field_of_each_row(table)
    everyone = [names[row] for row in field_of]
    table.context |= dict.fromkeys(table.lines, everyone)
    cells = {
        (one, two): table.columns[field_of[two]][one] for one, two in permutations(field_of, 2)
    }
    is_both_ways = table.layout.family == "home"
    are_points = any(is_number(cell) and cell not in _CODES for cell in cells.values())
    found, faults = [], []
    for one, two in (permutations if is_both_ways else combinations)(field_of, 2):
        own, other = cells[one, two], "" if is_both_ways else cells[two, one]
        try:
            results = _results(own, other, are_points, table.layout.lowest_wins)
            found += [(one, two, result) for result in results]
        except LadderError as error:
            faults.append((one, two, error))
    clashes = [each for each in faults if isinstance(each[2], _ClashError)]
    twice = sum(not is_unplayed(cells[a, b]) and not is_unplayed(cells[b, a]) for a, b in cells) / 2
    if clashes[1:] and 2 * len(clashes) > twice:
        raise DoubtError(
            "The two halves of this cross-table differ, so each cell may be a match of its own, "
            "with the row's side at home.",
            [Choice({"home": letter(table.layout.fields["player"])})],
        )
    for one, two, fault in faults:
        table.complain(one, fault, field_of[two])
        if not is_both_ways:
            table.complain(two, fault, field_of[one])
    faulty = {problem.line for problem in table.problems}
    table.notices.append("This is a cross-table. Each cell is the result of its row's side.")
    for one, two, result in found:
        if is_both_ways or table.lines[two] not in faulty:
            yield one, tuple(tuple(split_at(names[r], "+", is_player)) for r in (one, two)), result


def _field_of_each_row(table: Table[Layout]) -> dict[int, str]:
    """Match each player's row with their column."""
    fields, names = table.layout.numbered("against"), table.columns["player"]
    titles = {name_key(table.header[table.layout.fields[field]]): field for field in fields}
    keys = list(map(name_key, table.columns.get("label", names)))
    rows = [row for row, name in enumerate(names) if name and not is_total(name)]
    if titles.keys().isdisjoint(keys):
        field_of = dict(zip(rows, fields, strict=False))
    else:
        field_of = {row: titles.pop(keys[row]) for row in rows if keys[row] in titles}
    columns = [table.columns[field] for field in fields]
    for row in (row for row in range(len(names)) if row not in field_of):
        adds_up = not names[row] and share_of_sums(columns, row, range(row)) == 1
        if (
            adds_up
            or is_total(names[row] or keys[row])
            or all(is_unplayed(cells[row]) for cells in columns)
        ):
            table.passed_over.append(table.lines[row])
        else:
            raise LadderError(
                f"{quoted(names[row])} on line {table.lines[row]} has no column in this "
                "cross-table. Spell each name alike in its row and its column, and keep one "
                "table to a sheet.",
                code="unclear_file",
            )
    return field_of


class _ClashError(LadderError):
    """The two cells of a pair disagree."""

    code = "contradictory_result"


def _results(own: str, other: str, are_points: bool, lowest_wins: bool) -> list[Result | None]:
    """Return a pair's matches, with the side of `own` first."""
    if "+" in (own, other) and (own in BLANK or other in BLANK):
        return [Result(FIRST if own == "+" else SECOND, weight=0.0, ending="w/o")]
    if is_unplayed(own) and is_unplayed(other):
        return [None]
    is_won = {_CODES.get(own), _CODES.get(other)} == {FIRST, SECOND} or "½" in (own, other)
    if are_points and any(map(is_number, (own, other))) and not is_won:
        if not (is_number(own) and is_number(other)) or re.search(r"\b0\d", f"{own} {other}"):
            raise LadderError(
                f"{quoted(own)} and {quoted(other)} are not a score for each side.",
                code="bad_score",
            )
        return [decide(FIRST, parse_score(f"{own} to {other}", 2, lowest_wins))]
    mine, theirs = (
        list(_told(own, lowest_wins)),
        [turned(result) for result in _told(other, lowest_wins)],
    )
    if mine and theirs and [each[:2] for each in mine] != [each[:2] for each in theirs]:
        raise _ClashError(f"{quoted(own)} and {quoted(other)} disagree about the same match.")
    return [*(mine or theirs)]


def _told(cell: str, lowest_wins: bool) -> Iterator[Result]:
    if is_unplayed(cell):
        return
    if all(code in _CODES for code in cell.lower().split()):
        yield from (Result(_CODES[code]) for code in cell.lower().split())
    elif (score := parse_score(cell.removeprefix("'"), 2, lowest_wins)).is_bare_dnf or (
        score.ending and score.winner is None
    ):
        raise LadderError(
            f"{quoted(cell)} does not tell who won. Write + and - for a walkover.",
            code="ambiguous_score",
        )
    else:
        yield decide(SECOND if score.winner else FIRST, score)
