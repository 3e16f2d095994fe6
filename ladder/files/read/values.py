"""What a cell holds: whether it looks like a name, a number, a score or a date, and its value."""

import re
from collections.abc import Callable, Iterable, Sequence
from math import isclose

from ladder.errors import LadderError
from ladder.files.read.dates import has_month_name
from ladder.files.read.vocabulary import snake_case
from ladder.text import normalise_width, number, quoted

BLANK = {"", "-", "–", "—", "?", "v", "vs", "vs.", "na", "n/a", "null", "none", "-:-", "-/-"}
VERSUS = re.compile(r" (?:v|(?i:vs|versus|gegen|contre|contra|tegen))\.? ")

_DASH = re.compile(" [-–] ")
_DATE = re.compile(r"(?:\w+[.,]* )?'?(?:\d{4}([-./])\d\d?\1\d|\d\d?([-./]) ?\d\d?\2 ?\d\d)")
_YES = {"1", "1.0", "true", "yes", "y", "t", "x", "✓", "wahr", "ja", "vrai", "oui"}
_YES |= {"si", "sí", "sì", "sim", "verdadero", "vero", "waar", "verdadeiro"}
_NO = {"", "0", "0.0", "false", "no", "n", "f", "-", "falsch", "nein", "faux", "non"}
_NO |= {"nee", "não", "nao", "falso", "onwaar"}
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,][0-9]+)?[eE][+-][0-9]{2}")
_GROUPED_DIGITS = re.compile(
    r"[+-]?[0-9]{1,3}(?P<mark>[,. '’])[0-9]{3}(?:(?P=mark)[0-9]{3})*(?:(?!(?P=mark))[.,][0-9]+)?"
)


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


def is_part_of(part: str, name: str) -> bool:
    """Whether a text is whole words of a name."""
    return f"_{snake_case(part)}_" in f"_{snake_case(name)}_"


def split_pairing(cell: str) -> tuple[str, str]:
    """Return the sides in "Ann vs Bo" or "Ann - Bo". Any other cell has no second side."""
    parts = (VERSUS if VERSUS.search(cell) else _DASH).split(cell)
    return (parts[0], parts[1]) if len(parts) == 2 else (cell, "")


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


def flag_or_none(text: str) -> bool | None:
    """Read yes or no, or return None for anything else."""
    return text.casefold() in _YES or (False if text.casefold() in _NO else None)


def parse_flag(text: str) -> bool:
    """Read yes or no. An empty cell is no."""
    if (flag := flag_or_none(text)) is None:
        raise LadderError(f"{quoted(text)} is neither yes nor no.", code="invalid_choice")
    return flag


def parse_number(text: str, may_be_thousands: bool = False) -> float:
    """Read a number with a decimal point or comma."""
    plain = normalise_width(text).removeprefix("'").replace("−", "-")
    if may_be_thousands and re.fullmatch(r"[+-]?[1-9][0-9]?[.,][0-9]{3}", plain):
        raise LadderError(
            f"The mark in {quoted(text)} could be for thousands or for decimals. "
            "Write the number without it, or with another number of decimals.",
            code="bad_number",
        )
    is_decimal = re.fullmatch(r"[+-]?[0-9]+[.,][0-9]+", plain)
    if not is_decimal and (grouped := _GROUPED_DIGITS.fullmatch(plain)):
        plain = plain.replace(grouped["mark"], "")
    if not re.fullmatch(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]{1,2})?", plain):
        raise LadderError(f"{quoted(text)} is not a number.", code="bad_number")
    return float(plain.replace(",", "."))


def without_exponents(cells: list[str]) -> list[str]:
    """Write out the numbers that a spreadsheet saved in scientific form: 2.5E+00 is 2.5."""
    plain = {cell: number(parse_number(cell)) for cell in set(cells) if _SCIENTIFIC.fullmatch(cell)}
    return [plain.get(cell, cell) for cell in cells] if plain else cells


def number_or_zero(cell: str) -> float:
    try:
        return parse_number(cell) if cell else 0
    except LadderError:
        return 0


def is_sum(total: float, parts: Iterable[float]) -> bool:
    """Whether a number is the sum of two or more others."""
    added = [part for part in parts if part]
    return len(added) > 1 and isclose(total, sum(added), abs_tol=1e-6)


def share_of_sums(columns: Sequence[Sequence[str]], row: int, other_rows: range) -> float:
    """Return the share of a row's numbers that are the sum of the other rows in their column."""
    sums = []
    for cells in columns:
        parts = [number for other in other_rows if (number := number_or_zero(cells[other]))]
        if len(parts) > 1:
            sums.append(is_sum(number_or_zero(cells[row]), parts))
    return sum(sums) / len(sums) if len(sums) > 1 else 0
