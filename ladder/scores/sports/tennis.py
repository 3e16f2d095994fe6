"""Tennis: advantage games, and sets with a tie-break at 6-6."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from ladder.rating import limits
from ladder.rating.results import Result
from ladder.scores.games import SET_GAMES, can_end
from ladder.scores.sports.interface import Inputs, MatchOdds, chances_around, match_odds
from ladder.scores.sports.races import Endings, is_won, match_fault, match_scores, race

_USUAL_SERVE = 0.62


@dataclass(frozen=True)
class Tennis:
    best_of: int = 3
    to = None
    measure = "share of points won on serve"
    allowed = limits.FRACTION

    def odds(self, inputs: Inputs) -> MatchOdds:
        own, theirs = (race(inputs, 4, _same_server, server) for server in (0, 1))
        games = own.win, theirs.win
        sets, tie_breaks = zip(*(_set(inputs, games, first) for first in (0, 1)), strict=True)
        parts = {
            "set": sum(p for endings in sets for (won, _), p in endings.items() if won == 0) / 2,
            "tie-break": sum(tie_breaks) / 2,
            "A holds serve": own.win,
            "B holds serve": 1 - theirs.win,
            "deuce on A's serve": own.deuce,
            "deuce on B's serve": theirs.deuce,
        }
        return match_odds(match_scores(sets, self.best_of), parts)

    def inputs_at(self, tilt: float) -> Inputs:
        return chances_around(_USUAL_SERVE, tilt)

    def fault(self, result: Result) -> str | None:
        rule = "a set goes to 6 by two clear games, or to 7-6"
        return match_fault(result, self.best_of, "set", partial(can_end, length=SET_GAMES), rule)


def _set(inputs: Inputs, games: tuple[float, float], first: int) -> tuple[Endings, float]:
    """Return how a set ends, and the chance of a tie-break.

    `games` is the first side's chance of a game on each side's serve.
    """
    endings, tie_break = defaultdict[tuple[int, int], float](float), 0.0
    states = {(0, 0): 1.0}
    while states:
        following = defaultdict[tuple[int, int], float](float)
        for (own, theirs), chance in states.items():
            server = (first + own + theirs) % 2
            if is_won(max(own, theirs), min(own, theirs), to=6, cap=7):
                endings[int(theirs > own), server] += chance
            elif chance:
                game = games[server]
                if own == theirs == 6:
                    game, tie_break = race(inputs, 7, _tie_break_server, server).win, chance
                following[own + 1, theirs] += chance * game
                following[own, theirs + 1] += chance * (1 - game)
        states = following
    return endings, tie_break


def _same_server(played: int, server: int, winner: int) -> int:
    return server


def _tie_break_server(played: int, server: int, winner: int) -> int:
    return 1 - server if played % 2 else server
