"""Joining a score that is spread over columns: games, a match tie-break, a shoot-out."""

import re
from functools import cache

from ladder.errors import LadderError
from ladder.files.read.cells import filled, is_score
from ladder.files.read.shapes.layout import GAMES, Layout
from ladder.files.read.shapes.two_sides.verdicts import is_unplayed
from ladder.files.read.tables import Table
from ladder.files.read.values import parse_number
from ladder.scores.reading import parse_score
from ladder.text import quoted

_RESULTS = ("1-0", "½-½", "0-1")


def gather_scores(table: Table[Layout]) -> None:
    """Leave the whole of each row's score in the `score` or the `result` column."""
    columns = table.columns
    for name in (*(f"{game}_" for game in GAMES), "pens"):
        if f"{name}1" in columns:
            pairs = map(cache(_pair), columns[f"{name}1"], columns[f"{name}2"])
            columns[name.removesuffix("_")] = list(pairs)
    if games := [columns[game] for game in GAMES if game in columns]:
        columns["score"] = list(map(cache(_games), *games))
    for name in [name for name in ("share1", "share2") if name in columns][:1]:
        results = dict(zip((1, 0.5, 0) if name == "share1" else (0, 0.5, 1), _RESULTS, strict=True))
        # An unreadable cell must stay a problem, and not pass for an unplayed game.
        shares = table.parsed(name, _share)
        columns["result"] = ["½-½" if each is None else results.get(each, "") for each in shares]
    for name in ("tiebreak", "pens"):
        for row, cell in enumerate(columns.get(name, ())):
            if is_score(cell):
                _add_decider(table, row, cell, name)


def _pair(first: str, second: str) -> str:
    return "-".join(cell.removesuffix(".0") for cell in filled((first, second)))


def _games(*cells: str) -> str:
    games = filled(cells)
    # Sheets fill the games that were not needed with zeros.
    while games[1:] and re.fullmatch("0 ?[-–:] ?0", games[-1]):
        games.pop()
    return " ".join(games)


def _share(cell: str) -> float:
    """Read one side's point. A game that is not played yet gets none of the three values."""
    if is_unplayed(cell):
        return -1
    share = 0.5 if cell in ("½", "1/2") else parse_number(cell)
    if share not in (1, 0.5, 0):
        raise LadderError(f"{quoted(cell)} is not 1, ½ or 0.", code="bad_score")
    return share


def _add_decider(table: Table[Layout], row: int, cell: str, name: str) -> None:
    """Let a tie-break or a shoot-out decide a level score. Beside any other, it decided a set."""
    columns = table.columns
    for fields in (["score"], ["score1", "score2"], ["result"]):
        if not (fields[0] in columns and (text := "-".join(columns[f][row] for f in fields))):
            continue
        try:
            score = parse_score(text)
        except LadderError:
            continue
        if score.totals and score.totals[0] == score.totals[1] and not score.ending:
            if name == "pens" or " " in text.replace(" - ", "-"):
                whole = f"{text} ({cell} pens)" if name == "pens" else f"{text} [{cell}]"
                for field in fields:
                    columns[field][row] = ""
                if "score" not in columns:
                    columns["score"] = [""] * len(table.lines)
                columns["score"][row] = whole
            else:
                cause = "The score is level, but has a tie-break. Write the final score."
                table.complain(row, cause, *fields, name)
        return
