"""Which rows of a file are already on file, so that importing is safe to repeat.

A match is known by its day, its players and its result, as they are now and as they were before
each edit. Players are ids, so a rename changes nothing. Each stored match answers for one row
only, which keeps true rematches on one day.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, select

from ladder.club.action import Action
from ladder.club.roster import read_merges
from ladder.errors import LadderError
from ladder.files.rows import MatchLine
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, start_of
from ladder.rating.results import Result
from ladder.store.bulk import tuples
from ladder.store.conditions import in_league
from ladder.store.matches import read_matches
from ladder.store.models import EarlierVersion, Match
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


def remember_version(action: Action, old: events.Match, new: events.Match) -> None:
    """Keep what a match was known by, if an edit changes that."""
    days = day_of(old.moment), day_of(new.moment)
    before = identity(old.sides, old.result)
    if days[0] != days[1] or before != identity(new.sides, new.result):
        version = {"day": days[0].isoformat(), **before._asdict()}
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


def sort_out(action: Action, rows: Sequence[Incoming], duplicates: Duplicates | None) -> Sorted:
    """Pair the rows of a file, oldest first, with the league's matches."""
    if duplicates == "add":
        return Sorted()
    first, last = rows[0][0].day, rows[-1][0].day
    if not (first and last):
        return _undated(rows, _read(action, Match.source != "file"), duplicates)

    edited = Match.id.in_(select(EarlierVersion.match_id))
    stored = _read(action, Match.moment.between(start_of(first), end_of(last)) | edited)
    found = _paired(rows, stored, range(len(rows)))
    taken = {*found.known.values(), *found.corrected.values()}
    gone = [
        each.id
        for each in stored
        if not (each.id in taken or each.is_void or each.is_typed)
        and first <= each.versions[0][0] <= last
    ]
    if found.known and gone:
        action.notices.append(
            f"This file lacks {counted(len(gone), 'match')} imported earlier for the same days: "
            f"{listed(sorted(gone), most=5)}. If a row's date or players were changed in the "
            "file, void the old match."
        )
    return found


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
    if is_dated:
        _pair_off(waiting, found.corrected, taken, lambda _, __, match: not match.is_void)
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


def _undated(
    rows: Sequence[Incoming], stored: list[_Stored], duplicates: Duplicates | None
) -> Sorted:
    """Without dates, only their order tells rows that are on file from rematches."""
    stored.sort(key=lambda match: match.id)
    # A match typed in since is in the file only if someone also wrote it there.
    imported = [match for match in stored if not match.is_typed]
    start: list[_Stored] = next((run for run in (stored, imported) if _starts_with(rows, run)), [])
    found = Sorted()
    for index, match in enumerate(start):
        if _agrees(rows[index], match):
            found.known[index] = match.id
        elif not match.is_void:
            found.corrected[index] = match.id

    lined_up = {match.id for match in start}
    others = [match for match in stored if match.id not in lined_up]
    scattered = _paired(rows, others, range(len(start), len(rows))).known
    if scattered and duplicates is None:
        raise LadderError(
            f"The file has no dates, and {len(scattered):,} of its {counted(len(rows), 'row')} may "
            "be on file already, but it does not simply continue those. Pass --duplicates skip "
            "if they are the same matches, or --duplicates add if every row is new."
        )
    found.known |= scattered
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
    flags = select(Match.status == "void", Match.source == "typed").where(*where)
    return [
        _Stored(
            match.id,
            [
                (day_of(match.moment), identity(match.sides, match.result)),
                *earlier.get(match.id, ()),
            ],
            is_void,
            is_typed,
        )
        for match, (is_void, is_typed) in zip(
            read_matches(action.connection, *where),
            tuples(action.connection, flags.order_by(Match.moment, Match.seq)),
            strict=True,
        )
    ]
