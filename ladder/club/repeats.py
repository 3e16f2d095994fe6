"""Which rows of a file are already on file, so that importing is safe to repeat.

Each stored match answers for one row only, which keeps true rematches on one day.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, func, select

from ladder.club.action import Action
from ladder.club.identities import Identity, Incoming, OnFile, identity, read_imports, read_on_file
from ladder.errors import LadderError
from ladder.rating.moments import end_of, start_of
from ladder.store.conditions import in_league
from ladder.store.models import EarlierVersion, Match
from ladder.text import counted, numbered

Duplicates = Literal["skip", "add"]


@dataclass
class Sorted:
    """The rows that are on file, and those that differ from a match on file only in result."""

    known: dict[int, int] = field(default_factory=dict)
    """For the index of a row, its match."""
    corrected: dict[int, int] = field(default_factory=dict)


class _Row(NamedTuple):
    at: int
    incoming: Incoming
    identity: Identity


def sort_out(action: Action, rows: Sequence[Incoming], duplicates: Duplicates | None) -> Sorted:
    """Pair the rows of a file, oldest first, with the league's matches."""
    if duplicates == "add":
        return Sorted()
    first, last = rows[0][0].day, rows[-1][0].day
    if first and last:
        found = _dated(action, rows, Match.moment.between(start_of(first), end_of(last)))
    else:
        found = _undated(action, rows, duplicates)

    # A sheet that has gained or lost its dates is still the same sheet.
    other_kind = Match.source == ("undated file" if first else "file")
    count = select(func.count()).where(in_league(Match, action.league.id), other_kind)
    if 0 not in found.known and 0 < action.connection.execute(count).scalar_one() <= len(rows):
        earlier = sorted(read_on_file(action, other_kind), key=attrgetter("id"))
        if all(map(OnFile.agrees_with, earlier, map(_identity, rows))):
            if not found.known:
                _ask(duplicates, len(earlier), len(rows), "One import had dates and the other not")
            found.known |= {index: match.id for index, match in enumerate(earlier)}
    return found


def _identity(incoming: Incoming) -> Identity:
    return identity(incoming[1], incoming[0].result)


def _ask(duplicates: Duplicates | None, doubtful: int, rows: int, why: str) -> None:
    if duplicates is None:
        raise LadderError(
            f"{doubtful:,} of the file's {counted(rows, 'row')} may be on file already. {why}, "
            "so it is not certain. Pass --duplicates skip if they are the same matches, or "
            "--duplicates add if every row is new."
        )


def _dated(action: Action, rows: Sequence[Incoming], in_span: ColumnElement[bool]) -> Sorted:
    edited = Match.id.in_(select(EarlierVersion.match_id))
    stored = {match.id: match for match in read_on_file(action, in_span | edited)}
    found = _paired(rows, stored.values(), range(len(rows)))
    if not found.known:
        return found

    if differing := [
        match for at, match in found.known.items() if stored[match].differs_from(rows[at])
    ]:
        matches = numbered("match", sorted(differing))
        action.notices.append(
            f"The file gives another time, home side, weight or ending for {matches}. "
            "What is on file stands, unless you change it with `ladder match edit`."
        )
    pairs = found.known | found.corrected
    taken = set(pairs.values())
    new = {_identity(row) for at, row in enumerate(rows) if at not in pairs}
    # A row whose date was corrected may have left the file's span of days.
    gone = [
        match.id
        for run in (read_imports(action) if new else ())
        if not taken.isdisjoint(run) and not taken.issuperset(run)
        for match in read_on_file(action, Match.id.between(run[0], run[-1]))
        if match.as_imported
        and match.id not in taken
        and (match.id in stored or match.versions[0][1] in new)
    ]
    if gone:
        matches = numbered("match", sorted(gone))
        action.notices.append(
            f"This file lacks {matches}, imported earlier. If a row's date or players "
            "were changed in the file, it now counts twice: void the old match."
        )
    return found


