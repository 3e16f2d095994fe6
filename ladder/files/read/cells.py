"""Telling whether a cell looks like a name, a number, a score or a date."""

import re
from collections.abc import Callable, Iterable

from ladder.files.read.dates import has_month_name

BLANK = {"", "-", "–", "—", "?", "v", "vs", "vs.", "na", "n/a", "null", "none", "-:-", "-/-"}

_DATE = re.compile(r"(?:\w+[.,]* )?'?(?:\d{4}([-./])\d\d?\1\d|\d\d?([-./]) ?\d\d?\2 ?\d\d)")


def is_date(cell: str) -> bool:
    """Whether a cell is meant as a date, though it may be a wrong one."""
    return bool(_DATE.match(cell)) or (len(cell) < 50 and has_month_name(cell))


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"'?[-+−]?(?:\d[\d.,]*½?|½|1/2)", cell))


def is_score(cell: str) -> bool:
    """Whether a cell starts like "3-1"."""
    return bool(re.match(r"'?[\d½/.,]+ ?[-–:] ?[\d½]", cell)) and not is_date(cell)


def is_name(cell: str) -> bool:
    return bool(re.search(r"[^\W\d_]", cell)) and not is_score(cell) and not is_date(cell)


def non_blank(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.casefold() not in BLANK]


def fill_down(cells: Iterable[str]) -> list[str]:
    """Give each empty cell the value above it."""
    above = ""
    return [above := cell or above for cell in cells]


def mostly(is_kind: Callable[[str], bool], cells: Iterable[str]) -> bool:
    """Whether over half of the cells that are not blank are of a kind."""
    values = non_blank(cells)
    return 2 * sum(map(is_kind, values)) > len(values)
