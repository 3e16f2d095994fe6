"""What racket sports share: a race to some points by two clear, and a match of such games.

Sides are 0 and 1, and the inputs are each side's share of the points on its own serve.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.rating.results import Result
from ladder.scores.formatter import totals_text
from ladder.scores.games import Pair, games_in, leader
from ladder.scores.sports.interface import Inputs, Scores
from ladder.text import counted, number

NextServer = Callable[[int, int, int], int]
"""Who serves next, given how many points have been played, and who served and won the last."""

Endings = Mapping[tuple[int, int], float]
"""The chance of each winner of a game, together with who serves first in the next."""


class Race(NamedTuple):
    win: float
    deuce: float
    """The chance that the sides are level one point short of the target."""


def race(
    serves: Inputs,
    to: int,
    next_server: NextServer,
    first: int,
    *,
    cap: int | None = None,
    start: tuple[int, int] = (0, 0),
) -> Race:
    """Work out a game `to` some points by two clear, or to a `cap`, in which `first` serves."""
    win = deuce = 0.0
    states = {(*start, first): 1.0}
    while states:
        following = defaultdict[tuple[int, int, int], float](float)
        for (own, theirs, server), chance in states.items():
            is_deuce = own == theirs == to - 1
            deuce += chance * is_deuce
            if is_deuce and cap is None:
                win += chance and chance * _from_deuce(serves, next_server, own + theirs, server)
            elif is_won(own, theirs, to, cap):
                win += chance
            elif not is_won(theirs, own, to, cap):
                point, played = _point_chance(serves, server), own + theirs + 1
                following[own + 1, theirs, next_server(played, server, 0)] += chance * point
                following[own, theirs + 1, next_server(played, server, 1)] += chance * (1 - point)
        states = following
    return Race(min(1.0, win), deuce)


def is_won(own: float, theirs: float, to: int, cap: int | None) -> bool:
    """Whether a side with `own` points has won the game."""
    return own == cap or (own >= to and own - theirs >= 2)


def _point_chance(serves: Inputs, server: int) -> float:
    """Return the first side's chance of a point."""
    return 1 - serves[1] if server else serves[0]


def _from_deuce(serves: Inputs, next_server: NextServer, played: int, server: int) -> float:
    """Every two points end the game or bring deuce back, so this solves two linear equations."""

    def two_points(opener: int) -> tuple[float, float, float]:
        """Return the chances of a win, of any end, and of deuce with the other side serving."""
        win = end = swap = 0.0
        for one, two in ((0, 0), (0, 1), (1, 0), (1, 1)):
            second = next_server(played + 1, opener, one)
            chance = abs(one - _point_chance(serves, opener))
            chance *= abs(two - _point_chance(serves, second))
            win += chance * (one == two == 0)
            end += chance * (one == two)
            swap += chance * (one != two and next_server(played + 2, second, two) != opener)
        return win, end, swap

    win, end, swap = two_points(server)
    other_win, other_end, swap_back = two_points(1 - server)
    wins, ends = win, end
    if swap:
        wins = win * (other_end + swap_back) + swap * other_win
        ends = end * (other_end + swap_back) + swap * other_end
    if not ends:
        raise LadderError(
            f"With {number(serves[0])} and {number(serves[1])} of the points won on serve, nobody "
            "gets two points clear, so a game never ends.",
            "Make at least one of them above 0 and below 1.",
            code="out_of_range",
        )
    return wins / ends


def match_scores(games: Sequence[Endings], best_of: int) -> Scores:
    """Return the chance of each score, best first, from how a game ends for each first server."""
    needed = best_of // 2 + 1
    scores = {(needed, lost): 0.0 for lost in range(needed)}
    scores |= {(won, needed): 0.0 for won in reversed(range(needed))}
    states = {(0, 0, 0): 0.5, (0, 0, 1): 0.5}
    while states:
        following = defaultdict[tuple[int, int, int], float](float)
        for (own, theirs, first), chance in states.items():
            if needed in (own, theirs):
                scores[own, theirs] += chance
                continue
            for (winner, server), ending in games[first].items():
                following[own + 1 - winner, theirs + winner, server] += chance * ending
        states = following
    return scores


def match_fault(
    result: Result, best_of: int, unit: str, can_end: Callable[[Pair], bool], rule: str
) -> str | None:
    """Say why a score is not a match of valid games. `rule` says in words what `can_end` checks."""
    assert result.scores
    needed, won = best_of // 2 + 1, result.scores
    games = games_in(result.detail)
    if best_of == 1 and not games and max(won) > 1:
        return None if can_end((won[0], won[1])) else rule
    for game, is_match_tie_break in games:
        if not is_match_tie_break and not can_end(game):
            return f"{rule}, so none ends {totals_text(game)}"
    is_played_on = bool(games) and leader(games[-1][0]) != leader((won[0], won[1]))
    if max(won) != needed or min(won) == needed or is_played_on:
        return f"a best of {best_of} ends when one side has won {counted(needed, unit)}"
    return None
