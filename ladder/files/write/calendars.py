"""Writing events as an iCalendar file."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

_LENGTH = timedelta(hours=1)
"""A fixture has no end, and many calendars hide an event of no length."""


class Heading(NamedTuple):
    """What holds for a whole calendar."""

    name: str
    timezone: str
    sequence: int
    """It must rise whenever an event changes, or a calendar program may keep the old one."""
    changed: datetime


class Appointment(NamedTuple):
    """An event. One that starts on a day, and not at a time in a zone, takes all of that day."""

    uid: UUID
    start: date | datetime
    title: str
    description: str
    is_cancelled: bool


def calendar_bytes(heading: Heading, appointments: Sequence[Appointment]) -> bytes:
    """Return a calendar, with the rules of the time zone that its events use."""
    from icalendar import Calendar, Event, Timezone, vText

    def text(written: str) -> vText:
        # The library makes a line break of "\N", unless an unseen word joiner parts the two.
        return vText(written.replace("\\N", "\\\N{WORD JOINER}N"))

    calendar = Calendar()
    product = {"version": "2.0", "prodid": "-//ladder//fixtures//EN"}
    for key, value in {**product, "name": heading.name, "x-wr-calname": heading.name}.items():
        calendar.add(key, text(value))
    for each in appointments:
        is_timed = isinstance(each.start, datetime)
        event = Event()
        event.add("uid", str(each.uid))
        event.add("sequence", heading.sequence)
        event.add("dtstamp", heading.changed)
        event.add("dtstart", each.start)
        event.add("duration", _LENGTH if is_timed else timedelta(1))
        event.add("summary", text(each.title))
        event.add("description", text(each.description))
        event.add("status", "CANCELLED" if each.is_cancelled else "CONFIRMED")
        event.add("transp", "OPAQUE" if is_timed else "TRANSPARENT")
        calendar.add_component(event)
    if years := [each.start.year for each in appointments]:
        calendar.add_missing_timezones(date(min(years) - 1, 1, 1), date(max(years) + 1, 12, 31))
    else:
        # RFC 5545 asks for at least one component, and a time zone shows nothing to a reader.
        year = heading.changed.year
        first, last = date(year, 1, 1), date(year, 12, 31)
        zone = Timezone.from_tzid(heading.timezone, first_date=first, last_date=last)
        calendar.add_component(zone)
    # Some programs read a zone's name only after its rules.
    calendar.subcomponents.sort(key=lambda part: part.name != "VTIMEZONE")
    return bytes(calendar.to_ical())
