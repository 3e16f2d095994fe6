"""Commands that start and run a competition."""

from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, ActionRun, Club, Out
from ladder.cli.output.competitions import (
    print_competition,
    print_draft,
    print_draw,
    print_pairings,
    print_start,
)
from ladder.cli.output.tables import print_table
from ladder.cli.registration import command, options_of, subcommands
from ladder.club.competitions.options import CompetitionOptions, TournamentOptions
from ladder.club.inputs.competitions import (
    AsDraft,
    Black,
    BoardChoice,
    ByeRequest,
    ChangedName,
    Competition,
    CompetitionKind,
    CycleName,
    Dated,
    Deduction,
    DrawDay,
    EarlierStart,
    Entrant,
    EntrantAbsence,
    EntrantJoin,
    EntrantMove,
    EntrantWithdrawal,
    FirstDay,
    GroupsFrom,
    Leaver,
    NewCompetitionName,
    NewEntrant,
    OpenEntries,
    OtherEntrant,
    Publication,
    Qualifying,
    RoundMove,
    RoundNumber,
    RoundResults,
    RulesStart,
    Seeding,
    Source,
    Successor,
    WhichRound,
    White,
)
from ladder.inputs import Described, argument

app = typer.Typer()
competition = subcommands(
    app, "competition", "Run a ladder, boxes, divisions, a cup, a Swiss or a social evening."
)

_RULES = "The competition's rules"
Settings = Annotated[CompetitionOptions, options_of(CompetitionOptions, _RULES)]


@command(competition)
def add(
    name: NewCompetitionName,
    kind: CompetitionKind,
    settings: Settings,
    club: Club,
    act: Act,
    sides: Annotated[
        list[str] | None,
        argument("Players, pairs as A+B, or squads. The league's if left out.", "SIDE"),
    ] = None,
    order: Seeding = "rating",
    source: Source = None,
    top: Qualifying = None,
    groups_from: GroupsFrom = None,
    open_entries: OpenEntries = None,
    on: FirstDay = None,
    draft: AsDraft = False,
) -> None:
    """Start a competition in the league."""
    act.done(
        club.add_competition(
            name,
            *sides or [],
            kind=kind,
            order=order,
            source=source,
            top=top,
            groups_from=groups_from,
            open_entries=open_entries,
            on=on,
            draft=draft,
            **settings,
            **act.options,
        )
    )
    if act.out.is_table and not act.dry_run:
        print_start(club, act.out, name)


@command(competition, "next")
def next_in_competition(
    name: Competition,
    settings: Annotated[TournamentOptions, options_of(TournamentOptions, _RULES)],
    club: Club,
    act: Act,
    new: CycleName = None,
    on: DrawDay = None,
    draft: AsDraft = False,
) -> None:
    """Draw the next round of a Swiss or a social evening, or the next cycle of groups."""
    continued = club.next_in_competition(name, new, on=on, draft=draft, **settings, **act.options)
    act.done(continued.receipt)
    if act.out.is_table and not act.dry_run:
        print_start(club, act.out, continued.competition)


@command(competition)
def redraw(name: Competition, club: Club, act: Act) -> None:
    """Make a draft, or a social evening's coming rounds, follow the results since the draw."""
    act.done(club.redraw_draft(name, **act.options))
    _print_new_courts(club, act, name)


@command(competition)
def publish(name: Competition, options: Publication, club: Club, act: Act) -> None:
    """Open a draft and close the cycle before it, or open a Swiss's draft round."""
    act.done(club.publish_competition(name, **options))


@command(competition, "list")
def list_competitions(club: Club, out: Out) -> None:
    """List the league's competitions."""
    empty = "There are none. `ladder competition add NAME --kind KIND` starts one."
    out.report(club.competitions(), ladder.CompetitionRow, empty=empty)


@command(competition)
def show(name: Competition, club: Club, out: Out) -> None:
    """Show a competition's rules and its table."""
    about = club.competition(name)
    if not out.is_table:
        out.report([about], ladder.CompetitionRow)
        return
    if about.is_draft:
        print_draft(club, out, name, with_notices=True)
    else:
        print_competition(club, out, name)
        if about.format.draws_next == "round":
            print_draw(club, name, with_later=False)
    out.note(f"\nRules of the {about.kind_words}, from {about.started}", "bold")
    out.note(about.rules)


@command(competition, "set")
def set_competition(
    competition: Competition,
    settings: Settings,
    club: Club,
    act: Act,
    name: ChangedName = None,
    starts: EarlierStart = None,
    open_entries: OpenEntries = None,
    on: RulesStart = None,
    no_third_place: Annotated[bool, Described("Play no tie for third place.")] = False,
) -> None:
    """Change a competition's rules or its name."""
    if no_third_place:
        settings["third_place"] = False
    act.done(
        club.set_competition(
            competition,
            name=name,
            starts=starts,
            open_entries=open_entries,
            on=on,
            **settings,
            **act.options,
        )
    )


