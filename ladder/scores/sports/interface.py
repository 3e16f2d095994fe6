"""What the model of a sport gives, and how it is matched to an expected score."""

from collections.abc import Callable, Iterable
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
    def best_of(self) -> int | None:
        """The most games or sets in a match, if the sport has them."""

    @property
    def to(self) -> int | None:
        """The points that win a game, if a league can choose them."""

    @property
    def measure(self) -> str:
        """What an input is, as in "share of kicks scored"."""

    @property
    def allowed(self) -> Range:
        """What an input may be."""

    def odds(self, inputs: Inputs) -> MatchOdds:
        """Work out the chances in a match. A coin toss decides who starts."""

    def inputs_at(self, tilt: float) -> Inputs:
        """Return typical inputs for two sides: equal at a tilt of 0, most unequal at -1 and 1."""

    def fault(self, result: Result) -> str | None:
        """Say which of the sport's rules a finished match's score breaks, if any."""


def match_odds(scores: Scores, parts: dict[str, float]) -> MatchOdds:
    """Return the odds of a match whose scores have these chances."""
    return MatchOdds(*win_draw_loss(scores.items()), scores, parts)


def win_draw_loss(
    scores: Iterable[tuple[tuple[float, float], float]],
) -> tuple[float, float, float]:
    """Add up the chances of a win, a draw and a loss from those of all the scores."""
    totals = dict.fromkeys((1, 0, -1), 0.0)
    for (own, theirs), chance in scores:
        totals[(own > theirs) - (own < theirs)] += chance
    return min(1.0, totals[1]), min(1.0, totals[0]), min(1.0, totals[-1])


def chances_around(base: float, tilt: float) -> Inputs:
    """Return two chances that lie equally far above and below a base."""
    step = tilt * max(base, 1 - base)
    return min(1.0, max(0.0, base + step)), min(1.0, max(0.0, base - step))


def inputs_for(model: Model, expected: float) -> Inputs:
    """Find the inputs at which a model gives the first side this expected score."""
    tilt = solve(expected, lambda tilt: model.odds(model.inputs_at(tilt)).expected, -1, 1)
    return model.inputs_at(0 if expected == 0.5 else tilt)


def solve(target: float, rising: Callable[[float], float], low: float, high: float) -> float:
    """Find by bisection where a rising function reaches a target, or comes closest to it."""
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < target else (low, middle)
    return (low + high) / 2
