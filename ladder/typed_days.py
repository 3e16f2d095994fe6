"""Days and times as a person types them. What could be two days is refused, and names both."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Literal

from ladder.errors import LadderError
from ladder.text import quoted
from ladder.typed_times import read_time, split_day_and_time

Direction = Literal["back", "ahead", "either way"]
"""Where a weekday's name points: a result is in the past, and a closing day is still to come."""

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_ON = {"yesterday": -1, "today": 0, "tomorrow": 1}
_LAYOUTS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def read_day(text: str, today: date, looking: Direction = "back") -> date | datetime:
    """Return the day that text names, with its time if it has one."""
    day_text, time_text = split_day_and_time(" ".join(text.lower().split()))
    try:
        day = _one_day(day_text, today, looking)
    except ValueError:
        raise LadderError(
            f"{quoted(text)} is not a date. Write a real day with its year in full, as in {today} "
            f'or "{today} 19:30", or write today, yesterday or a weekday.',
            code="bad_date",
        ) from None
    return datetime.combine(day, read_time(time_text)) if time_text else day


def names_a_weekday(text: str) -> bool:
    """Whether text starts with a weekday, in full or as its first three letters or more."""
    return _weekday(text.strip().lower().partition(" ")[0]) is not None


def weekday_from(text: str, first: date) -> date | None:
    """Return the day from `first` on that text names, if it is just a weekday."""
    weekday = _weekday(text.strip().lower())
    return None if weekday is None else first + timedelta((weekday - first.weekday()) % 7)


def _weekday(word: str) -> int | None:
    fitting = (at for at, name in enumerate(_WEEKDAYS) if len(word) > 2 and name.startswith(word))
    return next(fitting, None)


def _one_day(words: str, today: date, looking: Direction) -> date:
    with suppress(ValueError):
        return date.fromisoformat(words.upper())
    if words in _DAYS_ON:
        return today + timedelta(_DAYS_ON[words])
    weekday = _weekday(words)
    days = _written_days(words) if weekday is None else _days_called(weekday, today, looking)
    if not days:
        raise ValueError(words)
    if len(days) > 1:
        choices = (f"{day} for {day.day} {day:%B}" for day in sorted(days))
        raise LadderError(
            f"{quoted(words)} could be two days. Write {', or '.join(choices)}.",
            code="ambiguous_date",
        )
    return days.pop()


def _written_days(words: str) -> set[date]:
    """Return each day that 28/12/2026 or 28 Dec 2026 can be."""
    spaced = re.sub(r"[-./, ]+", " ", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", words))
    days = set()
    for layout in _LAYOUTS:
        with suppress(ValueError):
            days.add(datetime.strptime(spaced, layout).date())  # noqa: DTZ007
    return days


def _days_called(weekday: int, today: date, looking: Direction) -> set[date]:
    """Return each day that a weekday can be. On a Monday, "monday" may be a week away."""
    last = today - timedelta((today.weekday() - weekday) % 7 or 7)
    coming = today + timedelta((weekday - today.weekday()) % 7 or 7)
    if weekday == today.weekday():
        return {today, last if looking == "back" else coming}
    return {"back": {last}, "ahead": {coming}, "either way": {last, coming}}[looking]
