"""Matches in columns, which are read and rated many times faster than an object for each."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, compress, islice, pairwise, repeat
from typing import NamedTuple

from ladder.rating.events import Event, Match, Sides
from ladder.rating.moments import Position
from ladder.rating.results import Result

SINGLES = (1, 1)


class MatchKind(NamedTuple):
    """All that rates a match, but for who played it and when. A league has few of these."""

    sizes: tuple[int, ...]
    """How many players each side has."""
    result: Result
    """Without the score as it was written."""
    label: str | None

    def sides_of(self, players: tuple[int, ...]) -> Sides:
        """Put a match's players in their sides."""
        if len(self.sizes) == 2:
            return players[: self.sizes[0]], players[self.sizes[0] :]
        ends = accumulate(self.sizes, initial=0)
        return tuple(players[start:end] for start, end in pairwise(ends))


@dataclass(frozen=True)
class Block:
    """Some matches, in order. Each column has a number for each match, but for `players`."""

    kinds: Sequence[MatchKind]
    moments: "array[int]"
    seqs: "array[int]"
    ids: "array[int]"
    kind_numbers: "array[int]"
    """Each match's place in `kinds`."""
    players: "array[int]"
    """Every match's players, side by side."""

    @classmethod
    def of(cls, matches: Sequence[Match]) -> "Block":
        """Put matches into columns."""
        kinds: dict[MatchKind, int] = {}

        @cache
        def kind_number(result: Result, label: str | None, sizes: tuple[int, ...]) -> int:
            kind = MatchKind(sizes, result._replace(detail=None), label)
            return kinds.setdefault(kind, len(kinds))

        sides = [match.sides for match in matches]
        players = array("q", chain.from_iterable(chain.from_iterable(sides)))
        are_singles = len(players) == 2 * len(matches)
        sizes = repeat(SINGLES) if are_singles else (tuple(map(len, own)) for own in sides)
        results, labels = [match.result for match in matches], [match.label for match in matches]
        numbers = array("q", map(kind_number, results, labels, sizes))
        return cls(
            list(kinds),
            array("q", [match.moment for match in matches]),
            array("q", [match.seq for match in matches]),
            array("q", [match.id for match in matches]),
            numbers,
            players,
        )

    def __len__(self) -> int:
        return len(self.moments)

    def __iter__(self) -> Iterator[Match]:
        kinds, players = map(self.kinds.__getitem__, self.kind_numbers), iter(self.players)
        for moment, seq, match_id, kind in zip(
            self.moments, self.seqs, self.ids, kinds, strict=True
        ):
            sizes, result, label = kind
            sides = (
                ((next(players),), (next(players),))
                if sizes == SINGLES
                else kind.sides_of(tuple(islice(players, sum(sizes))))
            )
            yield Match(moment, seq, match_id, sides, result, label)

    def position(self, index: int) -> Position:
        return self.moments[index], self.seqs[index]

    def split(self, point: Position) -> tuple["Block", "Block"]:
        """Return the matches before a point, and the others."""
        at = bisect_left(range(len(self)), point, key=self.position)
        cut = len(self.players) if at == len(self) else sum(islice(self._player_counts(), at))
        columns = self.moments, self.seqs, self.ids, self.kind_numbers
        return (
            Block(self.kinds, *[*(column[:at] for column in columns), self.players[:cut]]),
            Block(self.kinds, *[*(column[at:] for column in columns), self.players[cut:]]),
        )

    def has_label(self, label: str) -> bool:
        """Return whether any of its kinds of match has a label."""
        return any(kind.label == label for kind in self.kinds)

    def label_counts(self) -> Counter[str]:
        """Count the matches that have each label."""
        counts = Counter[str]()
        if any(kind.label for kind in self.kinds):
            for number, count in Counter(self.kind_numbers).items():
                if label := self.kinds[number].label:
                    counts[label] += count
        return counts

    def with_label(self, label: str) -> "Block":
        """Return the matches that have a label."""
        is_wanted = [kind.label == label for kind in self.kinds]
        kept = list(compress(range(len(self)), map(is_wanted.__getitem__, self.kind_numbers)))
        starts = list(accumulate(self._player_counts(), initial=0)) if kept else []
        players = chain.from_iterable(self.players[starts[at] : starts[at + 1]] for at in kept)
        columns = self.moments, self.seqs, self.ids, self.kind_numbers
        chosen = [*(map(column.__getitem__, kept) for column in columns), players]
        return Block(self.kinds, *(array("q", column) for column in chosen))

    def _player_counts(self) -> Iterator[int]:
        return map([sum(kind.sizes) for kind in self.kinds].__getitem__, self.kind_numbers)


def interleaved(blocks: Iterable[Block], others: Sequence[Event]) -> Iterator[Block | Event]:
    """Yield blocks with other events in their places between the matches. Both are in order."""
    waiting = list(reversed(others))
    for block in blocks:
        while (
            waiting
            and block
            and (point := (waiting[-1].moment, waiting[-1].seq)) < block.position(-1)
        ):
            before, block = block.split(point)
            yield before
            yield waiting.pop()
        yield block
    yield from reversed(waiting)
