"""Dates and times as people and spreadsheets write them."""

import re
from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from ladder.errors import LadderError
from ladder.files.read.vocabulary import MONTHS, fold_text
from ladder.files.rows import DateOrder, TerminalWords
from ladder.messages import Option
from ladder.text import quoted
from ladder.typed_times import read_time, split_day_and_time

DayAndTime = tuple[date | None, time | None]

_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* ")
_OTHER_WEEKDAY = re.compile(r"^[^\W\d]{2,10}[.,]* (?=\d\d?[-./]\d\d?[-./]\d|\d\d?\.? [^\W\d]{3})")
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-./](\d\d?|\?\?)(?:[-./](\d\d?|\?\?)\.?)?)?|(\d{4})(\d\d)(\d\d)", re.ASCII
)
_YEAR_LAST = re.compile(r"(\d\d?) ?([-./]) ?(\d\d?) ?[-./] ?(\d{4}|\d\d)\.?", re.ASCII)
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
_ENGLISH_MONTH = (
    "(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|oct(?:ober)?"
    "|(?:sept?|nov|dec)(?:ember)?"
)
_DAY_AND_MONTH = re.compile(
    rf"(?:\w+[.,]* )?(?:\d+(?:st|nd|rd|th)?[-./ ]+(?:{_ENGLISH_MONTH})"
    rf"|(?:{_ENGLISH_MONTH})[-./ ]+\d+(?:st|nd|rd|th)?)(?:[-.,/ ]+\d.*|\.)?"
)
_SHORT_YEAR = re.compile(r"(\d\d?)[-./ ]+([a-z]{3,9})[-./ ]+(\d\d)", re.ASCII)
_FILE_STAMP = re.compile(r"(\d{4}-\d\d-\d\d)[_t ](\d\d)([-_.])(\d\d)\3(\d\d)", re.ASCII)
_SHARE_OF_A_DAY = re.compile(r"0[.,](?:\d{3,}|\d|25|75)", re.ASCII)
_SPREADSHEET_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?", re.ASCII)
_UNIX_TIME = re.compile(r"1\d{9}(?:\d{3})?", re.ASCII)  # In seconds or in milliseconds.
_SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001


class AmbiguousDateOrderError(LadderError):
    """No date shows whether the day, the month or the year comes first."""

    code = "ambiguous_date"


def detect_date_order(
    texts: Collection[str], given: DateOrder | None, usual: DateOrder | None = None
) -> DateOrder | None:
    """Decide once, for a whole file, whether the day or the month comes first.

    `usual` is the order that this sheet had before. Return None if no date depends on the order.
    """
    days = sorted({_split(text)[0] for text in texts})
    numeric = [parts for day in days if (parts := _YEAR_LAST.fullmatch(day))]
    if not numeric:
        named = [parts for day in days if (parts := _SHORT_YEAR.fullmatch(_in_english(day)))]
        return (given or _order_around_month_names(named, usual)) if named else None
    if given:
        return given
    numbers = {parts[0]: (int(parts[1]), int(parts[3])) for parts in numeric}
    day_first = [text for text, (first, second) in numbers.items() if second <= 12 < first <= 31]
    month_first = [text for text, (first, second) in numbers.items() if first <= 12 < second <= 31]
    if day_first and month_first:
        raise LadderError(
            f"{quoted(day_first[0])} has the day first, but {quoted(month_first[0])} has the "
            "month first.",
            TerminalWords(
                "Correct the file, or pass {} or mdy to list what is wrong.",
                Option("date_order", "dmy"),
                on_a_page="Correct the file, or set {} to list what is wrong.",
            ),
            code="bad_date",
        )
    # A short year may come first: with dashes, or where the last number varies more than the first.
    firsts, lasts = ({parts[group] for parts in numeric} for group in (1, 4))
    ambiguous = [
        parts[0]
        for parts in numeric
        if len(parts[4]) == 2 and (parts[2] == "-" or len(lasts) > len(firsts))
    ]
    if not day_first and not month_first:
        ambiguous += [text for text, (first, second) in numbers.items() if first != second]
    contradicts_usual = (usual == "dmy" and month_first) or (usual == "mdy" and day_first)
    if ambiguous and usual and not contradicts_usual:
        return usual
    if ambiguous:
        raise _unclear_order(ambiguous[0])
    return "mdy" if month_first else "dmy"


def _order_around_month_names(dates: list[re.Match[str]], usual: DateOrder | None) -> DateOrder:
    """Take "14-Mar-26" as spreadsheets mean it, unless the first number acts like a year."""
    firsts, lasts = ({int(parts[group]) for parts in dates} for group in (1, 3))
    if max(lasts) > 31 or any(len(parts[1]) == 1 for parts in dates):
        return "dmy"
    if usual:
        return "ymd" if usual == "ymd" else "dmy"
    if len(lasts) > len(firsts) or (len(firsts) == 1 and min(firsts) >= max(lasts) + 10):
        raise _unclear_order(dates[0][0])
    return "dmy"


