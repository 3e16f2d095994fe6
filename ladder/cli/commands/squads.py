"""Commands for squads."""

from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Out
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.squads import (
    Joiner,
    NewSquad,
    NewSquadName,
    SquadEdit,
    SquadJoining,
    SquadLeaver,
    SquadLeaving,
    SquadName,
)
from ladder.inputs import argument

app = typer.Typer()
squad = subcommands(app, "squad", "Keep the teams whose matches are made of rubbers.")


@command(squad)
def add(
    name: NewSquadName,
    options: NewSquad,
    club: Club,
    act: Act,
    players: Annotated[list[str] | None, argument("Its players.", "PLAYER")] = None,
) -> None:
    """Make a squad."""
    act.done(club.add_squad(name, *players or [], **options))


@command(squad)
def edit(squad: SquadName, options: SquadEdit, club: Club, act: Act) -> None:
    """Give a squad another name, captain or venue."""
    act.done(club.edit_squad(squad, **options))


@command(squad)
def join(name: SquadName, player: Joiner, options: SquadJoining, club: Club, act: Act) -> None:
    """Put a player in a squad."""
    act.done(club.join_squad(name, player, **options))


@command(squad)
def leave(
    name: SquadName, player: SquadLeaver, options: SquadLeaving, club: Club, act: Act
) -> None:
    """Take a player out of a squad. Their rubbers stay."""
    act.done(club.leave_squad(name, player, **options))


@command(squad, "list")
def list_squads(club: Club, out: Out) -> None:
    """List the squads."""
    empty = "There are none. `ladder squad add NAME PLAYER...` makes one."
    out.report(club.squads(), ladder.SquadRow, empty=empty)


@command(squad)
def show(name: SquadName, club: Club, out: Out) -> None:
    """Show who is and was in a squad."""
    row, members = club.squad(name)
    if out.is_table:
        about = [
            row.squad,
            row.captain and f"captain {row.captain}",
            row.venue and f"at {row.venue}",
        ]
        out.note(", ".join(filter(None, about)) + "\n", "bold")
    out.report(members, ladder.SquadMemberRow, empty="It has no players yet.")
