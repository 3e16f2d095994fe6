"""Which rows of a file are already on file, so that importing is safe to repeat.

A match is known by its day, its players and its result, as they are now and as they were before
each edit. Players are ids, so a rename changes nothing. Each stored match answers for one row
only, which keeps true rematches on one day.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from itertools import chain
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, func, select

from ladder.club.action import Action
from ladder.club.roster import read_merges
from ladder.errors import LadderError
from ladder.files.rows import MatchLine
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, start_of, time_of
from ladder.rating.results import Result
from ladder.store.bulk import tuples
from ladder.store.conditions import in_league
from ladder.store.matches import read_matches
from ladder.store.models import Change, EarlierVersion, Entry, Match
from ladder.text import counted, listed

Duplicates = Literal["skip", "add"]
Incoming = tuple[MatchLine, events.Sides]
"""A row of a file, and the ids of its players."""


class Identity(NamedTuple):
    """A match's players and result, whichever way round its sides were listed."""

    players: events.Sides
    places: tuple[int, ...]
    scores: tuple[float, ...] | None

    def agrees_with(self, other: "Identity") -> bool:
        """Whether two results of the same players are the same, where one may lack the score."""
        scores = self.scores, other.scores
        return self.places == other.places and (None in scores or self.scores == other.scores)


def identity(sides: Sequence[Sequence[int]], result: Result) -> Identity:
    """Return the identity of a match with these players and this result."""
    teams = [tuple(sorted(side)) for side in sides]
    order = sorted(range(len(teams)), key=teams.__getitem__)
    places, scores = result[:2]
    return Identity(
        tuple([teams[side] for side in order]),
        tuple([places[side] for side in order]),
        scores and tuple([scores[side] for side in order]),
    )


def remember_version(action: Action, old: events.Match) -> None:
    """Keep what a match was known by before an edit."""
    version = {"day": day_of(old.moment).isoformat(), **identity(old.sides, old.result)._asdict()}
    action.journal.add(EarlierVersion, match_id=old.id, version=version)


@dataclass
class Sorted:
    """The rows that are on file, and those that differ from a match on file only in result."""

    known: dict[int, int] = field(default_factory=dict)
    """For the index of a row, its match."""
    corrected: dict[int, int] = field(default_factory=dict)


class _Stored(NamedTuple):
    id: int
    versions: list[tuple[date, Identity]]
    is_void: bool
    is_typed: bool
    as_imported: events.Match | None
    """The match, if it came from a file and has not been edited."""
    clock: time | None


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
    if not found.known and 0 < action.connection.execute(count).scalar_one() <= len(rows):
        earlier = sorted(_read(action, other_kind), key=lambda match: match.id)
        if all(map(_agrees, rows, earlier)):
            _ask(duplicates, len(earlier), len(rows), "One import had dates and the other not")
            return Sorted({index: match.id for index, match in enumerate(earlier)})
    return found


def _ask(duplicates: Duplicates | None, doubtful: int, rows: int, why: str) -> None:
    if duplicates is None:
        raise LadderError(
            f"{doubtful:,} of the file's {counted(rows, 'row')} may be on file already. {why}, "
            "so it is not certain. Pass --duplicates skip if they are the same matches, or "
            "--duplicates add if every row is new."
        )


def _dated(action: Action, rows: Sequence[Incoming], in_span: ColumnElement[bool]) -> Sorted:
    edited = Match.id.in_(select(EarlierVersion.match_id))
    stored = {match.id: match for match in _read(action, in_span | edited)}
    found = _paired(rows, list(stored.values()), range(len(rows)))
    pairs = found.known | found.corrected
    if all(_is_rematch(rows[index], stored[match]) for index, match in pairs.items()):
        return Sorted()  # The next round's file, and not a new version of this one.

    if differing := [
        match for index, match in found.known.items() if _differs(rows[index], stored[match])
    ]:
        action.notices.append(
            f"The file gives another home side, weight or ending for {_numbered(differing)}. "
            "What is on file stands, unless you change it with `ladder match edit`."
        )
    taken = set(pairs.values())
    new = {
        identity(sides, row.result) for index, (row, sides) in enumerate(rows) if index not in pairs
    }
    # A row whose date was corrected may have left the file's span of days.
    with_them = [run for run in _imports(action) if not taken.isdisjoint(run)] if new else []
    outside = [
        each
        for run in with_them
        for each in _read(action, ~in_span & Match.id.between(run[0], run[-1]))
    ]
    candidates = [*stored.values(), *(each for each in outside if each.versions[0][1] in new)]
    gone = [
        each.id
        for each in candidates
        if each.as_imported and not each.is_void and each.id not in taken
    ]
    if found.known and gone:
        action.notices.append(
            f"This file lacks {_numbered(gone)}, imported earlier. If a row's date or players "
            "were changed in the file, it now counts twice: void the old match."
        )
    return found


def _numbered(ids: list[int]) -> str:
    return f"{'match' if len(ids) == 1 else 'matches'} {listed(sorted(ids), most=5)}"


def _hosts(sides: events.Sides, result: Result) -> set[int] | None:
    return None if result.home is None else set(sides[result.home])


def _is_rematch(incoming: Incoming, stored: _Stored) -> bool:
    """Whether two files give the same players another time of day, or the other colours."""
    (row, sides), old = incoming, stored.as_imported
    if old is None:
        return False
    pairs = (row.clock, stored.clock), (_hosts(sides, row.result), _hosts(old.sides, old.result))
    return any(None not in pair and pair[0] != pair[1] for pair in pairs)


