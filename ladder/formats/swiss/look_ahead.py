"""How many of a Swiss's later rounds can be paired without a repeated game or a second bye."""

from collections.abc import Iterable, Sequence

from ladder.formats.swiss.cards import BYE, may_have_bye, opponents
from ladder.formats.swiss.rounds import Board, RoundToPair

LARGEST_FIELD = 24
"""A field runs short of opponents only in more rounds than half its size, so no larger is tried."""
_MOST_STEPS = 20_000


def pairable_rounds(round: RoundToPair, boards: Iterable[Board]) -> int:
    """Count the later rounds that can follow these boards. If in doubt, take it that all can."""
    everyone = frozenset().union(*round.later_fields)
    if len(everyone) > LARGEST_FIELD:
        return len(round.later_fields)
    unmet = {
        player: set(everyone) - {player, *opponents(round.card(player))} for player in everyone
    }
    unmet[BYE] = {
        player for player in everyone if may_have_bye(round.card(player), round.points[0])
    }
    for player in unmet[BYE]:
        unmet[player].add(BYE)
    for white, black in (*round.settled, *boards):
        unmet.get(white, set()).discard(black)
        unmet.get(black, set()).discard(white)
    fields = [field | {BYE} if len(field) % 2 else field for field in round.later_fields]
    search = _Search(unmet, fields)
    return len(fields) if search.finishes(0, frozenset()) else search.most_rounds


class _Search:
    """Tries the pairings of one round after another, and backtracks."""

    def __init__(self, unmet: dict[int, set[int]], fields: Sequence[frozenset[int]]) -> None:
        self.unmet, self.fields = unmet, fields
        self.most_rounds = self.steps = 0

    def finishes(self, begun: int, waiting: frozenset[int]) -> bool:
        """Whether those `waiting` in the last of `begun` rounds can pair, and all later too."""
        self.steps += 1
        if self.steps > _MOST_STEPS:
            return True
        if not waiting:
            self.most_rounds = max(self.most_rounds, begun)
            return begun == len(self.fields) or self.finishes(begun + 1, self.fields[begun])
        player = min(waiting, key=lambda other: len(self.unmet[other] & waiting))
        for opponent in sorted(self.unmet[player] & waiting):
            self.unmet[player].remove(opponent)
            self.unmet[opponent].remove(player)
            if self.finishes(begun, waiting - {player, opponent}):
                return True
            self.unmet[player].add(opponent)
            self.unmet[opponent].add(player)
        return False
