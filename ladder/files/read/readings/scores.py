"""Which columns could hold the results of given sides."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, product
from math import sqrt
from statistics import median
from typing import NamedTuple

from ladder.files.read.layout import Proposal
from ladder.files.read.profiles import (
    Column,
    differing_words,
    distance,
    goes_with_names,
    share_repeating,
)
from ladder.files.read.samples import Sample
from ladder.files.read.vocabulary import SCORE_WORDS

_RATINGS = 900, 3000
_MOST_GAMES = 9


class _Numbers(NamedTuple):
    """Some columns that may be scores, in the order of how likely that is."""

    doubts: int
    widest_gap: float
    indexes: list[int]
    columns: list[Column]


def two_sided_results(sample: Sample, seats: list[Column]) -> list[Proposal]:
    """Return each claim of who won, each score, and each of the one with each of the other.

    `seats` has a column for each side, and then those of any partners.
    """
    scores = [*_score_cells(sample), *_score_pairs(sample, seats)]
    claims = [
        Proposal({"winner": column.index}, doubts, is_plain=not doubts)
        for column, doubts in winner_columns(sample, seats)
    ]
    has_plain = any(proposal.is_plain for proposal in (*scores, *claims))
    for column in sample.free("code", "number"):
        if column.holds_codes and (column.kind == "code" or len(column.values) > 1):
            doubts = _doubts_about_codes(column, has_plain)
            claims.append(Proposal({"result": column.index}, doubts, is_plain=not doubts))
    agreeing = [
        claim.then(score._replace(doubts=0))
        for claim, score in product(claims, scores)
        if not claim.doubts
    ]
    return [*agreeing, *scores, *claims]


def _doubts_about_codes(column: Column, has_other_results: bool) -> int:
    """Ticks, or 1 and 2, or H and A, may as well say who paid, or where they played."""
    if len(column.values) == 1 or (column.holds_flags and column.kind == "code"):
        return 2
    is_weak = column.holds_flags or column.values <= {"1", "2", "h", "a", "home", "away"}
    return is_weak * (1 + has_other_results)


def winner_columns(sample: Sample, seats: list[Column]) -> Iterator[tuple[Column, int]]:
    """Yield the columns that name one of a row's own sides, each with its doubts."""
    words = differing_words(*seats[:2]) if seats[1:] else None
    for column in (column for column in sample.free("name", "code") if column not in seats):
        if share_repeating(column, seats) > 2 / 5 or (words and {*words} <= column.values):
            # One that follows a single side is more likely the host, or who sent the result.
            follows_one = any(share_repeating(column, [seat]) > 9 / 10 for seat in seats)
            yield column, 2 * (follows_one and len(column.filled) > 3)


def _score_cells(sample: Sample) -> Iterator[Proposal]:
    """Propose a column of scores such as "3-1", or several as the games of a match."""
    columns = sample.free("score")
    fullest = max((len(column.filled) for column in columns), default=0)
    for games in (columns, columns[1:], columns[:-1]):
        if 1 < len(games) <= _MOST_GAMES:
            # Two full columns may be the half-time score and the final one.
            is_sure = len(games[-1].filled) < fullest and games is columns
            fields = {f"game{n}": column.index for n, column in enumerate(games, 1)}
            yield Proposal(fields, int(not is_sure), is_plain=True)
    for column in columns:
        if 2 * len(column.filled) > fullest:
            doubts = int(len(column.filled) < fullest or len(columns) > 2)
            yield Proposal({"score": column.index}, doubts, is_plain=True)
    for column in sample.free("time"):
        if any(cell[-1] not in "05" for cell in column.filled):  # Such as 11:7 and 21:18.
            yield Proposal({"score": column.index}, 1)


