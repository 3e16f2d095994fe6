"""Times of day, typed or in a file. A time that cannot be read in full is refused.

`fromisoformat` and dateutil are not used, because they misread times silently: 19.30 becomes
19:00 and a fraction of a second, and 19-30 becomes 19:00 in a zone.
"""

import re
from datetime import UTC, time, timedelta, timezone

from ladder.errors import LadderError
from ladder.text import quoted

_TIME = re.compile(
    r"""
    (?P<iso>t)?
    (?!\d{5}\b) (?P<hour>\d\d?)
    (?:
        (?P<mark>[:.]|\ ?[hu]\ ?|) (?P<minute>\d\d)
        (?: (?P=mark) (?P<second>\d\d) (?:[.,]\d+)? )?
    )?
    \ ? (?: (?P<half>[ap]) (?:\.?m\.?)? | (?P<unit>h|hrs|u|uhr|uur) )?
    \ ? (?P<utc>z|utc|gmt)?
    \ ? (?: (?P<sign>[+-]) (?P<zone_hours>\d\d?) (?::?(?P<zone_minutes>[0-5]\d))? )?
    """,
    re.ASCII | re.VERBOSE,
)
_TIME_AFTER_A_DAY = re.compile(
    r"""
    (?:,?\ at\ |,?\ ) (?=
        \d\d?:
        | \d\d?\.\d\d (?!\.?\d)  # In "sunday 20.12.26", that is a day.
        | \d\d?\ ?(?:h|hrs|u|uhr|uur|[ap]\.?m)(?![a-z])
    )
    | (?<=\d),?\ (?=\d\d?\.\d\d\.\d\d)
    | (?<=\d)(?=t\d)
    | (?<=\d{4}-\d\d-\d\d)\ (?=\d)
    """,
    re.ASCII | re.VERBOSE,
)
_FURTHEST_ZONE = timedelta(hours=14)


def split_day_and_time(text: str) -> tuple[str, str]:
    """Split lower-case text where its time starts. The second part is empty if it has no time."""
    found = _TIME_AFTER_A_DAY.search(text)
    return (text[: found.start()], text[found.end() :]) if found else (text, "")


def read_time(text: str) -> time:
    """Read a time such as 19:30, 19.30, 19h30 or 7.30pm. It is aware if the text gives a zone."""
    try:
        return _time(" ".join(text.lower().split()))
    except ValueError:
        raise LadderError(
            f"{quoted(text)} is not a time of day such as 19:30.", code="bad_date"
        ) from None


def _time(text: str) -> time:
    found = _TIME.fullmatch(text)
    # A number alone may be a morning, an evening, or no time at all.
    if not found or not any(found.group("minute", "half", "unit", "iso")):
        raise ValueError(text)
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(text)
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0), tzinfo=_zone(found))


def _zone(found: re.Match[str]) -> timezone | None:
    if not found["sign"]:
        return UTC if found["utc"] else None
    # People write 09:00-10:00 for a start and an end. Programs that mean a zone also write the
    # seconds, the T of ISO 8601, or UTC.
    is_zone = found["sign"] == "+" or any(found.group("second", "iso", "utc"))
    is_whole = len(found["zone_hours"]) == 2 or found["utc"]
    offset = timedelta(hours=int(found["zone_hours"]), minutes=int(found["zone_minutes"] or 0))
    if not (is_zone and is_whole) or offset > _FURTHEST_ZONE:
        raise ValueError(found[0])
    return timezone(-offset if found["sign"] == "-" else offset)
