"""Commands that judge how well the ratings are working: tune and stats."""

from itertools import groupby
from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Out, flag, only_with, text
from ladder.cli.output.plots import plot
from ladder.cli.output.tables import print_table
from ladder.cli.output.terminal import progress_bar
from ladder.cli.registration import command
from ladder.columns import Column
from ladder.rating.rules import SystemChoice
from ladder.text import number

app = typer.Typer()

_BAR = 40


@command(app)
def tune(
    club: Club,
    act: Act,
    system: Annotated[
        SystemChoice | None,
        typer.Option(
            help="The rating system to search, if not the league's own. all compares them."
        ),
    ] = None,
    until: Annotated[str | None, text("Hide the matches from this day on.", "DAY")] = None,
    apply: Annotated[bool, flag("--apply", "Adopt the advice for the whole history.")] = False,
) -> None:
    """Find the rules, such as K, that best predict this league."""
    only_with("--apply", apply, reason=act.options.get("reason"))
    with progress_bar() as progress:
        found = club.tune(system=system, until=until, progress=progress)
    out = act.out
    if len(found.curve) > 1 and out.is_table:
        paces, errors = zip(*found.curve, strict=True)
        name = "K" if found.curve_of == "k" else found.curve_of
        best = number(paces[errors.index(min(errors))])
        out.tell(
            f"Brier score against {name} on the earlier matches, lowest at {name} {best}\n",
            "bold",
        )
        plot(errors, f"{name} {number(paces[0])}", f"{name} {number(paces[-1])}", decimals=4)
        out.tell()
    out.report(found.rows, ladder.TuneRow)
    out.tell()
    out.tell(found.verdict)
    if found.advice and apply:
        receipt = club.apply_replay(**found.advice, **act.options)
        out.tell(f"{receipt.summary}\n{receipt.after}")
        out.closing(receipt, dry_run=act.dry_run)
    elif found.advice:
        advised = next(row for row in found.rows if row.advised)
        look = f"  ladder replay {advised.options}"
        out.notices(["To adopt them, add --apply. To look first, run:", look])


_TITLES = {
    "calibration": "When the ratings named a favourite, how did it do?",
    "drift": "Has the mean rating drifted, and where did the points come from?",
    "groups": "Who is linked by matches? Ratings compare only within a group.",
    "upsets": "The biggest upsets",
    "longest streaks": "The longest winning streaks",
    "current streaks": "Streaks still running",
    "activity": "Activity",
}


@command(app)
def stats(club: Club, out: Out) -> None:
    """Show the health of the league."""
    rows = club.stats()
    if not (rows and out.is_table):
        out.report(rows, ladder.StatRow, empty="There are no matches yet.")
        return
    busiest = max(row.total or 0 for row in rows if row.topic == "activity")
    bar = Column("", lambda row: "█" * round(_BAR * row.total / busiest), "text")
    for at, (topic, own) in enumerate(groupby(rows, lambda row: row.topic)):
        columns = ladder.StatRow.columns(topic)
        out.tell("\n" * bool(at) + _TITLES[topic], "bold")
        print_table(list(own), [*columns, bar] if topic == "activity" else columns)
