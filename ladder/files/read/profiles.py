"""What each column holds, judged by its cells, and how two columns relate."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

from ladder.files.read import vocabulary
from ladder.files.read.headers import english_key, english_words, parse_side_header
from ladder.files.read.values import (
    BLANK,
    VERSUS,
    flag_or_none,
    is_date,
    is_name,
    is_number,
    is_score,
    non_blank,
    number_or_zero,
)
from ladder.text import name_key

Kind = Literal[
    "empty", "day", "time", "round", "number", "score", "code", "pairing", "name", "text"
]
"""A round is a wall chart's "12w1". A code is a result such as "W", or a yes or no."""

_PATTERNS: dict[Kind, re.Pattern[str]] = {
    "time": re.compile(r"(?:[01]?\d|2[0-3])[:h][0-5]\d(?::\d\d)?(?: ?[ap]m)?"),
    "round": re.compile(r"\d{1,4} ?[wbsnz] ?[10½=+-]|[+=-] ?\d{1,4}[ /]?[wbsnz]|[wdl] ?\d{1,4}"),
    "number": re.compile(
        r"[=t]?\d{1,4}(?:st|nd|rd|th|er?|[.°=]|[^\W\d\x00-\x7f]{1,3})|dn[fs]|-?[\d.,]+e[+-]\d\d"
    ),
    "score": re.compile(r"(?:[wdl] )?\d{1,3}(?: ?[-–:x] ?|/(?!0\d))\d{1,3}(?:[ ,;(].*)?"),
}
_CODES = {*vocabulary.RESULT_CODES, *vocabulary.OUTCOMES, "h", "a", "home", "away"}
_NO_NAME = re.compile(
    r"\d+[a-z]{0,2}[\d½+-]*|.*://.*|[0-9a-f-]{16,}|(?:[^ +&/]+ ){7}.*|.{100,}|.*\d \w+ \d{4}"
)
_NUMERIC_DAY = re.compile(r"[34]\d{4}(?:[.,]\d+)?|\d{8}|\d\d?[./]\d\d?\.?|1\d{9}(?:\d{3})?")
_LONGEST_JUDGED = 200
_JOINER = re.compile(r" ?[+&/] ?")


def kind_of(cell: str) -> Kind:
    """Return what one cell looks like."""
    return "text" if len(cell) > _LONGEST_JUDGED else _kind_of(cell)


@lru_cache(maxsize=20_000)
def _kind_of(cell: str) -> Kind:
    text = cell.casefold().removeprefix("'")
    if text in BLANK or text in vocabulary.CALLED_OFF or text in vocabulary.UNDECIDED:
        return "empty"
    if is_date(cell):
        return "day"
    if is_number(text):
        return "number"
    if kind := next((kind for kind, form in _PATTERNS.items() if form.fullmatch(text)), None):
        return kind
    if (is_score(text) and not re.match(r"\d{4}", text)) or text in ("w/o", "+/-", "-/+"):
        return "score"
    if text in _CODES or flag_or_none(text) is not None:
        return "code"
    if len(cell) == 1 and cell.isascii():
        return "code" if cell.isalpha() else "text"
    if VERSUS.search(cell):
        return "pairing"
    return "name" if looks_like_name(cell) else "text"


def looks_like_name(cell: str) -> bool:
    """Whether a cell could be a person or a team, unlike "84b1", an address or a sentence."""
    return is_name(cell) and not _NO_NAME.fullmatch(cell.casefold())


