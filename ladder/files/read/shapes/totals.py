"""Rows and columns that add up the others, and so are neither matches nor players."""

from collections.abc import Iterable, Sequence
from math import isclose

from ladder.errors import LadderError
from ladder.files.read.headers import english_words
from ladder.files.read.values import parse_number
from ladder.files.read.vocabulary import SCORE_WORDS, TOTAL_QUALIFIERS, TOTALS

_TOTAL_WORDS = TOTALS | SCORE_WORDS


def is_total(label: str) -> bool:
    """Whether a label is one such as "Grand total" or "Pts", unlike the team "Average Joes"."""
    words = set(english_words(label)) - TOTAL_QUALIFIERS
    return bool(words) and words <= _TOTAL_WORDS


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
