"""Keeping a sheet's matches in the order that a fresh import of it would give them."""

from collections.abc import Callable, Collection, Sequence

from sqlalchemy import bindparam, update

from ladder.club.core.action import Action
from ladder.club.core.view import View
from ladder.club.imports.planning.club_matches import ClubMatches
from ladder.club.imports.rows import Row
from ladder.rating.moments import day_of, moment_of, time_of
from ladder.store.facts import position
from ladder.store.models import Match


def new_moments(
    view: View,
    days: list[list[Row]],
    sheets: Collection[int],
    may_move: Callable[[Row], bool],
    added: Collection[Row] = (),
) -> list[dict[Row, int]]:
    """Return the moments for each of these days whose matches are out of order, in their order.

    A sheet without dates is one such day. Only a match that is the sheet's alone, and stands when
    its row says, is the sheet's to move. A day that has a kept difference stays as it is.
    """
    days = [rows for rows in days if not any(row.kept_as for row in rows)]
    club = ClubMatches(view, [row.match for rows in days for row in filter(may_move, rows)], sheets)
    misplaced = []
    for rows in days:
        now = {row: position(club.stored[row.match].match) for row in rows if _is_free(row, club)}
        if len(now) < 2:
            continue
        moments = {row: moment for row, (moment, _) in now.items()}
        wanted = _dated(rows, moments) if rows[0].day else _undated(moments, added)
        if (in_order := sorted(wanted, key=wanted.__getitem__)) != sorted(now, key=now.__getitem__):
            misplaced.append({row: wanted[row] for row in in_order})
    return misplaced


def _is_free(row: Row, club: ClubMatches) -> bool:
    if row.match not in club.stored or row.match in club.shared:
        return False
    stored = club.stored[row.match]
    when = day_of(stored.match.moment), time_of(stored.match.moment) if stored.timed else None
    return stored.status != "void" and when == (row.day or row.put_on, row.clock)


def _dated(rows: Sequence[Row], now: dict[Row, int]) -> dict[Row, int]:
    """A row without a time stays behind the row above it."""
    wanted, moment = {}, min(now.values())
    for row in rows:
        moment = moment_of(row.day, row.clock) if row.day and row.clock else moment
        wanted[row] = moment
    return {row: wanted[row] for row in now}


def _undated(now: dict[Row, int], added: Collection[Row]) -> dict[Row, int]:
    """Old rows share out their moments, and an inserted row takes that of the row below it."""
    old_moments = sorted(moment for row, moment in now.items() if row not in added)
    wanted, below = {}, None
    for row in reversed(now):
        below = below if row in added else old_moments.pop()
        wanted[row] = below or now[row]
    return {row: wanted[row] for row in now}


def move_matches(action: Action, moments: dict[Row, int]) -> None:
    """Give these rows' matches new moments, and this order among themselves."""
    journal = action.journal
    first = journal.take("seq", len(moments))
    journal.change(Match, [row.match for row in moments])
    journal.new_matches.clear()  # They may be among those that move.
    places = [
        {"match": row.match, "moment": moment, "seq": seq}
        for seq, (row, moment) in enumerate(moments.items(), first)
    ]
    action.connection.execute(update(Match.__table__).where(Match.id == bindparam("match")), places)
    for row, moment in moments.items():
        row.put_on = None if row.day else day_of(moment)
