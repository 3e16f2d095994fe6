"""Commands that list and arrange fixtures."""

from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, HomeName, In, On, Out, argument, flag, text
from ladder.cli.registration import command, subcommands

app = typer.Typer()
fixture = subcommands(app, "fixture", "List, postpone and award fixtures.")

Id = Annotated[int, argument("The fixture's number, as `fixture list` shows it.", "ID")]


@command(fixture, "list")
def list_fixtures(
    club: Club,
    out: Out,
    side: Annotated[str | None, argument("Only this player's or pair's.", "PLAYER")] = None,
    competition: In = None,
    group: Annotated[int | None, text("Only this group.", "N")] = None,
    number: Annotated[int | None, text("Only this round.", "N", "--round")] = None,
    to_play: Annotated[bool, flag("--open", "Only those that are still to be played.")] = False,
    overdue: Annotated[bool, flag("--overdue", "Only those whose day has passed.")] = False,
) -> None:
    """List fixtures by day, in one competition or in all that are open."""
    rows = club.fixtures(
        side, competition=competition, group=group, round=number, to_play=to_play, overdue=overdue
    )
    columns = ladder.FixtureRow.columns(
        with_competition=competition is None,
        is_chess=club.about().league.terms.is_chess and all(row.has_home for row in rows),
    )
    empty = "There are no such fixtures."
    if competition and not rows and (found := club.competition(competition)).closed:
        empty += f" {found.competition} is closed. `ladder competition list` shows which are open."
    out.report(rows, ladder.FixtureRow, columns, empty=empty)


@command(fixture)
def edit(
    fixture_id: Id,
    club: Club,
    act: Act,
    on: Annotated[
        str | None, text("Its new day, with a time if it has one; or none.", "WHEN")
    ] = None,
    home: HomeName = None,
    neutral: Annotated[bool, flag("--neutral", "Nobody is at home.")] = False,
    note: Annotated[str | None, text("A note, such as the court.")] = None,
) -> None:
    """Postpone a fixture, or give it a venue or a note."""
    act.done(
        club.edit_fixture(fixture_id, on=on, home=home, neutral=neutral, note=note, **act.options)
    )


@command(fixture)
def award(
    fixture_id: Id,
    club: Club,
    act: Act,
    side: Annotated[str | None, argument("The side that has the walkover.", "SIDE")] = None,
    neither: Annotated[bool, flag("--neither", "Both sides lose.")] = False,
    on: On = None,
) -> None:
    """Settle a fixture that was not played. No rating moves."""
    act.done(club.award_fixture(fixture_id, side, neither=neither, on=on, **act.options))


@command(fixture)
def reopen(fixture_id: Id, club: Club, act: Act) -> None:
    """Take back an award, so that the fixture can be played."""
    act.done(club.reopen_fixture(fixture_id, **act.options))
