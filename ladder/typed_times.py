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
    match = _TIME_AFTER_A_DAY.search(text)
    return (text[: match.start()], text[match.end() :]) if match else (text, "")


def read_time(text: str) -> time:
    """Read a time such as 19:30, 19.30, 19h30 or 7.30pm. It is aware if the text gives a zone."""
    try:
        return _parse_time(" ".join(text.lower().split()))
    except ValueError:
        raise LadderError(
            f"{quoted(text)} is not a time of day such as 19:30.", code="bad_date"
        ) from None


def _parse_time(text: str) -> time:
    match = _TIME.fullmatch(text)
    # A number alone may be a morning, an evening, or no time at all.
    if not match or not any(match.group("minute", "half", "unit", "iso")):
        raise ValueError(text)
    hour = int(match["hour"])
    if match["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(text)
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    minute, second = int(match["minute"] or 0), int(match["second"] or 0)
    return time(hour, minute, second, tzinfo=_parse_zone(match))


def _parse_zone(match: re.Match[str]) -> timezone | None:
    if not match["sign"]:
        return UTC if match["utc"] else None
    # People write 09:00-10:00 for a start and an end. Programs that mean a zone also write the
    # seconds, the T of ISO 8601, or UTC.
    is_zone = match["sign"] == "+" or any(match.group("second", "iso", "utc"))
    is_complete = len(match["zone_hours"]) == 2 or match["utc"]
    offset = timedelta(hours=int(match["zone_hours"]), minutes=int(match["zone_minutes"] or 0))
    if not (is_zone and is_complete) or offset > _FURTHEST_ZONE:
        raise ValueError(match[0])
    return timezone(-offset if match["sign"] == "-" else offset)
