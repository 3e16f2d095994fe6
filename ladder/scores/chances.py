"""The chances that need no model of a sport: of a draw, and of each score in a best-of-N series."""

from collections import defaultdict
from collections.abc import Sequence
from math import comb, sqrt

from ladder.messages import Option
from ladder.rating.limits import Range
from ladder.scores.sports.interface import solve

_PRIOR_DECISIVE_MATCHES = 2
"""These are added to every league's, so that one drawn match does not make draws certain."""
SeriesScores = dict[tuple[float, float], float]
"""The chance of each final score. A drawn game gives each side half a point."""

_LENGTH = Range(1, 199)


def draw_chance(expected: float, between_equals: float) -> float:
    """Return the chance of a draw at an expected score.

    This is Davidson's model, in which it is in proportion to √(win × loss). So draws get rarer as
    the sides get less equal, and the weaker side always keeps a chance of winning.
    """
    level, spread = between_equals, 4 * expected * (1 - expected)
    if not level * spread:
        return 0.0
    return level * spread / (level + sqrt(max(0.0, level**2 + (1 - 2 * level) * spread)))


def draws_between_equals(expected: Sequence[float], draws: int) -> float:
    """Fit the model, so that matches with these expected scores would have this many draws."""
    matches = [*expected, *[0.5] * _PRIOR_DECISIVE_MATCHES]
    return solve(draws, lambda level: sum(draw_chance(score, level) for score in matches), 0, 1)


def series_scores(win: float, best_of: int, draw: float = 0.0) -> SeriesScores:
    """Return the chance of each final score, best first, given each game's chances.

    Games are independent. The series stops once a side has more than half of its points, and ends
    level if neither side gets there.
    """
    best_of = _LENGTH.check_whole(Option("best_of"), best_of)
    if best_of % 2 and not draw:
        # A simulation needs thousands of these, and the formula is far quicker.
        return _first_to(best_of // 2 + 1, win)
    return _game_by_game(best_of, win, draw)


def _first_to(needed: int, win: float) -> SeriesScores:
    def winning(chance: float, lost: int) -> float:
        # The winner takes the last game, and the losses fall anywhere before it.
        return comb(needed - 1 + lost, lost) * chance**needed * (1 - chance) ** lost

    wins: SeriesScores = {(needed, lost): winning(win, lost) for lost in range(needed)}
    return wins | {(won, needed): winning(1 - win, won) for won in reversed(range(needed))}


def _game_by_game(best_of: int, win: float, draw: float) -> SeriesScores:
    outcomes = {1: win, 0: max(0.0, 1 - win - draw)} | ({0.5: draw} if draw else {})
    finished: SeriesScores = {}
    undecided: SeriesScores = {(0, 0): 1.0}
    for _ in range(best_of):
        after: SeriesScores = defaultdict(float)
        for (own, theirs), so_far in undecided.items():
            for points, chance in outcomes.items():
                after[own + points, theirs + 1 - points] += so_far * chance
        finished |= {score: chance for score, chance in after.items() if max(score) > best_of / 2}
        undecided = {score: chance for score, chance in after.items() if score not in finished}
    scores = finished | undecided
    best_first = sorted(scores, key=lambda score: (score[1] - score[0], score[1]))
    return {score: scores[score] for score in best_first}
