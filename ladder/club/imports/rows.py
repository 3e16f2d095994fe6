"""A sheet's row, in a form in which any two can be compared."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from datetime import date, time
from functools import lru_cache
from typing import NamedTuple

from ladder.club.core.phrases import match_words
from ladder.club.matches.queries import StoredMatch
from ladder.files.rows import NamedSides
from ladder.rating.events import Sides
from ladder.rating.moments import day_of, time_of
from ladder.rating.results import Result
from ladder.scores.formatter import reordered
from ladder.store.models import Gone
from ladder.terms import DEFAULT_TERMS, Terms


class Facts(NamedTuple):
    """Who played and how it ended, whichever way round the sides were listed."""

    league: int
    teams: Sides
    result: Result


@dataclass(slots=True, eq=False)
class Row:
    """A row of a file, which has a `line`, or one that is remembered, which has a `match`."""

    league: int
    day: date | None
    clock: time | None
    sides: Sides
    result: Result
    note: str | None
    names: NamedSides
    line: int = 0
    match: int = 0
    put_on: date | None = None
    """The day that a row without one was given."""
    gone: Gone | None = None
    as_read_today: Result | None = None
    """What a remembered row's cells give now, which depends on whether the lowest score wins."""
    terms: Terms = DEFAULT_TERMS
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


def facts_of(league: int, sides: Iterable[Iterable[int]], result: Result) -> Facts:
    """Return the facts of a match between these sides."""
    teams = [tuple(sorted(side)) for side in sides]
    order = tuple(sorted(range(len(teams)), key=teams.__getitem__))
    return Facts(league, tuple([teams[side] for side in order]), _comparable(result, order))


@lru_cache(maxsize=4096)
def _comparable(result: Result, order: tuple[int, ...]) -> Result:
    """Keep only the numbers of a score in games, as its punctuation says nothing."""
    result = reordered(result, order)._replace(notation=None)
    return result._replace(detail=result.detail and " ".join(re.findall("[0-9]+", result.detail)))


class Pairing:
    """Pairs new rows with old ones, each at most once. The surest pairings are made first."""

    def __init__(self, olds: Iterable[Row], news: Iterable[Row]) -> None:
        self._olds, self._news = list(olds), list(news)
        self.pairs: dict[Row, Row] = {}
        """For each new row, its old one."""
        self._taken: set[int] = set()

    @property
    def olds(self) -> list[Row]:
        """The old rows that are still free."""
        self._olds = [old for old in self._olds if self.is_free(old)]
        return self._olds

    @property
    def news(self) -> list[Row]:
        """The new rows that are still free."""
        self._news = [new for new in self._news if new not in self.pairs]
        return self._news

    def set_aside(self, lines: Collection[int]) -> None:
        """Pair the rows on these lines no further."""
        self._news = [new for new in self._news if new.line not in lines]

    def is_free(self, old: Row) -> bool:
        return old.match not in self._taken

    def join(self, old: Row, new: Row) -> None:
        self.pairs[new] = old
        self._taken.add(old.match)

    def by(
        self,
        key: Callable[[Row], Hashable],
        olds: Iterable[Row] | None = None,
        fits: Callable[[Row, Row], bool] | None = None,
    ) -> list[Row]:
        """Pair rows of the same key, in order, and return the new ones that were paired."""
        return self.by_any(lambda row: (key(row),), olds, fits)

    def by_any(
        self,
        keys: Callable[[Row], Iterable[Hashable]],
        olds: Iterable[Row] | None = None,
        fits: Callable[[Row, Row], bool] | None = None,
    ) -> list[Row]:
        """Pair rows that share any of their keys, provided that `fits(old, new)` if it is given."""
        olds_by_key: defaultdict[Hashable, deque[Row]] = defaultdict(deque)
        for old in (self.olds if olds is None else olds) if self.news else ():
            for key in keys(old):
                olds_by_key[key].append(old)
        paired = []
        for new in self._news if olds_by_key else ():
            firsts = (
                self._first(olds_by_key[key], new, fits) for key in keys(new) if key in olds_by_key
            )
            if partner := next(filter(None, firsts), None):
                self.join(partner, new)
                paired.append(new)
        return paired

    def _first(
        self, candidates: deque[Row], new: Row, fits: Callable[[Row, Row], bool] | None
    ) -> Row | None:
        while candidates and not self.is_free(candidates[0]):
            candidates.popleft()
        return next(
            (old for old in candidates if self.is_free(old) and (not fits or fits(old, new))), None
        )
