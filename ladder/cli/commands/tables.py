"""Commands that show the table and the history."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

import typer
from typer import Option

import ladder
from ladder.cli.options import Club, Out, only_with
from ladder.cli.output.competitions import print_competition
from ladder.cli.output.plots import plot
from ladder.cli.output.printer import Printer, win_loss_record
from ladder.cli.output.tables import arrow
from ladder.cli.registration import command
from ladder.club.inputs.reports import InCompetition, Since, TableFilters, Until, Versus, WithLabel
from ladder.inputs import Described, argument
from ladder.text import counted

if TYPE_CHECKING:
    from ladder.club.matches.history import HistoryRow

app = typer.Typer()

By = Annotated[
    Literal["rating", "points"] | None, Option(help="Rank by rating (the default), or by points.")
]
Group = Annotated[int | None, Described("Only this group of the competition.", "N")]


@command(app)
def standings(
    club: Club,
    out: Out,
    by: By = None,
    competition: InCompetition = None,
    group: Group = None,
    since: Annotated[str | None, Described("A grader's list, from this day on.", "DAY")] = None,
    until: Annotated[str | None, Described("A grader's list, up to this day.", "DAY")] = None,
    *,
    filters: TableFilters,
) -> None:
    """Show the table: by rating, by points, of a competition, or of a period."""
    top = filters.pop("top", None)
    if top is not None:
        out = Printer(out.format, everything=True)
    if (since, until) != (None, None):
        min_games, others = filters.pop("min_games", None), {"group": group, "in": competition}
        needed = "the other tables, and not with --since or --until"
        only_with(needed, False, **filters, by=by, **others)
        _print_grading(club, out, since, until, top, min_games)
        return
    only_with("--in", competition is not None, group=group)
    if competition is None:
        filters["top"] = out.row_limit if top is None else top
        print_standings(club, out, by == "points", **filters)
        return
    as_of = filters.pop("as_of", None)
    only_with("the league's own tables, and not with --in", False, **filters, by=by)
    print_competition(club, out, competition, group=group, as_of=as_of, top=top)


def print_standings(
    club: "ladder.Club", out: Printer, by_points: bool = False, **filters: Unpack[TableFilters]
) -> None:
    """Print a table, with its title and what its marks mean."""
    by_rating = [] if by_points else club.standings(**filters)
    rows = club.points_table(**filters) if by_points else by_rating
    row_type = ladder.PointsRow if by_points else ladder.StandingRow
    notes = club.table_notes(by_points=by_points, **filters)
    if not (out.is_table and rows):
        advice = (
            "" if club.size().matches else " `ladder record WINNER LOSER --add` enters a result."
        )
        out.report(rows, row_type, empty=f"Nobody is in this table.{advice}")
        out.notices(notes)
        return

    about, season, as_of = club.about(), filters.get("season"), filters.get("as_of")
    if by_points and not (season or as_of):
        season = club.current_season()
    label = filters.get("label")
    title = [
        about.title,
        label and f"label {label}",
        season and f"season {season}",
        as_of and f"as of {club.day(as_of)}",
    ]
    out.note(", ".join(part for part in title if part) + "\n", "bold")
    out.report(rows, row_type)
    if any(arrow(row.movement) for row in by_rating):
        notes.insert(0, "Week is the change in the 7 days up to when ratings last moved.")
    if any(row.deviation for row in by_rating):
        notes.insert(0, "Dev is the deviation: the doubt about a rating.")
    if any(row.provisional for row in by_rating):
        notes.insert(
            0, f"? is provisional: under {counted(about.league.provisional_below, 'match')}."
        )
    if notes:
        out.note("\n" + "\n".join(notes), "dim")


def _print_grading(
    club: "ladder.Club",
    out: Printer,
    since: str | None,
    until: str | None,
    top: int | None,
    min_games: int | None,
) -> None:
    """Print a grader's list, with its title."""
    rows = club.grading(since=since, until=until, top=top, min_games=min_games)
    if rows and out.is_table:
        start = f" from {club.day(since)}" if since else ""
        end = f" up to {club.day(until, since=since)}" if until else ""
        out.note(f"{club.about().title},{start}{end}\n", "bold")
    out.report(rows, ladder.GradingRow, empty="Nobody is in this list.")


@command(app)
def history(
    club: Club,
    out: Out,
    player: Annotated[
        str | None, argument("Whose history; everyone's if left out.", "PLAYER")
    ] = None,
    vs: Versus = None,
    since: Since = None,
    until: Until = None,
    draw_plot: Annotated[
        bool, Described("Draw the rating instead of listing it.", option="plot")
    ] = False,
    competition: InCompetition = None,
    label: WithLabel = None,
) -> None:
    """Show how ratings moved, or with --in positions, oldest first."""
    if competition is not None:
        only_with("ratings, and not with --in", False, vs=vs, plot=draw_plot, label=label)
        changes = club.position_history(player, competition=competition, since=since, until=until)
        out.report(
            changes, ladder.PositionChangeRow, keep="latest", empty="There is no such history yet."
        )
        return
    only_with("a player, and the table format", player is not None and out.is_table, plot=draw_plot)
    last = None if draw_plot or vs else out.row_limit
    rows = club.history(player, vs=vs, since=since, until=until, last=last, label=label)
    if draw_plot and rows:
        out.note(f"{rows[0].player}: rating after each of {counted(len(rows), 'event')}\n", "bold")
        plot_history(rows)
    else:
        columns = ladder.HistoryRow.columns(of_one_player=bool(player))
        out.report(
            rows, ladder.HistoryRow, columns, keep="latest", empty="There is no such history yet."
        )
    if vs and rows and out.is_table:
        outcomes = [str(row.outcome) for row in rows]
        record = win_loss_record(*map(outcomes.count, ("W", "D", "L")))
        out.note(f"\n{rows[0].player} against {vs}: {record}.")


def plot_history(rows: Sequence["HistoryRow"]) -> None:
    """Draw one player's rating."""
    plot(
        [rows[0].rating_before, *(row.rating_after for row in rows)],
        str(rows[0].date),
        str(rows[-1].date),
    )
