"""The order of events: by day, then time of day, then order of entry.

A moment is the league's local day and time as the digits YYYYMMDDhhmmss, followed by one digit
for the phase. It sorts as a plain integer in Python and in SQL, and no time zone can move it.
"""

from datetime import date, time
from enum import IntEnum
from functools import lru_cache

Position = tuple[int, int]
"""A moment and a sequence number, which together place an event among all others."""

BEGINNING: Position = (0, 0)
DAY = 10**7
"""The span of one day: `moment // DAY` is YYYYMMDD."""


class Phase(IntEnum):
    """What goes first at the start of a day. An event with a time of its own is in `PLAY`."""

    RULES = 0
    SEASON = 1
    ADJUSTMENT = 2
    PLAY = 3


def moment_of(day: date, clock: time = time.min, phase: Phase = Phase.PLAY) -> int:
    """Return the moment of a local day and time."""
    seconds = clock.hour * 10_000 + clock.minute * 100 + clock.second
    return (day.year * 10_000 + day.month * 100 + day.day) * DAY + seconds * 10 + phase


def start_of(day: date) -> int:
    """Return the first moment of a day."""
    return moment_of(day, phase=Phase.RULES)


def end_of(day: date) -> int:
    """Return a moment after all of a day's events, and before the next day's."""
    return start_of(day) + DAY - 1


def day_of(moment: int) -> date:
    """Return the day of a moment."""
    return _day(moment // DAY)


def time_of(moment: int) -> time:
    """Return the time of day of a moment."""
    digits = moment % DAY // 10
    return time(digits // 10_000, digits // 100 % 100, digits % 100)


@lru_cache(maxsize=50_000)
def _day(digits: int) -> date:
    # A long history then shares one object for each day.
    return date(digits // 10_000, digits // 100 % 100, digits % 100)
