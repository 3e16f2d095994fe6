"""A sheet as it is against the sheet as it was: which rows are the same, changed, new or gone.

Nothing here reads the club. Each round of pairing goes by hashing, so time grows with the rows.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from ladder.club.imports.rows import Facts, Pairing, Row, facts_of
from ladder.rating.events import players_in

NO_COINCIDENCE = 4
"""This many results in a row do not repeat by chance."""
WEEK = timedelta(7)
_LATEST_EVENINGS = 10


class Change(NamedTuple):
    """A row as it was and as it is. One that is not sure may be two different matches."""

    old: Row
    new: Row
    is_sure: bool = True
    is_outside: bool = False
    """Whether the old row would otherwise be one that a window has left behind."""


@dataclass
class Comparison:
    same: dict[Row, Row] = field(default_factory=dict)
    """For each row of the file that is as it was, the remembered one."""
    changed: list[Change] = field(default_factory=list)
    new: list[Row] = field(default_factory=list)
    removed: list[Row] = field(default_factory=list)
    outside: list[Row] = field(default_factory=list)
    """Rows that a window or a batch has left behind."""


def compare(
    remembered: Sequence[Row], rows: Sequence[Row], imported_on: date, new_lines: Collection[int]
) -> Comparison:
    """Compare a file's rows, oldest first, with those of its last import."""
    if not remembered:
        return Comparison(new=list(rows))
    is_dated = bool(rows) and rows[0].day is not None
    held = _held(remembered, rows)
    pairing = Pairing(held, rows)
    _pair_same(pairing, remembered, is_dated)
    same = dict(pairing.pairs)
    pairing.set_aside(new_lines)
    if is_dated:
        outside = _outside(pairing, rows)
        unsure = _pair_dated(pairing, held, outside, imported_on)
    else:
        unsure = _pair_undated(pairing, held, rows)
        # Without a row in common, it is a new batch.
        outside = set() if pairing.pairs or not rows else set(held)
    return Comparison(
        same,
        [
            Change(pairing.pairs[row], row, row not in unsure, pairing.pairs[row] in outside)
            for row in rows
            if row in pairing.pairs and row not in same
        ],
        [row for row in rows if row not in pairing.pairs],
        [old for old in pairing.olds if old not in outside],
        [old for old in pairing.olds if old in outside and not old.gone],
    )


def _held(remembered: Sequence[Row], rows: Sequence[Row]) -> list[Row]:
    """Return the rows that the file may have: the last import's, and any it reaches back to."""
    days = [row.day for row in rows if row.day]
    held_days = [old.day for old in remembered if old.day and not old.gone]
    if not days or min(days) >= min(held_days, default=date.max):
        return [old for old in remembered if not old.gone]
    first, last = min(days) - WEEK, max(days)
    return [
        old
        for old in remembered
        if not old.gone or (old.gone == "window" and old.day and first < old.day <= last)
    ]


