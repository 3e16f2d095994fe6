"""Days and times as a person types them. Text that could mean two days is refused."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Literal

from ladder.errors import LadderError
from ladder.text import quoted
from ladder.typed_times import read_time, split_day_and_time

Direction = Literal["back", "ahead", "either way"]
"""Which way a weekday's name points: back for a result, and ahead for a closing day."""

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}
_LAYOUTS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def read_day(text: str, today: date, looking: Direction = "back") -> date | datetime:
    """Return the day that text names, with its time if it has one."""
    day_text, time_text = split_day_and_time(" ".join(text.lower().split()))
    try:
        day = _parse_day(day_text, today, looking)
    except ValueError:
        raise LadderError(
            f"{quoted(text)} is not a date. Write a real day with its year in full, as in {today} "
            f'or "{today} 19:30", or write today, yesterday or a weekday.',
            code="bad_date",
        ) from None
    return datetime.combine(day, read_time(time_text)) if time_text else day


def starts_with_weekday(text: str) -> bool:
    """Whether text starts with a weekday, in full or as its first three letters or more."""
    return _weekday(text.strip().lower().partition(" ")[0]) is not None


def next_weekday(text: str, first: date) -> date | None:
    """If text is just a weekday, return the first such day on or after `first`."""
    weekday = _weekday(text.strip().lower())
    return None if weekday is None else first + timedelta((weekday - first.weekday()) % 7)


def _weekday(word: str) -> int | None:
    matches = (index for index, name in enumerate(WEEKDAYS) if name.startswith(word))
    return next(matches, None) if len(word) > 2 else None


def _parse_day(words: str, today: date, looking: Direction) -> date:
    with suppress(ValueError):
        return date.fromisoformat(words.upper())
    if words in _DAYS_FROM_TODAY:
        return today + timedelta(_DAYS_FROM_TODAY[words])
    weekday = _weekday(words)
    days = _days_for_date(words) if weekday is None else _days_for_weekday(weekday, today, looking)
    if not days:
        raise ValueError(words)
    if len(days) > 1:
        choices = (f"{day} for {day.day} {day:%B}" for day in sorted(days))
        raise LadderError(
            f"{quoted(words)} could be two days. Write {', or '.join(choices)}.",
            code="ambiguous_date",
        )
    return days.pop()


def _days_for_date(words: str) -> set[date]:
    """Return each day that a date such as 1/2/2026 or 28 Dec 2026 can mean."""
    spaced = re.sub(r"[-./, ]+", " ", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", words))
    days = set()
    for layout in _LAYOUTS:
        with suppress(ValueError):
            days.add(datetime.strptime(spaced, layout).date())  # noqa: DTZ007
    return days


def _days_for_weekday(weekday: int, today: date, looking: Direction) -> set[date]:
    """Return each day that a weekday can be. On a Monday, "monday" may be a week away."""
    last = today - timedelta((today.weekday() - weekday) % 7 or 7)
    coming = today + timedelta((weekday - today.weekday()) % 7 or 7)
    if weekday == today.weekday():
        return {today, last if looking == "back" else coming}
    return {"back": {last}, "ahead": {coming}, "either way": {last, coming}}[looking]
