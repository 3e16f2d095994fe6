"""Commands that create a club."""

from typing import Annotated

import typer

import ladder
from ladder.cli.commands.tables import print_standings
from ladder.cli.options import Act, Db, LeagueChoice, Rules
from ladder.cli.output.printer import Printer
from ladder.cli.output.terminal import print_notice
from ladder.cli.registration import command
from ladder.club.inputs.leagues import (
    LowestWins,
    Timezone,
)
from ladder.inputs import Described

app = typer.Typer()

_TO_TRY = """
Try these next{where}:
  ladder record Priya Tomasz --score 3-1
  ladder player show Priya
  ladder standings --in Ladder
  ladder standings --in "Pool League" --league pool
  ladder replay --k 16
  ladder match void 350 --dry-run
  ladder serve
To start a club of your own, run `ladder init` in another folder."""


@command(app)
def init(
    rules: Rules,
    act: Act,
    name: Annotated[str | None, Described("The club's name.", "NAME")] = None,
    timezone: Timezone = None,
    lowest_wins: LowestWins = False,
    db: Db = "ladder.db",
    league: LeagueChoice = None,
) -> None:
    """Create a club."""
    from ladder.club.leagues import new_club

    act.done(new_club.init(db, league, name, timezone, rules, act.options, lowest_wins))
    if not act.dry_run:
        print_notice("Next, run `ladder record WINNER LOSER --add`, or `ladder import FILE`.")


@command(app)
def demo(db: Db = "ladder.db") -> None:
    """Load an invented club to try things on."""
    club = ladder.Club.demo(db)
    print_standings(club, Printer())
    print_notice(_TO_TRY.format(where="" if db == "ladder.db" else ", each with the same --db"))
