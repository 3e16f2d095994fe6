"""Commands for leagues and their seasons."""

import typer

import ladder
from ladder.cli.options import Act, Club, Out, Rules
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.leagues import (
    LeagueName,
    LowestWins,
    NewLeagueName,
    NewSeasonName,
    SeasonEdit,
    SeasonName,
    SeasonStart,
    Timezone,
)
from ladder.club.leagues.options import LeagueSettings
from ladder.text import listed

app = typer.Typer()
league = subcommands(app, "league", "Run several ladders in one club.")
season = subcommands(app, "season", "Divide a league's history into seasons.")


@command(league)
def add(
    name: NewLeagueName,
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
def set_league(settings: LeagueSettings, club: Club, act: Act) -> None:
    """Change a league's settings, such as its usual view."""
    act.done(club.set_league(**settings, **act.options))


@command(league)
def remove(name: LeagueName, club: Club, act: Act) -> None:
    """Remove a league that has no match or competition."""
    act.done(club.remove_league(name, **act.options))


@command(season)
def start(name: NewSeasonName, options: SeasonStart, club: Club, act: Act) -> None:
    """Start a season. Ratings regress if the rules say so."""
    act.done(club.start_season(name, **options))


@command(season, "list")
def list_seasons(club: Club, out: Out) -> None:
    """List the seasons."""
    empty = "There are no seasons. `ladder season start NAME` starts one."
    out.report(club.seasons(), ladder.SeasonRow, keep="latest", empty=empty)
    if reset := club.reset_seasons():
        out.notices([f"Ratings were reset at the start of {listed(reset)}."])


@command(season)
def edit(season: SeasonName, options: SeasonEdit, club: Club, act: Act) -> None:
    """Rename a season, move its start, or change whether it resets the ratings."""
    act.done(club.edit_season(season, **options))


@command(season)
def void(season: SeasonName, club: Club, act: Act) -> None:
    """Take back a season's start."""
    act.done(club.void_season(season, **act.options))
