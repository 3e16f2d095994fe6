"""Commands about matches still to be played."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import ladder
from ladder.cli.help import UsageError
from ladder.cli.options import Club, Out, Reading, Rules, file_or_stdin, only_with
from ladder.cli.output.printer import Printer, win_loss_record
from ladder.cli.output.tables import print_table
from ladder.cli.registration import command
from ladder.club.inputs.imports import HomeOfFile
from ladder.club.inputs.players import PlayerName
from ladder.club.inputs.reports import WithLabel
from ladder.inputs import Described, argument
from ladder.scores.sports.catalogue import MODELS
from ladder.text import listed, number

if TYPE_CHECKING:
    from ladder.club.forecasts.stakes import Scorelines, Stakes

app = typer.Typer()

BestOf = Annotated[int | None, Described("Also give the chances in a series of N games.", "N")]
Players = Annotated[list[str], argument("Those who are present.", "PLAYER")]
HowMany = Annotated[int, Option(metavar="N", help="How many to show.")]


@command(app)
def calc(
    first: Annotated[float, argument("The first side's rating.", "RATING")],
    second: Annotated[float, argument("The second side's rating.", "RATING")],
    rules: Rules,
    out: Out,
    best_of: BestOf = None,
) -> None:
    """Work out the odds and the stakes for two ratings. Needs no club."""
    from ladder.club.forecasts.stakes import calc

    stakes = calc(first, second, best_of=best_of, **rules)
    _print_stakes(out, stakes, ["A", "B"])
    out.notices(stakes.notices)


@command(app, takes_negatives=True)
def odds(
    sport: Annotated[str, argument(f"One of {listed(MODELS, 'or')}.", "SPORT")],
    a: Annotated[
        float,
        argument("A's share of points won on serve or of kicks scored, or expected goals.", "A"),
    ],
    b: Annotated[float, argument("The same for B.", "B")],
    out: Out,
    best_of: Annotated[int | None, Described("The games or sets in a match.", "N")] = None,
    to: Annotated[int | None, Described("The points that win a game.", "POINTS")] = None,
) -> None:
    """Give the exact chance of each score in a sport. Needs no club."""
    from ladder.club.forecasts.stakes import OddsRow, odds

    # The last rows matter as much as the first, so a long table is not cut.
    replace(out, everything=True).report(odds(sport, a, b, best_of=best_of, to=to), OddsRow)


@command(app)
def predict(
    first: Annotated[str, argument("A player, or a team as A+B.", "SIDE")],
    second: Annotated[str, argument("The other side.", "SIDE")],
    club: Club,
    out: Out,
    home: Annotated[
        str | None, Described("Who is at home, or has White.", "NAME", aliases=("white",))
    ] = None,
    best_of: BestOf = None,
    as_of: Annotated[
        str | None, Described("As things stood at the end of this day.", "DAY")
    ] = None,
    label: WithLabel = None,
) -> None:
    """Give the odds of a match, and what is at stake."""
    prediction = club.predict(first, second, home=home, best_of=best_of, as_of=as_of, label=label)
    _print_stakes(out, prediction.stakes, prediction.sides)
    if prediction.stakes.scorelines:
        _print_scorelines(out, prediction.stakes.scorelines, prediction.sides)
    record = prediction.wins, prediction.draws, prediction.losses
    name, _ = prediction.sides
    met = f"{name} has {win_loss_record(*record)}" if any(record) else "they have not met"
    out.note(f"\nHead to head: {met}.".lstrip("" if out.is_table else "\n"))
    out.notices(prediction.stakes.notices)


def _print_stakes(out: Printer, stakes: "Stakes", sides: Sequence[str]) -> None:
    from ladder.club.forecasts.stakes import StakeRow

    if not out.is_table:
        out.report(stakes.rows, StakeRow)
        return
    a, b = sides
    for side, rating, expected in zip(
        sides, stakes.ratings, (stakes.expected, 1 - stakes.expected), strict=True
    ):
        out.note(
            f"{side}, rated {number(round(rating, 2))}, has an expected score of {expected:.3f}."
        )
    favourite = (
        "" if stakes.expected == 0.5 else f" in favour of {a if stakes.expected > 0.5 else b}"
    )
    out.note(f"The odds are {stakes.odds}{favourite}.\n")
    print_table(stakes.rows, StakeRow.columns(a, b))
    if stakes.series:
        out.note(f"\n{stakes.series_summary(a, b)}")
    if scores := stakes.series_rows:
        out.note()
        print_table(scores, ladder.OddsRow.columns("Score"))


def _print_scorelines(out: Printer, scorelines: "Scorelines", sides: Sequence[str]) -> None:
    out.note()
    out.note(scorelines.basis(*sides))
    if out.is_table:
        out.note()
        print_table(scorelines.scores, ladder.OddsRow.columns("Score"))
    if handicap := scorelines.fair_start(*sides):
        out.note()
        out.note(handicap)


@command(app)
def simulate(
    reading: Reading,
    club: Club,
    out: Out,
    fixtures: Annotated[
        str | None, argument("A file whose unplayed rows are still to come.", "FIXTURES")
    ] = None,
    round_robin: Annotated[
        int | None, Described("Instead, each pair meets N times in all this season.", "N")
    ] = None,
    competition: Annotated[
        str | None,
        Described("Instead, this competition's own fixtures and rules.", "NAME", option="in"),
    ] = None,
    runs: Annotated[int, Option(metavar="N", help="How many times to play it out.")] = 10_000,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same answer.")] = 0,
    top: Annotated[
        int | None, Described("The places that count as the top. Usually 3.", "N")
    ] = None,
    bottom: Annotated[
        int | None, Described("The places that count as the bottom. Usually 3.", "N")
    ] = None,
    home: HomeOfFile = None,
    since: Annotated[
        str | None, Described("Only results from this day on count as fixtures played.", "DAY")
    ] = None,
) -> None:
    """Play the rest of the season, or of a competition, many times."""
    if competition is not None:
        if fixtures is not None:
            raise UsageError("A competition has its own fixtures. Give a file or --in.")
        only_with(
            "a season, and not with --in",
            False,
            round_robin=round_robin,
            top=top,
            bottom=bottom,
            since=since,
            home=home,
            column=reading.pop("columns") or None,
            no_header=not reading.pop("header"),
            **reading,
        )
        rows, notices = club.simulate_competition(competition, runs=runs, seed=seed)
        out.report(rows, ladder.CompetitionChanceRow, ladder.CompetitionChanceRow.columns(rows))
        out.notices(notices)
        return
    top, bottom = (3 if places is None else places for places in (top, bottom))
    file = None if fixtures is None else file_or_stdin(fixtures)
    simulation = club.simulate(
        file,
        round_robin=round_robin,
        runs=runs,
        seed=seed,
        top=top,
        bottom=bottom,
        home=home,
        since=since,
        **reading,
    )
    out.report(simulation.rows, ladder.ChanceRow, ladder.ChanceRow.columns(top, bottom))
    out.notices(simulation.notices)


@command(app)
def suggest(player: PlayerName, club: Club, out: Out, top: HowMany = 5) -> None:
    """Find close opponents whom a player has not met lately."""
    rows = club.suggest(player, top=top)
    out.report(rows, ladder.SuggestionRow, empty="There is nobody else to play.")


@command(app)
def teams(players: Players, club: Club, out: Out, top: HowMany = 5) -> None:
    """Split those present into the two fairest teams."""
    out.report(club.teams(*players, top=top), ladder.SplitRow)


@command(app)
def seed(players: Players, club: Club, out: Out) -> None:
    """Draw a knockout bracket by rating."""
    out.report(club.seed(*players), ladder.SeedRow)
    if len(players) > 2 and out.is_table:
        out.note("\nThe winners of pairs 1 and 2 meet next, and so on down the bracket.", "dim")
