"""Commands that show the table and the history."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

import ladder
from ladder.cli.commands.competitions import print_competition
from ladder.cli.options import (
    Club,
    In,
    Out,
    SeasonName,
    Since,
    Top,
    Until,
    Versus,
    argument,
    flag,
    only_with,
    text,
)
from ladder.cli.output.plots import plot
from ladder.cli.output.printer import Printer, record_words
from ladder.cli.output.tables import arrow
from ladder.cli.registration import Shared, command
from ladder.text import counted

if TYPE_CHECKING:
    from ladder.club.matches.history import HistoryRow

app = typer.Typer()

By = Annotated[
    Literal["rating", "points"] | None, Option(help="Rank by rating (the default), or by points.")
]
Group = Annotated[int | None, text("Only this group of the competition.", "N")]


def _table_filters(
    as_of: Annotated[str | None, text("The table at the end of this day.", "DAY")] = None,
    season: SeasonName = None,
    top: Top = None,
    min_games: Annotated[int | None, text("Only players with this many matches.", "N")] = None,
    active: Annotated[
        int | None, text("Only those who played in the last DAYS; 0 for all.", "DAYS")
    ] = None,
) -> dict[str, Any]:
    return {"as_of": as_of, "season": season, "top": top, "min_games": min_games, "active": active}


TableFilters = Annotated[dict[str, Any], Shared(_table_filters)]


@command(app)
def standings(
    filters: TableFilters,
    club: Club,
    out: Out,
    by: By = None,
    competition: In = None,
    group: Group = None,
    since: Annotated[str | None, text("A grader's list, from this day on.", "DAY")] = None,
    until: Annotated[str | None, text("A grader's list, up to this day.", "DAY")] = None,
) -> None:
    """Show the table: by rating, by points, of a competition, or of a period."""
    if (since, until) != (None, None):
        print_grading(club, out, since, until, **filters, by=by, group=group, **{"in": competition})
        return
    only_with("--in", competition is not None, group=group)
    if filters["top"] is not None:
        out = Printer(out.format, everything=True)
    if competition is None:
        top = out.enough if filters["top"] is None else filters["top"]
        print_standings(club, out, by == "points", **filters | {"top": top})
        return
    as_of, top = filters.pop("as_of"), filters.pop("top")
    only_with("the league's own tables, and not with --in", False, **filters, by=by)
    print_competition(club, out, competition, group=group, as_of=as_of, top=top)


def print_standings(
    club: "ladder.Club", out: Printer, by_points: bool = False, **filters: Any
) -> None:
    """Print a table, with its title and what its marks mean."""
    rows: Sequence[Any] = club.points_table(**filters) if by_points else club.standings(**filters)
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
    season = season or (by_points and not as_of and club.current_season())
    title = [about.title, season and f"season {season}", as_of and f"as of {club.day(as_of)}"]
    out.tell(", ".join(part for part in title if part) + "\n", "bold")
    out.report(rows, row_type)
    if not by_points and any(arrow(row.movement) for row in rows):
        notes.insert(0, "Week is the change in the 7 days up to when ratings last moved.")
    if not by_points and any(row.deviation for row in rows):
        notes.insert(0, "Dev is the deviation: the doubt about a rating.")
    if not by_points and any(row.provisional for row in rows):
        notes.insert(
            0, f"? is provisional: under {counted(about.league.provisional_below, 'match')}."
        )
    if notes:
        out.tell("\n" + "\n".join(notes), "dim")


def print_grading(
    club: "ladder.Club", out: Printer, since: str | None, until: str | None, **filters: Any
) -> None:
    """Print a grader's list, with its title."""
    top, min_games = filters.pop("top"), filters.pop("min_games")
    only_with("the other tables, and not with --since or --until", False, **filters)
    rows = club.grading(since=since, until=until, top=top, min_games=min_games)
    if rows and out.is_table:
        period = filter(
            None,
            [
                since and f"from {club.day(since)}",
                until and f"up to {club.day(until, since=since)}",
            ],
        )
        out.tell(f"{club.about().title}, {' '.join(period)}\n", "bold")
    out = out if top is None else Printer(out.format, everything=True)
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
    draw_plot: Annotated[bool, flag("--plot", "Draw the rating instead of listing it.")] = False,
    competition: In = None,
) -> None:
    """Show how ratings moved, or with --in positions, oldest first."""
    if competition is not None:
        only_with("ratings, and not with --in", False, vs=vs, plot=draw_plot)
        changes = club.position_history(player, competition=competition, since=since, until=until)
        out.report(
            changes, ladder.PositionChangeRow, keep="latest", empty="There is no such history yet."
        )
        return
    only_with("a player, and the table format", player is not None and out.is_table, plot=draw_plot)
    last = None if draw_plot or vs else out.enough
    rows = club.history(player, vs=vs, since=since, until=until, last=last)
    if draw_plot and rows:
        out.tell(f"{rows[0].player}: rating after each of {counted(len(rows), 'event')}\n", "bold")
        plot_history(rows)
    else:
        columns = ladder.HistoryRow.columns(of_one_player=bool(player))
        out.report(
            rows, ladder.HistoryRow, columns, keep="latest", empty="There is no such history yet."
        )
    if vs and rows and out.is_table:
        outcomes = [str(row.outcome) for row in rows]
        record = record_words(*map(outcomes.count, ("W", "D", "L")))
        out.tell(f"\n{rows[0].player} against {vs}: {record}.")


def plot_history(rows: Sequence["HistoryRow"]) -> None:
    """Draw one player's rating."""
    plot(
        [rows[0].rating_before, *(row.rating_after for row in rows)],
        str(rows[0].date),
        str(rows[-1].date),
    )
