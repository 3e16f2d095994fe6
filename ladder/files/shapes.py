"""Who played and how it ended, for each way of laying a match out in rows."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import accumulate

from ladder.errors import LadderError
from ladder.files.headers import Shape
from ladder.files.rows import NamedSides
from ladder.files.sides import read_sides, split_at
from ladder.files.tables import Table
from ladder.files.values import parse_number
from ladder.files.verdicts import FIRST, SECOND, CellError, Places, Said, Verdicts
from ladder.rating import limits
from ladder.rating.results import Result, places_by
from ladder.rating.scores import decide, parse_score
from ladder.text import listed, name_key, quoted

Played = Iterator[tuple[int, NamedSides, Result | None]]
"""For each match, its first row, its sides, and its result unless it is still to be played."""

_MEMBERS = ("player", "partner", "third", "fourth")


def read_shape(table: Table[Shape], is_player: Callable[[str], bool]) -> Played:
    """Yield a table's matches. A row that cannot be read becomes one of its problems."""
    if "places" in table.shape.fields:
        return _exported(table)
    if "player" in table.shape.fields:
        return _row_per_player(table)
    return _row_per_match(table, (lambda _: True) if table.kind == "pgn" else is_player)


def _row_per_match(table: Table[Shape], is_player: Callable[[str], bool]) -> Played:
    verdict = cache(Verdicts(table.shape, set(table.column("result"))).result)
    side_of, key = cache(partial(_side, is_player)), cache(name_key)

    def named(cell: str, sides: NamedSides) -> Places | None:
        names = set(map(key, side_of(cell)))
        found = [names <= set(map(key, side)) for side in sides] if names else []
        return FIRST if found == [True, False] else SECOND if found == [False, True] else None

    members = [[role + mark for role in _MEMBERS if role + mark in table.columns] for mark in "12"]
    firsts, seconds = (map(side_of, *map(table.column, fields)) for fields in members)
    said = zip(*map(table.column, Said._fields), strict=True)
    for row, (first, second, cells) in enumerate(zip(firsts, seconds, said, strict=True)):
        sides = first, second
        is_odd = not (first and second) or "bye" in (first[0].lower(), second[0].lower())
        if is_odd and _is_no_match(sides, cells, is_player):
            table.passed_over.append(table.lines[row])
        elif not (first and second):
            table.complain(row, "A side has no name.", "player2" if first else "player1")
        else:
            names = (named(cells[0], sides), named(cells[1], sides)) if cells[0] or cells[1] else ()
            try:
                yield row, sides, verdict(cells, *names)
            except CellError as error:
                table.complain(row, error, *error.fields)
    if passed_over := table.passed_over:
        lines = f"{'line' if len(passed_over) == 1 else 'lines'} {listed(passed_over, most=5)}"
        table.notices.append(f"Passed over {lines}, with a bye or with no match.")


def _side(is_player: Callable[[str], bool], *cells: str) -> tuple[str, ...]:
    if len(cells) > 1:
        return tuple(cell for cell in cells if cell not in ("", "-"))
    return tuple(split_at(cells[0], "+", is_player)) if cells[0] else ()


def _is_no_match(
    sides: NamedSides, cells: tuple[str, ...], is_player: Callable[[str], bool]
) -> bool:
    """Tell a bye, or a heading or remark between the matches, from a row that lacks something."""
    names = [name for side in sides for name in side]
    is_bye = any(name.lower() == "bye" and not is_player(name) for name in names)
    return is_bye or not (names or any(cells))


