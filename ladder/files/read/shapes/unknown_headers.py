"""The refusal of a file whose headers are unknown, with guesses at its columns from their cells."""

from itertools import combinations
from typing import NoReturn

from ladder.files.read import vocabulary
from ladder.files.read.headers import english_key, english_words, field_of
from ladder.files.read.suggestions import AmbiguousFileError, Suggestion
from ladder.files.read.tables import HeaderCandidate, fullest_row, headers_seen
from ladder.files.read.values import is_date, is_name, is_number, is_score, mostly, non_blank
from ladder.files.rows import ReadOptions
from ladder.messages import Command, Message, Option, Words
from ladder.text import name_key

_RESULT_CODES = {"w", "l", "d", "win", "loss", "draw", "1", "0", "0.5", "½"}
_MATCH_KEYS = "{match} {round}".format_map(vocabulary.ROW_PER_PLAYER_HEADERS).split()
# A venue or a referee is not a side, and a kick-off is not a score, however its cells look.
_IRRELEVANT_KEYS = vocabulary.BYSTANDERS.union(vocabulary.COMMON_HEADERS["time"].split())


class NoHeaderError(AmbiguousFileError):
    """No row is a header of results."""


def refuse_unknown_headers(rows: list[list[str]]) -> NoReturn:
    """Refuse a file in which no row is a header of results."""
    first = fullest_row(rows)
    start = rows.index(first)
    is_match = _looks_like_match(first, rows[start + 1 :])
    samples = HeaderCandidate(first, rows[start + (not is_match) :], {}, ReadOptions()).samples
    titles = [] if is_match else first
    for column, title in enumerate(titles):
        if english_key(title) in _IRRELEVANT_KEYS:
            samples[column] = [""] * len(samples[column])
    raise NoHeaderError(
        Message(
            f"Cannot find two sides and a result. {headers_seen(first)}",
            Words(
                "Give the columns headers such as Winner and Loser, or Player 1, Player 2 and "
                "Score, or name each with {}.",
                Option("column", "FIELD=HEADER"),
            ),
            Words("For a list of players, use {}.", Command("player import")),
        ),
        [Suggestion(fields, no_header=is_match) for fields in _guess_fields(samples, titles)],
    )


def _looks_like_match(cells: list[str], rows_below: list[list[str]]) -> bool:
    """Whether a row holds a match, so that the file has no header at all."""
    if any(field_of(english_key(cell)) for cell in cells if len(cell) > 2 and is_name(cell)):
        return False
    below = {name_key(cell) for row in rows_below for cell in row}
    return any(
        is_date(cell) or is_score(cell) or is_number(cell) or name_key(cell) in below
        for cell in non_blank(cells)
    )


def _guess_fields(samples: list[list[str]], titles: list[str]) -> list[dict[str, int]]:
    """Return the ways to assign fields to columns that account for every column of names."""
    dates, codes, names, scores, numbers = (
        [column for column, cells in enumerate(samples) if mostly(is_kind, cells)]
        for is_kind in (is_date, _is_result_code, is_name, is_score, is_number)
    )
    names = [n for n in names if n not in codes and mostly(lambda cell: len(cell) > 1, samples[n])]
    dated = {"date": dates[0]} if len(dates) == 1 else {}
    lows = [
        column
        for column, title in enumerate(titles)
        if column in numbers and vocabulary.LOW_SCORES.intersection(english_words(title))
    ]
    matches = [column for column, title in enumerate(titles) if english_key(title) in _MATCH_KEYS]
    if len(names) == 1 and matches:
        row_per_player = {"match": matches[0], "player": names[0]}
        return [row_per_player | {"low": column} for column in lows] or [row_per_player]
    if len(names) == 3 and (with_winner := _guess_winner(samples, names)):
        return [dated | with_winner]
    names = names if len(names) == 2 else _columns_sharing_names(samples, names)
    if len(names) != 2:
        return []
    sides = dated | {"player1": names[0], "player2": names[1]}
    numbers = [column for column in numbers if column > names[0]]
    if len(scores) == 1:
        return [sides | {"score": scores[0]}]
    if 1 < len(scores) < 10:
        return [sides | {f"game{n}": column for n, column in enumerate(scores, 1)}]
    if len(numbers) == 2:
        # "Remaining" is lowest wins, but "Lives remaining" is not.
        is_surely_low = lows == numbers and len(english_words(titles[lows[0]])) <= 2
        stems = ["low"] * bool(lows) + ["score"] * (not is_surely_low)
        return [sides | {f"{stem}1": numbers[0], f"{stem}2": numbers[1]} for stem in stems]
    # Names alone do not show which column has the winner.
    return [sides | {"result": codes[0]}] if len(codes) == 1 and len(numbers) < 2 else []


def _is_result_code(cell: str) -> bool:
    return cell.lower() in _RESULT_CODES


def _guess_winner(samples: list[list[str]], names: list[int]) -> dict[str, int] | None:
    """Among three columns of names, find one that nearly always repeats one of the other two."""
    for first, second in combinations(names, 2):
        (winner,) = set(names) - {first, second}
        rows = list(zip(samples[winner], samples[first], samples[second], strict=True))
        repeats = sum(name in sides for name, *sides in rows)
        # If two columns each repeat the others, the last column is the winner.
        is_best = winner == max(names) or not all(row[1] in row[::2] for row in rows)
        if is_best and 5 * repeats > 4 * len(non_blank(samples[winner])):
            return {"player1": first, "player2": second, "winner": winner}
    return None


def _columns_sharing_names(samples: list[list[str]], columns: list[int]) -> list[int]:
    """Return the columns that draw on one pool of names, as opponents do and a venue does not."""
    pools = {column: set(non_blank(samples[column])) for column in columns}
    return [n for n in columns if any(pools[n] & pools[other] for other in columns if other != n)]
