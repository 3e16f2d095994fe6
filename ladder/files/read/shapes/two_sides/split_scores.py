"""Scores that are split over several columns: games, a match tie-break or a shoot-out."""

import re
from functools import cache

from ladder.errors import LadderError
from ladder.files.read.cells import is_score, non_blank
from ladder.files.read.shapes.two_sides.result_cells import is_unplayed
from ladder.files.read.tables import Table
from ladder.files.read.values import parse_number, without_exponents
from ladder.files.read.vocabulary import GAME_HEADERS
from ladder.scores.parser import parse_score
from ladder.text import quoted

_ONE_SIDES_SCORE = re.compile(r"(?:score|pens|game\d_)[12]")
_RESULT_OF_SHARE = {1: "1-0", 0.5: "½-½", 0: "0-1"}


def join_scores(table: Table) -> None:
    """Put the whole of each row's score into its `score` or `result` cell."""
    cells = table.cells
    for field in filter(_ONE_SIDES_SCORE.fullmatch, cells):
        cells[field] = without_exponents(cells[field])
    for stem in (*(f"{game}_" for game in GAME_HEADERS), "pens"):
        if f"{stem}1" in cells:
            pairs = map(cache(_join_pair), cells[f"{stem}1"], cells[f"{stem}2"])
            cells[stem.removesuffix("_")] = list(pairs)
    if games := [cells[game] for game in GAME_HEADERS if game in cells]:
        cells["score"] = list(map(cache(_join_games), *games))
    if share := next((field for field in ("share1", "share2") if field in cells), None):
        results = table.parse(share, lambda cell: _result_of_share(cell, share == "share1"))
        # An unreadable cell must stay a problem, and not pass for an unplayed game.
        cells["result"] = ["½-½" if result is None else result for result in results]
    for field in ("tiebreak", "pens"):
        for row, cell in enumerate(cells.get(field, ())):
            if is_score(cell):
                _add_decider(table, row, field)


def _join_pair(first: str, second: str) -> str:
    return "-".join(cell.removesuffix(".0") for cell in non_blank((first, second)))


def _join_games(*cells: str) -> str:
    games = non_blank(cells)
    # Sheets fill the games that were not needed with zeros.
    while len(games) > 1 and re.fullmatch("0 ?[-–:] ?0", games[-1]):
        games.pop()
    return " ".join(games)


def _result_of_share(cell: str, is_first_side: bool) -> str:
    """Turn one side's point in a game of chess into a result such as "1-0"."""
    if is_unplayed(cell):
        return ""
    share = 0.5 if cell in ("½", "1/2") else parse_number(cell)
    if share not in _RESULT_OF_SHARE:
        raise LadderError(f"{quoted(cell)} is not 1, ½ or 0.", code="bad_score")
    return _RESULT_OF_SHARE[share if is_first_side else 1 - share]


def _add_decider(table: Table, row: int, decider: str) -> None:
    """Add a tie-break or a shoot-out to a level score. Beside any other, it only decided a set."""
    cells = table.cells
    for fields in (["score"], ["score1", "score2"], ["result"]):
        if not (fields[0] in cells and (text := "-".join(cells[field][row] for field in fields))):
            continue
        try:
            score = parse_score(text)
        except LadderError:
            continue
        if not score.totals or score.totals[0] != score.totals[1] or score.ending:
            return
        if decider == "pens" or " " in text.replace(" - ", "-"):
            for field in fields:
                cells[field][row] = ""
            cells["score"] = table.cells_of("score")
            template = "{} ({} pens)" if decider == "pens" else "{} [{}]"
            cells["score"][row] = template.format(text, cells[decider][row])
        else:
            cause = "The score is level, but has a tie-break. Write the final score."
            table.add_problem(row, cause, *fields, decider)
        return
