"""A sheet as it is against the sheet as it was: which rows are the same, changed, new or missing.

Nothing here reads the club. Each round of pairing goes by hashing, so time grows with the rows.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import NamedTuple

from ladder.club.imports.rows import Facts, Row, by_day, facts_of, in_order_of_play
from ladder.club.matches.reports.same_match import NEAR_DAYS, Report, misfit
from ladder.rating.events import players_in

NO_COINCIDENCE = 4
"""This many results in a row do not repeat by chance."""


class Change(NamedTuple):
    """A row as it was and as it is."""

    old: Row
    new: Row

    @property
    def is_far(self) -> bool:
        """Whether its day has moved so far that these may as well be two matches."""
        old, new = self.old.day, self.new.day
        return bool(old and new and abs(new - old).days > NEAR_DAYS)

    @property
    def only_adds(self) -> bool:
        """Whether the rule for two reports takes these for one match."""
        old, new = (
            Report(
                row.facts.teams,
                row.facts.result,
                row.league,
                row.played_on,
                row.clock,
                has_venue=row.result.home is not None,
            )
            for row in self
        )
        return old.sides == new.sides and misfit(old, new).is_same

    @property
    def has_other_names_and_result(self) -> bool:
        """Whether more than a name, or more than the result, was changed."""
        is_renamed = not set(_less_one_name(self.old)).isdisjoint(_less_one_name(self.new))
        return self.old.meeting != self.new.meeting and not is_renamed


@dataclass
class Comparison:
    same: dict[Row, Row]
    """For each row of the file that is as it was, the remembered one."""
    changed: list[Change]
    new: list[Row]
    missing: list[Row]

    def pairs(self) -> Iterator[tuple[Row, Row]]:
        """Yield each row of the file that the sheet had, with what it was."""
        return chain(self.same.items(), ((new, old) for old, new in self.changed))

    def may_be_others(self) -> list[Row]:
        """Return the rows that may be someone else's match: the new, the moved and the returned."""
        moved = (
            new for old, new in self.changed if (old.day, old.meeting) != (new.day, new.meeting)
        )
        return [*self.new, *moved, *(new for new, old in self.same.items() if old.gone == "voided")]

    def unpair(self, rows: Collection[Row]) -> None:
        """Take these rows for others than they were paired with, which are then missing."""
        self.missing += [old for old, new in self.changed if new in rows and not old.gone]
        self.changed = [change for change in self.changed if change.new not in rows]
        self.same = {new: old for new, old in self.same.items() if new not in rows}


