"""The range of every number that a person can give."""

from typing import NamedTuple

from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.text import number


class Range(NamedTuple):
    """The values from `low` to `high`, both included unless `above` leaves out `low`."""

    low: float
    high: float
    above: bool = False

    def check(self, what: str | Option, value: float) -> float:
        """Return the value, or refuse it with the allowed range. `nan` is in no range."""
        if self.low <= value <= self.high and not (self.above and value == self.low):
            return value
        span = "above {:,} and at most {:,}" if self.above else "from {:,} to {:,}"
        shown = number(value) if isinstance(value, float) else value
        raise LadderError(
            Words("{} must be {}, not {}.", what, span.format(self.low, self.high), shown),
            code="out_of_range",
        )

    def check_whole(self, what: str | Option, value: float) -> int:
        """Return a whole number that is in range, or refuse it."""
        if self.check(what, value) % 1:
            raise LadderError(
                Words("{} must be a whole number, not {}.", what, value), code="wrong_type"
            )
        return int(value)


RATING = Range(-1_000_000, 1_000_000)
K = Range(0, 1000, above=True)
SCALE = Range(1, 100_000)
GAP = Range(0, 1_000_000, above=True)
HOME_ADVANTAGE = Range(0, 10_000)
LEAD_SPREAD = Range(0.001, 1_000_000)
FRACTION = Range(0, 1)
WEIGHT = Range(0, 100)
SCORE = Range(-1_000_000_000, 1_000_000_000)
POINTS = Range(-10_000, 10_000)
GAMES = Range(0, 1_000_000)
DAYS = Range(0, 100_000)
PLAYERS_IN_A_MATCH = Range(2, 200)
COUNT = Range(1, 1_000_000_000)
