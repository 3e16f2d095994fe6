"""Reading back the rows that `export matches` writes."""

import re
from functools import cache

from ladder.errors import LadderError
from ladder.files.read.tables import Table, TableMatches
from ladder.files.read.values import parse_number
from ladder.files.sides import read_sides
from ladder.rating import limits
from ladder.rating.results import Result, places_by
from ladder.scores.decisions import decide
from ladder.scores.parser import Score, parse_score
from ladder.scores.totals import DNF, result_from_totals
from ladder.text import quoted

FIELDS = ("places", "more_sides", "more_scores", "games", "home_side", "status")
_UNCOUNTED = ("void", "waiting", "disputed")
_STORED_GAMES = re.compile(r"[-0-9½.,;/()\[\] HT]+")


def read(table: Table) -> TableMatches:
    """Yield the matches that counted."""
    sides_in, result_of = cache(read_sides), cache(_exported_result)
    fields = ("places", "score1", "score2", "more_scores", "games", "ending", "home_side")
    results = zip(*map(table.cells_of, fields), strict=True)
    teams = zip(*map(table.cells_of, ("player1", "player2", "more_sides")), strict=True)
    statuses = [status.casefold() for status in table.cells_of("status")]
    rows = zip(statuses, teams, results, strict=True)
    for row, (status, side_cells, result_cells) in enumerate(rows):
        try:
            sides = tuple(side for cell in side_cells for side in sides_in(cell))
            if status not in ("", "counted", *_UNCOUNTED):
                raise LadderError(
                    f"{quoted(status)} is not the status of a match.", code="invalid_choice"
                )
            if status not in _UNCOUNTED:
                yield row, sides, result_of(len(sides), *result_cells)
        except LadderError as error:
            table.add_problem(row, error)
    if uncounted := sum(status in _UNCOUNTED for status in statuses):
        table.notices.append(f"Skipped {uncounted:,} that were void, waiting or disputed.")


def _exported_result(
    count: int, places: str, first: str, second: str, more: str, games: str, ending: str, home: str
) -> Result:
    numbers = tuple(map(parse_number, places.split()))
    home = home.removesuffix(".0")
    if len(numbers) != count or home not in ("", *map(str, range(1, count + 1))):
        raise LadderError(
            f"The places {quoted(places)} or the home side do not fit {count} sides.",
            code="contradictory_result",
        )
    ranking = places_by([-place for place in numbers])
    has_dnf, at_home = ending.casefold() == "dnf", int(home) - 1 if home else None
    cells = first, second, *more.split()
    if has_dnf and not any(cell and cell != "DNF" for cell in cells):
        return decide(ranking, Score(None, is_bare_dnf=True))._replace(home=at_home)
    totals = tuple(
        DNF
        if has_dnf and score in ("", "DNF")
        else limits.SCORE.check("A score", parse_number(score))
        for score in cells
        if score or has_dnf
    )
    if totals and len(totals) != count:
        raise LadderError("The scores do not fit the sides.", code="bad_score")
    # A result keeps its winner in any league. Where the lowest won, `games` lists the scores too.
    lowest_won = _result_if_lowest_won(games, totals, ranking)
    if totals and (has_dnf or not ending):
        by_score = lowest_won or result_from_totals(totals)
        if by_score.places != ranking:
            raise LadderError(
                f"The places {quoted(places)} contradict the score.", code="contradictory_result"
            )
        if lowest_won or has_dnf:
            return by_score._replace(home=at_home)
    _check_games(games, totals, ending)
    ended = parse_score(ending, count).ending if ending else None
    result = decide(ranking, Score(None, games or None, ended))
    return result._replace(scores=totals or None, home=at_home)


def _result_if_lowest_won(
    games: str, totals: tuple[float, ...], places: tuple[int, ...]
) -> Result | None:
    """Return the result if `games` lists each side's total, as it does where the lowest won."""
    if games.count(", ") != len(places) - 1:
        return None
    try:
        score = parse_score(games.removeprefix("'"), len(places), lowest_wins=True)
    except LadderError:
        return None  # Such as "6-4, 6-3".
    if score.totals != totals:
        raise LadderError("The scores do not fit the games.", code="bad_score")
    return result_from_totals(score.totals, lowest_wins=True)


def _check_games(games: str, totals: tuple[float, ...], ending: str) -> None:
    """Refuse games that do not add up to the totals.

    Games with brackets or an ending are not checked. They might be read differently today, and a
    stored result keeps its winner.
    """
    if games and not _STORED_GAMES.fullmatch(games):
        raise LadderError(f"{quoted(games)} is not a score in games.", code="bad_score")
    if games and not ending and not re.search(r"[(\[]", games):
        score = parse_score(games, len(totals) or 2)
        if score.totals != totals and "(" not in (score.detail or ""):
            raise LadderError("The scores do not fit the games.", code="bad_score")
