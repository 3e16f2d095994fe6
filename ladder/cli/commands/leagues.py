"""Commands for leagues and their seasons."""

from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, LowestWins, Out, Timezone, argument, flag, text
from ladder.cli.registration import command, options_of, subcommands
from ladder.cli.rule_options import Rules
from ladder.club.leagues.options import LeagueSettings
from ladder.text import listed

app = typer.Typer()
league = subcommands(app, "league", "Run several ladders in one club.")
season = subcommands(app, "season", "Divide a league's history into seasons.")

NewName = Annotated[str | None, text("A new name.", "NAME", "--name")]
Season = Annotated[str, argument("The season's name.", "NAME")]
FirstDay = Annotated[str | None, text("Its first day.", "DAY")]
_RESET = "Reset all ratings to the starting one, this once."


@command(league)
def add(
    name: Annotated[str, argument("The league's name.", "NAME")],
    rules: Rules,
    club: Club,
    act: Act,
    timezone: Timezone = None,
    lowest_wins: LowestWins = False,
) -> None:
    """Add a league, with its own rules and ratings."""
    act.done(
        club.add_league(name, timezone=timezone, lowest_wins=lowest_wins, **rules, **act.options)
    )


@command(league, "list")
def list_leagues(club: Club, out: Out) -> None:
    """List the leagues and their settings."""
    out.report(club.leagues(), ladder.League)


@command(league, "set")
def set_league(
    settings: Annotated[LeagueSettings, options_of(LeagueSettings)], club: Club, act: Act
) -> None:
    """Change a league's settings, such as its usual view."""
    act.done(club.set_league(**settings, **act.options))


@command(league)
def remove(
    name: Annotated[str, argument("The league's name.", "NAME")], club: Club, act: Act
) -> None:
    """Remove a league that has no match or competition."""
    act.done(club.remove_league(name, **act.options))


@command(season)
def start(
    name: Season,
    club: Club,
    act: Act,
    on: FirstDay = None,
    reset: Annotated[bool, flag("--reset", _RESET)] = False,
) -> None:
    """Start a season. Ratings regress if the rules say so."""
    act.done(club.start_season(name, on=on, reset=reset, **act.options))


@command(season, "list")
def list_seasons(club: Club, out: Out) -> None:
    """List the seasons."""
    empty = "There are no seasons. `ladder season start NAME` starts one."
    out.report(club.seasons(), ladder.SeasonRow, keep="latest", empty=empty)
    if reset := club.reset_seasons():
        out.notices([f"Ratings were reset at the start of {listed(reset)}."])


@command(season)
def edit(
    season: Season,
    club: Club,
    act: Act,
    name: NewName = None,
    on: FirstDay = None,
    reset: Annotated[bool | None, flag("--reset/--no-reset", _RESET)] = None,
) -> None:
    """Rename a season, move its start, or change whether it resets the ratings."""
    act.done(club.edit_season(season, name=name, on=on, reset=reset, **act.options))


@command(season)
def void(season: Season, club: Club, act: Act) -> None:
    """Take back a season's start."""
    act.done(club.void_season(season, **act.options))
