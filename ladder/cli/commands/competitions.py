"""Commands that start and run a competition."""

from typing import Annotated, Any, Literal

import typer
from typer import Option

import ladder
from ladder.cli.options import Act, Club, On, Out, argument, text
from ladder.cli.output.printing import Printer
from ladder.cli.wiring import command, options_of, subcommands
from ladder.club.competitions.ladders.options import LadderOptions
from ladder.competition.facts import Kind

app = typer.Typer()
competition = subcommands(app, "competition", "Start and run a challenge ladder.")

Name = Annotated[str, argument("The competition's name.", "NAME")]
Side = Annotated[str, argument("A player, or a pair as A+B.", "SIDE")]
Settings = Annotated[LadderOptions, options_of(LadderOptions)]


@command(competition)
def add(
    name: Name,
    kind: Annotated[Kind, Option(help="What sort of competition it is.", show_default=False)],
    settings: Settings,
    club: Club,
    act: Act,
    sides: Annotated[
        list[str] | None, argument("Players, or pairs as A+B. Everyone if left out.", "SIDE")
    ] = None,
    order: Annotated[
        Literal["rating", "given"], Option(help="How the first positions are dealt.")
    ] = "rating",
    on: Annotated[str | None, text("Its first day, if not today.", "DAY")] = None,
) -> None:
    """Start a competition in the league."""
    chosen: dict[str, Any] = {"kind": kind, "order": order, "on": on, **settings}
    act.done(club.add_competition(name, *sides or [], **chosen, **act.options))
    if act.out.is_table and not act.dry_run:
        act.out.tell()
        act.out.report(club.positions(name), ladder.PositionRow)


@command(competition, "list")
def list_competitions(club: Club, out: Out) -> None:
    """List the league's competitions."""
    empty = "There are none. `ladder competition add NAME --kind challenge` starts one."
    out.report(club.competitions(), ladder.CompetitionRow, empty=empty)


@command(competition)
def show(name: Name, club: Club, out: Out) -> None:
    """Show a competition's rules and its table."""
    found = club.competition(name)
    if not out.is_table:
        out.report([found], ladder.CompetitionRow)
        return
    print_positions(club, out, name)
    out.tell(f"\nRules of the ladder, which started on {found.started}", "bold")
    out.tell("\n".join(found.sentences))


def print_positions(
    club: "ladder.Club", out: Printer, name: str, as_of: str | None = None, top: int | None = None
) -> None:
    """Print a ladder, and what waits for the organiser."""
    rows, found = club.positions(name, as_of=as_of, top=top), club.competition(name)
    if out.is_table:
        when = f", as of {as_of}" if as_of else f", closed on {found.closed}" * bool(found.closed)
        out.tell(f"{club.about().title}, {found.competition}{when}\n", "bold")
    out.report(rows, ladder.PositionRow, empty="Nobody is in this table.")
    if out.is_table and any(row.movement for row in rows):
        out.tell("\nWeek is the places gained or lost in the last 7 days.", "dim")
    out.notices(
        f"Challenge {each.challenge}, of {each.challenger} to {each.defender}, lapsed unplayed. "
        f"If one side stalled, run `ladder challenge award {each.challenge} SIDE` for the other."
        for each in (
            [] if as_of or found.closed else club.challenges(competition=name, unsettled=True)
        )
        if each.status == "lapsed"
    )


@command(competition, "set")
def set_competition(
    competition: Name,
    settings: Settings,
    club: Club,
    act: Act,
    name: Annotated[str | None, text("A new name.", "NAME", "--name")] = None,
    on: Annotated[str | None, text("When the new rules start, if not now.", "WHEN")] = None,
) -> None:
    """Change a competition's rules from now on, or its name."""
    act.done(club.set_competition(competition, name=name, on=on, **settings, **act.options))


@command(competition)
def close(name: Name, club: Club, act: Act, on: On = None) -> None:
    """End a competition. Its table stays."""
    act.done(club.close_competition(name, on=on, **act.options))


@command(competition)
def void(name: Name, club: Club, act: Act) -> None:
    """Take back a competition. Its matches stay, as friendlies."""
    act.done(club.void_competition(name, **act.options))


@command(competition)
def join(
    name: Name,
    side: Side,
    club: Club,
    act: Act,
    to: Annotated[int | None, text("Their position, if not the last.", "N")] = None,
    on: On = None,
) -> None:
    """Enter a player or a pair."""
    act.done(club.join_competition(name, side, to=to, on=on, **act.options))


@command(competition)
def withdraw(name: Name, side: Side, club: Club, act: Act, on: On = None) -> None:
    """Take an entrant out. Those below close up."""
    act.done(club.withdraw_entrant(name, side, on=on, **act.options))


@command(competition)
def move(
    name: Name,
    side: Side,
    to: Annotated[int, text("Their new position.", "N")],
    club: Club,
    act: Act,
    on: On = None,
) -> None:
    """Put an entrant in another position."""
    act.done(club.move_entrant(name, side, to=to, on=on, **act.options))


@command(competition)
def away(
    name: Name,
    side: Side,
    until: Annotated[str, text("Their last day away; yesterday if they are back.", "DAY")],
    club: Club,
    act: Act,
    on: On = None,
) -> None:
    """Keep an entrant's place while they cannot play."""
    act.done(club.mark_away(name, side, until=until, on=on, **act.options))
