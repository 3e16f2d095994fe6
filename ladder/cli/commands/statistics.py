"""Commands that judge how well the ratings are working: tune and stats."""

from itertools import groupby
from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Out, only_with
from ladder.cli.output.plots import plot
from ladder.cli.output.tables import print_table
from ladder.cli.output.terminal import progress_bar
from ladder.cli.registration import command
from ladder.columns import Column
from ladder.inputs import Described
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
    until: Annotated[str | None, Described("Hide the matches from this day on.", "DAY")] = None,
    apply: Annotated[bool, Described("Adopt the advice for the whole history.")] = False,
) -> None:
    """Find the rules, such as K, that best predict this league."""
    only_with("--apply", apply, reason=act.options.get("reason"))
    with progress_bar() as progress:
        tuning = club.tune(system=system, until=until, progress=progress)
    out = act.out
    if len(tuning.curve) > 1 and out.is_table:
        paces, errors = zip(*tuning.curve, strict=True)
        name = "K" if tuning.curve_of == "k" else tuning.curve_of
        best = number(paces[errors.index(min(errors))])
        out.note(
            f"Brier score against {name} on the earlier matches, lowest at {name} {best}\n",
            "bold",
        )
        plot(errors, f"{name} {number(paces[0])}", f"{name} {number(paces[-1])}", decimals=4)
        out.note()
    out.report(tuning.rows, ladder.TuneRow)
    out.note()
    out.note(tuning.verdict)
    if tuning.advice and apply:
        receipt = club.apply_replay(**tuning.advice, **act.options)
        out.note(f"{receipt.summary}\n{receipt.after}")
        out.receipt_notices(receipt, dry_run=act.dry_run)
    elif tuning.advice:
        advised = next(row for row in tuning.rows if row.advised)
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
    for index, (topic, topic_rows) in enumerate(groupby(rows, lambda row: row.topic)):
        columns = ladder.StatRow.columns(topic)
        out.note("\n" * bool(index) + _TITLES[topic], "bold")
        print_table(list(topic_rows), [*columns, bar] if topic == "activity" else columns)
