"""The fold for many candidate rules at once, with one NumPy column for each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

import numpy as np

from ladder.forecast.systems import BATCH_SYSTEMS
from ladder.forecast.systems.interface import BatchLine, Forecast, Values, column
from ladder.rating.decay import Decay
from ladder.rating.events import Event, Match, RuleChange, SeasonStart, Start
from ladder.rating.lines import regressed
from ladder.rating.rules import Changes, Rules


class BatchFold:
    """Does what `ladder.rating.fold.Fold` does, under each candidate's changes at once.

    The changes are made in every period. The candidates all have one rating system, and agree
    on which labels have a weight of 0.
    """

    def __init__(
        self, first: Rules, starts: Mapping[int, Start], candidates: Sequence[Changes]
    ) -> None:
        self._starts, self._candidates = starts, candidates
        self._first_start = np.array([changes.get("start", first.start) for changes in candidates])
        self._lines: dict[int, BatchLine] = {}
        # Candidates that agree on decay, as all do in a search, share the work of it.
        settings = [(changes.get("decay"), changes.get("decay_after")) for changes in candidates]
        first_alike = [settings.index(setting) for setting in settings]
        self._decays = {candidate: Decay(first.start) for candidate in first_alike}
        self._decay_of = np.array([list(self._decays).index(index) for index in first_alike])
        self._use_rules(0, first)

    def ratings(self) -> dict[int, Values]:
        """Return each player's rating under each candidate."""
        return {player: line.rating for player, line in self._lines.items()}

    def run(self, events: Iterable[Event]) -> Iterator[Forecast]:
        """Apply the events, and yield what was expected of each match that has any weight."""
        for event in events:
            if isinstance(event, Match):
                forecast = self._play(event)
                if event.result.weight:
                    yield forecast
            elif isinstance(event, RuleChange):
                self._use_rules(event.moment, self._rules.changed(event.changes))
            elif isinstance(event, SeasonStart):
                self._start_season(event)
            else:
                line = self._line(event.player)
                self._take_decay(line, event.moment)
                line.move_to(line.rating * event.relative + event.amount)

    def _use_rules(self, moment: int, rules: Rules) -> None:
        candidates = [rules.changed(changes).in_use() for changes in self._candidates]
        self._rules, self._system = rules, BATCH_SYSTEMS[candidates[0].system](candidates)
        self._start, self._regress = column(candidates, "start"), column(candidates, "regress")
        self._regress_to = column(candidates, "regress_to", self._first_start)
        for candidate, decay in self._decays.items():
            decay.follow(moment, candidates[candidate])
        self._label_weights = cache(partial(_label_weights, candidates))
        self._has_decay = any(self._decays.values())

    def _start_season(self, season: SeasonStart) -> None:
        newcomer = self._system.newcomer(self._start, 0)
        for line in (line for line in self._lines.values() if line.last_played):
            self._take_decay(line, season.moment)
            if season.reset:
                line.variance, line.volatility = newcomer.variance, newcomer.volatility
                line.move_to(newcomer.rating)
            else:
                line.move_to(regressed(line.rating, self._regress, self._regress_to))

    def _line(self, player: int) -> BatchLine:
        if player not in self._lines:
            start, rating = self._starts.get(player, Start()), self._start
            rating = rating if start.rating is None else np.full_like(rating, start.rating)
            self._lines[player] = self._system.newcomer(rating, start.games)
        return self._lines[player]

    def _play(self, match: Match) -> Forecast:
        sides = [[self._line(player) for player in side] for side in match.sides]
        lines = [line for side in sides for line in side]
        for line in lines:
            self._take_decay(line, match.moment)
        factors, is_rated = self._label_weights(match.label)
        forecast = self._system.play(sides, match, match.result.weight * factors)
        for line in lines:
            line.experience += is_rated and match.result.weight > 0
            line.last_played, line.decayed_to = match.moment, None
        return forecast

    def _take_decay(self, line: BatchLine, moment: int) -> None:
        if not self._has_decay or not line.last_played:
            return
        lost = [
            decay.lost(line.last_played, line.decayed_to, moment) for decay in self._decays.values()
        ]
        if any(lost):
            floor = np.minimum(line.rating, self._first_start)
            line.rating = np.maximum(floor, line.rating - np.array(lost)[self._decay_of])
        line.decayed_to = moment


def _label_weights(candidates: Sequence[Rules], label: str | None) -> tuple[Values | float, bool]:
    """Return a label's weight under each candidate, and whether its matches are rated at all."""
    weights = [rules.weight_of(label) for rules in candidates]
    return weights[0] if len(set(weights)) == 1 else np.array(weights), weights[0] > 0
