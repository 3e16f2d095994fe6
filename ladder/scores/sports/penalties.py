"""A shoot-out: five kicks each in turn, stopping once it is decided, and then sudden death."""

from collections import defaultdict
from dataclasses import dataclass

from ladder.errors import LadderError
from ladder.rating import limits
from ladder.rating.results import Result
from ladder.scores.sports.interface import Inputs, MatchOdds, Scores, chances_around
from ladder.text import number

_KICKS = 5
_USUAL_KICK = 0.75
_MOST_LISTED = 50


@dataclass(frozen=True)
class Penalties:
    best_of = to = None
    measure = "share of kicks scored"
    allowed = limits.FRACTION

    def odds(self, inputs: Inputs) -> MatchOdds:
        a, b = inputs
        wins, loses, both_score = a * (1 - b), b * (1 - a), a * b
        if not wins + loses:
            raise LadderError(
                f"With {number(a)} and {number(b)} of the kicks scored, the sides stay level, so "
                "a shoot-out never ends.",
                "Make at least one of them above 0 and below 1.",
                code="out_of_range",
            )
        scores = defaultdict[tuple[int, int], float](float, _after_five(inputs))
        sudden_death = sum(scores[goals, goals] for goals in range(_KICKS + 1))
        win = sum(chance for (own, theirs), chance in scores.items() if own > theirs)
        win = min(1.0, win + sudden_death * wins / (wins + loses))
        # A round in which both miss changes nothing, so only the others are shared out.
        level, not_both_miss = 0.0, wins + loses + both_score
        for goals in range(_MOST_LISTED):
            level += scores.pop((goals, goals), 0)
            scores[goals + 1, goals] += level * wins / not_both_miss
            scores[goals, goals + 1] += level * loses / not_both_miss
            level *= both_score / not_both_miss
        return MatchOdds(win, 0.0, 1 - win, dict(scores), {"sudden death": sudden_death})

    def inputs_at(self, tilt: float) -> Inputs:
        return chances_around(_USUAL_KICK, tilt)

    def fault(self, result: Result) -> str | None:
        assert result.scores
        own, theirs = result.scores
        if own == theirs:
            # In "1-1 (4-3 pens)" this is the score of play.
            return None if result.ending else "a shoot-out has a winner"
        if abs(own - theirs) == 1 or result.scores in _after_five((0.5, 0.5)):
            return None
        return "a shoot-out stops as soon as one side cannot catch up"


def _after_five(inputs: Inputs) -> Scores:
    """Return the chance of each score when it is decided, or level after five kicks each."""
    ended = defaultdict[tuple[int, int], float](float)
    for first in (0, 1):
        states, left = {(0, 0): 0.5}, [_KICKS, _KICKS]
        for kick in range(2 * _KICKS):
            side = (first + kick) % 2
            left[side] -= 1
            following = defaultdict[tuple[int, int], float](float)
            for (own, theirs), chance in states.items():
                scored = (own + 1 - side, theirs + side), inputs[side]
                for (a, b), share in (scored, ((own, theirs), 1 - inputs[side])):
                    is_over = a > b + left[1] or b > a + left[0] or not any(left)
                    (ended if is_over else following)[a, b] += chance * share
            states = following
    return ended
