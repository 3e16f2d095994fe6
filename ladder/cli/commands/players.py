"""Commands for players."""

import shlex
from typing import Annotated

import typer

import ladder
from ladder.cli.commands.links import link
from ladder.cli.commands.tables import plot_history
from ladder.cli.file_options import Reading
from ladder.cli.options import Act, AddAlike, Club, Name, Out, argument, source, text
from ladder.cli.output.printer import record_words
from ladder.cli.output.tables import print_table
from ladder.cli.registration import command, subcommands

app = typer.Typer()
player = subcommands(app, "player", "Add, show and correct players.")

Rating = Annotated[float | None, text("The starting rating in this league.", "R")]
Games = Annotated[int | None, text("Matches played elsewhere.", "N")]
_RIVALS = 5


@command(player)
def add(
    names: Annotated[list[str], argument("The new players.", "NAME")],
    club: Club,
    act: Act,
    rating: Rating = None,
    games: Games = None,
) -> None:
    """Add new players, or add the club's players to another league."""
    act.done(club.add_players(*names, rating=rating, games=games, **act.options))


@command(player, "import")
def import_players(
    file: Annotated[str, argument("A list of names, or - for standard input.", "FILE")],
    reading: Reading,
    club: Club,
    act: Act,
    add: AddAlike = False,
) -> None:
    """Add a list of players, with the ratings that they already have."""
    act.done(club.import_players(source(file), add=add, **reading, **act.options))


@command(player, "list")
def list_players(club: Club, out: Out) -> None:
    """List all players by name."""
    empty = (
        f"There are no {club.about().league.terms.player}s yet. `ladder player add NAME` adds one."
    )
    out.report(club.players(), ladder.PlayerRow, empty=empty)
    out.notices(each.advice for each in club.duplicate_names())


@command(player)
def show(name: Name, club: Club, out: Out) -> None:
    """Show a player's rating, range, peak, best win and rivals."""
    profile = club.player(name)
    row = profile.row
    if not out.is_table:
        out.report([row], ladder.ProfileRow)
        return
    provisional = ", provisional" if row.provisional else ""
    if row.deviation is None:
        uncertainty = f"± {row.plus_minus:.0f} (a rough guide)"
    else:
        uncertainty = f"(deviation {row.deviation:.0f})"
    facts = {
        "Rating": f"{row.rating:z.2f} {uncertainty}{provisional}",
        "Rank": row.rank,
        "Record": record_words(row.wins, row.draws, row.losses) if row.games else "no matches yet",
        "Form": row.form and f"{row.form}, last on {row.last_played}",
        "Decay": profile.decayed and f"{profile.decayed:.2f} lost in the latest idle weeks",
        "Peak": row.games
        and f"{row.peak:z.2f} {f'on {row.peak_date}' if row.peak_date else 'at the start'}",
        "Best win": row.best_win and f"{row.best_win} (match {row.best_win_match})",
        "Began with": profile.start,
        "Retired": row.retired_on,
        "Formerly": row.former_names,
    }
    out.tell(row.player, "bold")
    layout = "{}: {}" if out.format == "markdown" else "  {:<11}{}"
    out.tell("\n".join(layout.format(label, value) for label, value in facts.items() if value))
    for each, words in profile.adjustments.items():
        out.tell(f"  Adjustment {each}: {words}")
    if (league := club.usual_leagues([row.player])[row.player]) != club.about().league.name:
        option = f"--league {shlex.quote(league)}"
        out.notices([f"{row.player} plays in {league}. To see that, pass {option}."])
    if profile.rivals:
        out.tell()
        plot_history(profile.history)
        out.tell()
        rivals = profile.rivals if out.everything else profile.rivals[:_RIVALS]
        print_table(rivals, ladder.RivalRow.columns())


@command(player)
def edit(name: Name, club: Club, act: Act, rating: Rating = None, games: Games = None) -> None:
    """Correct a starting rating, or the matches played elsewhere."""
    act.done(club.edit_player(name, rating=rating, games=games, **act.options))


@command(player)
def rename(
    old: Annotated[str, argument("The present name.", "OLD")],
    new: Annotated[str, argument("The new name.", "NEW")],
    club: Club,
    act: Act,
) -> None:
    """Rename a player. Imports still know the old name."""
    act.done(club.rename_player(old, new, **act.options))


@command(player)
def merge(
    old: Annotated[str, argument("The duplicate, who goes.", "FROM")],
    into: Annotated[str, argument("The player who stays.", "INTO")],
    club: Club,
    act: Act,
) -> None:
    """Join two players who are one person."""
    act.done(club.merge_players(old, into, **act.options))


@command(player)
def retire(
    name: Name,
    club: Club,
    act: Act,
    on: Annotated[str | None, text("The day they left, if not today.", "DAY")] = None,
) -> None:
    """Take a player out of the standings. Their results stay."""
    act.done(club.retire_player(name, on=on, **act.options))


@command(player)
def reinstate(name: Name, club: Club, act: Act) -> None:
    """Bring a retired player back."""
    act.done(club.reinstate_player(name, **act.options))


@command(player)
def adjust(
    name: Name,
    club: Club,
    act: Act,
    to: Annotated[float | None, text("Set the rating to this.", "R")] = None,
    by: Annotated[float | None, text("Move the rating by this.", "D")] = None,
    points: Annotated[
        float | None, text("Add this in the points table: -6 deducts six.", "D")
    ] = None,
    competition: Annotated[
        str | None, text("Give the points in this competition.", "NAME", "--in")
    ] = None,
    void: Annotated[
        int | None, text("Void an adjustment, numbered as in `player show`.", "ID")
    ] = None,
    on: Annotated[str | None, text("From the start of this day, if not now.", "DAY")] = None,
) -> None:
    """Change a rating or a points total by hand."""
    act.done(
        club.adjust_player(
            name,
            to=to,
            by=by,
            points=points,
            competition=competition,
            void=void,
            on=on,
            **act.options,
        )
    )


command(player)(link)
