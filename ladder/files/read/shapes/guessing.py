"""What to suggest for a file whose headers say too little, going by its cells alone."""

from itertools import combinations
from typing import NoReturn

from ladder.files.read import words
from ladder.files.read.cells import filled, is_date, is_name, is_number, is_score, mostly
from ladder.files.read.headers import translated, words_in
from ladder.files.read.hints import Choice, DoubtError
from ladder.files.read.shapes.vocabulary import meaning
from ladder.files.read.tables import Heading, fullest, headers_seen, letter
from ladder.messages import Command, Message, Option, Words
from ladder.text import name_key

_CODES = {"w", "l", "d", "win", "loss", "draw", "1", "0", "0.5", "½"}
_LOW = set(words.LOW_SCORES.split())
_ROUNDS = {*words.OF_A_PLAYER["match"].split(), *words.OF_A_PLAYER["round"].split()}


class NoHeaderError(DoubtError):
    """No row is a header of results."""


def refuse(rows: list[list[str]]) -> NoReturn:
    """Refuse a file in which no row is a header of results."""
    first = fullest(rows)
    start = rows.index(first)
    below = {name_key(cell) for row in rows[start + 1 :] for cell in row}
    is_match = not any(
        meaning(translated(cell)) for cell in first if cell[2:] and is_name(cell)
    ) and any(
        is_date(cell) or is_score(cell) or is_number(cell) or name_key(cell) in below
        for cell in filled(first)
    )
    heading = Heading(first, {}, rows[start + (not is_match) :])
    # A venue or a referee is no side, and a kick-off no score, however its cells look.
    aside = f"{words.BYSTANDERS} {words.OF_ANY_MATCH['time']}".split()
    columns = [
        [""] * len(cells) if not is_match and translated(title) in aside else cells
        for title, cells in zip(first, heading.columns, strict=True)
    ]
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
        [
            Choice({field: letter(at) for field, at in fields.items()}, is_match)
            for fields in _guesses(columns, [] if is_match else first)
        ],
    )


def _guesses(columns: list[list[str]], header: list[str]) -> list[dict[str, int]]:
    """Return the readings that account for every column of names."""
    dates = [at for at, cells in enumerate(columns) if mostly(is_date, cells)]
    codes = [at for at, cells in enumerate(columns) if mostly(lambda c: c.lower() in _CODES, cells)]
    names = [at for at, cells in enumerate(columns) if mostly(is_name, cells) and at not in codes]
    names = [at for at in names if mostly(lambda cell: len(cell) > 1, columns[at])]
    scores = [at for at, cells in enumerate(columns) if mostly(is_score, cells)]
    numbers = [at for at, cells in enumerate(columns) if mostly(is_number, cells)]
    dated = {"date": dates[0]} if len(dates) == 1 else {}
    lows = [at for at, cell in enumerate(header) if at in numbers and _LOW & {*words_in(cell)}]
    rounds = [at for at, cell in enumerate(header) if translated(cell) in _ROUNDS]
    if len(names) == 1 and rounds:
        each_player = {"match": rounds[0], "player": names[0]}
        return [each_player | {"low": at} for at in lows] or [each_player]
    if len(names) == 3:
        for one, two in combinations(names, 2):
            (winner,) = set(names) - {one, two}
            rows = list(zip(columns[winner], columns[one], columns[two], strict=True))
            if 5 * sum(row[0] in row[1:] for row in rows) > 4 * len(filled(columns[winner])):
                last = winner == max(names) or not all(row[1] in row[::2] for row in rows)
                if last:
                    return [dated | {"player1": one, "player2": two, "winner": winner}]
    names = names if len(names) == 2 else _sharing_names(columns, names)
    if len(names) != 2:
        return []
    sides = dated | {"player1": names[0], "player2": names[1]}
    numbers = [at for at in numbers if at > names[0]]
    if len(scores) == 1:
        return [sides | {"score": scores[0]}]
    if 1 < len(scores) < 10:
        return [sides | {f"game{n}": at for n, at in enumerate(scores, 1)}]
    if len(numbers) == 2:
        # "Remaining" is lowest wins, but "Lives remaining" is not.
        is_plain = lows == numbers and len(words_in(header[lows[0]])) <= 2
        kinds = ["low"] * bool(lows) + ["score"] * (not is_plain)
        return [sides | {f"{kind}1": numbers[0], f"{kind}2": numbers[1]} for kind in kinds]
    # Names alone do not show which column has the winner.
    return [sides | {"result": codes[0]}] if len(codes) == 1 and len(numbers) < 2 else []


def _sharing_names(columns: list[list[str]], names: list[int]) -> list[int]:
    """Return the columns that draw on one pool of names, as opponents do and a venue does not."""
    pools = {at: set(filled(columns[at])) for at in names}
    return [at for at in names if any(pools[at] & pools[each] for each in names if each != at)]
