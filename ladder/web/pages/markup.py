"""The markup that every row of a long table repeats. A macro takes several times as long."""

import datetime as dt
from functools import lru_cache

from markupsafe import Markup

_OUTCOME_WORDS = {"W": "won", "D": "drew", "L": "lost"}


@lru_cache(maxsize=50_000)  # Over a century of days.
def day(date: dt.date) -> Markup:
    """Write a day, as in 5 Mar 2024."""
    return Markup(f'<time datetime="{date}">{date.day} {date:%b} {date.year}</time>')


def change(points: float, decimals: int = 0) -> Markup:
    """Write a change of rating with its sign, in the colour of its direction."""
    rounded = round(points, decimals)
    if not rounded:
        return Markup('<span class="quiet">0</span>')
    direction, sign = ("up", "+") if rounded > 0 else ("down", "−")
    return Markup(f'<span class="{direction}">{sign}{abs(rounded):.{decimals}f}</span>')


@lru_cache(maxsize=1024)
def recent_form(outcomes: str | None) -> Markup:
    """Draw a run of outcomes, given as letters or as places with spaces between them."""
    if not outcomes:
        return Markup()
    results = list(outcomes) if outcomes.isalpha() else outcomes.split()
    label = ", ".join(_OUTCOME_WORDS.get(result, f"place {result}") for result in results)
    boxes = Markup().join(
        Markup('<b class="{}">{}</b>').format(
            _OUTCOME_WORDS.get(result, "won" if result == "1" else "placed"), result
        )
        for result in results
    )
    return Markup('<span class="form" role="img" aria-label="{}">{}</span>').format(label, boxes)
