"""Places and points, for the shapes in which a match may have many sides."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

from ladder.errors import LadderError
from ladder.files.read.cells import BLANK
from ladder.files.read.remarks import is_skipped, read_remarks
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.tables import Table
from ladder.files.read.values import parse_number
from ladder.files.rows import NamedSides, Played
from ladder.rating import limits
from ladder.rating.results import Result, places_by
from ladder.scores.totals import DNF, DNF_WORDS, IF_LOWEST_WINS, by_totals, read_total
from ladder.text import name_key, quoted

_PLACES_IN_WORDS: dict[str, float] = {
    **dict.fromkeys(("w", "win", "won", "winner", "yes", "y", "x", "true", "d", "draw"), 1),
    **dict.fromkeys(("l", "loss", "lost", "loser", "no", "n", "false"), 2),
    "last": 10_000,
    **dict.fromkeys(DNF_WORDS, DNF),
}

Match = tuple[NamedSides, Result | None]


def parse_place(cell: str) -> float | None:
    found = re.fullmatch(r"[=t]?([0-9]{1,4})(?:st|nd|rd|th|er?|\.?[º°]|\.0?|=)?", cell.lower())
    place = int(found[1]) if found else _PLACES_IN_WORDS.get(cell.lower())
    if cell and not place:
        raise LadderError(f"{quoted(cell)} is not a place such as 1 or 2nd.", code="bad_number")
    return place


def parse_points(cell: str, lowest_wins: bool) -> float | None:
    if cell.casefold() in BLANK:
        return None
    if (total := read_total(cell.removeprefix("'"), lowest_wins)) is not None:
        return total
    if ":" in cell and read_total(cell, lowest_wins=True):
        raise LadderError(f"{quoted(cell)} looks like a time.", IF_LOWEST_WINS, code="bad_score")
    # A race is timed to the thousandth, as in 59.123.
    value = parse_number(cell, may_be_thousands=not (lowest_wins and "." in cell))
    return limits.SCORE.check("A score", value)


class PlacesError(LadderError):
    """The places or the named winner go against the scores."""

    code = "contradictory_result"


def placed(
    places: Sequence[float] | None, scores: Sequence[float] | None, layout: Layout | None = None
) -> Result | None:
    """Return the result that places or scores give. Where there are both, they must agree."""
    if not (places or scores):
        return None
    limits.PLAYERS_IN_A_MATCH.check("The number of sides in a match", len(places or scores or ()))
    by_place = by_totals(places, lowest_wins=True)._replace(scores=None) if places else None
    if not scores:
        return by_place
    drops_scores = layout is not None and layout.scoring == "low"
    lowest_wins = drops_scores or (layout is not None and layout.lowest_wins)
    if places:
        scores = [DNF if at == DNF else each for at, each in zip(places, scores, strict=True)]
    result = by_totals(scores, lowest_wins)
    if by_place and by_place.places != result.places:
        best = "lowest" if lowest_wins else "highest"
        raise PlacesError(f"The places of this match contradict its scores, where the {best} wins.")
    return result._replace(scores=None) if drops_scores else result


def with_dnfs(
    places: Sequence[float | None], scores: Sequence[float | None]
) -> tuple[list[float | None], list[float | None]]:
    """Fill the empty place or score beside a DNF, where others have theirs."""
    pairs = list(zip_longest(places, scores))

    def filled(values: Sequence[float | None]) -> list[float | None]:
        if all(each is None for each in values):
            return list(values)
        return [
            DNF if own is None and DNF in pair else own
            for own, pair in zip(values, pairs, strict=True)
        ]

    return filled(places), filled(scores)


def with_winner(result: Result | None, sides: NamedSides, winner: str) -> Result | None:
    """Check a result against the named winner, who also breaks a tie for first place."""
    if winner.casefold() in BLANK or (result and winner.casefold() in ("draw", "tie")):
        return result
    is_named = [name_key(winner) in map(name_key, (*side, "+".join(side))) for side in sides]
    if sum(is_named) != 1:
        raise LadderError(
            f"The winner {quoted(winner)} is not one of this match's sides.",
            code="contradictory_result",
        )
    places = result.places if result else (1,) * len(sides)
    if places[is_named.index(True)] != 1:
        raise PlacesError(f"The winner {quoted(winner)} does not have the best score or place.")
    order = places_by([won - 2 * place for won, place in zip(is_named, places, strict=True)])
    # Level scores would be stored as a tie.
    return (
        result
        if result and order == places
        else Result(order, has_dnf=bool(result and result.has_dnf))
    )


def each_row(
    table: Table[Layout], match_in: Callable[[int], Match], names: Iterable[str] = ()
) -> Played:
    """Yield the match in each row. `names` are those that stand in the header."""
    remarks, names = read_remarks(table), list(names)
    for row, line in enumerate(table.lines):
        if names:
            table.context[line] = names
        try:
            sides, result = match_in(row)
        except LadderError as error:
            table.complain(row, error)
            continue
        if result and row in remarks:
            scored = any(result.scores or ())
            result = None if is_skipped(table, row, remarks[row], scored) else result
        if sides[1:]:
            yield row, sides, result
        else:
            table.passed_over.append(line)