def _paired(rows: Sequence[Incoming], stored: Iterable[OnFile], indexes: range) -> Sorted:
    """Pair these rows with matches of the same players, and of the same day if they have one."""
    is_dated = rows[0][0].day is not None
    filed: defaultdict[object, dict[int, OnFile]] = defaultdict(dict)
    for match in stored:
        for day, version in match.versions:
            filed[day if is_dated else None, version.players][match.id] = match
    groups: defaultdict[object, list[_Row]] = defaultdict(list)
    for at in indexes if filed else ():
        own = _identity(rows[at])
        if (key := (rows[at][0].day, own.players)) in filed:
            groups[key].append(_Row(at, rows[at], own))

    found, taken = Sorted(), set[int]()
    # A row at another time or with the other colours is a rematch, unless other rows show
    # that this is a new version of the same file.
    for strict in (True, False):
        for group_key, group in groups.items() if strict or taken else ():
            group[:] = [
                row for row in group if row.at not in found.known and row.at not in found.corrected
            ]
            matches = [match for match in filed[group_key].values() if match.id not in taken]
            for row, match in _pairs(group, matches, strict) if group and matches else ():
                taken.add(match.id)
                pairs = found.known if match.agrees_with(row.identity) else found.corrected
                pairs[row.at] = match.id
    return found


def _pairs(rows: list[_Row], matches: list[OnFile], strict: bool) -> list[tuple[_Row, OnFile]]:
    """Pair the rows and the matches that some players have on one day."""

    def may_be(row: _Row, match: OnFile) -> bool:
        return not (strict and match.is_elsewhen(row.incoming))

    def is_same(row: _Row, match: OnFile) -> bool:
        return any(row.identity == version for _, version in match.versions)

    def agrees(row: _Row, match: OnFile) -> bool:
        return match.agrees_with(row.identity)

    def corrects(row: _Row, match: OnFile) -> bool:
        # A match typed in is corrected only by a row of its own day.
        return not match.is_void and (row.incoming[0].day is not None or not match.is_typed)

    pairs, waiting, free = [], rows, list(matches)
    for fits in (is_same, agrees, corrects):
        # With as many rows as matches, their order tells which of them was corrected.
        in_order = fits is corrects and waiting and len(rows) == len(matches)
        if in_order and all(map(may_be, rows, matches)):
            lined_up = zip(rows, matches, strict=True)
            return [pair for pair in lined_up if agrees(*pair) or corrects(*pair)]
        left = []
        for row in waiting:
            at = next(
                (at for at, each in enumerate(free) if fits(row, each) and may_be(row, each)), None
            )
            if at is None:
                left.append(row)
            else:
                pairs.append((row, free.pop(at)))
        waiting = left
    return pairs


def _undated(action: Action, rows: Sequence[Incoming], duplicates: Duplicates | None) -> Sorted:
    """Without dates, only their order tells rows that are on file from rematches."""
    stored = sorted(read_on_file(action, Match.source != "file"), key=attrgetter("id"))
    imported = [match for match in stored if not match.is_typed]
    start = _continued(rows, stored, {run[0] for run in read_imports(action)})
    found = Sorted()
    for at, match in enumerate(start):
        if match.agrees_with(_identity(rows[at])):
            found.known[at] = match.id
        elif not match.is_void:
            found.corrected[at] = match.id

    lined_up = {match.id for match in start}
    others = [
        match for match in stored if match.id not in lined_up and (match.is_typed or not start)
    ]
    scattered = _paired(rows, others, range(len(start), len(rows)))
    if scattered.known:
        why = "It has no dates, and does not simply continue them"
        _ask(duplicates, len(scattered.known), len(rows), why)
        found.known |= scattered.known
        # Only a file that has a row for every imported match can be taken to correct one.
        paired = {*scattered.known.values(), *scattered.corrected.values()}
        if not start and paired.issuperset(match.id for match in imported if not match.is_void):
            found.corrected |= scattered.corrected
    return found


def _continued(rows: Sequence[Incoming], stored: list[OnFile], firsts: set[int]) -> list[OnFile]:
    """Return the matches with which a file begins. `firsts` are the ids that began an import."""

    def lines_up(match: OnFile, row: Incoming) -> bool:
        return (match.agrees_with if match.is_typed else match.has_players)(_identity(row))

    # A match typed in since is in the file only if someone also wrote it there.
    imported = [match for match in stored if not match.is_typed]
    starts = [at for at, match in enumerate(imported) if match.id in firsts]
    for run in chain([stored, imported], (imported[at:] for at in starts)):
        if len(run) <= len(rows) and all(map(lines_up, run, rows)):
            return run
    # Or it is an earlier file, unchanged.
    for at in starts:
        run = imported[at : at + len(rows)]
        if len(run) == len(rows) and all(map(OnFile.agrees_with, run, map(_identity, rows))):
            return run if at + len(rows) in starts else []
    return []