@command(competition)
def close(name: Competition, options: Dated, club: Club, act: Act) -> None:
    """End a competition. Its table stays."""
    act.done(club.close_competition(name, **options))


@command(competition)
def void(name: Competition, club: Club, act: Act) -> None:
    """Take back a competition. Its matches stay, as friendlies."""
    act.done(club.void_competition(name, **act.options))


@command(competition)
def join(name: Competition, side: NewEntrant, options: EntrantJoin, club: Club, act: Act) -> None:
    """Enter a player or a pair."""
    act.done(club.join_competition(name, side, **options))
    _print_new_courts(club, act, name)


@command(competition)
def withdraw(
    name: Competition, side: Entrant, options: EntrantWithdrawal, club: Club, act: Act
) -> None:
    """Take an entrant out."""
    act.done(club.withdraw_entrant(name, side, **options))
    _print_new_courts(club, act, name)


def _print_new_courts(club: "ladder.Club", act: ActionRun, name: str) -> None:
    if act.out.is_table and not act.dry_run and club.competition_name(name).format.has_courts:
        print_draw(club, name, with_later=False)


@command(competition)
def move(name: Competition, side: Entrant, options: EntrantMove, club: Club, act: Act) -> None:
    """Give an entrant another position, group or seed."""
    act.done(club.move_entrant(name, side, **options))


@command(competition)
def swap(name: Competition, side: Entrant, other: OtherEntrant, club: Club, act: Act) -> None:
    """Give two entrants each other's position, group or seed, or seat in a Swiss's round."""
    act.done(club.swap_entrants(name, side, other, **act.options))


@command(competition)
def replace(name: Competition, old: Leaver, new: Successor, club: Club, act: Act) -> None:
    """Give a leaver's unplayed fixtures to a newcomer."""
    act.done(club.replace_entrant(name, old, new, **act.options))


@command(competition)
def reschedule(
    name: Competition, round: RoundNumber, options: RoundMove, club: Club, act: Act
) -> None:
    """Move a whole round to another day."""
    act.done(club.reschedule_round(name, round, **options))


@command(competition)
def deduct(
    name: Competition, side: Entrant, points: Deduction, options: Dated, club: Club, act: Act
) -> None:
    """Take points from an entrant. The --reason is shown under the table."""
    act.done(club.deduct_points(name, side, points, **options))


@command(competition)
def away(name: Competition, side: Entrant, options: EntrantAbsence, club: Club, act: Act) -> None:
    """Keep an entrant's place on a ladder, or in a Swiss, while they cannot play."""
    act.done(club.mark_away(name, side, **options))


@command(competition)
def pair(
    name: Competition, white: White, black: Black, options: BoardChoice, club: Club, act: Act
) -> None:
    """Fix a board in the latest round of a Swiss, and pair the rest around it."""
    act.done(club.fix_board(name, white, black, **options))
    if act.out.is_table and not act.dry_run:
        print_pairings(club, club.pairings(name))


@command(competition)
def unpair(name: Competition, club: Club, act: Act) -> None:
    """Take back the latest round of a Swiss, if it has no result."""
    act.done(club.unpair_round(name, **act.options))


@command(competition)
def bye(name: Competition, side: Entrant, options: ByeRequest, club: Club, act: Act) -> None:
    """Let an entrant sit out a round of a Swiss, for a draw's points or for none."""
    act.done(club.request_bye(name, side, **options))


@command(competition)
def results(
    name: Competition,
    boards: Annotated[
        list[str],
        argument("A board and 1-0, draw, 0-1, +/-, -/+, -/- or none: 3=1-0.", "BOARD=RESULT"),
    ],
    options: RoundResults,
    club: Club,
    act: Act,
) -> None:
    """Enter or correct the results of a Swiss's round, by the numbers of its boards."""
    receipt = club.record_boards(name, *boards, **options)
    act.done(receipt if act.out.everything or not act.out.is_table else receipt._replace(moves=[]))


@command(competition)
def pairings(
    name: Competition,
    club: Club,
    out: Out,
    round: WhichRound = None,
    by_name: Annotated[bool, Described("List the players, each with their board.")] = False,
) -> None:
    """Show a round of a Swiss, with everyone's points before it."""
    shown = club.pairings(name, round=round)
    if out.is_table:
        print_pairings(club, shown, by_name)
        out.notices(shown.remarks)
    elif by_name:
        out.report(shown.by_name, ladder.SeatRow)
    else:
        out.report(shown.boards, ladder.BoardRow)


@command(competition, "wall-chart")
def wall_chart(name: Competition, club: Club, out: Out) -> None:
    """Show each entrant's opponents, colours and results in a Swiss."""
    rows = club.wall_chart(name)
    if out.is_table:
        print_table(rows, ladder.WallChartRow.columns(rows))
    else:
        out.report(rows, ladder.WallChartRow)


@command(competition)
def averages(name: Competition, club: Club, out: Out) -> None:
    """Show each player's record in the rubbers of a competition between squads."""
    out.report(club.averages(name), ladder.AverageRow, empty="No rubber has been played yet.")
    out.notices(club.squad_notices(name))
