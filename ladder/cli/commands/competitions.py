"""Commands that start and run a competition."""

from typing import Annotated, Any, Literal

import typer
from typer import Option

import ladder
from ladder.cli.help import UsageError
from ladder.cli.options import Act, Club, On, Out, argument, flag, text
from ladder.cli.output.printer import Printer
from ladder.cli.output.tournaments import print_round, print_tournament
from ladder.cli.registration import command, options_of, subcommands
from ladder.club.competitions.options import CompetitionOptions
from ladder.club.competitions.tournament.options import TournamentOptions
from ladder.formats.facts import Kind
from ladder.rating import limits

app = typer.Typer()
competition = subcommands(app, "competition", "Run a ladder, boxes, divisions, a cup or a Swiss.")

Name = Annotated[str, argument("The competition's name.", "NAME")]
Side = Annotated[str, argument("A player, or a pair as A+B.", "SIDE")]
_RULES = "The competition's rules"
Settings = Annotated[CompetitionOptions, options_of(CompetitionOptions, _RULES)]


@command(competition)
def add(
    name: Name,
    kind: Annotated[Kind, Option(help="What sort of competition it is.", show_default=False)],
    settings: Settings,
    club: Club,
    act: Act,
    sides: Annotated[
        list[str] | None, argument("Players, or pairs as A+B. The league's if left out.", "SIDE")
    ] = None,
    order: Annotated[
        Literal["rating", "given"], Option(help="How the entrants are seeded.")
    ] = "rating",
    on: Annotated[str | None, text("Its first day, if not today.", "DAY")] = None,
) -> None:
    """Start a competition in the league."""
    chosen: dict[str, Any] = {"kind": kind, "order": order, "on": on, **settings}
    act.done(club.add_competition(name, *sides or [], **chosen, **act.options))
    if act.out.is_table and not act.dry_run:
        if kind == "challenge":
            act.out.tell()
            act.out.report(club.positions(name), ladder.PositionRow)
        elif kind != "table":
            _print_draw(club, name)


def _print_draw(club: "ladder.Club", name: str) -> None:
    """Print what has just been drawn: the round of a Swiss, or else the groups or the bracket."""
    overview = club.tournament_overview(name)
    if overview.about.kind == "swiss":
        print_round(overview.rounds[-1], _is_chess(club))
    else:
        print_tournament(overview)


def _is_chess(club: "ladder.Club") -> bool:
    return club.about().league.terms.is_chess


@command(competition, "next")
def next_in_competition(
    name: Name,
    settings: Annotated[TournamentOptions, options_of(TournamentOptions, _RULES)],
    club: Club,
    act: Act,
    new: Annotated[str | None, argument("A name for the next cycle.", "NEW")] = None,
    on: Annotated[str | None, text("Its day, if not today.", "DAY")] = None,
) -> None:
    """Pair the next round of a Swiss, or start the next cycle of boxes or divisions."""
    continued = club.next_in_competition(name, new, on=on, **settings, **act.options)
    act.done(continued.receipt)
    if act.out.is_table and not act.dry_run:
        _print_draw(club, continued.competition)


@command(competition, "list")
def list_competitions(club: Club, out: Out) -> None:
    """List the league's competitions."""
    empty = "There are none. `ladder competition add NAME --kind KIND` starts one."
    out.report(club.competitions(), ladder.CompetitionRow, empty=empty)


@command(competition)
def show(name: Name, club: Club, out: Out) -> None:
    """Show a competition's rules and its table."""
    found = club.competition(name)
    if not out.is_table:
        out.report([found], ladder.CompetitionRow)
        return
    print_competition(club, out, name)
    if found.kind == "swiss":
        print_round(club.tournament_overview(name).rounds[-1], _is_chess(club))
    out.tell(f"\nRules of the {found.kind_words}, from {found.started}", "bold")
    out.tell(found.rules)


def print_competition(
    club: "ladder.Club",
    out: Printer,
    name: str,
    *,
    group: int | None = None,
    as_of: str | None = None,
    top: int | None = None,
) -> None:
    """Print a competition's table, or draw it."""
    if club.competition_name(name).kind == "challenge":
        if group not in (None, 1):
            raise UsageError("A challenge ladder has only --group 1.")
        _print_positions(club, out, name, as_of, out.enough if top is None else top)
    elif not out.is_table:
        out.report(club.competition_table(name, group=group, as_of=as_of, top=top), ladder.TableRow)
    else:
        if top is not None:
            limits.COUNT.check("--top", top)
        overview = club.tournament_overview(name, group=group, as_of=as_of)
        _print_title(club, out, overview.about, as_of)
        print_tournament(overview, top)


def _print_title(
    club: "ladder.Club", out: Printer, found: "ladder.CompetitionRow", as_of: str | None
) -> None:
    days = {"as of": as_of and club.day(as_of), "closed on": found.closed, "until": found.ends}
    when = next((f"{words} {day}" for words, day in days.items() if day), None)
    out.tell(", ".join(filter(None, (club.about().title, found.competition, when))), "bold")


def _print_positions(
    club: "ladder.Club", out: Printer, name: str, as_of: str | None, top: int | None
) -> None:
    """Print a ladder, and what waits for the organiser."""
    rows, found = club.positions(name, as_of=as_of, top=top), club.competition(name)
    if out.is_table:
        _print_title(club, out, found, as_of)
        out.tell()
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
    starts: Annotated[str | None, text("An earlier first day.", "DAY")] = None,
    on: Annotated[str | None, text("When a ladder's new rules start, if not now.", "WHEN")] = None,
    no_third_place: Annotated[
        bool, flag("--no-third-place", "Play no tie for third place.")
    ] = False,
) -> None:
    """Change a competition's rules or its name."""
    if no_third_place:
        settings["third_place"] = False
    act.done(
        club.set_competition(
            competition, name=name, starts=starts, on=on, **settings, **act.options
        )
    )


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
    to: Annotated[int | None, text("Their position, group or seed.", "N")] = None,
    on: On = None,
) -> None:
    """Enter a player or a pair."""
    act.done(club.join_competition(name, side, to=to, on=on, **act.options))


@command(competition)
def withdraw(
    name: Name,
    side: Side,
    club: Club,
    act: Act,
    expunge: Annotated[bool, flag("--expunge", "Take their results out of the table too.")] = False,
    on: On = None,
) -> None:
    """Take an entrant out."""
    act.done(club.withdraw_entrant(name, side, expunge=expunge, on=on, **act.options))


@command(competition)
def move(
    name: Name,
    side: Side,
    to: Annotated[int, text("Their new position, group or seed.", "N")],
    club: Club,
    act: Act,
    on: On = None,
) -> None:
    """Give an entrant another position, group or seed."""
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
    """Keep an entrant's place on a ladder, or in a Swiss, while they cannot play."""
    act.done(club.mark_away(name, side, until=until, on=on, **act.options))
