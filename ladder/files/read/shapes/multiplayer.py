"""Places and points as results, for the shapes in which a match may have many sides."""

import re
from collections.abc import Callable, Sequence
from itertools import zip_longest

from ladder.errors import LadderError
from ladder.files.read.layout import Layout
from ladder.files.read.remarks import Remark, calls_off_result, read_remarks
from ladder.files.read.tables import Table, TableMatches
from ladder.files.read.values import BLANK, parse_number
from ladder.files.rows import NamedSides
from ladder.rating import limits
from ladder.rating.results import Result, places_by
from ladder.scores.decisions import decide
from ladder.scores.parser import Score
from ladder.scores.totals import DNF, DNF_WORDS, LOWEST_WINS_REMEDY, read_total, result_from_totals
from ladder.text import name_key, quoted

_PLACES_IN_WORDS: dict[str, float] = {
    **dict.fromkeys(("w", "win", "won", "winner", "yes", "y", "x", "true", "d", "draw"), 1),
    **dict.fromkeys(("l", "loss", "lost", "loser", "no", "n", "false"), 2),
    "last": 10_000,
    **dict.fromkeys(DNF_WORDS, DNF),
}

_PLACE = re.compile(r"[=t]?([0-9]{1,4})(?:st|nd|rd|th|er?|\.?[º°]|\.0?|=|[^\W\d\x00-\x7f]{1,3})?")

RowMatch = tuple[NamedSides, Result | None]


def parse_place(cell: str) -> float | None:
    """Read a place such as "2", "2nd", "=2", "W" or "DNF". An empty cell gives None."""
    digits = _PLACE.fullmatch(cell.lower())
    place = int(digits[1]) if digits else _PLACES_IN_WORDS.get(cell.lower())
    if cell and not place:
        raise LadderError(f"{quoted(cell)} is not a place such as 1 or 2nd.", code="bad_number")
    return place


def is_place(cell: str) -> bool:
    try:
        return parse_place(cell) is not None
    except LadderError:
        return False


def is_ranking(cells: Sequence[str]) -> bool:
    """Whether some cells could be the places of one match."""
    places = [parse_place(cell) or 0 for cell in cells] if all(map(is_place, cells)) else [0]
    return min(places) == 1 < max(places) and all(
        place <= len(places) or place == DNF for place in places
    )


def parse_points(cell: str, lowest_wins: bool) -> float | None:
    """Read one side's score. A blank cell gives None."""
    if cell.casefold() in BLANK:
        return None
    if (total := read_total(cell.removeprefix("'"), lowest_wins)) is not None:
        return total
    if ":" in cell and read_total(cell, lowest_wins=True):
        raise LadderError(
            f"{quoted(cell)} looks like a time.", LOWEST_WINS_REMEDY, code="bad_score"
        )
    # A race is timed to the thousandth, as in 59.123.
    value = parse_number(cell, may_be_thousands=not (lowest_wins and "." in cell))
    return limits.SCORE.check("A score", value)


def result_from(
    layout: Layout, places: Sequence[float] = (), scores: Sequence[float] = ()
) -> Result | None:
    """Return the result that places or scores give. Where there are both, they must agree."""
    if not (places or scores):
        return None
    limits.PLAYERS_IN_A_MATCH.check("The number of sides in a match", len(places or scores))
    by_place = (
        result_from_totals(places, lowest_wins=True)._replace(scores=None) if places else None
    )
    if not scores:
        return by_place
    lowest_wins = layout.convention == "low" or layout.lowest_wins
    if places:
        pairs = zip(places, scores, strict=True)
        scores = [DNF if place == DNF else score for place, score in pairs]
    result = result_from_totals(scores, lowest_wins)
    if by_place and by_place.places != result.places:
        best = "lowest" if lowest_wins else "highest"
        raise LadderError(
            f"The places of this match contradict its scores, where the {best} wins.",
            code="contradictory_result",
        )
    return result._replace(scores=None) if layout.convention == "low" else result


def fill_dnfs(
    places: Sequence[float | None], scores: Sequence[float | None]
) -> tuple[list[float | None], list[float | None]]:
    """Put DNF in the empty place or score beside a DNF, if the other players have theirs."""
    pairs = list(zip_longest(places, scores))

    def fill(values: Sequence[float | None]) -> list[float | None]:
        if all(value is None for value in values):
            return list(values)
        return [
            DNF if value is None and DNF in pair else value
            for value, pair in zip(values, pairs, strict=True)
        ]

    return fill(places), fill(scores)


def apply_winner(result: Result | None, sides: NamedSides, winner: str) -> Result | None:
    """Check a result against the named winner, who also breaks a tie for first place."""
    if winner.casefold() in BLANK or (result and winner.casefold() in ("draw", "tie")):
        return result
    is_winner = [name_key(winner) in map(name_key, (*side, "+".join(side))) for side in sides]
    if sum(is_winner) != 1:
        raise LadderError(
            f"The winner {quoted(winner)} is not one of this match's sides.",
            code="contradictory_result",
        )
    places = result.places if result else (1,) * len(sides)
    if places[is_winner.index(True)] != 1:
        raise LadderError(
            f"The winner {quoted(winner)} does not have the best score or place.",
            code="contradictory_result",
        )
    untied = places_by([won - 2 * place for won, place in zip(is_winner, places, strict=True)])
    if result and untied == places:
        return result
    # The scores are dropped, because level scores would be stored as a tie.
    return Result(untied, has_dnf=bool(result and result.has_dnf))


def after_remark(table: Table, row: int, remark: Remark, result: Result) -> Result | None:
    """Return a result as its remark leaves it. Only one of two sides can win by a forfeit."""
    if result.ending and not remark.is_called_off:
        return result
    is_cut_short = remark.is_certain and not remark.is_called_off and not remark.other_words
    if is_cut_short and sorted(result.places) == [1, 2]:
        table.remark_columns.add(remark.column)
        return decide(
            result.places, Score(None, ending="ret" if remark.kind == "retired" else "w/o")
        )
    return None if calls_off_result(table, row, remark, any(result.scores or ())) else result


def read_row_per_match(table: Table, read_row: Callable[[int], RowMatch]) -> TableMatches:
    """Yield the match in each row, after applying its remark."""
    remarks = read_remarks(table)
    for row, line in enumerate(table.lines):
        try:
            sides, result = read_row(row)
        except LadderError as error:
            table.add_problem(row, error)
            continue
        if result and row in remarks:
            result = after_remark(table, row, remarks[row], result)
        if len(sides) > 1:
            yield row, sides, result
        else:
            table.skipped_lines.append(line)
