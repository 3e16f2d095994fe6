"""What imports of results and of players share: finding players by name, and refusing bad rows."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache

from sqlalchemy import select

from ladder.club.core.action import Action
from ladder.club.core.roster import read_names, read_squads
from ladder.club.core.view import View
from ladder.club.players.lookalikes import lookalikes
from ladder.club.players.new_players import merge_hint, name_list_problem, store_players
from ladder.errors import LadderError
from ladder.files.rows import NamedSides, Problem
from ladder.messages import Message, Option, Words, join_lines
from ladder.rating.events import Sides
from ladder.store.bulk import tuples
from ladder.store.models import PlayerName
from ladder.text import clean_name, counted, listed, name_key, numbered, quoted

_MOST_LISTED = 1000
_MOST_HINTS = 20


class BadRowsError(LadderError):
    """A file has rows that cannot be taken. `problems` has them all."""

    code = "bad_rows"

    def __init__(
        self,
        problems: Iterable[Problem],
        notices: Iterable[str],
        done: str = "imported",
        may_skip: bool = False,
        choices: Iterable[str] = (),
    ) -> None:
        self.problems, self.notices = sorted(set(problems)), list(notices)
        count = len({problem.line for problem in self.problems})
        head = f"Nothing was {done}, because of {counted(count, 'bad row')}:"
        remedy = Words("\nTo import the other rows meanwhile, pass {}.", Option("skip_bad"))
        super().__init__(
            join_lines(head, *problem_lines(self.problems), *self.notices),
            *choices,
            remedy if may_skip else "",
        )


def problem_lines(problems: Sequence[Problem]) -> list[str]:
    """Write a line for each problem. A cause that many rows share is given once."""
    lines_of = defaultdict(list)
    for line, cause in problems:
        lines_of[cause].append(line)
    return cut_short(
        [Words("  {}: {}", numbered("Line", lines), cause) for cause, lines in lines_of.items()]
    )


def cut_short(lines: list[str]) -> list[str]:
    """Return a message's list, with a count in place of its end if it is very long."""
    extra = len(lines) - _MOST_LISTED
    return [*lines[:_MOST_LISTED], f"  and {extra:,} more"] if extra > 0 else lines


def read_name_keys(view: View) -> dict[str, int]:
    """Read the player that each present or former name stands for."""
    return {name_key(name): player for _, name, player in _read_spellings(view)}


def _read_spellings(view: View) -> list[tuple[int, str, int]]:
    """Read the id, text and player of every name. The oldest is last, so that it wins a clash."""
    query = select(PlayerName.id, PlayerName.name, PlayerName.player_id)
    return list(tuples(view.connection, query.order_by(PlayerName.id.desc())))


