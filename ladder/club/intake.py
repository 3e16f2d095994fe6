"""What imports of results and of players share: finding names, and refusing bad rows."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TypedDict

from sqlalchemy import select

from ladder.club.action import Action
from ladder.club.enrolling import enrol, merge_hint
from ladder.club.lookalikes import lookalikes
from ladder.club.roster import read_names
from ladder.club.view import View
from ladder.errors import LadderError
from ladder.files.rows import DateOrder, Problem
from ladder.store.bulk import tuples
from ladder.store.models import PlayerName
from ladder.text import clean_name, counted, listed, name_key, quoted

_MOST_PROBLEMS = 1000
_MOST_HINTS = 20


class FileOptions(TypedDict, total=False):
    """How to read a file that does not speak for itself. See `ladder.files.rows.ReadOptions`."""

    columns: Mapping[str, str]
    header: bool
    date_order: DateOrder | None
    sheet: str | None
    encoding: str | None


class BadRowsError(LadderError):
    """A file has rows that cannot be taken. `problems` has them all."""

    def __init__(
        self, problems: Iterable[Problem], notices: Iterable[str], done: str = "imported"
    ) -> None:
        self.problems = sorted(set(problems))
        count = len({problem.line for problem in self.problems})
        lines = [f"  Line {line}: {cause}" for line, cause in self.problems[:_MOST_PROBLEMS]]
        if more := len(self.problems[_MOST_PROBLEMS:]):
            lines.append(f"  and {more:,} more")
        head = f"Nothing was {done}, because of {counted(count, 'bad row')}:"
        super().__init__("\n".join([head, *lines, *notices]))


def read_name_keys(view: View) -> dict[str, int]:
    """Read the player that each present or former name stands for."""
    return dict(tuples(view.connection, select(PlayerName.key, PlayerName.player_id)))


class Names:
    """The players that a file names. New ones are added at once, and go if the import fails."""

    def __init__(self, action: Action, written: Iterable[str]) -> None:
        self._action = action
        self._known = read_names(action)
        keys = read_name_keys(action)
        self.faults: dict[str, str] = {}
        """Why each name that cannot be taken is refused."""
        new: dict[str, str] = {}
        key_of = {}
        for name in written:
            try:
                cleaned = clean_name(name)
            except LadderError as error:
                self.faults[name] = str(error)
                continue
            key_of[name] = key = name_key(name)
            if key not in keys:
                new.setdefault(key, cleaned)
            elif name_key(self._known[keys[key]]) != key:
                present = quoted(self._known[keys[key]])
                notice = f"{quoted(cleaned)} now goes by {present}, and was read so."
                action.notices += [] if notice in action.notices else [notice]
        self.new = dict(zip(new.values(), enrol(action, list(new.values())), strict=True))
        keys |= zip(new, self.new.values(), strict=True)
        # An undo must not take away a name by which these rows will be known again.
        spellings = action.rows(select(PlayerName.id, PlayerName.key))
        used = set(key_of.values())
        action.journal.use(PlayerName, (each for each, key in spellings if key in used))
        self.ids = {name: keys[key] for name, key in key_of.items()}
        self.shown = self._known | {player: name for name, player in self.new.items()}

    def review(
        self, add: bool, have_met: Callable[[Collection[int]], set[frozenset[int]]]
    ) -> dict[int, str]:
        """List the new players and likely misspellings. Return why any new one needs `add`."""
        ids = {name: player for player, name in self.shown.items()}
        alike = lookalikes(self.new, self._known.values())
        # Two who played each other are two people, however alike their names.
        met = have_met({ids[name] for pair in alike for name in pair}) if alike else set()
        alike = [pair for pair in alike if frozenset(map(ids.__getitem__, pair)) not in met]
        doubts = {
            ids[name]: f"{quoted(name)} is new, but looks like {quoted(other)}. Correct it, or "
            "pass --add if this is another player."
            for name, other in alike
            if other not in self.new and not add
        }
        notices = self._action.notices
        if self.new:
            notices.append(f"{counted(len(self.new), 'new player')}: {listed(self.new, most=60)}.")
        # Only a person can see that an old code page was taken for another.
        if accented := [name for name in list(self.new)[60:] if not name.isascii()]:
            notices.append(f"Accented names among the others: {listed(accented, most=10)}.")
        notices += [merge_hint(*pair) for pair in alike[:_MOST_HINTS]]
        if alike[_MOST_HINTS:]:
            notices.append(f"{counted(len(alike[_MOST_HINTS:]), 'more pair')} of names look alike.")
        return doubts
