"""Pictures of a tournament: grids, tables with their lines, a bracket, and a round's pairings."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import TYPE_CHECKING

import ladder
from ladder.cli.output import markdown
from ladder.cli.output.brackets import bracket_lines
from ladder.cli.output.tables import print_table, text_width
from ladder.cli.output.terminal import show, width
from ladder.columns import Column, Hide
from ladder.text import listed

if TYPE_CHECKING:
    from ladder import Bracket, Cell, GroupView, RoundView, TableRow, TournamentOverview

_LARGEST_GRID = 10
"""A larger box does not fit in 80 columns."""


def print_tournament(overview: "TournamentOverview", top: int | None = None) -> None:
    """Print a knockout's bracket, or each group's table."""
    if overview.bracket:
        _print_bracket(overview, overview.bracket)
        return
    everyone = [row for group in overview.groups for row in group.rows]
    for group in overview.groups:
        show(f"\n{group.title}" if group.title else "", "bold")
        if not group.rows:
            show("Nobody is in this table yet.")
            continue
        lines = {group.up_line: "up", group.down_line: "down"}
        if group.up_line == group.down_line:
            lines = {group.up_line: "above go up, below go down"}
        columns = ladder.TableRow.columns(everyone)
        if group.grid and len(group.grid) <= _LARGEST_GRID and top is None:
            columns = _with_grid(columns, group)
        print_table(group.rows[:top], columns, lines=lines)
    if overview.waiting:
        show(f"\nJoining in the next cycle: {listed(overview.waiting)}.")


def _with_grid(columns: list[Column], group: "GroupView") -> list[Column]:
    """Put a column for each opponent after the names, in place of the wins, losses and scores."""
    place = {row.player: at for at, row in enumerate(group.rows)}

    def against(other: int) -> Column:
        def text(row: "TableRow") -> str:
            return (
                "×" if place[row.player] == other else _cell(group.grid[place[row.player]][other])
            )

        return Column(ascii_uppercase[other], text, "text")

    letter = Column("", lambda row: ascii_uppercase[place[row.player]], "text")
    rank, name, *rest = (each for each in columns if Hide.PHONE not in each.hide)
    return [rank, name, letter, *map(against, range(len(place))), *rest]


def _cell(cells: Sequence["Cell"]) -> str:
    marks = {"cancelled": "-", "waiting": "?"}
    return " ".join(each.text or marks.get(each.fixture.status, "·") for each in cells) or "-"


def _print_bracket(overview: "TournamentOverview", bracket: "Bracket") -> None:
    lines = bracket_lines(bracket)
    if markdown.is_wanted.get() or max(map(text_width, lines)) >= width():
        for each in overview.rounds:
            print_round(each)
        return
    show()
    show(lines[0], "bold")
    for line in lines[1:]:
        show(line)
    if bracket.third_place and (tie := bracket.third_place.fixture):
        outcome = f", {tie.outcome}" if tie.outcome else ""
        sides = f"{tie.side1 or '?'} v {tie.side2 or '?'}" if tie.side1 or tie.side2 else ""
        show(f"\nThird place: {sides or 'the losers of the semi-finals'}{outcome}")
    for tie_view in (each for ties in bracket.rounds.values() for each in ties):
        if tie_view.fixture and not tie_view.follows:
            show(f"\nFixture {tie_view.fixture.fixture} does not follow from the round before.")


def print_round(shown: "RoundView", is_chess: bool = False) -> None:
    """Print a round's pairings."""
    show(f"\n{shown.title}", "bold")
    print_table(shown.fixtures, ladder.FixtureRow.columns(with_stage=False, is_chess=is_chess))
    if shown.byes:
        show(f"Bye: {listed(shown.byes)}")
