"""A league's counted matches, kept a second time in blocks that load at once.

Only full blocks are stored, from the first match on. Whatever follows the last is read from the
tables of facts, so a new result writes no block, and a missing one only costs time.
"""

import json
import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import chain, islice, pairwise

from sqlalchemy import Connection, delete, insert, select, tuple_

from ladder.errors import StorageError
from ladder.messages import Command, Words
from ladder.rating import events
from ladder.rating.blocks import Block, MatchKind
from ladder.rating.moments import BEGINNING, Position
from ladder.rating.results import Result
from ladder.store.bulk import batched, tuples
from ladder.store.conditions import at_or_after, counted_in
from ladder.store.matches import read_matches
from ladder.store.models import Label, League, Match, MatchBlock
from ladder.text import name_key

BLOCK_SIZE = 2000


def read_blocks(connection: Connection, league_id: int) -> list[Block]:
    """Read all of a league's counted matches. They need no transaction afterwards."""
    blocks = list(_stored(connection, league_id))
    start = _after(blocks[-1].position(-1)) if blocks else BEGINNING
    rest = _matches_from(connection, league_id, start)
    return blocks + [Block.of(matches) for matches in batched(rest, BLOCK_SIZE)]


def count_by_label(connection: Connection, league_id: int) -> Counter[int]:
    """Count a league's counted matches by the id of their label, if they have one."""
    start = _first_unpacked(connection, league_id)
    rest = select(Match.label_id).where(*counted_in(league_id), at_or_after(Match, start))
    unpacked = Counter(label for (label,) in tuples(connection, rest) if label)
    return _packed_by_label(connection, league_id) + unpacked


def _packed_by_label(connection: Connection, league_id: int) -> Counter[int]:
    counts = Counter[int]()
    for line in connection.scalars(select(MatchBlock.label_counts).filter_by(league_id=league_id)):
        try:
            counts.update(dict(json.loads(line)))
        except (ValueError, TypeError):
            raise DamagedBlockError from None
    return counts


def _first_unpacked(connection: Connection, league_id: int) -> Position:
    position = MatchBlock.moment, MatchBlock.seq
    latest = select(*position).filter_by(league_id=league_id)
    latest = latest.order_by(*(column.desc() for column in position))
    last = connection.execute(latest.limit(1)).first()
    return _after((last[0], last[1])) if last else BEGINNING


def _after(position: Position) -> Position:
    return position[0], position[1] + 1


def _matches_from(
    connection: Connection, league_id: int, start: Position
) -> Iterator[events.Match]:
    return read_matches(connection, *counted_in(league_id), at_or_after(Match, start))


def _stored(connection: Connection, league_id: int) -> Iterator[Block]:
    names = dict(tuples(connection, select(Label.id, Label.name)))
    kind_of = cache(partial(_parse_kind, names))
    query = select(MatchBlock.size, MatchBlock.kinds, MatchBlock.numbers).filter_by(
        league_id=league_id
    )
    for size, lines, data in tuples(connection, query.order_by(MatchBlock.moment, MatchBlock.seq)):
        try:
            kinds, numbers = list(map(kind_of, lines.split("\n"))), _little_endian(array("q", data))
        except (ValueError, TypeError, KeyError, AttributeError):
            raise DamagedBlockError from None
        starts = [0, size, 2 * size, 3 * size, 4 * size, len(numbers)]
        yield Block(kinds, *(numbers[start:end] for start, end in pairwise(starts)))


class DamagedBlockError(StorageError):
    """Unlike other damage, this can be mended."""

    code = "damaged"

    def __init__(self) -> None:
        remedy = Words("{} makes it again.", Command("verify --repair"))
        super().__init__("The copy of the matches that replays read is damaged.", remedy)


def _parse_kind(label_names: Mapping[int, str], line: str) -> MatchKind:
    sizes, label, places, scores, *rest = json.loads(line)
    result = Result(tuple(places), scores and tuple(scores), *rest)
    return MatchKind(tuple(sizes), result, label and label_names[label])


def _little_endian(numbers: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def _store(connection: Connection, league_id: int, block: Block) -> None:
    counts = block.label_counts()
    ids = dict(tuples(connection, select(Label.key, Label.id))) if counts else {}
    lines = (
        json.dumps([sizes, label and ids[name_key(label)], *result], separators=(",", ":"))
        for sizes, result, label in block.kinds
    )
    numbers = block.moments + block.seqs + block.ids + block.kind_numbers + block.players
    row = dict(zip(("moment", "seq"), block.position(-1), strict=True))
    packed = {"kinds": "\n".join(lines), "numbers": _little_endian(numbers).tobytes()}
    packed["label_counts"] = json.dumps([[ids[name_key(name)], counts[name]] for name in counts])
    connection.execute(
        insert(MatchBlock), {"league_id": league_id, "size": len(block), **row, **packed}
    )


def repacking(
    connection: Connection, league_id: int, point: Position, matches: Iterable[events.Match]
) -> Iterable[events.Match]:
    """Drop the blocks that a change at a point has outdated, and pack `matches` as they are used.

    `matches` are all that count from that point on.
    """
    is_outdated = tuple_(MatchBlock.moment, MatchBlock.seq) >= point
    connection.execute(delete(MatchBlock).filter_by(league_id=league_id).where(is_outdated))
    start = _first_unpacked(connection, league_id)
    unpacked = select(Match.id).where(*counted_in(league_id), at_or_after(Match, start))
    if connection.scalar(unpacked.offset(BLOCK_SIZE - 1).limit(1)) is None:
        return matches
    before = *counted_in(league_id), at_or_after(Match, start), ~at_or_after(Match, point)
    batches = _packing(connection, league_id, read_matches(connection, *before), matches)
    return chain.from_iterable(batches)


def _packing(
    connection: Connection,
    league_id: int,
    before: Iterable[events.Match],
    matches: Iterable[events.Match],
) -> Iterator[list[events.Match]]:
    waiting: list[events.Match] = []
    for source in (before, matches):
        remaining = iter(source)
        while batch := list(islice(remaining, BLOCK_SIZE - len(waiting))):
            waiting += batch
            if len(waiting) == BLOCK_SIZE:
                _store(connection, league_id, Block.of(waiting))
                waiting = []
            if source is matches:
                yield batch


def pack_every_league(connection: Connection) -> None:
    """Make every block anew."""
    connection.execute(delete(MatchBlock))
    for league_id in connection.scalars(select(League.id)).all():
        for matches in batched(_matches_from(connection, league_id, BEGINNING), BLOCK_SIZE):
            if len(matches) == BLOCK_SIZE:
                _store(connection, league_id, Block.of(matches))


class BlockCheck:
    """Compares the stored blocks with a league's matches, as those are read for something else."""

    def __init__(self, connection: Connection, league_id: int) -> None:
        self._connection, self._league_id, self.is_right = connection, league_id, True

    def watching(self, matches: Iterable[events.Match]) -> Iterator[events.Match]:
        connection, remaining, counts = self._connection, iter(matches), Counter[str]()
        try:
            for block in _stored(connection, self._league_id):
                batch = list(islice(remaining, len(block)))
                fresh = Block.of(batch)
                self.is_right &= fresh == block
                counts += fresh.label_counts()
                yield from batch
            ids = dict(tuples(connection, select(Label.name, Label.id)))
            by_id = {ids[label]: count for label, count in counts.items()}
            self.is_right &= _packed_by_label(connection, self._league_id) == by_id
        except DamagedBlockError:
            self.is_right = False
        yield from remaining
