"""Football: each side's goals are an independent Poisson count."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, sqrt

from ladder.rating.limits import Range
from ladder.rating.results import Result
from ladder.scores.games import games_in
from ladder.scores.sports.interface import Inputs, MatchOdds, match_odds

_NEGLIGIBLE = 1e-16
_USUAL_PRODUCT = 1.7
_USUAL_WEIGHT = 10
"""The usual product counts as this many matches, so that a league's first 0-0 settles little."""
_MOST_FITTED = 20
"""A side's goals beyond this are probably a typing error, and would outweigh a season."""


@dataclass(frozen=True)
class Football:
    product: float = _USUAL_PRODUCT
    """The product of the two sides' expected goals. It stays fixed as one side gets stronger."""
    best_of = to = None
    measure = "expected goals"
    allowed = Range(0, 50)

    @classmethod
    def fitted(cls, scores: Sequence[Sequence[float]]) -> "Football":
        """Fit the model to scores. For independent counts, E[ab] is E[a] × E[b]."""
        products = [a * b for a, b in scores if 0 <= a <= _MOST_FITTED and 0 <= b <= _MOST_FITTED]
        total = sum(products) + _USUAL_PRODUCT * _USUAL_WEIGHT
        return cls(total / (len(products) + _USUAL_WEIGHT))

    def odds(self, inputs: Inputs) -> MatchOdds:
        own, theirs = map(_poisson, inputs)
        scores = {(a, b): p * q for a, p in enumerate(own) for b, q in enumerate(theirs)}
        return match_odds(scores, {"both score": (1 - own[0]) * (1 - theirs[0])})

    def inputs_at(self, tilt: float) -> Inputs:
        level = sqrt(self.product)
        ratio = (self.allowed.high / level) ** tilt
        return level * ratio, level / ratio

    def fault(self, result: Result) -> str | None:
        is_in_games = bool(games_in(result.detail, bracketed=False))
        return "a match has one score, in goals" if is_in_games else None


def _poisson(mean: float) -> list[float]:
    """Return the chance of 0, 1, 2… goals, until the rest is lost in rounding."""
    chances = [exp(-mean)]
    while len(chances) <= mean or chances[-1] > _NEGLIGIBLE:
        chances.append(chances[-1] * mean / len(chances))
    return chances