class RowPairs:
    """Pairs a file's rows with remembered ones. Call `pair_equal`, and then `pair_edited`."""

    def __init__(self, olds: Sequence[Row], rows: Sequence[Row], is_rolling: bool) -> None:
        self._olds, self._rows, self._is_rolling = olds, rows, is_rolling
        self._is_dated = bool(rows) and rows[0].day is not None
        self._pairs: dict[Row, Row] = {}
        self._taken: set[Row] = set()

    def _content(self, row: Row) -> Hashable:
        # A sheet that has lost its dates says nothing new of them.
        return row.content if self._is_dated else (row.facts, row.note)

    def _join(self, pairs: Iterable[tuple[Row, Row]]) -> None:
        for old, new in pairs:
            self._pairs[new] = old
            self._taken.add(old)

    def pair_equal(self, gone: Sequence[Row]) -> list[Row]:
        """Pair the rows that are as they were, or are back. Return the old ones that are left."""
        if self._is_rolling and not self._is_dated:
            self._join(self._overlap())
        else:
            old_days = by_day(self._olds, self._is_dated)
            for key, rows in by_day(self._rows, self._is_dated).items():
                self._pair_day(old_days.get(key, []), in_order_of_play(rows))
            self._pair_by(lambda row: [self._content(row)], self._olds, self._rows)
        if self._is_dated:
            self._pair_by(lambda row: [row.content], gone, self._rows)
        return [old for old in self._olds if old not in self._taken]

    def _overlap(self) -> Iterable[tuple[Row, Row]]:
        """Without days, a rolling sheet surely repeats only a run of rows with which it begins."""
        olds, news = ([*map(self._content, rows)] for rows in (self._olds, self._rows))
        for start in range(max(1, len(olds) - NO_COINCIDENCE + 1)):
            count = len(olds) - start
            if count <= len(news) and all(olds[start + at] == news[at] for at in range(count)):
                return zip(self._olds[start:], self._rows, strict=False)
        return ()

    def _pair_day(self, olds: list[Row], news: list[Row]) -> None:
        """Pair one day's equal rows, and first those that have the same label too."""
        by_label: defaultdict[str, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
        for side, rows in enumerate((olds, news)):
            for row in rows:
                if row.label:
                    by_label[row.label][side].append(row)
        for labelled in by_label.values():
            self._pair_in_order(*labelled)
        olds = [old for old in olds if old not in self._taken]
        self._pair_in_order(olds, [new for new in news if new not in self._pairs])

    def _pair_in_order(self, olds: list[Row], news: list[Row]) -> None:
        """Pair one day's equal rows by their order, which tells which of two twins was changed."""
        for ends in (zip(olds, news, strict=False), zip(olds[::-1], news[::-1], strict=False)):
            for old, new in ends:
                is_free = old not in self._taken and new not in self._pairs
                if not is_free or self._content(old) != self._content(new):
                    break
                self._join([(old, new)])
        olds = [old for old in olds if old not in self._taken]
        news = [new for new in news if new not in self._pairs]
        if gained := self._within(olds, news):
            self._join(zip(olds, gained, strict=True))
        elif lost := self._within(news, olds):
            self._join(zip(lost, news, strict=True))

    def _within(self, few: list[Row], many: list[Row]) -> list[Row]:
        """Return the rows of `many` that equal all of `few`, in order, or none if it lacks any."""
        rest, equal = iter(many), []
        for content in map(self._content, few):
            equal += [next((row for row in rest if self._content(row) == content), None)]
        return [] if None in equal else list(filter(None, equal))

    def pair_edited(
        self, in_club: Mapping[Row, Row], kept: Sequence[Row], new_lines: Collection[int]
    ) -> Comparison:
        """Pair the rows that differ, the surest first.

        `in_club` has old rows' matches as rows, and `kept` the rows that went and were kept.
        """
        same = dict(self._pairs)
        olds = [old for old in self._olds if old not in self._taken]
        news = [row for row in self._rows if row not in same and row.line not in new_lines]
        # Without days, a changed row stands where the old one stood.
        place: Mapping[Row, Hashable] = (
            {row: row.day for row in (*olds, *news)} if self._is_dated else self._rows_above()
        )

        def as_in_the_club(row: Row) -> Iterable[Hashable]:
            now = in_club.get(row, row)
            return [(now.day if self._is_dated else place[row], now.facts)]

        rounds: list[Callable[[Row], Iterable[Hashable]]] = [
            as_in_the_club,
            lambda row: [(place[row], row.facts)],
            lambda row: [(place[row], row.clock, row.meeting)],
            lambda row: [(place[row], row.meeting)],
            lambda row: [(place[row], facts) for facts in _less_one_name(row)],
            lambda row: [(day, row.facts) for day in _near_days(row)],
            lambda row: [(day, row.meeting) for day in _near_days(row)],
        ]
        if self._is_rolling and not (self._is_dated or same):
            # With no row in common, it is a new batch.
            rounds = rounds if {old.facts for old in olds} & {new.facts for new in news} else []
        for keys in rounds:
            self._pair_by(keys, olds, news)
        if self._is_rolling and self._is_dated:  # Its oldest rows are expected to go.
            first = min(row.day or date.max for row in self._rows)
            olds = [old for old in olds if (old.day or date.max) > first]
        if self._is_dated or self._is_rolling:
            self._pair_by(lambda row: [row.facts], olds, news)
        if not self._is_dated:
            self._pair_by(lambda row: [row.facts], kept, news)
        else:
            self._pair_by(lambda row: [row.meeting], olds, news)
            self._pair_by(_each_player, olds, news)
        others = [row for row in self._rows if row not in same]
        return Comparison(
            same,
            [Change(self._pairs[row], row) for row in others if row in self._pairs],
            [row for row in others if row not in self._pairs],
            [old for old in self._olds if old not in self._taken],
        )

    def _rows_above(self) -> dict[Row, Hashable]:
        """Return, for each row, the nearest unchanged row above it, as it is remembered."""
        above: dict[Row, Hashable] = {}
        for rows in (self._olds, self._rows):
            last = None
            for row in rows:
                above[row] = last
                last = row if row in self._taken else self._pairs.get(row, last)
        return above

    def _pair_by(
        self, keys: Callable[[Row], Iterable[Hashable]], olds: Sequence[Row], news: Sequence[Row]
    ) -> None:
        """Pair free rows that share any of their keys, in order."""
        news = [new for new in news if new not in self._pairs]
        waiting: defaultdict[Hashable, deque[Row]] = defaultdict(deque)
        for old in olds if news else ():
            for key in () if old in self._taken else keys(old):
                waiting[key].append(old)
        for new in news if waiting else ():
            for queue in filter(None, map(waiting.get, keys(new))):
                while queue and queue[0] in self._taken:
                    queue.popleft()
                if queue:
                    self._join([(queue.popleft(), new)])
                    break


def _less_one_name(row: Row) -> Iterator[Facts]:
    """Yield a row's facts with each of its players in turn left blank."""
    for blank in players_in(row.sides):
        sides = [[0 if player == blank else player for player in side] for side in row.sides]
        yield facts_of(row.league, sides, row.as_read_today or row.result)


def _near_days(row: Row) -> range:
    """Return days of which two rows share one if they are near each other."""
    return range(row.day.toordinal(), row.day.toordinal() + NEAR_DAYS + 1) if row.day else range(0)


def _each_player(row: Row) -> list[Hashable]:
    return [(row.day, row.league, player) for player in players_in(row.sides)]