class Column:
    """A column's title, and a bounded sample of its cells."""

    def __init__(self, index: int, title: str, cells: list[str], is_a_side: bool = False) -> None:
        """`is_a_side` says that its title makes names even of such cells as "A" and "5b"."""
        self.index, self.title, self.cells, self._is_a_side = index, title, cells, is_a_side
        self.words = english_words(title)

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if kind_of(cell) != "empty"]

    @cached_property
    def values(self) -> set[str]:
        """The different cells, without case."""
        return {cell.casefold() for cell in self.filled}

    @cached_property
    def kind(self) -> Kind:
        """What most of the cells are."""
        kinds = Counter(map(kind_of, self.filled))
        # Only a title tells a day such as 46095 or 14/03 from a number or a score.
        is_titled_day = not vocabulary.DAY_WORDS.isdisjoint(self.words)
        if is_titled_day and self.filled and all(map(_NUMERIC_DAY.fullmatch, self.filled)):
            return "day"
        words = {cell for cell in self.values if kind_of(cell) != "code"}
        if self._is_a_side or len(self.values) > 4 or len(words) > len(self.values) / 3:
            kinds["name"] += kinds.pop("code", 0)  # "A" and "Si" are names among other names.
        if self._is_a_side:
            kinds["name"] += kinds.pop("text", 0) + kinds.pop("round", 0)
        if kinds["score"] > kinds["time"] / 4:
            kinds["score"] += kinds.pop("time", 0)  # So is "21:15" a score among other scores.
        kind, count = kinds.most_common(1)[0] if self.filled else ("empty", 1)
        return kind if 2 * count > len(self.filled) else "text"

    @cached_property
    def holds_codes(self) -> bool:
        """Whether the cells are results such as W and L, or 1, X and 2, or ticks."""
        codes = sum(c.casefold() in _CODES or flag_or_none(c) is not None for c in self.filled)
        is_count = {"0", "1", "2"} <= self.values
        return 5 * codes > 4 * len(self.filled) and not is_count

    @cached_property
    def holds_flags(self) -> bool:
        return bool(self.values) and all(flag_or_none(cell) is not None for cell in self.values)

    @cached_property
    def numbers(self) -> list[float]:
        """The value of each cell, which is 0 if it has none."""
        numbers = {cell: number_or_zero(cell.replace("½", ".5")) for cell in set(self.filled)}
        return [numbers.get(cell, 0) for cell in self.cells]

    @cached_property
    def sorted_numbers(self) -> list[float]:
        cells = zip(self.numbers, self.cells, strict=True)
        return sorted(number for number, cell in cells if kind_of(cell) == "number") or [0]

    @cached_property
    def is_counter(self) -> bool:
        """Whether the numbers only rise or only fall by one, as those of rows and rounds do."""
        numbers = [number for number, cell in zip(self.numbers, self.cells, strict=True) if cell]
        steps = {below - above for above, below in pairwise(numbers)} - {0}
        return len(numbers) > 3 and min(numbers) > 0 and steps in ({1}, {-1})

    @cached_property
    def names_by_row(self) -> list[frozenset[str]]:
        """The names in each cell, which has several if it is a team."""
        names = {
            cell: frozenset(non_blank(_JOINER.split(name_key(cell)))) for cell in set(self.filled)
        }
        return [names.get(cell, frozenset()) for cell in self.cells]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*self.names_by_row)


def profile(titles: list[str], columns: list[list[str]]) -> list[Column]:
    """Return the profile of each column."""
    scores = [
        set(words) for words in map(english_words, titles) if vocabulary.SCORE_WORDS & {*words}
    ]
    has_a_score = {frozenset(words - vocabulary.SCORE_WORDS) for words in scores} - {frozenset()}

    def is_a_side(title: str) -> bool:
        if side := parse_side_header(english_key(title)):
            return side.role != "score" and side.family != "ranked"
        words = frozenset(english_words(title))
        is_colour = (
            len(words - vocabulary.PAIR_POSITIONS.keys()) == 1 and words & vocabulary.COLOURS
        )
        return bool(is_colour) or words in has_a_score  # "Gold", beside "Gold score".

    return [Column(n, title, columns[n], is_a_side(title)) for n, title in enumerate(titles)]


def overlap(one: Column, other: Column) -> float:
    """Return the share of the names in the column with fewer that are in the other too."""
    return len(one.names & other.names) / max(1, min(len(one.names), len(other.names)))


def share_names(one: Column, other: Column) -> bool:
    """Whether two columns draw on one pool of names, as opponents do and a venue does not."""
    return overlap(one, other) > 1 / 50


def share_repeating(column: Column, others: Sequence[Column]) -> float:
    """Return how often a column's name is also in one of the others, as a winner's always is."""
    rows = zip(column.names_by_row, *(other.names_by_row for other in others), strict=True)
    repeats = [any(own & names for names in theirs) for own, *theirs in rows if own]
    return sum(repeats) / max(1, len(repeats))


def distance(one: Column, other: Column) -> float:
    """Return how unlike two columns' numbers are, from 0 to 1, or 2 if they differ in scale."""
    lists = one.sorted_numbers, other.sorted_numbers
    small, large = sorted(max(-numbers[0], numbers[-1]) for numbers in lists)
    fractions = [sum(2 * n % 1 > 0 for n in values) / len(values) for values in map(set, lists)]
    if large > 3 * small + 4 or (min(fractions) == 0 and max(fractions) > 1 / 2):
        return 2
    # Kolmogorov and Smirnov's statistic: the widest gap between the shares up to each number.
    first, second = lists
    return max(
        abs(bisect_right(first, number) / len(first) - bisect_right(second, number) / len(second))
        for number in {*first, *second}
    )


def goes_with_names(numbers: Sequence[Column], names: Sequence[Column]) -> bool:
    """Whether each name always has the same number beside it, as with an age or a seed."""
    pairs = [
        pair
        for side, values in zip(names, numbers, strict=True)
        for pair in zip(side.cells, values.cells, strict=True)
        if all(pair)
    ]
    different = len({name for name, _ in pairs})
    return len(pairs) >= different + 4 and len(set(pairs)) == different


def differing_words(one: Column, other: Column) -> tuple[str, str] | None:
    """Return the one word in which two titles differ, as "Red score" and "Blue score" do."""
    own = [word for word in one.words if word not in other.words]
    theirs = [word for word in other.words if word not in one.words]
    return (own[0], theirs[0]) if len(own) == len(theirs) == 1 else None
