"""Telling "Ann/Bo", a team, from "Brighton & Hove", a name.

Known players come first, so that a cell is read next week as it was imported this week.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from ladder.errors import LadderError
from ladder.files.sides import BYE, NO_NAME, split_at
from ladder.messages import Command, Words
from ladder.text import name_key, quoted

_MARK = re.compile(r"[&/]| (?:and|und|et|y|e|en) ")


class Teams:
    """Reads the sides in these columns, where each row's cells are opponents."""

    def __init__(
        self, columns: list[list[str]], is_player: Callable[[str], bool], are_teams: bool = False
    ) -> None:
        """`are_teams` says that the headers speak of teams, so that a comma may join one."""
        self._is_player = is_player
        self.side = cache(self._side)
        self.marks: set[str] = set()
        """What was read as joining a team, other than "+"."""
        cells = {cell for cell in set().union(*columns) if self._is_name(cell)}
        cells = {cell for cell in cells if cell.lower() != BYE}
        has_commas = are_teams and all("," in cell for cell in cells)
        self._mark = re.compile(",") if has_commas else _MARK
        self._parts = {cell: parts for cell in cells if (parts := self._split(cell))}
        self._teams: set[str] = set()
        self._unclear: set[str] = set()
        if self._parts:
            self._settle(columns, cells)
        if not has_commas:
            self._note_commas(cells)

    def _note_commas(self, cells: set[str]) -> None:
        """Doubt "Ann, Bo" where those two play elsewhere, unlike the halves of "Morphy, Paul"."""
        halves = {cell: cell.split(", ") for cell in cells if ", " in cell and "+" not in cell}
        uses = Counter(name for names in halves.values() for name in names)
        are_mixed = len(halves) > 3 and min(uses.values()) > 1
        for cell, names in halves.items():
            is_pair = are_mixed or all(name in cells or self._is_player(name) for name in names)
            if is_pair and not self._is_player(cell):
                self._parts[cell] = names
                self._unclear.add(cell)

    def _is_name(self, cell: str) -> bool:
        return cell.casefold() not in NO_NAME or bool(cell and self._is_player(cell))

    def _split(self, cell: str) -> list[str] | None:
        mark = self._mark.search(cell)
        parts = split_at(cell, mark[0], self._is_player) if mark and "+" not in cell else []
        return parts if parts[1:] else None

    def _settle(self, columns: list[list[str]], cells: set[str]) -> None:
        parts = self._parts
        signs = {cell for cell in parts if re.search("[&/]", cell)}
        if parts.keys() == cells:
            self._teams = cells
            return
        uses = Counter(
            name for each in {tuple(map(name_key, parts.get(cell, [cell]))) for cell in cells}
            for name in each
        )  # fmt: skip
        known = {
            cell: [uses[name_key(name)] > 1 or self._is_player(name) for name in names]
            for cell, names in parts.items()
        }
        rows = [
            [cell for cell in row if cell in cells]
            for row in set(zip(*columns, strict=True))
            if not parts.keys().isdisjoint(row)
        ]
        paired = [row for row in rows if row[1:] and all(cell in parts for cell in row)]
        faces_one = {cell for row in rows if not set(row) <= parts.keys() for cell in row}
        self._teams = {cell for cell in parts if all(known[cell])}
        self._teams.update(*(row for row in paired if any(any(known[cell]) for cell in row)))
        self._unclear = {cell for cell in signs if any(known[cell]) or cell not in faces_one}

    def _side(self, *cells: str) -> tuple[str, ...]:
        names = [cell for cell in cells if self._is_name(cell)]
        if len(names) != 1:
            return tuple(names)
        cell = names[0]
        if cell in self._teams:
            self.marks.update(mark.strip() for mark in self._mark.findall(cell)[:1])
            return tuple(self._parts[cell])
        if cell in self._unclear:
            raise LadderError(
                f"{quoted(cell)} could be a team or one name.",
                Words(
                    "Write a team as in {}, or add the name with {}.",
                    quoted("+".join(self._parts[cell])),
                    Command("player add"),
                ),
                code="bad_sides",
            )
        return tuple(split_at(cell, "+", self._is_player))

    def side_or_none(self, *cells: str) -> tuple[str, ...] | None:
        """Return a side, or None where `side` would refuse it."""
        try:
            return self.side(*cells)
        except LadderError:
            return None

    def notices(self) -> list[str]:
        return [
            f'"{mark}" between names was read as joining a team.' for mark in sorted(self.marks)
        ]
