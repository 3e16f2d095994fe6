"""Commands that list and arrange fixtures."""

from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Out
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.competitions import FixtureAward, FixtureEdit, FixtureId, WalkoverSide
from ladder.club.inputs.reports import FixtureFilters
from ladder.inputs import argument

app = typer.Typer()
fixture = subcommands(app, "fixture", "List, postpone and award fixtures.")


@command(fixture, "list")
def list_fixtures(
    club: Club,
    out: Out,
    side: Annotated[str | None, argument("Only this player's or pair's.", "PLAYER")] = None,
    *,
    filters: FixtureFilters,
) -> None:
    """List fixtures by day, in one competition or in all that are open."""
    rows, name = club.fixtures(side, **filters), filters.get("competition")
    columns = ladder.FixtureRow.columns(
        with_competition=name is None,
        is_chess=club.about().league.terms.is_chess and all(row.has_home for row in rows),
    )
    empty = "There are no such fixtures."
    if name and not rows and (about := club.competition(name)).closed:
        empty += f" {about.competition} is closed. `ladder competition list` shows which are open."
    out.report(rows, ladder.FixtureRow, columns, empty=empty)


@command(fixture)
def edit(fixture_id: FixtureId, options: FixtureEdit, club: Club, act: Act) -> None:
    """Postpone a fixture, or give it a venue or a note."""
    act.done(club.edit_fixture(fixture_id, **options))


@command(fixture)
def award(
    fixture_id: FixtureId, club: Club, act: Act, side: WalkoverSide = None, *, options: FixtureAward
) -> None:
    """Settle a fixture that was not played. No rating moves."""
    act.done(club.award_fixture(fixture_id, side, **options))


@command(fixture)
def reopen(fixture_id: FixtureId, club: Club, act: Act) -> None:
    """Take back an award, so that the fixture can be played."""
    act.done(club.reopen_fixture(fixture_id, **act.options))
