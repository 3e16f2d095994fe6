"""A sheet's row, in a form in which any two can be compared."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, time
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from ladder.club.core.phrases import match_words
from ladder.club.matches.queries import StoredMatch
from ladder.club.matches.reports.same_match import comparable
from ladder.files.rows import NamedSides
from ladder.rating.events import Sides, players_in
from ladder.rating.moments import day_of, time_of
from ladder.rating.results import Result
from ladder.store.models import Gone
from ladder.terms import DEFAULT_TERMS, Terms


class Facts(NamedTuple):
    """Who played and how it ended, whichever way round the sides were listed."""

    league: int
    teams: Sides
    result: Result


@dataclass(slots=True, eq=False)
class Row:
    """A row of a file, which has a `line`, or one that is remembered, which has a `match`.

    For speed, a file's rows are given their fields by position, as far as `line`.
    """

    league: int
    day: date | None
    clock: time | None
    sides: Sides
    result: Result
    note: str | None
    names: NamedSides
    label: str | None = None
    """As the sheet writes it. Rows are compared without it."""
    terms: Terms = DEFAULT_TERMS
    put_on: date | None = None
    """The day that a row without one was given."""
    line: int = 0
    match: int = 0
    gone: Gone | None = None
    as_read_today: Result | None = None
    """What a remembered row's cells give now, which depends on whether the lowest score wins."""
    kept_as: "Row | None" = None
    """The version that its match still has, after a change that `--keep` did not follow."""
    _facts: Facts | None = None

    @classmethod
    def of(cls, stored: StoredMatch) -> "Row":
        """Return the row that would give a stored match."""
        match, names = stored.match, tuple(map(tuple, stored.sides))
        clock = time_of(match.moment) if stored.timed else None
        when = stored.league_id, day_of(match.moment), clock
        return cls(
            *when, match.sides, match.result, stored.note, names, match=match.id, terms=stored.terms
        )

    def renumber(self, sides: Sides) -> None:
        """Give the row its players' ids, in place of provisional ones."""
        self.sides, self._facts = sides, None

    @property
    def facts(self) -> Facts:
        if self._facts is None:
            self._facts = facts_of(self.league, self.sides, self.as_read_today or self.result)
        return self._facts

    @property
    def played_on(self) -> date:
        """Its own day, or the one that it was given."""
        day = self.day or self.put_on
        assert day
        return day

    @property
    def meeting(self) -> tuple[int, Sides]:
        """The league and the sides."""
        return self.league, self.facts.teams

    @property
    def content(self) -> Hashable:
        """All that the row says."""
        return self.day, self.clock, self.facts, self.note

    @property
    def words(self) -> str:
        clock = f" {self.clock:%H:%M}" if self.clock else ""
        when = f"{self.day}{clock}" if self.day else None
        return match_words(self.names, self.result, when, self.note, self.terms)


def facts_of(league: int, sides: Sequence[Sequence[int]], result: Result) -> Facts:
    """Return the facts of a match between these sides."""
    return Facts(league, *comparable(sides, result))


def players_of(rows: Iterable[Row]) -> list[int]:
    """Return the players of these rows, in order of appearance. One may be there several times."""
    return players_in(dict.fromkeys(chain.from_iterable(map(attrgetter("sides"), rows))))


def by_day(rows: Iterable[Row], is_dated: bool) -> dict[Hashable, list[Row]]:
    """Group rows by league and day. A sheet without dates is one day."""
    days: defaultdict[Hashable, list[Row]] = defaultdict(list)
    for row in rows:
        days[row.league, is_dated and row.day].append(row)
    return days


def in_order_of_play(rows: list[Row]) -> list[Row]:
    """Sort a day's rows by time. A row without one stays behind the row above it."""
    if not any(row.clock for row in rows):
        return rows
    at, clock = {}, time.min
    for row in rows:
        at[row] = clock = row.clock or clock
    return sorted(rows, key=at.__getitem__)
