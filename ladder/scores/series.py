"""The exact chances in a best-of-N series."""

from math import comb

from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.rating.limits import Range

_LENGTH = Range(1, 199)


def check_best_of(best_of: int, allowed: Range = _LENGTH) -> int:
    """Return a number of games that has a winner, or refuse it."""
    if allowed.check_whole(Option("best_of"), best_of) % 2 == 0:
        raise LadderError(
            Words("{} must be odd, so that someone wins, not {}.", Option("best_of"), best_of),
            f"It can be from {allowed.low} to {allowed.high}.",
        )
    return int(best_of)


def series_scores(chance: float, best_of: int) -> dict[tuple[int, int], float]:
    """Return the chance of each final score, best first, for a side with this chance in each game.

    Games are independent and have no draws.
    """
    needed = check_best_of(best_of) // 2 + 1

    def winning(own: float, lost: int) -> float:
        # The winner takes the last game, and the losses fall anywhere before it.
        return comb(needed - 1 + lost, lost) * own**needed * (1 - own) ** lost

    wins = {(needed, lost): winning(chance, lost) for lost in range(needed)}
    return wins | {(won, needed): winning(1 - chance, won) for won in reversed(range(needed))}
