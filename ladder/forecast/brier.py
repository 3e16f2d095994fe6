"""How well one fold's ratings foretold its matches, by the measure that `tuning` uses."""

from itertools import combinations

from ladder.rating.events import Match
from ladder.rating.results import actual_score
from ladder.rating.systems.interface import Lines, System


class Brier:
    """The mean squared error of the rated matches from a moment on. Each match counts once."""

    def __init__(self, start: int = 0) -> None:
        self.matches = 0
        self._start, self._total = start, 0.0

    @property
    def score(self) -> float | None:
        return self._total / self.matches if self.matches else None

    def add(self, match: Match, system: System, lines: Lines) -> None:
        """Count a match that is about to be rated, by the mean over its pairs of sides."""
        result = match.result
        if match.moment < self._start or not result.weight:
            return
        sides = [[lines[player] for player in side] for side in match.sides]
        errors = []
        for pair in combinations(range(len(sides)), 2):
            own, other = pair
            home = pair.index(result.home) if result.home in pair else None
            expected = system.expected(sides[own], sides[other], home)
            errors.append((actual_score(result, own, other) - expected) ** 2)
        self._total += sum(errors) / len(errors)
        self.matches += 1
