"""The accuracy of the fold's forecasts, as a Brier score and a log loss."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from math import log
from statistics import fmean, stdev
from typing import NamedTuple

from ladder.rating.events import Event, Match, RuleChange, Start
from ladder.rating.fold import Fold
from ladder.rating.results import actual_score
from ladder.rating.rules import Changes, Rules
from ladder.rating.systems.interface import Lines, System

Pairs = list[tuple[float, float]]
"""For each pair of sides in a match: the expected score, and the actual 1, ½ or 0."""

_LEAST_CHANCE = 1e-12


class Errors(NamedTuple):
    """How wrong some forecasts were. Lower is better."""

    brier: float
    log_loss: float
    squared: Sequence[float]
    """The squared error of each match. The Brier score is their mean."""

    @classmethod
    def of(cls, forecasts: Sequence[Pairs]) -> "Errors":
        squared = [
            fmean([(actual - expected) ** 2 for expected, actual in pairs]) for pairs in forecasts
        ]
        logs = [fmean([_log_loss(*pair) for pair in pairs]) for pairs in forecasts]
        return cls(fmean(squared), fmean(logs), squared)

    def gain_over(self, other: "Errors") -> float:
        """Return by how many standard errors these forecasts beat others of the same matches."""
        gains = [theirs - own for own, theirs in zip(self.squared, other.squared, strict=True)]
        standard_error: float = stdev(gains) / len(gains) ** 0.5
        return fmean(gains) / standard_error if standard_error else 0.0


def _log_loss(expected: float, actual: float) -> float:
    clamped = min(max(expected, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    return -(actual * log(clamped) + (1 - actual) * log(1 - clamped))


class Brier:
    """A running Brier score of the rated matches from a moment on. Each match counts once."""

    def __init__(self, start: int = 0) -> None:
        self.matches = 0
        self._start, self._total = start, 0.0

    @property
    def score(self) -> float | None:
        return self._total / self.matches if self.matches else None

    def add(self, match: Match, system: System, lines: Lines) -> None:
        """Count a match that is about to be rated, by the mean over its pairs of sides."""
        if match.moment >= self._start and match.result.weight:
            pairs = _forecast(match, system, lines)
            squared = [(actual - expected) ** 2 for expected, actual in pairs]
            self._total += sum(squared) / len(pairs)
            self.matches += 1


def forecasts(
    events: Sequence[Event], starts: Mapping[int, Start], changes: Changes, skip: int = 0
) -> list[Pairs]:
    """Return the forecast of each rated match, except for the first `skip` of them.

    The events begin with the league's first rules, and the changes are made in every period.
    """
    wanted: list[Pairs] = []

    def add(match: Match, system: System, lines: Lines) -> None:
        nonlocal skip
        if match.result.weight and (skip := skip - 1) < 0:
            wanted.append(_forecast(match, system, lines))

    first = events[0]
    assert isinstance(first, RuleChange)
    rules = Rules().changed({**first.changes, **changes})
    Fold(rules, starts, on_match=add, ratings_only=True).run(
        replace(event, changes={**event.changes, **changes})
        if isinstance(event, RuleChange)
        else event
        for event in events
    )
    return wanted


def _forecast(match: Match, system: System, lines: Lines) -> Pairs:
    result, sides = match.result, [[lines[player] for player in side] for side in match.sides]
    pairs = []
    for pair in combinations(range(len(sides)), 2):
        home = pair.index(result.home) if result.home in pair else None
        expected = system.expected(sides[pair[0]], sides[pair[1]], home)
        pairs.append((expected, actual_score(result, *pair)))
    return pairs