def _unclear_order(text: str) -> LadderError:
    return AmbiguousDateOrderError(
        f"The date {quoted(text)} can be read in more than one way.",
        TerminalWords(
            "Pass {}, mdy or ymd, as the day, the month or the year comes first.",
            Option("date_order", "dmy"),
            on_a_page="Which comes first? Say so under {}.",
        ),
    )


def has_month_name(text: str) -> bool:
    """Whether a text is like "14 March", with or without a year."""
    is_possible = re.search(r"\d", text) and not re.fullmatch(r"(?i)(set|gen|out) ?\d", text)
    return bool(is_possible and _DAY_AND_MONTH.fullmatch(_in_english(text)))


def _in_english(text: str) -> str:
    plain = re.sub(r" de |(?<=\d)(?:er|o) ", " ", fold_text(text))
    return re.sub("[a-z]+", lambda word: MONTHS.get(word[0], word[0]), plain)


def parse_day_and_time(text: str, order: DateOrder | None) -> DayAndTime:
    """Read a date with or without a time. A partial date takes its first day."""
    day, clock = _split(text)
    try:
        if _SPREADSHEET_SERIAL.fullmatch(day) and not clock:
            stamp = _from_serial(day)
            return stamp.date(), _unless_midnight(stamp.time())
        if _UNIX_TIME.fullmatch(day) and not clock:
            stamp = datetime.fromtimestamp(int(day[:10]), UTC)
            return stamp.date(), stamp.timetz()
        if clock and re.fullmatch(r"\d{4}", day):
            raise ValueError  # In "2026 12.20", that is a month and a day.
        return _parse_day(day, order), _unless_midnight(read_time(clock)) if clock else None
    except (ValueError, OverflowError):
        raise LadderError(
            f"{quoted(text)} is not a real date with a year. Write it as in 2026-03-01.",
            code="bad_date",
        ) from None


def _unless_midnight(clock: time | None) -> time | None:
    # A spreadsheet gives a plain date the time 00:00.
    return None if clock == time.min else clock


def _split(text: str) -> tuple[str, str]:
    """Return the day without its weekday, and the time."""
    # "(P)" marks a match that was postponed to this day.
    plain = _WEEKDAY.sub("", text.lower().removeprefix("'").removesuffix("(p)").strip())
    if len(plain) > len("2026-03-14"):
        plain = _OTHER_WEEKDAY.sub("", _FILE_STAMP.sub(r"\1 \2:\4:\5", plain))
    # The end of "20. 12.26" looks like a time.
    return (plain, "") if _YEAR_LAST.fullmatch(plain) else split_day_and_time(plain)


@lru_cache(maxsize=4096)
def _parse_day(text: str, order: DateOrder | None) -> date | None:
    """Return None for a date that is marked as unknown, and raise ValueError for a bad one."""
    if not text.strip("?.-/ ") or text in ("n/a", "na", "unknown"):
        return None
    if parts := _YEAR_FIRST.fullmatch(text):
        year, month, day = parts.groups()[:3] if parts[1] else parts.groups()[3:]
        return date(int(year), *(1 if part in (None, "??") else int(part) for part in (month, day)))
    if parts := _YEAR_LAST.fullmatch(text):
        layout = " ".join(f"%{part}" for part in order or "dmy")
        layout = layout.replace("y", "Y") if len(parts[4]) == 4 else layout
        return datetime.strptime(" ".join(parts.group(1, 3, 4)), layout).date()  # noqa: DTZ007
    text = _in_english(text)
    if order == "ymd" and (parts := _SHORT_YEAR.fullmatch(text)):
        text = f"{parts[3]} {parts[2]} {parts[1]}"
    if not _MONTH_NAME.search(text) or len(text) > 40 or ":" in text:
        raise ValueError
    from dateutil import parser

    # What the text lacks is taken from the default. So the days differ if it has no year, and the
    # hours agree if dateutil took some number in it for a time, which would be lost.
    defaults = datetime(2000, 1, 1, 0), datetime(2004, 1, 1, 1)  # noqa: DTZ001
    one, other = (
        parser.parse(text, default=default, dayfirst=True, ignoretz=True) for default in defaults
    )
    if one.date() != other.date() or one.hour == other.hour or one.time() != time.min:
        raise ValueError
    return one.date()


def parse_clock(text: str) -> time | None:
    """Read a cell of a column of times. A spreadsheet may store one as a share of a day."""
    if text.lower() in ("", "-", "?", "tba", "tbc", "tbd"):
        return None
    return _from_serial(text).time() if _SHARE_OF_A_DAY.fullmatch(text) else read_time(text)


def _from_serial(days: str) -> datetime:
    """Read a spreadsheet's count of days, to the nearest second."""
    return _SERIAL_ZERO + timedelta(seconds=round(float(days.replace(",", ".")) * 86_400))