def _differs(incoming: Incoming, stored: _Stored) -> bool:
    (row, sides), old = incoming, stored.as_imported
    if old is None or (sides, row.result) == (old.sides, old.result):
        return False
    same_hosts = _hosts(sides, row.result) == _hosts(old.sides, old.result)
    return not same_hosts or (row.result.weight, row.result.ending) != (
        old.result.weight,
        old.result.ending,
    )


def _imports(action: Action) -> list[range]:
    """Read the runs of match ids that imports have added, oldest first."""
    query = select(Change.first_id, Change.last_id).join(Entry).where(Entry.action == "import")
    query = query.where(Change.table_name == Match.__tablename__).order_by(Change.first_id)
    return [range(first, last + 1) for first, last in action.rows(query)]


def _paired(rows: Sequence[Incoming], stored: Sequence[_Stored], indexes: range) -> Sorted:
    """Pair these rows with matches of the same players, and of the same day if they have one."""
    found = Sorted()
    is_dated = rows[0][0].day is not None
    filed: defaultdict[object, list[tuple[_Stored, Identity]]] = defaultdict(list)
    for match in stored:
        for day, version in match.versions:
            filed[day if is_dated else None, version.players].append((match, version))
    waiting = []
    for index in indexes if filed else ():
        row, sides = rows[index]
        own = identity(sides, row.result)
        if candidates := filed.get((row.day, own.players)):
            waiting.append((index, own, candidates))

    # The same score pairs first, then a missing score, and what is left over has been corrected.
    taken: set[int] = set()
    waiting = _pair_off(waiting, found.known, taken, lambda own, theirs, _: own == theirs)
    waiting = _pair_off(waiting, found.known, taken, lambda own, theirs, _: own.agrees_with(theirs))
    # A match typed in is corrected only by a row of its own day.
    _pair_off(
        waiting,
        found.corrected,
        taken,
        lambda _, __, match: not match.is_void and (is_dated or not match.is_typed),
    )
    return found


_Waiting = list[tuple[int, Identity, list[tuple[_Stored, Identity]]]]


def _pair_off(
    waiting: _Waiting,
    pairs: dict[int, int],
    taken: set[int],
    fits: Callable[[Identity, Identity, _Stored], bool],
) -> _Waiting:
    """Give each row the earliest free match that fits, and return the rows that found none."""
    left: _Waiting = []
    for index, own, candidates in waiting:
        for at, (match, version) in enumerate(candidates):
            if match.id not in taken and fits(own, version, match):
                taken.add(match.id)
                pairs[index] = match.id
                del candidates[at]
                break
        else:
            left.append((index, own, candidates))
    return left


def _undated(action: Action, rows: Sequence[Incoming], duplicates: Duplicates | None) -> Sorted:
    """Without dates, only their order tells rows that are on file from rematches."""
    stored = sorted(_read(action, Match.source != "file"), key=lambda match: match.id)
    # A match typed in since is in the file only if someone also wrote it there.
    imported = [match for match in stored if not match.is_typed]
    firsts = {run[0] for run in _imports(action)}
    since_an_import = (imported[at:] for at, match in enumerate(imported) if match.id in firsts)
    runs = chain([stored, imported], since_an_import)
    start: list[_Stored] = next((run for run in runs if _starts_with(rows, run)), [])
    found = Sorted()
    for index, match in enumerate(start):
        if _agrees(rows[index], match):
            found.known[index] = match.id
        elif not match.is_void:
            found.corrected[index] = match.id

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


def _starts_with(rows: Sequence[Incoming], run: Sequence[_Stored]) -> bool:
    def lines_up(row: Incoming, match: _Stored) -> bool:
        players = identity(row[1], row[0].result).players
        if match.is_typed:
            return _agrees(row, match)
        return any(players == version.players for _, version in match.versions)

    return len(run) <= len(rows) and all(map(lines_up, rows, run))


def _agrees(row: Incoming, match: _Stored) -> bool:
    own = identity(row[1], row[0].result)
    return any(own.players == each.players and own.agrees_with(each) for _, each in match.versions)


def _read(action: Action, wanted: ColumnElement[bool]) -> list[_Stored]:
    """Read some of the league's matches, void ones too, each with its present version first."""
    where = in_league(Match, action.league.id), wanted
    merges = read_merges(action)
    earlier = defaultdict(list)
    for row in action.rows(select(EarlierVersion).order_by(EarlierVersion.id)):
        old = row.version
        sides = [[merges.get(player, player) for player in side] for side in old["players"]]
        version = identity(sides, Result(old["places"], old["scores"]))
        earlier[row.match_id].append((date.fromisoformat(old["day"]), version))
    flags = select(Match.status == "void", Match.source == "typed", Match.timed).where(*where)
    return [
        _Stored(
            match.id,
            [
                (day_of(match.moment), identity(match.sides, match.result)),
                *earlier.get(match.id, ()),
            ],
            is_void,
            is_typed,
            None if is_typed or match.id in earlier else match,
            time_of(match.moment) if timed else None,
        )
        for match, (is_void, is_typed, timed) in zip(
            read_matches(action.connection, *where),
            tuples(action.connection, flags.order_by(Match.moment, Match.seq)),
            strict=True,
        )
    ]
