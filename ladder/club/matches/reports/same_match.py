"""The rule for whether two reports are of one match. Every way in calls `compare`.

Nothing here reads the club.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from datetime import date, time
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ladder.rating import events
from ladder.rating.results import Result
from ladder.scores.formatter import reordered

NEAR_DAYS = 3
"""How far apart two people may date one match."""
MOST_ASKED = 5


class Report(NamedTuple):
    """What is said of a match. A detail that was not given is None."""

    sides: events.Sides
    result: Result
    """Both are as `comparable` returns them."""
    league: int
    day: date
    time_of_day: time | None = None
    is_day_assumed: bool = False
    has_venue: bool = False
    """Whether it says who was at home, or that nobody was."""
    competition: str | None = None
    challenge: int | None = None
    fixture: int | None = None
    is_open: bool = False
    """Whether it waits or is disputed."""
    is_losers_word: bool = False
    """Whether it counts, or would count, on its loser's own word."""
    earliest: date | None = None
    """For a sheet's row that has no day, the first day on which it may have been played."""
    other_than: "tuple[Report, ...]" = ()
    """For a match on file, the new reporter's own matches that they have said it is not."""
    label: str | None = None


class Misfit(NamedTuple):
    """How two reports of the same sides differ. The best fit sorts first."""

    league: bool
    winner: bool
    details: int
    """How many of the score, time, colour, label and competition both give, and differently."""
    days: int
    lacks_a_score: bool

    @property
    def is_same(self) -> bool:
        return not (self.league or self.winner or self.details or self.days)


class Pairing(NamedTuple):
    """The matches that a new report may be, by their indexes, the best fit first."""

    matches: list[int]
    is_same: bool
    """Whether it is the first of them. If not, its reporter must be asked."""


def compare(new: Sequence[Report], on_file: Sequence[Report]) -> dict[int, Pairing]:
    """Pair new reports one to one with matches that their reporter has not reported.

    Return a pairing for each report's index. A report that has none is a new match.
    """
    # Equal reports are compared once, so a thousand rematches cost no more than one.
    waiting, free = _indexes(new), _indexes(on_file)
    pairings: dict[int, Pairing] = {}
    for report in waiting.keys() & free.keys():
        while waiting[report] and free[report]:
            pairings[waiting[report].popleft()] = Pairing([free[report].popleft()], is_same=True)
    left = ([report for report in reports if reports[report]] for reports in (waiting, free))
    fits = sorted(_fits(*left), key=lambda fit: (not fit[0].is_same, fit[0]))
    asked: defaultdict[Report, list[Pairing]] = defaultdict(list)
    for fit, report, match in fits:
        while waiting[report] and free[match]:
            pairing = Pairing([free[match].popleft()], fit.is_same)
            pairings[waiting[report].popleft()] = pairing
            asked[report] += [] if fit.is_same else [pairing]
    for _, report, match in fits:
        for pairing in asked[report] if free[match] else ():
            pairing.matches.extend(islice(free[match], MOST_ASKED - len(pairing.matches)))
    return pairings


def _indexes(reports: Sequence[Report]) -> dict[Report, deque[int]]:
    indexes: defaultdict[Report, deque[int]] = defaultdict(deque)
    for index, report in enumerate(reports):
        indexes[report].append(index)
    return indexes


def _fits(new: list[Report], on_file: list[Report]) -> Iterator[tuple[Misfit, Report, Report]]:
    """Yield each new report with each match that it may be."""
    by_sides, by_day = defaultdict(list), defaultdict(list)
    for match in on_file:
        by_sides[match.sides].append(match)
        by_day[match.sides, None if match.is_open else match.day.toordinal()].append(match)
    for report in new:
        day = report.day.toordinal()
        days = None, *range(day - NEAR_DAYS, day + NEAR_DAYS + 1)
        near = (match for key in days for match in by_day.get((report.sides, key), ()))
        for match in by_sides[report.sides] if report.earliest else near:
            fit = misfit(report, match)
            if fit.is_same or _needs_asking(report, match, fit):
                yield fit, report, match


def _needs_asking(report: Report, match: Report, fit: Misfit) -> bool:
    if fit.winner and report.is_losers_word and match.is_losers_word:
        return False
    # An answer holds for any later report that is no more like the match.
    if any(misfit(answered, match) <= fit for answered in match.other_than):
        return False
    if fit.days <= NEAR_DAYS or match.is_open:
        return True
    is_in_time = report.earliest is not None and report.earliest <= match.day
    return is_in_time and fit._replace(days=0).is_same


def misfit(one: Report, other: Report) -> Misfit:
    """Say how two reports of the same sides differ."""
    first, second = one.result, other.result
    both_have_scores = all(result.scores or result.ending for result in (first, second))
    details = [
        (both_have_scores and first.ending != second.ending)
        or _differ(first.scores, second.scores)
        or _differ(first.detail, second.detail),
        one.day == other.day and _differ(one.time_of_day, other.time_of_day),
        one.has_venue and other.has_venue and first.home != second.home,
        _differ(one.label, other.label),
        _differ(one.competition, other.competition)
        or _differ(one.challenge, other.challenge)
        or _differ(one.fixture, other.fixture),
    ]
    return Misfit(
        league=one.league != other.league,
        winner=first.places != second.places,
        details=sum(details),
        days=abs(one.day - other.day).days,
        lacks_a_score=(first.scores is None) != (second.scores is None),
    )


def _differ(one: object, other: object) -> bool:
    return one is not None and other is not None and one != other


def disagree(one: Report, other: Report) -> bool:
    """Whether two reports of one match cannot both be right. An assumed day says nothing."""
    fit = misfit(one, other)
    is_assumed = one.is_day_assumed or other.is_day_assumed
    return not (fit._replace(days=0) if is_assumed else fit).is_same


def comparable(sides: Sequence[Sequence[int]], result: Result) -> tuple[events.Sides, Result]:
    """Return sides and their result in one form, however they were listed and punctuated."""
    teams = [tuple(sorted(side)) for side in sides]
    order = tuple(sorted(range(len(teams)), key=teams.__getitem__))
    return tuple([teams[side] for side in order]), _comparable_result(result, order)


@lru_cache(maxsize=4096)
def _comparable_result(result: Result, order: tuple[int, ...]) -> Result:
    result = reordered(result, order)._replace(notation=None)
    return result._replace(detail=result.detail and " ".join(re.findall("[0-9]+", result.detail)))


def result_in_order_of(match: events.Match, other: events.Match) -> Result:
    """Return a match's result with its sides in the order of another report of it."""
    teams = [set(side) for side in match.sides]
    return reordered(match.result, [teams.index(set(side)) for side in other.sides])
