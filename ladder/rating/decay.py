"""Decay: the points that a rating loses while its player is idle."""

from collections.abc import Iterable
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from ladder.rating.events import RuleChange
from ladder.rating.lines import Line
from ladder.rating.moments import day_of, start_of
from ladder.rating.rules import Rules


class _Period(NamedTuple):
    first_day: int
    points: float
    after_days: int


class Decay:
    """A league's rules of decay over time. Each idle week costs what the rules say when it ends."""

    def __init__(self, floor: float) -> None:
        self._floor = floor
        self._periods: list[_Period] = []

    def __bool__(self) -> bool:
        """Whether the league has ever had decay."""
        return bool(self._periods)

    @classmethod
    def of(cls, changes: Iterable[RuleChange]) -> "Decay":
        """Build the decay of a league from all its rule changes, in order."""
        first, *later = changes
        rules = Rules().changed(first.changes)
        decay = cls(rules.start)
        decay.follow(0, rules)
        for change in later:
            rules = rules.changed(change.changes)
            decay.follow(change.moment, rules)
        return decay

    def follow(self, moment: int, rules: Rules) -> None:
        """Note the rules that hold from a moment on."""
        if rules.decay or self._periods:
            day = day_of(moment) if moment else date.min
            first_day = day.toordinal() + (moment > start_of(day))
            self._periods.append(_Period(first_day, rules.decay, int(rules.decay_after)))

    def rating_at(self, line: Line, moment: int) -> float:
        """Return a line's rating at a moment, with any decay that is still due taken off."""
        if not (self._periods and line.last_played) or line.rating <= self._floor:
            return line.rating
        return max(self._floor, line.rating - self.lost(line.last_played, line.decayed_to, moment))

    def lost(self, last_played: int, decayed_to: int | None, moment: int) -> float:
        """Return the points that fall due by a moment and after `decayed_to`, with no floor."""
        played, today = day_of(last_played).toordinal(), day_of(moment).toordinal()
        taken = day_of(decayed_to).toordinal() if decayed_to else played
        lost = 0.0
        for period, following in pairwise([*self._periods, _Period(today + 1, 0, 0)]):
            first, last = max(taken, period.first_day - 1), min(today, following.first_day - 1)
            weeks_before, weeks_by_then = (
                max(0, (day - played - period.after_days) // 7) for day in (first, last)
            )
            lost += period.points * max(0, weeks_by_then - weeks_before)
        return lost
