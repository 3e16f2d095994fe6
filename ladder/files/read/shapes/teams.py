"""Telling "Ann/Bo", a team, from "Brighton & Hove", a name.

Known players come first, so that a cell is read next week as it was imported this week.
"""

import re
from collections import Counter
from functools import cache

from ladder.errors import LadderError
from ladder.files.sides import BYE, PLACEHOLDER_NAMES, IsPlayer, split_names
from ladder.messages import Command, Words
from ladder.text import name_key, quoted

_JOINER = re.compile(r"[&/]| (?:and|und|et|y|e|en) ")


class TeamSplitter:
    """Splits the cells of some columns into players' names. The cells of a row are opponents."""

    def __init__(
        self, columns: list[list[str]], is_player: IsPlayer, are_teams: bool = False
    ) -> None:
        """`are_teams` says that the titles speak of teams, so that a comma may join one."""
        self._is_player = is_player
        self.side = cache(self._side)
        self._joiners_used: set[str] = set()
        cells = {c for c in set().union(*columns) if self._is_name(c) and c.lower() != BYE}
        commas_join = are_teams and all("," in cell for cell in cells)
        self._joiner = re.compile(",") if commas_join else _JOINER
        self._parts = {cell: parts for cell in cells if len(parts := self._split(cell)) > 1}
        """The names in each cell that may be a team."""
        self._teams: set[str] = set()
        self._ambiguous: set[str] = set()
        if self._parts:
            self._classify(columns, cells)
        if not commas_join:
            self._find_ambiguous_commas(cells)

    def _is_name(self, cell: str) -> bool:
        return cell.casefold() not in PLACEHOLDER_NAMES or bool(cell and self._is_player(cell))

    def _split(self, cell: str) -> list[str]:
        joiner = self._joiner.search(cell)
        return (
            split_names(cell, joiner[0], self._is_player) if joiner and "+" not in cell else [cell]
        )

    def _classify(self, columns: list[list[str]], cells: set[str]) -> None:
        """Decide which cells are teams, by whether their parts also play in other sides."""
        parts = self._parts
        if parts.keys() == cells:
            self._teams = cells
            return
        sides = {tuple(map(name_key, parts.get(cell, [cell]))) for cell in cells}
        uses = Counter(name for side in sides for name in side)
        known = {
            cell: [uses[name_key(name)] > 1 or self._is_player(name) for name in names]
            for cell, names in parts.items()
        }
        rows = [
            [cell for cell in row if cell in cells]
            for row in set(zip(*columns, strict=True))
            if not parts.keys().isdisjoint(row)
        ]
        doubles = [row for row in rows if len(row) > 1 and set(row) <= parts.keys()]
        meets_a_single = {cell for row in rows if not set(row) <= parts.keys() for cell in row}
        self._teams = {cell for cell in parts if all(known[cell])}
        self._teams.update(*(row for row in doubles if any(any(known[cell]) for cell in row)))
        if 5 * len(parts) > 4 * len(cells):
            self._teams.update(parts.keys() - meets_a_single)
        self._ambiguous = {
            cell
            for cell in parts
            if re.search("[&/]", cell) and (any(known[cell]) or cell not in meets_a_single)
        }

    def _find_ambiguous_commas(self, cells: set[str]) -> None:
        """Note "Ann, Bo" if those two play elsewhere, unlike the halves of "Morphy, Paul"."""
        halves = {cell: cell.split(", ") for cell in cells if ", " in cell and "+" not in cell}
        uses = Counter(name for names in halves.values() for name in names)
        all_recur = len(halves) > 3 and min(uses.values()) > 1
        for cell, names in halves.items():
            is_pair = all_recur or all(name in cells or self._is_player(name) for name in names)
            if is_pair and not self._is_player(cell):
                self._parts[cell] = names
                self._ambiguous.add(cell)

    def _side(self, *cells: str) -> tuple[str, ...]:
        """Return the names of one side, given its player's cell and any partners' cells."""
        names = [cell for cell in cells if self._is_name(cell)]
        if len(names) != 1:
            return tuple(names)
        cell = names[0]
        if cell in self._teams:
            self._joiners_used.add(self._joiner.findall(cell)[0].strip())
            return tuple(self._parts[cell])
        if cell in self._ambiguous:
            team, command = quoted("+".join(self._parts[cell])), Command("player add")
            raise LadderError(
                f"{quoted(cell)} could be a team or one name.",
                Words("Write a team as in {}, or add the name with {}.", team, command),
                code="bad_sides",
            )
        return tuple(split_names(cell, "+", self._is_player))

    def side_or_none(self, *cells: str) -> tuple[str, ...] | None:
        """Return a side, or None where `side` would refuse it."""
        try:
            return self.side(*cells)
        except LadderError:
            return None

    def notices(self) -> list[str]:
        joiners = sorted(self._joiners_used)
        return [f'"{joiner}" between names was read as joining a team.' for joiner in joiners]
