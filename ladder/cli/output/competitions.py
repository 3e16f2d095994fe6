"""Printing a competition: a ladder, grids, tables with their lines, a bracket, or a round."""

from collections.abc import Sequence
from itertools import groupby
from string import ascii_uppercase
from typing import TYPE_CHECKING

import ladder
from ladder.cli.help import UsageError
from ladder.cli.output import markdown
from ladder.cli.output.printer import Printer
from ladder.cli.output.tables import print_table, text_width
from ladder.cli.output.terminal import print_output, width
from ladder.columns import Column, Hide
from ladder.inputs import When
from ladder.rating import limits
from ladder.text import listed, printable

if TYPE_CHECKING:
    from ladder import (
        Bracket,
        Cell,
        GroupView,
        Pairings,
        RoundView,
        TableRow,
        Tie,
        TournamentOverview,
    )

_LARGEST_GRID = 10
"""A larger box does not fit in 80 columns."""


def _print_tournament(overview: "TournamentOverview", top: int | None = None) -> None:
    """Print a knockout's bracket, or each group's table."""
    if overview.bracket:
        _print_bracket(overview, overview.bracket)
        return
    everyone = [row for group in overview.groups for row in group.rows]
    for group in overview.groups:
        print_output(f"\n{group.title}" if group.title else "", "bold")
        if not group.rows:
            print_output("Nobody is in this table yet.")
            continue
        lines = {group.up_line: "up", group.down_line: "down"}
        if group.up_line == group.down_line:
            lines = {group.up_line: "above go up, below go down"}
        columns = overview.columns(everyone)
        if group.grid and len(group.grid) <= _LARGEST_GRID and top is None:
            columns = _with_grid(columns, group)
        print_table(group.rows[:top], columns, lines=lines)
    joining = overview.waiting and [f"Joining in the next cycle: {listed(overview.waiting)}."]
    for notes in ([own.words for own in overview.adjustments], joining, overview.coming_byes):
        if notes:
            print_output()
        for note in notes:
            print_output(note)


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
    rank, name, *rest = (column for column in columns if Hide.PHONE not in column.hide)
    return [rank, name, letter, *map(against, range(len(place))), *rest]


def _cell(cells: Sequence["Cell"]) -> str:
    marks = {"cancelled": "-", "waiting": "?"}
    return " ".join(cell.text or marks.get(cell.fixture.status, "·") for cell in cells) or "-"


def _print_bracket(overview: "TournamentOverview", bracket: "Bracket") -> None:
    lines = _bracket_lines(bracket)
    if markdown.is_wanted.get() or max(map(text_width, lines)) >= width():
        for shown in overview.rounds:
            _print_round(shown)
        return
    print_output()
    print_output(lines[0], "bold")
    for line in lines[1:]:
        print_output(line)
    if bracket.third_place and (row := bracket.third_place.fixture):
        outcome = f", {row.outcome}" if row.outcome else ""
        sides = f"{row.side1 or '?'} v {row.side2 or '?'}" if row.side1 or row.side2 else ""
        print_output(f"\nThird place: {sides or 'the losers of the semi-finals'}{outcome}")
    for tie in (tie for ties in bracket.rounds.values() for tie in ties):
        if tie.fixture and not tie.follows:
            print_output(f"\nFixture {tie.fixture.fixture} does not follow from the round before.")


