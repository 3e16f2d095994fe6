"""Commands for rules: showing and changing them, and replaying history under others."""

from typing import Annotated

import typer

import ladder
from ladder.cli.options import Act, Club, Out, Rules, only_with
from ladder.cli.registration import command, subcommands
from ladder.club.inputs.leagues import RulesFrom, RulesId
from ladder.club.inputs.reports import WithLabel
from ladder.errors import LadderError
from ladder.inputs import Described
from ladder.text import counted

app = typer.Typer()
rules = subcommands(app, "rules", "Show and change how ratings are worked out.")


@command(app)
def replay(
    options: Rules,
    club: Club,
    act: Act,
    apply: Annotated[bool, Described("Adopt these rules for the whole history.")] = False,
    brier: Annotated[bool, Described("Say how well they predict the matches.")] = False,
    brier_since: Annotated[str | None, Described("The same, from this day on.", "DAY")] = None,
    label: WithLabel = None,
) -> None:
    """See the table under other rules, and adopt them if you like."""
    only_with("--apply", apply, reason=act.options.get("reason"))
    only_with("a look, and not with --apply: rules are the whole league's", not apply, label=label)
    is_scored = brier or brier_since is not None
    if apply and is_scored:
        raise LadderError(
            "Look at the Brier score first, and then run --apply without it.",
            code="conflicting_options",
        )
    if apply:
        act.done(club.apply_replay(**options, **act.options))
        return
    replayed = club.replay(brier=brier, brier_since=brier_since, label=label, **options)
    act.out.report(replayed.rows, ladder.ReplayRow, empty="There are no matches to replay.")
    if replayed.brier is not None:
        over = f"{replayed.brier:.4f} over {counted(replayed.brier_matches, 'match')}"
        act.out.notices([f"The Brier score is {over}. Lower is better."])
    elif is_scored:
        act.out.notices(["There is no rated match to give a Brier score."])
    act.out.notices(replayed.notices)
    if options and replayed.rows and act.out.is_table and label is None:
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
