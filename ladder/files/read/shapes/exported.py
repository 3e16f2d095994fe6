"""Reading back the rows that `export matches` writes."""

import re
from functools import cache

from ladder.errors import LadderError
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.tables import Table
from ladder.files.read.values import parse_number
from ladder.files.rows import Played
from ladder.files.sides import read_sides
from ladder.rating import limits
from ladder.rating.results import Result, places_by
from ladder.scores.deciding import decide
from ladder.scores.reading import Score, parse_score
from ladder.scores.totals import DNF, by_totals
from ladder.text import quoted

FIELDS = ("places", "more_sides", "more_scores", "games", "home_side", "status")
_UNCOUNTED = ("void", "waiting", "disputed")
_STORED = re.compile(r"[-0-9½.,;/()\[\] HT]+")


def read(table: Table[Layout]) -> Played:
    """Yield the matches that counted."""
    sides_in, result_of = cache(read_sides), cache(_exported_result)
    names = ("places", "score1", "score2", "more_scores", "games", "ending", "home_side")
    cells = zip(*map(table.column, names), strict=True)
    teams = zip(*map(table.column, ("player1", "player2", "more_sides")), strict=True)
    statuses = [status.casefold() for status in table.column("status")]
    rows = zip(statuses, teams, cells, strict=True)
    for row, (status, texts, said) in enumerate(rows):
        try:
            sides = tuple(side for text in texts for side in sides_in(text))
            if status not in ("", "counted", *_UNCOUNTED):
                raise LadderError(
                    f"{quoted(status)} is not the status of a match.", code="invalid_choice"
                )
            if status not in _UNCOUNTED:
                yield row, sides, result_of(len(sides), *said)
        except LadderError as error:
            table.complain(row, error)
    if uncounted := sum(status in _UNCOUNTED for status in statuses):
        table.notices.append(f"Skipped {uncounted:,} that were void, waiting or disputed.")


def _exported_result(
    count: int, places: str, first: str, second: str, more: str, games: str, ending: str, home: str
) -> Result:
    given = tuple(map(parse_number, places.split()))
    home = home.removesuffix(".0")
    if len(given) != count or home not in ("", *map(str, range(1, count + 1))):
        raise LadderError(
            f"The places {quoted(places)} or the home side do not fit {count} sides.",
            code="contradictory_result",
        )
    named = places_by([-place for place in given])
    has_dnf, at_home = ending.casefold() == "dnf", int(home) - 1 if home else None
    cells = first, second, *more.split()
    if has_dnf and not any(each and each != "DNF" for each in cells):
        return decide(named, Score(None, is_bare_dnf=True))._replace(home=at_home)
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
    lowest_won = _as_listed(games, totals, named)
    if totals and (has_dnf or not ending):
        by_score = lowest_won or by_totals(totals)
        if by_score.places != named:
            raise LadderError(
                f"The places {quoted(places)} contradict the score.", code="contradictory_result"
            )
        if lowest_won or has_dnf:
            return by_score._replace(home=at_home)
    _check_games(games, totals, ending)
    ended = parse_score(ending, count).ending if ending else None
    result = decide(named, Score(None, games or None, ended))
    return result._replace(scores=totals or None, home=at_home)


def _as_listed(games: str, totals: tuple[float, ...], places: tuple[int, ...]) -> Result | None:
    """Return the result where `games` lists each side's total, as it does if the lowest won."""
    if games.count(", ") != len(places) - 1:
        return None
    try:
        score = parse_score(games.removeprefix("'"), len(places), lowest_wins=True)
    except LadderError:
        return None  # Such as "6-4, 6-3".
    if score.totals != totals:
        raise LadderError("The scores do not fit the games.", code="bad_score")
    return by_totals(score.totals, lowest_wins=True)


def _check_games(games: str, totals: tuple[float, ...], ending: str) -> None:
    """Refuse plain games that give other totals.

    A stored result keeps its winner, although its brackets or its ending might be read otherwise
    today, so those are taken as they are.
    """
    if games and not _STORED.fullmatch(games):
        raise LadderError(f"{quoted(games)} is no score in games.", code="bad_score")
    if games and not ending and not re.search(r"[(\[]", games):
        score = parse_score(games, len(totals) or 2)
        if score.totals != totals and "(" not in (score.detail or ""):
            raise LadderError("The scores do not fit the games.", code="bad_score")
