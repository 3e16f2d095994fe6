"""How wrong the real fold's forecasts were, under a league's own rules or others."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import combinations
from math import log
from statistics import fmean, stdev
from typing import NamedTuple

from ladder.rating.events import Event, Match, RuleChange, Start
from ladder.rating.fold import Fold
from ladder.rating.lines import Line
from ladder.rating.results import actual_score
from ladder.rating.rules import Changes, Rules
from ladder.rating.systems import system_for

Pairs = list[tuple[float, float]]
"""For each pair of sides in a match: the expected score, and the actual 1, ½ or 0."""

_LEAST_CHANCE = 1e-12


class Errors(NamedTuple):
    """How wrong some forecasts were. Lower is better."""

    brier: float
    log_loss: float
    squared: Sequence[float]
    """Each match's part in the Brier score."""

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
        spread: float = stdev(gains) / len(gains) ** 0.5
        return fmean(gains) / spread if spread else 0.0


def _log_loss(expected: float, actual: float) -> float:
    held = min(max(expected, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    return -(actual * log(held) + (1 - actual) * log(1 - held))


def forecasts(
    events: Sequence[Event], starts: Mapping[int, Start], changes: Changes, skip: int = 0
) -> Iterator[Pairs]:
    """Yield what was expected of each match with any weight, but for the first `skip` of them.

    The events begin with the league's first rules, and the changes are made in every period.
    """
    first = events[0]
    assert isinstance(first, RuleChange)
    fold = Fold(Rules().changed({**first.changes, **changes}), starts)
    for event in events:
        if isinstance(event, RuleChange):
            fold.run([replace(event, changes={**event.changes, **changes})])
            continue
        if isinstance(event, Match) and event.result.weight and (skip := skip - 1) < 0:
            yield _expected(fold, event)
        fold.run([event])


def _expected(fold: Fold, match: Match) -> Pairs:
    system, result = system_for(fold.rules), match.result

    def on_the_day(player: int) -> Line:
        line = copy(fold.lines[player])
        line.rating = fold.decay.rating_at(line, match.moment)
        if system.idle:
            system.idle(line, match.moment)
        return line

    sides = [[on_the_day(player) for player in side] for side in match.sides]
    pairs = []
    for pair in combinations(range(len(sides)), 2):
        home = pair.index(result.home) if result.home in pair else None
        expected = system.expected(sides[pair[0]], sides[pair[1]], home)
        pairs.append((expected, actual_score(result, *pair)))
    return pairs
