"""Writing events as an iCalendar file."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

_EVENT_LENGTH = timedelta(hours=1)
"""A fixture has no end, and many calendars hide an event of no length."""


class CalendarHeader(NamedTuple):
    """The properties of a whole calendar."""

    name: str
    timezone: str
    sequence: int
    """It must rise whenever an event changes, or a calendar program may keep the old one."""
    changed: datetime


class CalendarEvent(NamedTuple):
    """A calendar event. If `start` is a date without a time, the event lasts all day."""

    uid: UUID
    start: date | datetime
    title: str
    description: str
    is_cancelled: bool
    location: str | None = None


def calendar_bytes(header: CalendarHeader, appointments: Sequence[CalendarEvent]) -> bytes:
    """Return a calendar, with the rules of the time zone that its events use."""
    from icalendar import Calendar, Event, Timezone, vText

    def text(written: str) -> vText:
        # The library makes a line break of "\N", unless a word joiner separates the two.
        return vText(written.replace("\\N", "\\\N{WORD JOINER}N"))

    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//ladder//fixtures//EN")
    calendar.add("name", text(header.name))
    calendar.add("x-wr-calname", text(header.name))
    for appointment in appointments:
        is_timed = isinstance(appointment.start, datetime)
        event = Event()
        event.add("uid", str(appointment.uid))
        event.add("sequence", header.sequence)
        event.add("dtstamp", header.changed)
        event.add("dtstart", appointment.start)
        event.add("duration", _EVENT_LENGTH if is_timed else timedelta(1))
        event.add("summary", text(appointment.title))
        event.add("description", text(appointment.description))
        if appointment.location:
            event.add("location", text(appointment.location))
        event.add("status", "CANCELLED" if appointment.is_cancelled else "CONFIRMED")
        event.add("transp", "OPAQUE" if is_timed else "TRANSPARENT")
        calendar.add_component(event)
    if years := [appointment.start.year for appointment in appointments]:
        calendar.add_missing_timezones(date(min(years) - 1, 1, 1), date(max(years) + 1, 12, 31))
    else:
        # RFC 5545 asks for at least one component, and a time zone shows nothing to a reader.
        year = header.changed.year
        first, last = date(year, 1, 1), date(year, 12, 31)
        zone = Timezone.from_tzid(header.timezone, first_date=first, last_date=last)
        calendar.add_component(zone)
    # Some programs read a zone's name only after its rules.
    calendar.subcomponents.sort(key=lambda part: part.name != "VTIMEZONE")
    return bytes(calendar.to_ical())
