"""A Swiss wall chart: a row for each player, and for each round a cell such as "12w1" or "W12"."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from ladder.files.read.layout import Layout, Proposal
from ladder.files.read.profiles import Column
from ladder.files.read.samples import Sample
from ladder.files.read.tables import Table, TableMatches
from ladder.files.read.values import mostly
from ladder.rating.results import Result
from ladder.text import name_key, quoted

_NOTATIONS = (
    re.compile(
        r"(?P<opponent>\d{1,4}) ?(?P<colour>[wbsnz]|-(?=[+-])) ?(?P<code>[10½=+-]|1/2|0[.,]5|)"
    ),
    re.compile(r"(?P<code>[wdlxf+=-]) ?(?P<opponent>\d{1,4})[ /]?\(?(?P<colour>[wbsnz]?)\)?"),
)
_NO_GAME = re.compile(r"\D*(?:(?:[01]|1/2|0[.,]5)\D*)?")
_RESULTS = {
    **dict.fromkeys(("10", "wl"), Result((1, 2))),
    **dict.fromkeys(("01", "lw"), Result((2, 1))),
    **dict.fromkeys(("½½", "==", "dd", "1/21/2", "0.50.5", "0,50,5"), Result((1, 1))),
    **dict.fromkeys(("+-", "xf"), Result((1, 2), weight=0.0, ending="w/o")),
    **dict.fromkeys(("-+", "fx"), Result((2, 1), weight=0.0, ending="w/o")),
    **dict.fromkeys(("", "00", "-" * 2, "ff"), None),
}
"""The result for the two players' codes, one after the other."""
_SIGNS = {"+": "w", "-": "l"}
"""Before the opponent's number, + and - are a win and a loss, and not a forfeit."""
_COLUMNS_SEARCHED = 60


class _Game(NamedTuple):
    opponent: int | None
    """The opponent's row, or None if no row has their number."""
    colour: str
    code: str


def _may_be_a_game(cell: str) -> bool:
    return cell not in ("0", "-1") and bool(re.search(r"\d", cell))


def _round_columns(sample: Sample, start: int = 0) -> tuple[list[Column], re.Pattern[str]]:
    """Return the columns of rounds, and the way in which most of them write a game."""

    def rounds_in(notation: re.Pattern[str]) -> list[Column]:
        return [
            column
            for column in sample.columns[start:]
            if not sample.is_ignored(column.index)
            if mostly(
                lambda cell: bool(notation.fullmatch(cell)), filter(_may_be_a_game, column.values)
            )
        ]

    return max(
        ((rounds_in(notation), notation) for notation in _NOTATIONS), key=lambda p: len(p[0])
    )


def propose(sample: Sample) -> Iterator[Proposal]:
    """Propose each column of names, with each way in which the rows may be numbered."""
    rounds, notation = _round_columns(sample)
    if not rounds:
        return
    # Some charts give each player a second line, for their colours and rating.
    games = zip(*(map(str.casefold, column.cells) for column in rounds), strict=True)
    is_player = [any(map(notation.fullmatch, row)) for row in games]
    others = (
        c
        for c in sample.columns[:_COLUMNS_SEARCHED]
        if not (c in rounds or sample.is_ignored(c.index))
    )
    columns = [Column(c.index, c.title, list(compress(c.cells, is_player))) for c in others]
    distinct = [c for c in columns if 10 * len(c.values) >= 9 * len(c.cells)]
    titled = [c for c in columns if c.kind == "name" and not {"name", "player"}.isdisjoint(c.words)]
    names = [column for column in distinct if column.kind == "name"]
    numbers = [
        c.index
        for c in distinct
        if c.kind == "number" and max(c.numbers) < 10 * len(sample.grid.lines)
    ]
    has_colours = any(_NOTATIONS[0].fullmatch(cell) for cell in rounds[0].values)
    for column in titled or names:
        fields = {"player": column.index, "rounds-from": rounds[0].index}
        yield Proposal(fields, is_plain=True, is_obeyed=has_colours)
        yield from (Proposal(fields | {"start-number": n}, is_plain=True) for n in numbers[:4])


def detect(sample: Sample) -> Layout | None:
    """Return the layout, if `--column` names the players and the first round."""
    chosen = {key: sample.keys.index(key) for key in sample.keys}
    player = chosen.get("player", chosen.get("name"))
    if "roundsfrom" not in chosen or player is None:
        return None
    rounds, notation = _round_columns(sample, chosen["roundsfrom"])
    fields = {"player": player} | {f"round{n}": c.index for n, c in enumerate(rounds, 1)}
    fields |= {"start number": chosen["startnumber"]} if "startnumber" in chosen else {}
    games = (notation.fullmatch(cell) for column in rounds for cell in column.values)
    has_colours = any(game and game["colour"].isalpha() for game in games)
    return Layout("wall chart", fields, "colour" if has_colours else "plain") if rounds else None


def read(table: Table) -> TableMatches:
    """Yield each game once, round by round, if the cells of its two players agree."""
    names, rounds = table.cells["player"], _parse_rounds(table)
    table.other_names = dict.fromkeys(table.lines, names)
    uses = Counter(map(name_key, names))
    colours = {game.colour for games in rounds.values() for game in games.values()}
    black = "n" if "n" in colours else "bsz"  # Beside N for noir, B is for blanc.
    results = []
    for field, games in rounds.items():
        for row, (opponent, colour, code) in games.items():
            other = None if opponent in (None, row) else games.get(opponent or 0)
            if not names[row] or uses[name_key(names[row])] > 1:
                table.add_problem(row, "Each row needs a name of its own.", "player")
            elif not other or other.opponent != row or code + other.code not in _RESULTS:
                cell = quoted(table.cells[field][row])
                table.add_problem(row, f"The opponent's row does not agree with {cell}.", field)
            elif opponent is not None and (result := _RESULTS[code + other.code]):
                is_second = colour in black if colour.isalpha() else opponent < row
                if colour == other.colour and colour.isalpha():
                    table.add_problem(row, "Both players have the same colour.", field)
                elif not is_second:
                    results.append((row, opponent, result))
    bad_lines = table.bad_lines
    table.notices.append("This is a wall chart. Each game was taken once, and byes were left out.")
    for row, opponent, result in results:
        if table.lines[opponent] not in bad_lines:
            yield row, ((names[row],), (names[opponent],)), result


def _parse_rounds(table: Table) -> dict[str, dict[int, _Game]]:
    """Return the games of each round by their rows."""
    numbers = table.cells.get("start number") or [str(n) for n in range(1, len(table.lines) + 1)]
    row_of = {number.partition(".")[0].lstrip("0"): row for row, number in enumerate(numbers)}
    cells = {cell.casefold() for column in table.numbered_cells("round") for cell in column}
    notation = max(_NOTATIONS, key=lambda form: sum(bool(form.fullmatch(cell)) for cell in cells))
    rounds: dict[str, dict[int, _Game]] = {}
    for field in table.layout.numbered_fields("round"):
        rounds[field] = {}
        for row, cell in enumerate(table.cells[field]):
            game = notation.fullmatch(cell.casefold())
            if game and (opponent := game["opponent"].lstrip("0")):
                code = game["code"]
                code = _SIGNS.get(code, code) if notation is _NOTATIONS[1] else code
                rounds[field][row] = _Game(row_of.get(opponent), game["colour"], code)
            elif not (game or _NO_GAME.fullmatch(cell) or not numbers[row][:1].isdecimal()):
                table.add_problem(row, f"{quoted(cell)} is not a game such as 12w1.", field)
    return rounds
