"""A player's latest results: W, D or L between two sides, and the place among more.

Letters alone run together, as in "WWL". With a place among them they are spaced: "W 2 10".
"""

import re
from collections.abc import Sequence

from ladder.rating.results import Result

FORM_LENGTH = 5
_ENTRY = re.compile("[0-9]+|[WDL]")


def entry_for(result: Result, side: int) -> str:
    """Return what a result adds to the form of a side's players."""
    return result.outcome(side) if len(result.places) == 2 else str(result.places[side])


def entries(form: str) -> list[str]:
    """Split a form into its results."""
    return _ENTRY.findall(form)


def extended(form: str, entry: str) -> str:
    """Return a form with one more result."""
    return _join([*entries(form), entry][-FORM_LENGTH:])


def latest(form: str, count: int) -> str:
    """Return the last few results of a form."""
    return _join(entries(form)[-count:])


def _join(results: Sequence[str]) -> str:
    return ("" if all(map(str.isalpha, results)) else " ").join(results)
