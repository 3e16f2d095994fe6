"""Finding the rules that best predict a league. docs/forecasts.md gives the method."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from ladder.forecast.accuracy import Errors, forecasts
from ladder.forecast.batch import BatchFold
from ladder.forecast.label_weights import with_label_weights
from ladder.forecast.systems import BATCH_SYSTEMS
from ladder.forecast.systems.interface import OptionValue, Sample, Space, Values
from ladder.rating.events import Event, Match, RuleChange, SeasonStart, Start
from ladder.rating.rule_kinds import RuleValue
from ladder.rating.rules import SYSTEM_NAMES, Changes, Margin, Rules, SystemName

_MOST_ROUNDS = 8
_NEAR_PACES = 4
# An option stays only if it saves as much as this many matches' squared errors: about a 5% test.
_OPTION_PENALTY = 4

Curve = list[tuple[float, float]]
"""Each pace with its Brier score, the other options being the best."""
FEWEST_MATCHES = 100
SIGNIFICANT = 2.0
"""How many standard errors a gain must be, on the later matches, to be more than chance."""

_HELD_OUT = 0.25

Progress = Callable[[str, int, int | None], object]


class _Point(NamedTuple):
    """A candidate, with a value for each option that the space has under its margin."""

    pace: float
    margin: Margin | None
    values: tuple[OptionValue, ...]

    def options_set(self, space: Space) -> int:
        """Count the options that are set, and could have been left as the league has them."""
        options = zip(space.margins[self.margin].values(), self.values, strict=True)
        optional = [value for values, value in options if values[0] is None]
        return sum(value is not None for value in (self.margin, *optional))

    def with_value(self, option: int, value: OptionValue) -> "_Point":
        return self._replace(values=(*self.values[:option], value, *self.values[option + 1 :]))

    def changes(self, space: Space) -> Changes:
        """Return the rules that this candidate sets."""
        changes: dict[str, RuleValue] = {space.pace: float(self.pace)}
        if self.margin:
            changes["margin"] = self.margin
        tiers = {}
        for name, value in zip(space.margins[self.margin], self.values, strict=True):
            if isinstance(value, tuple):
                # A newcomer's K is searched as a multiple of K, so that it follows K.
                games, times = value
                tiers[name] = ((games, float(self.pace) * times),)
            elif value is not None:
                changes[name] = value
        return {**changes, **tiers}


def _search_space(
    space: Space,
    brier: Callable[[Sequence[Changes], int], Values],
    matches: int,
    start: _Point | None = None,
) -> tuple[_Point, Curve]:
    """Find the best candidate, by changing an option at a time until nothing improves.

    `brier` scores those of a round on this many matches. A search that goes on from a `start`
    keeps to its margin rule.
    """
    # The margin rule changes what the pace means, so each keeps its own best point.
    firsts = (
        _Point(space.first_pace, margin, tuple(values[0] for values in options.values()))
        for margin, options in space.margins.items()
    )
    points = [start] if start else list(firsts)
    scores: dict[_Point, float] = {}

    def cost(point: _Point) -> float:
        return scores[point] * (1 + _OPTION_PENALTY * point.options_set(space) / matches)

    for turn in range(1, _MOST_ROUNDS + 2):
        is_last = turn > _MOST_ROUNDS
        nearby = (other for point in points for other in _neighbours(point, space, is_last))
        untried = [point for point in dict.fromkeys(nearby) if point not in scores]
        if not untried:
            break
        briers = brier([point.changes(space) for point in untried], turn)
        scores.update(zip(untried, map(float, briers), strict=True))
        points = [
            min((scored for scored in scores if scored.margin == point.margin), key=cost)
            for point in points
        ]
    best = min(points, key=cost)
    return best, [(pace, scores[best._replace(pace=pace)]) for pace in space.paces]


def _neighbours(point: _Point, space: Space, pace_only: bool) -> Iterator[_Point]:
    """Yield the point at every pace, then each change of one option at it and at nearby paces."""
    yield from (point._replace(pace=pace) for pace in space.paces)
    if pace_only:
        return
    options = space.margins[point.margin]
    slower, faster = (point._replace(pace=pace) for pace in _either_side(space.paces, point.pace))
    bases = [slower, point, faster]
    if space.follower and space.follower in options:
        follower = list(options).index(space.follower)
        numbers = {value for value in options[space.follower] if isinstance(value, float)}
        current = point.values[follower]
        assert isinstance(current, float)
        less, more = _either_side(sorted(numbers), current)
        bases += [slower.with_value(follower, less), faster.with_value(follower, more)]
    for base in bases:
        for option, values in enumerate(options.values()):
            yield from (base.with_value(option, value) for value in values)


def _either_side(values: Sequence[float], value: float) -> tuple[float, float]:
    """Return the values two steps below and above this one, or the ends."""
    index = bisect_left(values, value)
    return values[max(0, index - 2)], values[min(index + 2, len(values) - 1)]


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
        self._searched: dict[SystemName, tuple[Space, _Point]] = {}
        first, *later = (event.changes for event in events if isinstance(event, RuleChange))
        self.first = Rules().changed(first)
        self.periods = list(accumulate(later, Rules.changed, initial=self.first))

    def best(self, system: SystemName, earlier: int, current: Errors) -> Best:
        """Search one system's rules on the earlier matches, and score them with the real fold."""
        space = BATCH_SYSTEMS[system].space(self._sample(earlier))
        changes, curve = self._search(system, space, earlier)
        errors = self._errors(changes, earlier)
        weighted = self._weigh_labels(system, changes, earlier)
        if weighted != changes:
            with_weights = self._errors(weighted, earlier)
            if with_weights.gain_over(errors) >= SIGNIFICANT:
                changes, errors = weighted, with_weights
        return Best(system, changes, errors, errors.gain_over(current), space.pace, curve)

    def _weigh_labels(self, system: SystemName, changes: Changes, matches: int) -> Changes:
        """Search the labels' weights on the first matches. The best pace may move with them."""
        space, point = self._searched[system]
        at = bisect_left(space.paces, point.pace)
        near = [point.pace, *space.paces[max(0, at - _NEAR_PACES) : at + _NEAR_PACES + 1]]
        paces = [point._replace(pace=pace).changes(space) for pace in dict.fromkeys(near)]
        brier = partial(self._brier, matches=matches, stage=f"{SYSTEM_NAMES[system]}, labels")
        sample, penalty = self._sample(matches), _OPTION_PENALTY / matches
        return with_label_weights(changes, sample, paces, brier, penalty)

    def refit(self, best: Best, earlier: int, total: int) -> Refitted | None:
        """Continue a search on all matches, if its system is refitted. None if no rule changes."""
        space, point = self._searched[best.system]
        if not space.is_refitted:
            return None
        weights = {name: best.changes[name] for name in best.changes.keys() & {"label_weight"}}
        changes, _ = self._search(best.system, space, total, point, weights)
        if changes == best.changes:
            return None
        return Refitted(changes, self._errors(changes, earlier))

    def _search(
        self,
        system: SystemName,
        space: Space,
        matches: int,
        start: _Point | None = None,
        fixed: Changes | None = None,
    ) -> tuple[Changes, Curve]:
        fixed = {**(fixed or {}), **({} if system == self.first.system else {"system": system})}

        def brier(candidates: Sequence[Changes], turn: int) -> Values:
            stage = f"{SYSTEM_NAMES[system]}{' on all matches' if start else ''}, round {turn}"
            return self._brier([{**fixed, **changes} for changes in candidates], matches, stage)

        point, curve = _search_space(space, brier, matches, start)
        self._searched[system] = space, point
        return {**fixed, **point.changes(space)}, curve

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
