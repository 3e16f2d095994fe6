"""What the model of a sport gives, and how it is matched to an expected score."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from ladder.rating.limits import Range
from ladder.rating.results import Result

Inputs = tuple[float, float]
"""How good each side is, in the sport's own measure."""

Scores = dict[tuple[int, int], float]

_HALVINGS = 36


class MatchOdds(NamedTuple):
    """The chances in a match, as the first side sees them."""

    win: float
    draw: float
    loss: float
    scores: Scores
    """Where there is no highest score, the least likely are left out."""
    parts: dict[str, float]
    """The chances of things within the match, such as a deuce."""

    @property
    def expected(self) -> float:
        return self.win + self.draw / 2


class Model(Protocol):
    """A sport, at one length of match."""

    @property
    def measure(self) -> str:
        """What an input is, as in "share of kicks scored"."""

    @property
    def allowed(self) -> Range:
        """What an input may be."""

    def odds(self, inputs: Inputs) -> MatchOdds:
        """Work out a match. Whoever starts is tossed for."""

    def tilted(self, tilt: float) -> Inputs:
        """Return the inputs of two usual sides: equal at 0, and most unequal at -1 and 1."""

    def fault(self, result: Result) -> str | None:
        """Say which rule a played-out score of whole numbers breaks, if any."""


def odds_of(scores: Scores, parts: dict[str, float]) -> MatchOdds:
    """Add up the chances of a win, a draw and a loss from those of all the scores."""
    totals = dict.fromkeys((1, 0, -1), 0.0)
    for (own, theirs), chance in scores.items():
        totals[(own > theirs) - (own < theirs)] += chance
    win, draw, loss = (min(1.0, total) for total in totals.values())
    return MatchOdds(win, draw, loss, scores, parts)


def around(base: float, tilt: float) -> Inputs:
    """Return two chances that lie equally far above and below a base."""
    step = tilt * max(base, 1 - base)
    return min(1.0, max(0.0, base + step)), min(1.0, max(0.0, base - step))


def inputs_for(model: Model, expected: float) -> Inputs:
    """Find the inputs at which a model gives the first side this expected score."""
    tilt = reaching(expected, lambda tilt: model.odds(model.tilted(tilt)).expected, -1, 1)
    return model.tilted(0 if expected == 0.5 else tilt)


def reaching(target: float, rising: Callable[[float], float], low: float, high: float) -> float:
    """Find where a rising function reaches a target, or the end at which it comes closest."""
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < target else (low, middle)
    return (low + high) / 2