def _pair_same(pairing: Pairing, remembered: Sequence[Row], is_dated: bool) -> None:
    def content(row: Row) -> Hashable:
        # A sheet that has lost its dates says nothing new of them.
        return row.content if is_dated else (row.facts, row.note)

    days: defaultdict[date | None, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for old in pairing.olds:
        days[old.day if is_dated else None][0].append(old)
    for new in pairing.news:
        days[new.day][1].append(new)
    # Among a day's equal rows, the order tells which one was changed.
    for olds, news in days.values():
        for ends in (zip(olds, news, strict=False), zip(olds[::-1], news[::-1], strict=False)):
            for old, new in ends:
                if new in pairing.pairs or not pairing.is_free(old) or content(old) != content(new):
                    break
                pairing.join(old, new)
    pairing.by(content)
    if is_dated:
        pairing.by(content, [old for old in remembered if old.gone in ("window", "removed")])


def _outside(pairing: Pairing, rows: Sequence[Row]) -> set[Row]:
    """Return the missing rows that are older than the file, or later than a file of other days."""
    days = [row.day for row in rows if row.day]
    shares_rows = any(not old.gone for old in pairing.pairs.values())
    first, last = min(days), date.max if shares_rows else max(days)
    return {old for old in pairing.olds if old.day and not first <= old.day <= last}


def _pair_dated(
    pairing: Pairing, held: list[Row], outside: set[Row], imported_on: date
) -> set[Row]:
    """Pair the rows that differ in one respect. Return the new ones that are only a guess."""
    pairing.by(lambda row: (row.day, row.facts))
    pairing.by(lambda row: (row.day, row.clock, row.meeting))
    pairing.by(lambda row: (row.day, row.meeting))
    pairing.by_any(lambda row: [(row.day, each) for each in _less_one_name(row)])
    _pair_shifted_run(pairing)

    known = [old.day for old in held if old.day]
    first_known, last_known = min(known, default=date.min), max(known, default=date.max)

    def is_beyond(row: Row) -> bool:
        return row.day is not None and not first_known <= row.day <= last_known

    # A new evening often repeats an old result, so one row alone is no sign of a changed day.
    pairing.by(lambda row: (row.facts, is_beyond(row)))
    unsure = _pair_evenings(pairing, [row for row in pairing.news if is_beyond(row)], imported_on)
    inside = [old for old in pairing.olds if old not in outside]
    for row in pairing.by(lambda row: row.facts, inside):
        old_day = pairing.pairs[row].day
        if row.day and old_day and abs(row.day - old_day) >= WEEK:
            unsure.add(row)
    pairing.by(lambda row: row.meeting, [old for old in pairing.olds if old.day is None])
    pairing.by_any(lambda row: [(row.day, row.league, each) for each in players_in(row.sides)])
    return unsure


def _less_one_name(row: Row) -> Iterator[Facts]:
    """Yield a row's facts with each of its players in turn left blank."""
    for player in players_in(row.sides):
        sides = [[0 if each == player else each for each in side] for side in row.sides]
        yield facts_of(row.league, sides, row.as_read_today or row.result)


def _pair_shifted_run(pairing: Pairing) -> None:
    """Pair a long run of results that is the same but for its days, as after a wrong year."""
    run = []
    for old, new in zip(pairing.olds, pairing.news, strict=False):
        if old.facts != new.facts:
            break
        run.append((old, new))
    for old, new in run if len({old.facts for old, _ in run}) >= NO_COINCIDENCE else ():
        pairing.join(old, new)


def _pair_evenings(pairing: Pairing, beyond: list[Row], imported_on: date) -> set[Row]:
    """Pair each missing evening with a new one that repeats most of it."""
    missing, added = _evenings(pairing.olds), _evenings(beyond)
    unsure: set[Row] = set()
    for day in sorted(missing)[-_LATEST_EVENINGS:] if added else ():
        olds = missing[day]
        added = {
            each: [row for row in rows if row not in pairing.pairs] for each, rows in added.items()
        }
        other = _most_like(olds, day, added)
        evening = Pairing(olds, added[other])
        exact = len(evening.by(lambda row: row.facts))
        evening.by(lambda row: row.meeting)
        verdict = _is_moved(olds, exact, len(evening.pairs), abs(other - day), other <= imported_on)
        for new, old in evening.pairs.items() if verdict is not False else ():
            pairing.join(old, new)
            unsure |= set() if verdict else {new}
    return unsure


def _most_like(evening: list[Row], day: date, others: dict[date, list[Row]]) -> date:
    """Return the day on which most of the same sides met, and of several the nearest."""
    meetings = Counter(row.meeting for row in evening)

    def unlikeness(other: date) -> tuple[int, timedelta]:
        return -(Counter(row.meeting for row in others[other]) & meetings).total(), abs(other - day)

    return min(others, key=unlikeness)


def _is_moved(
    evening: list[Row], same_results: int, same_sides: int, gap: timedelta, was_past: bool
) -> bool | None:
    """Whether an evening has got another day, or None if it may as well have been played again.

    `was_past` says that the other day had come when the evening was last imported.
    """
    is_whole = same_results == len(evening) and (len(evening) > 1 or bool(evening[0].result.scores))
    is_most = 2 * same_results > len(evening)
    if gap < WEEK and ((is_most and was_past) or (is_whole and len(evening) > 1)):
        return True
    has_most_sides = gap < WEEK and 2 * same_sides > len(evening)
    return None if is_whole or (was_past and (is_most or has_most_sides)) else False


def _evenings(rows: Sequence[Row]) -> dict[date, list[Row]]:
    evenings = defaultdict(list)
    for row in rows:
        if row.day:
            evenings[row.day].append(row)
    return evenings


def _pair_undated(pairing: Pairing, held: list[Row], rows: Sequence[Row]) -> set[Row]:
    """Without days, a changed row is sure only if it stands where the old one stood."""
    place = {row: at for at, row in enumerate(rows)}
    became = {old: place[new] for new, old in pairing.pairs.items()}
    free, at = set(pairing.news), 0
    for old in held:
        if old in became:
            at = became[old] + 1
        elif at < len(rows) and rows[at] in free and _is_alike(old, rows[at]):
            pairing.join(old, rows[at])
            free.remove(rows[at])
            at += 1
    if not pairing.pairs:
        return set()
    return {*pairing.by(lambda row: row.meeting), *pairing.by_any(_less_one_name)}


def _is_alike(old: Row, new: Row) -> bool:
    names = set(_less_one_name(old))
    return old.meeting == new.meeting or not names.isdisjoint(_less_one_name(new))
