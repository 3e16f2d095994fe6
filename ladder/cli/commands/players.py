"""Commands that add, show and correct players."""

import shlex
from typing import Annotated

import typer

import ladder
from ladder.cli.commands.tables import plot_history
from ladder.cli.options import (
    Act,
    Club,
    Out,
    Reading,
    file_or_stdin,
)
from ladder.cli.output.printer import win_loss_record
from ladder.cli.output.tables import print_table
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.imports import ListOptions
from ladder.club.inputs.members import Forgetting
from ladder.club.inputs.players import (
    Duplicate,
    Merge,
    NewName,
    OldName,
    PlayerAdjustment,
    PlayerEdit,
    PlayerName,
    PlayerStart,
    Retirement,
    Survivor,
)
from ladder.contact import SHARE_WORDS
from ladder.inputs import argument

app = typer.Typer()
player = subcommands(app, "player", "Add, show and correct players.")

_RIVALS = 5


@command(player)
def add(
    names: Annotated[list[str], argument("The new players.", "NAME")],
    options: PlayerStart,
    club: Club,
    act: Act,
) -> None:
    """Add new players, or add the club's players to another league."""
    act.done(club.add_players(*names, **options))


@command(player, "import")
def import_players(
    file: Annotated[str, argument("A list of names, or - for standard input.", "FILE")],
    reading: Reading,
    club: Club,
    act: Act,
    options: ListOptions,
) -> None:
    """Add a list of players, with their details and the ratings that they already have."""
    act.done(club.import_players(file_or_stdin(file), **options, **reading, **act.options))


@command(player, "list")
def list_players(club: Club, out: Out) -> None:
    """List all players by name."""
    empty = (
        f"There are no {club.about().league.terms.player}s yet. `ladder player add NAME` adds one."
    )
    out.report(club.players(), ladder.PlayerRow, empty=empty)
    out.notices(duplicate.advice for duplicate in club.duplicate_names())


@command(player)
def show(name: PlayerName, club: Club, out: Out) -> None:
    """Show a player's rating, range, peak, best win and rivals."""
    profile = club.player(name)
    row = profile.row
    if not out.is_table:
        out.report([row], ladder.ProfileRow)
        return
    member = club.member(name)
    provisional = ", provisional" if row.provisional else ""
    if row.deviation is None:
        uncertainty = f"± {row.plus_minus:.0f} (a rough guide)"
    else:
        uncertainty = f"(deviation {row.deviation:.0f})"
    facts = {
        "Rating": f"{row.rating:z.2f} {uncertainty}{provisional}",
        "Rank": row.rank,
        "Record": win_loss_record(row.wins, row.draws, row.losses)
        if row.games
        else "no matches yet",
        "Form": row.form and f"{row.form}, last on {row.last_played}",
        "Decay": profile.decayed and f"{profile.decayed:.2f} lost in the latest idle weeks",
        "Peak": row.games
        and f"{row.peak:z.2f} {f'on {row.peak_date}' if row.peak_date else 'at the start'}",
        "Best win": row.best_win and f"{row.best_win} (match {row.best_win_match})",
        "Mail": member.email,
        "Phone": member.phone,
        "Seen by": (member.email or member.phone) and SHARE_WORDS[member.share].lower(),
        "Fields": ", ".join(f"{field}={text}" for field, text in member.fields.items()),
        "Away": member.away_until and f"until {member.away_until}",
        "Venue": profile.venue,
        "Official": profile.official.words,
        "Began with": profile.start,
        "Retired": row.retired_on,
        "Formerly": row.former_names,
    }
    out.note(row.player, "bold")
    layout = "{}: {}" if out.format == "markdown" else "  {:<11}{}"
    out.note("\n".join(layout.format(label, value) for label, value in facts.items() if value))
    for adjustment, words in profile.adjustments.items():
        out.note(f"  Adjustment {adjustment}: {words}")
    if (league := club.usual_leagues([row.player])[row.player]) != club.about().league.name:
        option = f"--league {shlex.quote(league)}"
        out.notices([f"{row.player} plays in {league}. To see that, pass {option}."])
    if profile.rivals:
        out.note()
        plot_history(profile.history)
        out.note()
        rivals = profile.rivals if out.everything else profile.rivals[:_RIVALS]
        print_table(rivals, ladder.RivalRow.columns())
    if profile.labels:
        out.note()
        print_table(profile.labels, ladder.LabelRecord.columns())


@command(player)
def edit(name: PlayerName, options: PlayerEdit, club: Club, act: Act) -> None:
    """Set a player's details, home venue, starting rating, or what FIDE knows of them."""
    act.done(club.edit_player(name, **options))


@command(player)
def rename(old: OldName, new: NewName, club: Club, act: Act) -> None:
    """Rename a player. Imports still know the old name."""
    act.done(club.rename_player(old, new, **act.options))


@command(player)
def merge(old: Duplicate, into: Survivor, options: Merge, club: Club, act: Act) -> None:
    """Join two players who are one person."""
    act.done(club.merge_players(old, into, **options))


@command(player)
def retire(name: PlayerName, options: Retirement, club: Club, act: Act) -> None:
    """Take a player out of the standings. Their results stay."""
    act.done(club.retire_player(name, **options))


@command(player)
def reinstate(name: PlayerName, club: Club, act: Act) -> None:
    """Bring a retired player back."""
    act.done(club.reinstate_player(name, **act.options))


@command(player)
def adjust(name: PlayerName, options: PlayerAdjustment, club: Club, act: Act) -> None:
    """Change a rating or a points total by hand."""
    act.done(club.adjust_player(name, **options))


@command(player)
def forget(name: PlayerName, options: Forgetting, club: Club, act: Act) -> None:
    """Erase a person's names and details for good. Their results stay."""
    act.done(club.forget_player(name, **options))
