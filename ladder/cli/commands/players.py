"""Commands for players, and their sign-in links."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

import ladder
from ladder.cli.commands.tables import plot_history
from ladder.cli.help import UsageError
from ladder.cli.options import (
    Act,
    ActionRun,
    Address,
    Club,
    FormatOption,
    Options,
    Out,
    Reading,
    file_or_stdin,
    only_with,
    printer,
)
from ladder.cli.output.printer import win_loss_record
from ladder.cli.output.tables import print_table
from ladder.cli.output.terminal import print_notice
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.imports import AddLookalikes
from ladder.club.inputs.players import (
    Duplicate,
    IsOrganiser,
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
from ladder.errors import LadderError
from ladder.files.write.reports import write_atomically
from ladder.inputs import Described, argument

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
    add: AddLookalikes = False,
) -> None:
    """Add a list of players, with the ratings that they already have."""
    act.done(club.import_players(file_or_stdin(file), add=add, **reading, **act.options))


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


@command(player)
def edit(name: PlayerName, options: PlayerEdit, club: Club, act: Act) -> None:
    """Set a home venue, a starting rating, earlier matches, or what FIDE knows of a player."""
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
def link(
    club: Club,
    options: Options,
    name: Annotated[
        str | None, argument("A player or an organiser. Their earlier links stop working.", "NAME")
    ] = None,
    everyone: Annotated[
        bool, Described("Make a sheet with a link for every player.", option="all")
    ] = False,
    revoke: Annotated[bool, Described("Sign the player, or all, out everywhere.")] = False,
    organiser: IsOrganiser = None,
    not_playing: Annotated[bool, Described("They are an organiser who is in no table.")] = False,
    list_them: Annotated[
        bool, Described("Show who has a link, and their role.", option="list")
    ] = False,
    address: Address = None,
    output: Annotated[
        str | None, Described("The sheet's file, if not ladder-links.html.", "FILE", aliases=("o",))
    ] = None,
    output_format: FormatOption = "table",
) -> None:
    """Give a player a personal link that signs their phone in."""
    from ladder.web.organise.link_sheets import sheet, terminal_code

    if (name is not None) + everyone + list_them != 1:
        raise UsageError("Give a NAME or --all or --list, and only one of them.")
    only_with("a NAME or --all", not list_them, revoke=revoke)
    only_with("an organiser's NAME", bool(name) and organiser is not False, not_playing=not_playing)
    only_with("--all", everyone and not revoke, output=output)
    only_with(
        "a new link",
        not (revoke or list_them),
        organiser=organiser,
        no_organiser=organiser is False,
        address=address,
    )
    act = ActionRun(options, printer(output_format))
    if list_them:
        act.out.report(club.link_holders(), ladder.HolderRow)
        return
    if revoke:
        if name and not_playing:
            act.done(club.remove_organiser(name, **options))
        else:
            act.done(club.revoke_links(name, **options))
        return
    path = (
        Path(output or "ladder-links.html") if everyone and (act.out.is_table or output) else None
    )
    if path and os.path.lexists(path):
        raise LadderError(
            f"{path} already exists. Delete it, or name another file with -o.", code="file_exists"
        )
    if name and not_playing:
        rows, receipt = club.add_organiser(name, address=address, **options)
    else:
        rows, receipt = club.issue_links(name, organiser=organiser, address=address, **options)
    act.out.note(receipt.summary, "bold")
    if path and rows:
        page = sheet(club.about().name, rows).encode()
        write_atomically(path, lambda stream: stream.write(page), private=True, overwrite=False)
        print_notice(
            f"Print {path} and cut it up. Then delete it: whoever has a link can enter results."
        )
    if not act.out.is_table:
        act.out.report(rows, ladder.LinkRow)
    elif rows and not path:
        link = rows[0].link
        print(f"<{link}>" if output_format == "markdown" else f"\n{link}\n\n{terminal_code(link)}")
        can = "run the club" if rows[0].organiser else "enter results"
        print_notice(f"It is shown only this once. Whoever has it can {can} in their name.")
    act.out.receipt_notices(receipt, dry_run=act.dry_run)
