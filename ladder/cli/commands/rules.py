"""Commands for the rules: changing them, trying others, and judging how well they work."""

from itertools import groupby
from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Out, Rules, only_with
from ladder.cli.output.plots import plot
from ladder.cli.output.tables import print_table
from ladder.cli.output.terminal import progress_bar
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.leagues import RulesFrom, RulesId
from ladder.columns import Column
from ladder.errors import LadderError
from ladder.inputs import Described
from ladder.rating.rules import SystemChoice
from ladder.text import counted, number

app = typer.Typer()
rules = subcommands(app, "rules", "Show and change how ratings are worked out.")
_BAR = 40


@command(app)
def replay(
    options: Rules,
    club: Club,
    act: Act,
    apply: Annotated[bool, Described("Adopt these rules for the whole history.")] = False,
    brier: Annotated[bool, Described("Say how well they predict the matches.")] = False,
    brier_since: Annotated[str | None, Described("The same, from this day on.", "DAY")] = None,
) -> None:
    """See the table under other rules, and adopt them if you like."""
    only_with("--apply", apply, reason=act.options.get("reason"))
    is_scored = brier or brier_since is not None
    if apply and is_scored:
        raise LadderError(
            "Look at the Brier score first, and then run --apply without it.",
            code="conflicting_options",
        )
    if apply:
        act.done(club.apply_replay(**options, **act.options))
        return
    replayed = club.replay(brier=brier, brier_since=brier_since, **options)
    act.out.report(replayed.rows, ladder.ReplayRow, empty="There are no matches to replay.")
    if replayed.brier is not None:
        over = f"{replayed.brier:.4f} over {counted(replayed.brier_matches, 'match')}"
        act.out.notices([f"The Brier score is {over}. Lower is better."])
    elif is_scored:
        act.out.notices(["There is no rated match to give a Brier score."])
    act.out.notices(replayed.notices)
    if options and replayed.rows and act.out.is_table:
        act.out.notices(["Nothing was changed. To adopt these rules, add --apply."])


@command(rules)
def show(club: Club, out: Out) -> None:
    """Show the rules in words, with the day from which each applied."""
    rows = club.rules()
    if not out.is_table:
        out.report(rows, ladder.RulesRow)
        return
    for row in rows:
        out.note(
            f"\nFrom {row.since} (rules {row.id})"
            if row.since
            else f"From the beginning (rules {row.id})",
            "bold",
        )
        out.note("\n".join(f"  {sentence}" for sentence in row.summary.split("\n")))


@command(rules, "set")
def set_rules(options: Rules, club: Club, act: Act, since: RulesFrom = None) -> None:
    """Change rules from now, or from the beginning while the league has no match."""
    act.done(club.set_rules(since=since, **options, **act.options))


@command(rules)
def edit(change_id: RulesId, options: Rules, club: Club, act: Act, since: RulesFrom = None) -> None:
    """Correct the values or the day of a set of rules."""
    act.done(club.edit_rules(change_id, since=since, **options, **act.options))


@command(rules)
def void(change_id: RulesId, club: Club, act: Act) -> None:
    """Take back a change of rules."""
    act.done(club.void_rules(change_id, **act.options))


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
