"""Finding the rules that best predict a league. docs/forecasts.md gives the method."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from ladder.forecast.batch import BatchFold
from ladder.forecast.scoring import Errors, forecasts
from ladder.forecast.search import Curve, Point, search
from ladder.forecast.systems import BATCH_SYSTEMS
from ladder.forecast.systems.interface import Sample, Space, Values
from ladder.rating.events import Event, Match, RuleChange, SeasonStart, Start
from ladder.rating.rules import SYSTEM_NAMES, Changes, Rules, SystemName

FEWEST_MATCHES = 100
SURE = 2.0
"""How many standard errors a gain must be, on the later matches, to be more than chance."""

_HELD_OUT = 0.25

Progress = Callable[[str, int, int | None], object]


class Best(NamedTuple):
    """The best rules found under one system. They name it if it is not the league's."""

    system: SystemName
    changes: Changes
    errors: Errors
    standard_errors: float
    """The gain over the current rules."""
    pace: str
    curve: Curve
    """Each value of the rule `pace`, with its Brier score on the earlier matches."""


class Refitted(NamedTuple):
    """Rules that have passed the test, fitted again to all matches. So `errors` flatter them."""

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
        sure = [best for best in self.bests if best.standard_errors >= SURE]
        own = next((best for best in sure if "system" not in best.changes), None)
        # Where the league's own system can be mended, another has to beat that too.
        if own and sure[0].errors.gain_over(own.errors) < SURE:
            return own
        return sure[0] if sure else None


def tune(
    events: Sequence[Event],
    starts: Mapping[int, Start],
    systems: Sequence[SystemName] = (),
    progress: Progress | None = None,
) -> Findings:
    """Search on the earlier of a league's matches, and test the best rules on the later ones.

    Without `systems`, the search keeps to the league's own.
    """
    league = _League(events, starts, progress)
    total = sum(isinstance(event, Match) and event.result.weight > 0 for event in events)
    earlier = total - round(total * _HELD_OUT) if total >= FEWEST_MATCHES else 0
    later = list(forecasts(events, starts, {}, earlier))
    current = Errors.of(later)
    coin_toss = Errors.of([[(0.5, actual) for _, actual in pairs] for pairs in later])
    searched = (systems or [league.first.system]) if earlier else []
    bests = [league.best(system, earlier, current) for system in searched]
    bests.sort(key=lambda best: best.errors.brier)
    found = Findings(earlier, len(later), current, coin_toss, bests)
    if advised := found.advised:
        return found._replace(refitted=league.refit(advised, earlier, total))
    return found


class _League:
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
        """Go on with a search on all matches, if its system does so. None if nothing moves."""
        space, point = self._searched[best.system]
        if not space.is_refitted:
            return None
        changes, _ = self._search(best.system, space, total, point)
        return (
            None if changes == best.changes else Refitted(changes, self._errors(changes, earlier))
        )

    def _search(
        self, system: SystemName, space: Space, matches: int, start: Point | None = None
    ) -> tuple[Changes, Curve]:
        switch = {} if system == self.first.system else {"system": system}

        def brier(candidates: Sequence[Changes], turn: int) -> Values:
            stage = f"{SYSTEM_NAMES[system]}{' on all matches' if start else ''}, round {turn}"
            return self._brier([{**switch, **each} for each in candidates], matches, stage)

        point, curve = search(space, brier, matches, start)
        self._searched[system] = space, point
        return {**switch, **point.changes(space)}, curve

    def _errors(self, changes: Changes, skip: int) -> Errors:
        return Errors.of(list(forecasts(self.events, self.starts, changes, skip)))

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