def _score_pairs(sample: Sample, seats: list[Column]) -> Iterator[Proposal]:
    """Propose two columns of like numbers as the sides' scores, or more as those of each game."""
    sides = seats[:2] if seats[1:] else []
    side_words = {word for column in sample.free("name") for word in column.words if word[1:]}
    of_sides = differing_words(*sides) if sides else None
    for (left, right), doubts in number_sets(sample, sides, 2):
        words = differing_words(left, right)
        if words and of_sides and {*words} == {*of_sides}:
            is_reversed, is_plain = words != of_sides, _are_titled_scores([left, right])
        elif words and of_sides and {*words} <= side_words - {*of_sides}:
            continue  # "Yellow score" and "Green score" are those of Yellow and Green.
        else:
            is_reversed, is_plain = bool(sides) and sides[0].index > sides[1].index, False
        first, second = (right.index, left.index) if is_reversed else (left.index, right.index)
        yield Proposal({"score1": first, "score2": second}, doubts, is_plain=is_plain)
        if all({*row} == {1, 2} for row in zip(left.numbers, right.numbers, strict=True)):
            yield Proposal({"low1": first, "low2": second}, doubts)  # They may be places.
    for count in (10, 6, 4):
        for columns, doubts in number_sets(sample, [], count)[:1]:
            games = {f"game{n // 2 + 1}{'ab'[n % 2]}": c.index for n, c in enumerate(columns)}
            yield Proposal(games, min(1, doubts))


def number_sets(sample: Sample, seats: list[Column], count: int) -> list[tuple[list[Column], int]]:
    """Return the sets of so many columns with like numbers, each with its doubts, best first."""
    numbers = [column for column in sample.free("number") if not column.is_counter]
    gaps = {pair: distance(*pair) for pair in combinations(numbers, 2)}
    gaps |= {(second, first): gap for (first, second), gap in gaps.items()}
    sets: set[tuple[Column, ...]] = set(combinations(numbers, 2))
    if count > 2:
        nearest = (sorted(numbers, key=lambda c: gaps.get((one, c), 0))[:count] for one in numbers)
        sets = {tuple(sorted(columns, key=numbers.index)) for columns in nearest}
        sets.update(tuple(numbers[start : start + count]) for start in range(len(numbers)))
        following = (next((c for c in numbers if c.index > seat.index), None) for seat in seats)
        sets.add(tuple(dict.fromkeys(filter(None, following))))
    judged = []
    for columns in (list(columns) for columns in sets if len(columns) == count):
        gap = max(min(gaps[one, other] for other in columns if other is not one) for one in columns)
        if (doubts := _doubts_about_numbers(columns, seats, gap)) is not None:
            widest = max(gaps[pair] for pair in combinations(columns, 2))
            judged.append(_Numbers(doubts, widest, [column.index for column in columns], columns))
    best = sorted([numbers for numbers in judged if _are_titled_scores(numbers.columns)] or judged)
    # Each set after the first has a further doubt, so that other shapes get their turn.
    return [
        (numbers.columns, max(numbers.doubts, best[0].doubts + (numbers is not best[0])))
        for numbers in best[:4]
    ]


def _doubts_about_numbers(columns: list[Column], seats: list[Column], gap: float) -> int | None:
    """Return the doubts that columns are the scores of these seats, or None if they cannot be."""
    if _are_titled_scores(columns):
        return 0
    seats = sorted(seats, key=lambda seat: seat.index)
    rows = min(len(column.filled) for column in columns)
    are_twins = all(one.words[1:] and differing_words(one, two) for one, two in pairwise(columns))
    if (gap > 1 and (rows > 2 or not are_twins)) or (seats and goes_with_names(columns, seats)):
        return None
    steps = {second.index - first.index for first, second in pairwise(columns)}
    offsets = [column.index - seat.index for column, seat in zip(columns, seats, strict=False)]
    are_beside_seats = len({*map(abs, offsets)} if len(seats) == 2 else {*offsets}) == 1
    doubts = int(not (steps == {1} or are_beside_seats or are_twins))
    pairs = list(zip(columns[0].numbers, columns[1].numbers, strict=True))
    # Few rows can differ much by chance. A winner's column is unlike a loser's, however many.
    if rows > 2 and gap > min(0.99 if len(columns) == 2 else 1, 0.3 + 1.4 / sqrt(rows)):
        is_one_way = len({first > second for first, second in pairs if first != second}) == 1
        doubts = 1 if is_one_way and len(columns) == 2 else doubts + 2
    are_ticks = rows > 5 and any(column.holds_flags for column in columns)
    are_ratings = _RATINGS[0] < median(columns[0].sorted_numbers) < _RATINGS[1]
    return doubts + are_ratings + 2 * (are_ticks and len(set(map(sum, pairs))) > 1)


def _are_titled_scores(columns: Sequence[Column]) -> bool:
    """Whether the titles are of one pattern, with a word such as "goals" in each."""
    shared = SCORE_WORDS.intersection(*(column.words for column in columns))
    return bool(shared) and len({len(column.words) for column in columns}) == 1
