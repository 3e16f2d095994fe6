"""Writing a score in a form that the parser reads back."""

import re
from collections.abc import Sequence

from ladder.rating.results import Result
from ladder.scores.totals import total_text
from ladder.text import number

_NUMBER = r"([0-9]+(?:\.[0-9]+)?½?|½)"
_PAIR = re.compile(f"{_NUMBER}-{_NUMBER}")


def score_text(result: Result, order: Sequence[int] | None = None) -> str:
    """Write a result's score, with the sides in this order."""
    result = reordered(result, order) if order else result
    if result.notation or result.has_dnf:
        return ", ".join(total_texts(result)) or "DNF"
    text = totals_text(result.scores) if result.scores else ""
    text = result.detail if result.detail and len(result.places) == 2 else text
    return f"{text} {result.ending or ''}".strip()


def total_texts(result: Result) -> list[str]:
    """Write each side's total, if there is a score."""
    return [
        total_text(score, result.notation) if result.finished(side) else "DNF"
        for side, score in enumerate(result.scores or ())
    ]


def totals_text(totals: Sequence[float]) -> str:
    """Write one number for each side. Dashes would hide a minus sign."""
    separator = "-" if min(totals) >= 0 else " to " if len(totals) == 2 else ", "
    return separator.join(map(number, totals))


def reordered(result: Result, order: Sequence[int]) -> Result:
    """Return a result with its sides listed in another order."""
    is_swapped = result.detail and len(order) == 2 and order[0]
    return result._replace(
        places=tuple(result.places[side] for side in order),
        scores=result.scores and tuple(result.scores[side] for side in order),
        home=None if result.home is None else order.index(result.home),
        detail=swapped_games(result.detail) if is_swapped else result.detail,
    )


def swapped_games(detail: str | None) -> str | None:
    """Write the games of a score from the other side."""
    return detail and _PAIR.sub(r"\2-\1", detail)
