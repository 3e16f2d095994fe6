"""Finding the rules that best predict a league. docs/forecasts.md gives the method."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from ladder.forecast.accuracy import Errors, forecasts
from ladder.forecast.batch import BatchFold
from ladder.forecast.search import Curve, Point, search
from ladder.forecast.systems import BATCH_SYSTEMS
from ladder.forecast.systems.interface import Sample, Space, Values
from ladder.rating.events import Event, Match, RuleChange, SeasonStart, Start
from ladder.rating.rules import SYSTEM_NAMES, Changes, Rules, SystemName

FEWEST_MATCHES = 100
SIGNIFICANT = 2.0
"""How many standard errors a gain must be, on the later matches, to be more than chance."""

_HELD_OUT = 0.25

Progress = Callable[[str, int, int | None], object]


class Best(NamedTuple):
    """The best rules found under one system. `changes` names it if it is not the league's."""

    system: SystemName
    changes: Changes
    errors: Errors
    standard_errors: float
    """The gain over the current rules."""
    pace: str
    curve: Curve
    """Each value of the rule `pace`, with its Brier score on the earlier matches."""


class Refitted(NamedTuple):
    """Rules that passed the test, fitted again to all matches. Their `errors` are too low."""

    changes: Changes
    errors: Errors


class Findings(NamedTuple):
    """Rules were chosen on the `earlier` matches. All errors are on the `later` ones."""

    earlier: int
    later: int
    current: Errors
    coin_toss: Errors
    bests: Sequence[Best] = ()
    """One for each system that was searched, lowest Brier score first."""
    refitted: Refitted | None = None
    """What takes the place of the `advised` rules, if anything does."""

    @property
    def advised(self) -> Best | None:
        """The rules to adopt, if any beat the current ones by more than chance."""
        significant = [best for best in self.bests if best.standard_errors >= SIGNIFICANT]
        own = next((best for best in significant if "system" not in best.changes), None)
        # If better rules were found under the league's own system, another must beat those too.
        if own and significant[0].errors.gain_over(own.errors) < SIGNIFICANT:
            return own
        return significant[0] if significant else None


def tune(
    events: Sequence[Event],
    starts: Mapping[int, Start],
    systems: Sequence[SystemName] = (),
    progress: Progress | None = None,
) -> Findings:
    """Search on the earlier of a league's matches, and test the best rules on the later ones.

    Without `systems`, the search keeps to the league's own.
    """
    tuner = _Tuner(events, starts, progress)
    total = sum(isinstance(event, Match) and event.result.weight > 0 for event in events)
    earlier = total - round(total * _HELD_OUT) if total >= FEWEST_MATCHES else 0
    later = forecasts(events, starts, {}, earlier)
    current = Errors.of(later)
    coin_toss = Errors.of([[(0.5, actual) for _, actual in pairs] for pairs in later])
    searched = (systems or [tuner.first.system]) if earlier else []
    bests = [tuner.best(system, earlier, current) for system in searched]
    bests.sort(key=lambda best: best.errors.brier)
    findings = Findings(earlier, len(later), current, coin_toss, bests)
    if advised := findings.advised:
        return findings._replace(refitted=tuner.refit(advised, earlier, total))
    return findings


class _Tuner:
    """Runs searches on one league's events."""

    def __init__(
        self, events: Sequence[Event], starts: Mapping[int, Start], progress: Progress | None
    ) -> None:
        self.events, self.starts, self.progress = events, starts, progress
        self._searched: dict[SystemName, tuple[Space, Point]] = {}
        first, *later = (event.changes for event in events if isinstance(event, RuleChange))
        self.first = Rules().changed(first)
        self.periods = list(accumulate(later, Rules.changed, initial=self.first))

    def best(self, system: SystemName, earlier: int, current: Errors) -> Best:
        """Search one system's rules on the earlier matches, and score them with the real fold."""
        space = BATCH_SYSTEMS[system].space(self._sample(earlier))
        changes, curve = self._search(system, space, earlier)
        errors = self._errors(changes, earlier)
        return Best(system, changes, errors, errors.gain_over(current), space.pace, curve)

    def refit(self, best: Best, earlier: int, total: int) -> Refitted | None:
        """Continue a search on all matches, if its system is refitted. None if no rule changes."""
        space, point = self._searched[best.system]
        if not space.is_refitted:
            return None
        changes, _ = self._search(best.system, space, total, point)
        if changes == best.changes:
            return None
        return Refitted(changes, self._errors(changes, earlier))

    def _search(
        self, system: SystemName, space: Space, matches: int, start: Point | None = None
    ) -> tuple[Changes, Curve]:
        switch = {} if system == self.first.system else {"system": system}

        def brier(candidates: Sequence[Changes], turn: int) -> Values:
            stage = f"{SYSTEM_NAMES[system]}{' on all matches' if start else ''}, round {turn}"
            return self._brier([{**switch, **changes} for changes in candidates], matches, stage)

        point, curve = search(space, brier, matches, start)
        self._searched[system] = space, point
        return {**switch, **point.changes(space)}, curve

    def _errors(self, changes: Changes, skip: int) -> Errors:
        return Errors.of(forecasts(self.events, self.starts, changes, skip))

    def _sample(self, size: int) -> Sample:
        matches, has_seasons = [], False
        for event in self.events:
            if isinstance(event, Match) and event.result.weight:
                matches.append(event)
            has_seasons |= isinstance(event, SeasonStart) and not event.reset and bool(matches)
            if len(matches) == size:
                break
        return Sample(matches, has_seasons, self.periods)

    def _brier(self, candidates: Sequence[Changes], matches: int, stage: str) -> Values:
        """Return each candidate's Brier score on the first matches."""
        total = np.zeros(len(candidates))
        fold = BatchFold(self.first, self.starts, candidates)
        for done, forecast in enumerate(islice(fold.run(self.events), matches), 1):
            for expected, actual in forecast:
                total += (actual - expected) ** 2 / len(forecast)
            if self.progress and done % 1000 == 0:
                self.progress(stage, 1000, matches // 1000 * 1000)
        return total / matches
