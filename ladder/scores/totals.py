"""One total for each side: a number, a time, a score to par, or DNF."""

import math
import re
from collections.abc import Iterable, Sequence

from ladder.errors import LadderError
from ladder.messages import Command, Words
from ladder.rating import limits
from ladder.rating.results import Notation, Result, places_by
from ladder.text import number, quoted

DNF = math.inf
"""The total of a side that did not finish, until it becomes a `Result`."""
DNF_WORDS = ("dnf", "dns", "dsq", "dq")
LOWEST_WINS_REMEDY = Words("If the lowest wins here, run {}.", Command("league set --lowest-wins"))

_TIME = re.compile(r"([0-9]{1,4}(?::[0-5][0-9]){1,2})(?:[.,]([0-9]{1,6}))?")
_TO_PAR = re.compile(r"\+[0-9]{1,3}|e")
_MOST_OVER_PAR = 50


class Total(float):
    """A number that knows how it is written. A time is its seconds."""

    notation: Notation | None

    def __new__(cls, value: float, notation: Notation | None = None) -> "Total":
        total = super().__new__(cls, value)
        total.notation = notation
        return total


def read_total(text: str, lowest_wins: bool) -> float | None:
    """Read DNF, and where the lowest wins a time or a score to par. Anything else gives None."""
    plain = text.casefold()
    if plain in DNF_WORDS:
        return DNF
    if match := lowest_wins and _TIME.fullmatch(plain):
        parts = reversed(match[1].split(":"))
        seconds = sum(int(part) * 60**power for power, part in enumerate(parts))
        return Total(float(f"{seconds}.{match[2] or 0}"), "time")
    if lowest_wins and _TO_PAR.fullmatch(plain):
        return Total(0 if plain == "e" else int(plain), "par")
    return None


def result_from_totals(totals: Sequence[float], lowest_wins: bool = False) -> Result:
    """Return the result that these totals give. Sides that did not finish share the last place."""
    finished = [total for total in totals if total != DNF]
    if not finished:
        raise LadderError("Nobody finished, so there is no result.", code="bad_score")
    keys = [-total if lowest_wins or total == DNF else total for total in totals]
    scores = tuple(
        0.0 if total == DNF else limits.SCORE.check("A score", total + 0.0) for total in totals
    )
    has_dnf = len(finished) < len(totals)
    return Result(places_by(keys), scores, notation=_notation(finished), has_dnf=has_dnf)


def _notation(totals: Sequence[float]) -> Notation | None:
    """Return the notation of a match's totals. Refuse totals that are not of one kind."""
    notations = {total.notation for total in totals if isinstance(total, Total)}
    plain = [total for total in totals if not isinstance(total, Total)]
    if not notations:
        return None
    if notations == {"time"} and all(0 < total < 60 for total in plain):
        return "time"
    # A spreadsheet takes the sign off +2, and leaves E. But in "25 +3", the 3 may be a gap.
    has_plus = any(total for total in totals if isinstance(total, Total))
    if notations == {"par"} and max(plain, default=0) <= (0 if has_plus else _MOST_OVER_PAR):
        return "par"
    raise LadderError(
        f"The scores {quoted(', '.join(map(format_total, totals)))} are not all of one kind. "
        "Give each side's whole time, as in 1:02.4, or each score to par with its sign, as in +2.",
        code="bad_score",
    )


def shared_notation(results: Iterable[Result]) -> Notation | None:
    """Return how sums of these results' scores are written. A time under a minute looks plain."""
    notations = {result.notation for result in results if result.scores}
    return "time" if "time" in notations else "par" if notations == {"par"} else None


def total_text(value: float, notation: Notation | None) -> str:
    """Write a total, or a sum or difference of totals: 72, 1:02.4, 2:03:59, +2 or E."""
    if notation == "par":
        return f"{value:+.12g}" if value else "E"
    if notation is None:
        return number(value)
    whole, _, fraction = f"{abs(value):.6f}".rstrip("0").partition(".")
    minutes, seconds = divmod(int(whole), 60)
    clock = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{'-' * (value < 0)}{clock}:{seconds:02}.{fraction}".removesuffix(".")


def format_total(value: float) -> str:
    """Write a number, and a `Total` in its own notation."""
    return total_text(value, value.notation if isinstance(value, Total) else None)
