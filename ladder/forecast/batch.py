"""Elo's fold for many candidate rules at once, with one NumPy column for each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ladder.rating.events import Event, Match, RuleChange, SeasonStart, Start
from ladder.rating.lines import regressed
from ladder.rating.results import Result, actual_score
from ladder.rating.rule_kinds import Tiers
from ladder.rating.rules import Changes, Rules
from ladder.rating.systems.elo.formulas import expected_score, goals_factor, log_factor, share

Values = NDArray[np.float64]
Forecast = list[tuple[Values, float]]
"""For each pair of sides in a match: the expected scores, and the actual 1, ½ or 0."""


@dataclass(slots=True)
class _Line:
    rating: Values
    peak: Values
    experience: int
    has_played: bool = False


class _Columns:
    """The rules of all candidates in one period."""

    def __init__(self, rules: Sequence[Rules], first_start: Values) -> None:
        def column(name: str, unset: Values | float = np.nan) -> Values:
            values = np.array([getattr(each, name) for each in rules], dtype=float)
            return np.where(np.isnan(values), unset, values)

        self.k, self.start, self.scale = column("k"), column("start"), column("scale")
        self.home_advantage, self.regress = column("home_advantage"), column("regress")
        self.regress_to = column("regress_to", first_start)
        self.gap_cap = column("gap_cap", np.inf) if any(each.gap_cap for each in rules) else None
        self.margins = {
            margin: np.array([each.margin == margin for each in rules])
            for margin in {each.margin for each in rules} - {"none"}
        }
        # Later tiers overrule earlier ones. Padding applies to nobody.
        self.above = _tiers([each.k_above for each in rules], np.inf)
        self.until = _tiers([each.k_until[::-1] for each in rules], 0)
        self.newcomer_below = max((games.max() for games, _ in self.until), default=0)

    def k_of(self, line: _Line) -> Values:
        k = self.k
        for rating, tier_k in self.above:
            k = np.where(line.peak >= rating, tier_k, k)
        for games, tier_k in self.until if line.experience < self.newcomer_below else ():
            k = np.where(line.experience < games, tier_k, k)
        return k


def _tiers(each: Sequence[Tiers], padding: float) -> list[tuple[Values, Values]]:
    depth = max(map(len, each))
    padded = np.array(
        [[*tiers, *[(padding, 0)] * (depth - len(tiers))] for tiers in each], dtype=float
    )
    return [
        (thresholds.copy(), ks.copy())
        for thresholds, ks in (padded[:, at].T for at in range(depth))
    ]


class BatchFold:
    """Follows `ladder.rating.fold.Fold`, with each candidate's changes made in every period."""

    def __init__(
        self, first: Rules, starts: Mapping[int, Start], candidates: Sequence[Changes]
    ) -> None:
        self._starts, self._candidates, self._rules = starts, candidates, first
        self._first_start = np.array([each.get("start", first.start) for each in candidates])
        self._columns = self._period()
        self._lines: dict[int, _Line] = {}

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
                self._rules = self._rules.changed(event.changes)
                self._columns = self._period()
            elif isinstance(event, SeasonStart):
                columns = self._columns
                for line in self._lines.values():
                    if line.has_played:
                        _set(line, regressed(line.rating, columns.regress, columns.regress_to))
            else:
                line = self._line(event.player)
                _set(line, line.rating * event.relative + event.amount)

    def _period(self) -> _Columns:
        return _Columns([self._rules.changed(each) for each in self._candidates], self._first_start)

    def _line(self, player: int) -> _Line:
        if player not in self._lines:
            start, rating = self._starts.get(player, Start()), self._columns.start
            rating = rating if start.rating is None else np.full_like(rating, start.rating)
            self._lines[player] = _Line(rating, rating, start.games)
        return self._lines[player]

    def _play(self, match: Match) -> Forecast:
        result = match.result
        sides = [[self._line(player) for player in side] for side in match.sides]
        ratings = [
            side[0].rating if len(side) == 1 else np.mean([line.rating for line in side], axis=0)
            for side in sides
        ]
        gains: list[Values | float] = [0.0] * len(sides)
        forecast = []
        for side, other in combinations(range(len(sides)), 2):
            expected, gain = self._pairing(ratings[side] - ratings[other], result, side, other)
            gains[side], gains[other] = gains[side] + gain, gains[other] - gain
            forecast.append((expected, actual_score(result, side, other)))
        weight = result.weight / (len(sides) - 1)
        for lines, total in zip(sides, gains, strict=True):
            for line in lines:
                _set(line, line.rating + self._columns.k_of(line) * (total * weight))
                line.experience += result.weight > 0
                line.has_played = True
        return forecast

    def _pairing(self, gap: Values, result: Result, side: int, other: int) -> tuple[Values, Values]:
        columns = self._columns
        if result.home in (side, other):
            gap = (
                gap + columns.home_advantage
                if result.home == side
                else gap - columns.home_advantage
            )
        if columns.gap_cap is not None:
            gap = np.clip(gap, -columns.gap_cap, columns.gap_cap)
        expected = expected_score(gap, columns.scale)
        gain = actual_score(result, side, other) - expected
        if columns.margins and (scores := result.margin_scores(side, other)):
            own, theirs = scores
            for margin, chosen in columns.margins.items():
                if margin == "share":
                    gain = np.where(chosen, share(own, theirs) - expected, gain)
                elif margin == "log":
                    gain = np.where(chosen, gain * log_factor(own - theirs, gap), gain)
                else:
                    gain = np.where(chosen, gain * goals_factor(abs(own - theirs)), gain)
        return expected, gain


def _set(line: _Line, rating: Values) -> None:
    line.rating, line.peak = rating, np.maximum(line.peak, rating)
