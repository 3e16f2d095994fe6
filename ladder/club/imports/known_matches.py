"""Which new rows of a sheet are matches that came in another way: typed, by phone or in a file."""

import datetime as dt
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, select

from ladder.club.core.roster import read_merges
from ladder.club.core.view import View
from ladder.club.imports.rows import Pairing, Row
from ladder.club.matches.claims import OPEN, status_before_void
from ladder.club.matches.queries import StoredMatch, read_stored
from ladder.club.matches.same_match import NEAR_DAYS
from ladder.rating.moments import end_of, start_of
from ladder.rating.results import Result
from ladder.store.conditions import FEW
from ladder.store.models import Claim, EarlierVersion, Match

_NEAR = dt.timedelta(NEAR_DAYS)
Fits = Callable[[Row, Row], bool]


@dataclass
class OnFile:
    """Rows, each with the match that it is or may be."""

    same: dict[Row, StoredMatch] = field(default_factory=dict)
    unsure: dict[Row, StoredMatch] = field(default_factory=dict)
    """The winner agrees, but the day is another or not known, or the score differs."""
    rivals: dict[Row, StoredMatch] = field(default_factory=dict)
    """The day and the sides agree, but the result differs."""
    open_rivals: list[StoredMatch] = field(default_factory=list)
    """Players' entries that may be one of the rows, with another result."""


def find_on_file(
    view: View,
    rows: Sequence[Row],
    taken: Collection[int],
    *,
    since: dt.date | None,
    imported: Collection[int] | None,
) -> OnFile:
    """Pair rows with matches that are not `taken`.

    `since` is None where the rows' days are known. Otherwise a match typed since that day is taken
    to be a row that agrees with it, and only the `imported` matches are looked at, or all for None.
    """
    pool = _Pool(view, rows, taken, is_dated=since is None, imported=imported)
    if not pool.stored:
        return OnFile()
    pairing = Pairing([], rows)
    if since is None:
        return _by_day(pairing, pool)
    recent = [old for old in pool.live if pool.is_typed(old) and _day(old) >= since]
    same = _agreeing(pairing, recent, lambda _: None)
    unsure = _agreeing(pairing, pool.live, lambda _: None)
    entries = [old for old in recent if pool.is_open(old)]
    rivals = pairing.by(lambda row: row.meeting, entries)
    found = OnFile(pool.of(pairing, same), pool.of(pairing, unsure))
    found.open_rivals = list(pool.of(pairing, rivals).values())
    return found


def _by_day(pairing: Pairing, pool: "_Pool") -> OnFile:
    def is_no_rematch(old: Row, new: Row) -> bool:
        # Another file's match at another time, or with the other colours, is another game.
        pairs = (old.clock, new.clock), (old.facts.result.home, new.facts.result.home)
        return pool.is_typed(old) or all(None in pair or pair[0] == pair[1] for pair in pairs)

    def may_be_misdated(old: Row, new: Row) -> bool:
        # What is typed without a day takes the present time, which is often the morning after.
        is_morning_after = old.clock is not None and (_day(old) - _day(new)).days == 1
        return is_morning_after or _within(NEAR_DAYS if pool.is_players(old) else 0)(old, new)

    same = []
    for olds in (pool.live, pool.earlier, pool.void):
        same += pairing.by(lambda row: (_day(row), row.clock, row.facts), olds)
        same += _agreeing(pairing, olds, _day, is_no_rematch)
    entries = [old for old in pool.live if pool.is_open(old)]
    counting = [old for old in pool.live if not pool.is_open(old)]
    for days in range(1, NEAR_DAYS + 1):
        same += _agreeing(pairing, entries, lambda _: None, _within(days))
    unsure = pairing.by(
        lambda row: (row.meeting, row.facts.result.places),
        [old for old in counting if pool.is_typed(old)],
        may_be_misdated,
    )
    rivals = pairing.by(lambda row: (_day(row), row.meeting), counting, is_no_rematch)
    open_rivals = pairing.by(lambda row: row.meeting, entries, _within(NEAR_DAYS))
    return OnFile(
        pool.of(pairing, same),
        pool.of(pairing, unsure),
        pool.of(pairing, rivals),
        list(pool.of(pairing, open_rivals).values()),
    )


def _day(row: Row) -> dt.date:
    day = row.day or row.put_on
    assert day
    return day


def _within(days: int) -> Fits:
    return lambda old, new: abs(_day(old) - _day(new)).days <= days


def _agreeing(
    pairing: Pairing, olds: list[Row], when: Callable[[Row], Hashable], fits: Fits | None = None
) -> list[Row]:
    """Pair rows of the same sides and places, whose scores are the same or on one side missing."""

    def outcome(row: Row) -> Hashable:
        return when(row), row.meeting, row.facts.result.places

    def lacks_a_score(old: Row, new: Row) -> bool:
        return None in (old.result.scores, new.result.scores) and (not fits or fits(old, new))

    paired = pairing.by(lambda row: (outcome(row), row.facts.result.scores), olds, fits)
    return paired + pairing.by(outcome, olds, lacks_a_score)


class _Pool:
    """The matches that a row may be, as rows."""

    def __init__(
        self,
        view: View,
        rows: Sequence[Row],
        taken: Collection[int],
        is_dated: bool,
        imported: Collection[int] | None,
    ) -> None:
        where: list[ColumnElement[bool]] = [Match.league_id.in_({row.league for row in rows})]
        if is_dated and rows:
            first, last = min(map(_day, rows)) - _NEAR, max(map(_day, rows)) + _NEAR
            is_edited = Match.id.in_(select(EarlierVersion.match_id))
            where.append(Match.moment.between(start_of(first), end_of(last)) | is_edited)
        elif imported is not None:
            where.append((Match.source == "typed") | Match.id.in_(sorted(imported)[-FEW:]))
        self.stored = {
            each.match.id: each
            for each in read_stored(view, *where)
            if each.match.id not in taken and not _never_counted(view, each)
        }
        typed = select(Match.id).where(*where, Match.source == "typed")
        self._typed = set(view.connection.scalars(typed))
        self._claimed = set(view.connection.scalars(typed.join(Claim)))
        every = [Row.of(each) for each in self.stored.values()]
        self.live = [row for row in every if self.stored[row.match].status != "void"]
        self.void = [row for row in every if self.stored[row.match].status == "void"]
        self.earlier = list(self._earlier_versions(view))

    def _earlier_versions(self, view: View) -> Iterator[Row]:
        merges = read_merges(view)
        for each in view.load(select(EarlierVersion).order_by(EarlierVersion.id)):
            if stored := self.stored.get(each.match_id):
                old = each.version
                sides = tuple(
                    tuple(merges.get(one, one) for one in side) for side in old["players"]
                )
                result = Result(tuple(old["places"]), old["scores"] and tuple(old["scores"]))
                day = dt.date.fromisoformat(old["day"])
                yield Row(stored.league_id, day, None, sides, result, None, (), match=each.match_id)

    def is_typed(self, row: Row) -> bool:
        return row.match in self._typed

    def is_players(self, row: Row) -> bool:
        return row.match in self._claimed

    def is_open(self, row: Row) -> bool:
        return self.stored[row.match].status in OPEN

    def of(self, pairing: Pairing, rows: list[Row]) -> dict[Row, StoredMatch]:
        """Return the match with which each of these rows is paired."""
        return {row: self.stored[pairing.pairs[row].match] for row in rows}


def _never_counted(view: View, stored: StoredMatch) -> bool:
    """A player's entry that was withdrawn or turned down says nothing against a sheet's row."""
    return stored.status == "void" and status_before_void(view, stored.match.id) in OPEN