def _row_per_player(table: Table[Shape]) -> Played:
    # A match's number and date are often only on its first row, and numbers restart each evening.
    filled = [accumulate(table.column(name), _own_or_above) for name in ("match", "date")]
    matches: dict[tuple[str, ...], list[int]] = {}
    for row, key in enumerate(zip(*filled, strict=True)):
        matches.setdefault(key, []).append(row)
    names, teams = table.column("player"), table.column("team")
    place_of, score_of = table.parsed("place", _place), table.parsed("score", _points)
    faulty = {problem.line for problem in table.problems}

    for rows in matches.values():
        by_team: dict[object, list[int]] = {}
        for row in rows:
            by_team.setdefault(name_key(teams[row]) or row, []).append(row)
        sides = tuple(tuple(names[row] for row in team) for team in by_team.values())
        places = [{place_of[row] for row in team} - {None} for team in by_team.values()]
        scores = [{score_of[row] for row in team} - {None} for team in by_team.values()]
        if faulty.isdisjoint(table.lines[row] for row in rows):
            try:
                yield (
                    rows[0],
                    sides,
                    _placed(_one_each(places, "place"), _one_each(scores, "score")),
                )
            except LadderError as error:
                table.complain(rows[0], error, "place", "score")


def _own_or_above(above: str, cell: str) -> str:
    return cell or above


def _place(cell: str) -> float | None:
    found = re.fullmatch(r"[=t]?([0-9]{1,4})(?:st|nd|rd|th|\.0?|=)?", cell.lower())
    if cell and not (found and int(found[1])):
        raise LadderError(f"{quoted(cell)} is not a place such as 1 or 2nd.")
    return int(found[1]) if found else None


def _points(cell: str) -> float | None:
    return (
        limits.SCORE.check("A score", parse_number(cell, may_be_thousands=True)) if cell else None
    )


def _one_each(values: list[set[float | None]], what: str) -> tuple[float, ...] | None:
    if not any(values):
        return None
    if any(len(each) != 1 for each in values):
        raise LadderError(f"Each side of this match needs one {what}, the same for team-mates.")
    return tuple(value for each in values for value in each if value is not None)


def _placed(places: tuple[float, ...] | None, scores: tuple[float, ...] | None) -> Result | None:
    if places is None:
        return Result(places_by(scores), scores) if scores else None
    limits.PLAYERS_IN_A_MATCH.check("The number of sides in a match", len(places))
    result = Result(places_by([-place for place in places]), scores)
    if scores and places_by(scores) != result.places:
        raise LadderError(
            "The places of this match contradict its scores, where the highest wins. "
            "To go by the places alone, pass --column score="
        )
    return result


def _exported(table: Table[Shape]) -> Played:
    """The rows that `export matches` writes."""
    sides_in, result_of = cache(read_sides), cache(_exported_result)
    names = ("places", "score1", "score2", "more_scores", "games", "ending", "home_side")
    cells = zip(*map(table.column, names), strict=True)
    teams = zip(*map(table.column, ("player1", "player2", "more_sides")), strict=True)
    rows = zip(table.column("status"), teams, cells, strict=True)
    for row, (status, texts, said) in enumerate(rows):
        try:
            sides = tuple(side for text in texts for side in sides_in(text))
            if status in ("", "counted"):
                yield row, sides, result_of(len(sides), *said)
        except LadderError as error:
            table.complain(row, error)
    if uncounted := sum(status not in ("", "counted") for status in table.column("status")):
        table.notices.append(f"Skipped {uncounted:,} that were void, waiting or disputed.")


def _exported_result(
    count: int, places: str, first: str, second: str, more: str, games: str, ending: str, home: str
) -> Result:
    given = tuple(_place(place) or 0 for place in places.split())
    if len(given) != count or home not in ("", *map(str, range(1, count + 1))):
        raise LadderError(f"The places {quoted(places)} or the home side do not fit {count} sides.")
    named = places_by([-place for place in given])
    totals = tuple(
        limits.SCORE.check("A score", parse_number(score))
        for score in (first, second, *more.split())
        if score
    )
    score = parse_score(f"{games} {ending}", count) if games or ending else None
    if (totals and len(totals) != count) or (games and score and score.totals != totals):
        raise LadderError("The scores do not fit the sides, or the games.")
    if totals and not ending and places_by(totals) != named:
        raise LadderError(f"The places {quoted(places)} contradict the score.")
    result = decide(named, score)
    return result._replace(scores=totals or None, home=int(home) - 1 if home else None)
