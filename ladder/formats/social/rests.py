"""Who sits out a round, where there are more players than places on court."""

from collections import Counter
from collections.abc import Collection, Sequence
from random import Random


class Rests:
    """The turns to sit out. Nobody has a second before all have had one."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()
        self._present: set[int] = set()
        self._resting: set[int] = set()

    def _arrive(self, players: Collection[int]) -> set[int]:
        """Return those who were not at the last round. They owe no turn for what they missed."""
        latecomers = set(players) - self._present
        most = max((self._counts[player] for player in self._present), default=0)
        for player in latecomers:
            self._counts[player] = most
        return latecomers

    def note(self, present: Collection[int], resting: Collection[int]) -> None:
        """Count a round that has been drawn."""
        self._arrive(present)
        self._counts.update(resting)
        self._present, self._resting = set(present), set(resting)

    def choose(self, players: Sequence[int], count: int, random: Random) -> list[int]:
        """Choose so many to sit out the next round, and count it."""
        latecomers = self._arrive(players)

        def claim_to_play(player: int) -> tuple[bool, int, bool]:
            return player in latecomers, self._counts[player], player in self._resting

        resting = sorted(random.sample(players, len(players)), key=claim_to_play)[:count]
        self.note(players, resting)
        return resting
