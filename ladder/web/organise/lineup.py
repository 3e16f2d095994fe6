"""The sides of a match as the menus of a form, which its buttons rearrange."""

from collections.abc import Mapping
from itertools import count, takewhile
from typing import NamedTuple

from ladder.club.core.phrases import team
from ladder.club.matches.explanation import MatchDetail


class Lineup(NamedTuple):
    """The sides in finishing order. An empty name is a menu with nobody chosen."""

    sides: list[list[str]]
    tied: frozenset[int]
    """The indexes of the sides that share a place with the side above."""

    @classmethod
    def of(cls, detail: MatchDetail) -> "Lineup":
        order = sorted({(row.place, row.side) for row in detail.players})
        sides = [[row.player for row in detail.players if row.side == side] for _, side in order]
        tied = (i for i in range(1, len(order)) if order[i][0] == order[i - 1][0])
        return cls(sides, frozenset(tied))

    @classmethod
    def read(cls, form: Mapping[str, str]) -> "Lineup":
        """Read menus that are named as in `side-0-1`, and ticks as in `tied-1`."""

        def side(index: int) -> list[str]:
            keys = takewhile(form.__contains__, (f"side-{index}-{slot}" for slot in count()))
            return [form[key].strip() for key in keys]

        sides = list(takewhile(bool, map(side, count())))
        return cls(sides, frozenset(i for i in range(1, len(sides)) if form.get(f"tied-{i}")))

    def arranged(self, button: str) -> "Lineup":
        """Swap a side with the one above, or add a menu. Scores and ties stay with the places."""
        sides = [list(side) for side in self.sides]
        for index in range(len(sides)):
            if button == f"swap-{index}" and index:
                sides[index - 1], sides[index] = sides[index], sides[index - 1]
        if button == "players":
            sides = [[*side, ""] for side in sides]
        return self._replace(sides=[*sides, [""]] if button == "side" else sides)

    @property
    def text(self) -> str:
        """The sides as `record` takes them, with a line for each place."""
        text, is_tied = "", True
        for index, side in enumerate(self.sides):
            is_tied = is_tied and index in self.tied
            if names := list(filter(None, side)):
                text += (" = " if is_tied and text else "\n") + team(names)
                is_tied = True
        return text.strip()