class PlayerNames:
    """The players that a file names. A new one has a provisional id until `add_new` is called."""

    def __init__(self, action: Action) -> None:
        self._action = action
        self.squads = read_squads(action)
        """They can have fixtures, but no matches."""
        self._known = read_names(action) | self.squads
        self._spellings: dict[str, int] = {}
        self._keys: dict[str, int] = {}
        self._stored_keys: dict[int, str] = {}
        for name_id, name, player in _read_spellings(action):
            key = self._stored_keys[name_id] = name_key(name)
            self._keys[key] = self._spellings[name.casefold()] = player
        self._ids: dict[str, int] = {}
        self._team = cache(self._find_team)
        # Usually every new name is enrolled, in this order, and so keeps its number.
        self._next_id = action.journal.take("players", 0)
        self._alike: list[tuple[str, str]] = []
        self.shown = dict(self._known)
        self._in_file: list[str] = []
        self.has_renumbered = False

    def id(self, name: str) -> int:
        """Return the player that a name stands for, or refuse the name."""
        if name not in self._ids:
            cleaned, key = clean_name(name), name_key(name)
            if key not in self._keys:
                self._keys[key], self.shown[self._next_id] = self._next_id, cleaned
                self._next_id += 1
            # As in `find_named`, the exact spelling comes first.
            self._ids[name] = self._spellings.get(cleaned.casefold(), self._keys[key])
        return self._ids[name]

    def sides(self, sides: NamedSides) -> Sides:
        """Return the players on each side."""
        return tuple(map(self._team, sides))

    def _find_team(self, side: tuple[str, ...]) -> tuple[int, ...]:
        return tuple(map(self.id, side))

    def any_new(self, sides: Sides) -> bool:
        """Whether these sides have a player who was not in the club before this file."""
        return any(player not in self._known for side in sides for player in side)

    def mentioned_in(self, cells: Iterable[str]) -> set[int]:
        """Return the players who are named in some cells, alone or in a team."""
        names = (name for cell in cells for name in (cell, *re.split("[+&/]", cell)))
        return {self._keys[key] for key in map(name_key, names) if key in self._keys}

    def objections(
        self,
        players: Iterable[int],
        add: bool,
        have_met: Callable[[Collection[int]], set[frozenset[int]]],
        replaced: Collection[int] = (),
    ) -> dict[int, str]:
        """Return an objection to each new player whose name looks like a list or a known name.

        A name like a known one passes with `add`, if the two players `have_met`, or if it has
        `replaced` the known one throughout the file.
        """
        new = [self.shown[player] for player in dict.fromkeys(players) if player not in self._known]
        ids = {name: player for player, name in self.shown.items()}
        alike = lookalikes(new, self._known.values()) if new else []
        # Two who played each other are two people, however alike their names.
        met = have_met({ids[name] for pair in alike for name in pair}) if alike else set()
        self._alike = [pair for pair in alike if frozenset(map(ids.__getitem__, pair)) not in met]
        remedy = Words("Correct it, or pass {} if this is another player.", Option("add"))
        objections: dict[int, str] = {
            ids[name]: Message(f"{quoted(name)} is new, but looks like {quoted(other)}.", remedy)
            for name, other in self._alike
            if ids[other] in self._known and ids[other] not in replaced and not add
        }
        return objections | {
            ids[name]: problem for name in new if (problem := name_list_problem(name))
        }

    def add_new(self, players: Iterable[int]) -> list[str]:
        """Add those of these players who are new, with a notice, and return their names."""
        self._notice_former_names()
        provisional = sorted(set(players) - self._known.keys())
        new = [self.shown[player] for player in provisional]
        ids = store_players(self._action, new)
        if ids != provisional:
            self.has_renumbered, self._ids = True, {}
            self._team.cache_clear()
            self._keys, self.shown = (
                read_name_keys(self._action),
                read_names(self._action) | self.squads,
            )
        notices = self._action.notices
        if new:
            noun = f"new {self._action.league.terms.player}"
            notices.append(f"{counted(len(new), noun)}: {listed(new, most=60)}.")
        # Only a person can see that an old code page was taken for another.
        if accented := [name for name in new[60:] if not name.isascii()]:
            notices.append(f"Accented names among the others: {listed(accented, most=10)}.")
        on_file = {*self._known.values(), *new}
        alike = [pair for pair in self._alike if on_file.issuperset(pair)]
        notices += [merge_hint(*pair) for pair in alike[:_MOST_HINTS]]
        if alike[_MOST_HINTS:]:
            notices.append(f"{counted(len(alike[_MOST_HINTS:]), 'more pair')} of names look alike.")
        return new

    def _notice_former_names(self) -> None:
        action, used = self._action, {name_key(name): name for name in self._in_file}
        for key, name in used.items():
            if (present := self._known.get(self.id(name))) and name_key(present) != key:
                action.notices.append(
                    f"{quoted(name)} now goes by {quoted(present)}, and was read so."
                )
        # An undo must not take away a name by which these rows will be known again.
        name_ids = (name_id for name_id, key in self._stored_keys.items() if key in used)
        action.journal.use(PlayerName, name_ids)

    def end_of_file(self) -> None:
        """Note that the names looked up so far are the file's, and later ones are not."""
        self._in_file = list(self._ids)
