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
    """The positions that share a place with the one above."""

    @classmethod
    def of(cls, detail: MatchDetail) -> "Lineup":
        order = sorted({(each.place, each.side) for each in detail.players})
        sides = [[each.player for each in detail.players if each.side == side] for _, side in order]
        tied = (at for at in range(1, len(order)) if order[at][0] == order[at - 1][0])
        return cls(sides, frozenset(tied))

    @classmethod
    def read(cls, form: Mapping[str, str]) -> "Lineup":
        """Read menus that are named as in `side-0-1`, and ticks as in `tied-1`."""

        def side(at: int) -> list[str]:
            keys = takewhile(form.__contains__, (f"side-{at}-{slot}" for slot in count()))
            return [form[key].strip() for key in keys]

        sides = list(takewhile(bool, map(side, count())))
        return cls(sides, frozenset(at for at in range(1, len(sides)) if form.get(f"tied-{at}")))

    def arranged(self, button: str) -> "Lineup":
        """Swap a side with the one above, or add a menu. Scores and ties stay with the places."""
        sides = [list(side) for side in self.sides]
        for at in range(len(sides)):
            if button == f"swap-{at}" and at:
                sides[at - 1], sides[at] = sides[at], sides[at - 1]
        if button == "players":
            sides = [[*side, ""] for side in sides]
        return self._replace(sides=[*sides, [""]] if button == "side" else sides)

    @property
    def text(self) -> str:
        """The sides as `record` takes them, with a line for each place."""
        text, is_tied = "", True
        for at, side in enumerate(self.sides):
            is_tied = is_tied and at in self.tied
            if names := list(filter(None, side)):
                text += (" = " if is_tied and text else "\n") + team(names)
                is_tied = True
        return text.strip()