def _bracket_lines(bracket: "Bracket") -> list[str]:
    """Draw the rounds from left to right. Each side stands halfway between the two it came from."""
    rounds = {
        name: [label for tie in ties for label in _labels(tie)]
        for name, ties in bracket.rounds.items()
    }
    height = 2 * len(next(iter(rounds.values()))) - 1
    heading, lines = "", [""] * height
    for depth, (name, labels) in enumerate(rounds.items()):
        size = max(map(text_width, [name, *labels])) + 1
        heading += name.ljust(size + 4)
        step = 2**depth
        for at in range(height):
            side, offset = divmod(at + 1 - step, 2 * step)
            if offset == 0:
                label = f"{labels[side]} " if labels[side] else ""
                lines[at] += (
                    label + "─" * (size - text_width(label)) + ("─┘  " if side % 2 else "─┐  ")
                )
            else:
                join = "    " if side % 2 else " ├─ " if offset == step else " │  "
                lines[at] += " " * size + join
    lines[height // 2] += printable(bracket.winner or "")
    return [line.replace("├─ ─", "├───").rstrip() for line in (heading, *lines)]


def _labels(tie: "Tie") -> list[str]:
    first, second = (printable(f"{side.name or ''} {side.score}".strip()) for side in tie.sides)
    return [first, second if tie.fixture else "(bye)"]


def _print_round(shown: "RoundView") -> None:
    print_output(f"\n{shown.title}", "bold")
    print_table(shown.fixtures, ladder.FixtureRow.columns(with_stage=False))


def print_pairings(club: "ladder.Club", shown: "Pairings", by_name: bool = False) -> None:
    """Print a round of a Swiss."""
    title = [f"Round {shown.round}", shown.date, shown.is_draft and "a draft"]
    print_output("\n" + ", ".join(str(part) for part in title if part), "bold")
    if by_name:
        print_table(shown.by_name, ladder.SeatRow.columns())
        return
    columns = ladder.BoardRow.columns(club.about().league.terms.is_chess)
    columns += [Column("Fixture", "fixture", hide=Hide.NARROW_TERMINAL)]
    columns += [Column("", lambda row: "fixed" if row.is_fixed else None, "text")]
    print_table(shown.boards, columns)
    if shown.is_stale:
        print_output("The results or the entrants have changed since it was drafted.")


def print_start(club: "ladder.Club", out: Printer, name: str) -> None:
    """Print how a competition begins: as a draft, with a ladder's positions, or with a draw."""
    about = club.competition_name(name)
    if about.is_draft:
        print_draft(club, out, name)
    elif about.format.has_challenges:
        out.note()
        out.report(club.positions(name), ladder.PositionRow)
    elif about.format.has_fixtures:
        print_draw(club, name)


def print_draft(club: "ladder.Club", out: Printer, name: str, with_notices: bool = False) -> None:
    """Print who is where in a draft, and why."""
    draft = club.draft(name)
    format, has_groups = draft.about.format, any(row.group > 1 for row in draft.rows)
    if with_notices:
        out.note(f"{draft.about.competition}, a draft", "bold")
    for group, rows in groupby(draft.rows, lambda row: row.group):
        print_output(f"\n{format.wording.group.capitalize()} {group}" if has_groups else "", "bold")
        print_table(list(rows), ladder.DraftRow.columns())
    if format.placement == "seed" and draft.rows[1:]:
        print_draw(club, name)
    if draft.changes:
        out.note("\nWhat has come in since it was drafted would change it:", "bold")
        out.note("\n".join(draft.changes))
    out.notices(draft.notices if with_notices else ())


def _print_courts(shown: "RoundView") -> None:
    print_output(f"\n{shown.title}", "bold")
    columns = [
        Column("Court", lambda row: shown.fixtures.index(row) + 1),
        Column("Match", lambda row: f"{row.side1} v {row.side2}", "name"),
        Column("Score", "outcome", "words"),
        Column("Fixture", "fixture"),
    ]
    print_table(shown.fixtures, columns)
    if shown.byes:
        print_output(f"Resting: {listed(shown.byes)}.")


def print_draw(club: "ladder.Club", name: str, with_later: bool = True) -> None:
    """Print what was last drawn: the rounds to be played, or else the groups or the bracket."""
    overview = club.tournament_overview(name)
    if overview.about.format.has_courts:
        coming = (
            overview.rounds[overview.rounds.index(now) :] if (now := overview.current_round) else []
        )
        for shown in coming if with_later else coming[:1]:
            _print_courts(shown)
    elif not overview.about.format.has_boards:
        _print_tournament(overview)
    elif overview.rounds or overview.draft_round:
        print_pairings(club, club.pairings(name))


def print_competition(
    club: "ladder.Club",
    out: Printer,
    name: str,
    *,
    group: int | None = None,
    as_of: When | None = None,
    top: int | None = None,
) -> None:
    """Print a competition's table, or draw it."""
    if club.competition_name(name).format.has_challenges:
        if group not in (None, 1):
            raise UsageError("A challenge ladder has only --group 1.")
        _print_positions(club, out, name, as_of, out.row_limit if top is None else top)
    elif not out.is_table:
        out.report(club.competition_table(name, group=group, as_of=as_of, top=top), ladder.TableRow)
    else:
        if top is not None:
            limits.COUNT.check("--top", top)
        overview = club.tournament_overview(name, group=group, as_of=as_of)
        _print_title(club, out, overview.about, as_of)
        _print_tournament(overview, top)


def _print_title(
    club: "ladder.Club", out: Printer, about: "ladder.CompetitionRow", as_of: When | None
) -> None:
    days = {"as of": as_of and club.day(as_of), "closed on": about.closed, "until": about.ends}
    when = next((f"{words} {day}" for words, day in days.items() if day), None)
    when = "a draft" if about.is_draft else when
    out.note(", ".join(filter(None, (club.about().title, about.competition, when))), "bold")


def _print_positions(
    club: "ladder.Club", out: Printer, name: str, as_of: When | None, top: int | None
) -> None:
    """Print a ladder, and what waits for the organiser."""
    rows, about = club.positions(name, as_of=as_of, top=top), club.competition(name)
    if out.is_table:
        _print_title(club, out, about, as_of)
        out.note()
    out.report(rows, ladder.PositionRow, empty="Nobody is in this table.")
    if out.is_table and any(row.movement for row in rows):
        out.note("\nWeek is the places gained or lost in the last 7 days.", "dim")
    if as_of or about.closed:
        return
    out.notices(
        f"Challenge {row.challenge}, of {row.challenger} to {row.defender}, lapsed unplayed. "
        f"If one side stalled, run `ladder challenge award {row.challenge} SIDE` for the other."
        for row in club.challenges(competition=name, unsettled=True)
        if row.status == "lapsed"
    )
