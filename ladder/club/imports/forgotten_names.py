"""Files that still name someone who has been forgotten. The club knows only the name's hash.

Such a name stands for the former member. If a new player has since been given it, it stands for
them from the day after the forgetting.
"""

from collections.abc import Sequence
from datetime import date
from functools import cache

from sqlalchemy import select

from ladder.club.core.action import Action
from ladder.club.core.requests import digest
from ladder.club.core.view import View
from ladder.club.imports.names import read_name_keys
from ladder.files.rows import MatchLine, ParsedFile, PlayerLine
from ladder.rating.moments import day_of
from ladder.store.models import ForgottenName, Player
from ladder.text import name_key, numbered


def name_hash(name: str) -> str:
    return digest("forgotten", name_key(name))


class _FormerMembers:
    def __init__(self, view: View) -> None:
        query = select(ForgottenName.name_hash, ForgottenName.since, Player.name).join(Player)
        self._by_hash: dict[str, list[tuple[date, str]]] = {}
        for hashed, since, name in view.rows(query.order_by(ForgottenName.since)):
            self._by_hash.setdefault(hashed, []).append((day_of(since), name))
        self._in_use = read_name_keys(view) if self._by_hash else {}
        self._hash = cache(name_hash)

    def __bool__(self) -> bool:
        return bool(self._by_hash)

    def name_for(self, name: str, day: date | None) -> str:
        """Return whom a name stands for in a row of this day."""
        if not (former := self._by_hash.get(self._hash(name))):
            return name
        of_the_day = (known for since, known in former if day is None or day <= since)
        return next(of_the_day, name if name_key(name) in self._in_use else former[-1][1])


def rename_forgotten(view: View, reading: ParsedFile[MatchLine]) -> None:
    """Give former members their present names in a file of results, before any of it is stored."""
    if not (former := _FormerMembers(view)):
        return
    listed = [line.match for line in reading.fixture_list.lines] if reading.fixture_list else []
    for line in (*reading.rows, *reading.fixtures, *listed):
        line.sides = tuple(
            tuple(former.name_for(name, line.day) for name in side) for side in line.sides
        )
        if line.ratings:
            line.ratings = {
                former.name_for(name, line.day): at for name, at in line.ratings.items()
            }
    if reading.report:
        first_day = min((line.day for line in reading.rows if line.day), default=view.today)
        for number, player in reading.report.players.items():
            if (name := former.name_for(player.name, first_day)) != player.name:
                no_details = type(player.details)()
                reading.report.players[number] = player._replace(name=name, details=no_details)


def without_forgotten(action: Action, rows: Sequence[PlayerLine]) -> list[PlayerLine]:
    """Return the rows of a list of players, but for those of former members."""
    former = _FormerMembers(action)
    gone = {row.line for row in rows if former and former.name_for(row.name, date.max) != row.name}
    if gone:
        action.notices.append(
            f"Left out {numbered('line', sorted(gone))}, of someone who has been forgotten. "
            "Take it out of your list too. A newcomer of that name must be added by hand."
        )
    return [row for row in rows if row.line not in gone]
