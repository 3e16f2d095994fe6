"""From the day or time that a person gives to a place in the order of events."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, SQLColumnExpression, func, select

from ladder.club.core.action import Action
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.inputs import When
from ladder.messages import Option, Words
from ladder.rating.moments import DAY, Phase, day_of, end_of, moment_of, start_of, time_of
from ladder.store.models import Adjustment, Challenge, CompetitionStep, Match, RuleChange, Season
from ladder.text import quoted
from ladder.typed_days import Direction, next_weekday, read_day, starts_with_weekday

_FIRST_DAY = date(1400, 1, 1)


def parse_when(view: View, when: When, looking: Direction = "back") -> date | datetime:
    """Return a day, or a day and time in the league's zone."""
    if isinstance(when, str):
        typed, when = when, read_day(when, view.today, looking)
        if isinstance(view, Action) and starts_with_weekday(typed):
            view.notice_once(f"Took {quoted(typed)} as {when:%A} {when.day} {when:%B %Y}.")
    if when.year < _FIRST_DAY.year:
        raise LadderError(
            f"{when} is before {_FIRST_DAY.year}. Check the year.", code="out_of_range"
        )
    if isinstance(when, datetime) and when.tzinfo and when.year < date.max.year:
        return when.astimezone(view.now.tzinfo).replace(tzinfo=None)
    return when


def parse_day(view: View, when: When, looking: Direction = "back") -> date:
    """Return a day, for the options that take no time."""
    if isinstance(when, datetime) and when.time() == time.min:
        when = when.date()  # In whichever zone, that is the day which it names.
    parsed = parse_when(view, when, looking)
    if isinstance(parsed, datetime):
        raise LadderError(f"Give a day without a time, as in {parsed.date()}.", code="bad_date")
    return parsed


def check_not_after_tomorrow(day: date, today: date) -> None:
    """Refuse a day that must be a typo. Tomorrow passes, since somewhere it is already today."""
    if day > today + timedelta(1):
        check_not_after_today(day, today)


def check_not_after_today(day: date, today: date) -> None:
    """Refuse any day after today."""
    if day > today:
        raise LadderError(
            f"{day} is in the future (today is {today}). Check the date.", code="future_date"
        )


class Timing(NamedTuple):
    """An event's moment, and whether it has a time of its own."""

    moment: int
    timed: bool


def moment_for(view: View, when: When | None, phase: Phase = Phase.PLAY) -> Timing:
    """Return the moment of a new event: now, at a given time, or last in a given day."""
    # Rules can be announced ahead, because they move nothing until a match is played.
    looking: Direction = "either way" if phase == Phase.RULES else "back"
    parsed = view.now if when is None else parse_when(view, when, looking)
    day = parsed.date() if isinstance(parsed, datetime) else parsed
    if looking == "back":
        check_not_after_tomorrow(day, view.today)
    if isinstance(parsed, datetime):
        return Timing(moment_of(day, parsed.time()), timed=True)
    if phase != Phase.PLAY:
        return Timing(moment_of(day, phase=phase), timed=False)
    return Timing(max(moment_of(day), latest_moments(view, day, day).get(day, 0)), timed=False)


def latest_moments(view: View, first: date, last: date) -> dict[date, int]:
    """Return the moment of the latest event on each of these days that has one."""
    latest: dict[date, int] = {}
    for table in (Match, Adjustment, Season, RuleChange, Challenge, CompetitionStep):
        query = select(func.max(table.moment)).where(table.league_id == view.league.id)
        query = query.where(table.moment.between(start_of(first), end_of(last)))
        for moment in view.connection.scalars(query.group_by(table.moment // DAY)):
            latest[day_of(moment)] = max(moment, latest.get(day_of(moment), 0))
    return latest


def parse_period(
    view: View, since: When | None, until: When | None
) -> tuple[date | None, date | None]:
    """Return the first and last days of a period, either of which may be open."""
    first = None if since is None else parse_day(view, since)
    if first and isinstance(until, str) and abs(view.today - first) < timedelta(7):
        until = next_weekday(until, first) or until  # From Monday until Sunday is this week.
    last = None if until is None else parse_day(view, until)
    if first and last and first > last:
        options = Option("since"), first, Option("until"), last
        raise LadderError(
            Words("{} {} is after {} {}. Check the two days.", *options), code="dates_out_of_order"
        )
    return first, last


def between(
    view: View, moment: SQLColumnExpression[int], since: When | None, until: When | None
) -> list[ColumnElement[bool]]:
    """Return the conditions that keep a column of moments within two days, both included."""
    first, last = parse_period(view, since, until)
    conditions = [moment >= start_of(first)] if first else []
    return [*conditions, moment <= end_of(last)] if last else conditions


def when_text(moment: int, timed: bool | None = None) -> str:
    """Write a moment as its day, and its time if it has one."""
    if timed is None:
        timed = moment % 10 == Phase.PLAY
    return f"{day_of(moment)} {time_of(moment):%H:%M}" if timed else str(day_of(moment))
