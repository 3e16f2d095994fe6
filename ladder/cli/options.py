"""The options that several commands take, each declared once."""

import sys
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, Option

import ladder
from ladder.cli.help import UsageError
from ladder.cli.output import markdown
from ladder.cli.output.printer import Format, Printer, use_utf8
from ladder.cli.output.tables import league_terms
from ladder.cli.output.terminal import say
from ladder.cli.registration import COMMON, Shared, options_of
from ladder.errors import LadderError
from ladder.files.rows import HomeChoice, Source
from ladder.inputs import ActionOptions
from ladder.terms import USUAL_TERMS, Terms

if TYPE_CHECKING:
    from ladder.club.core.action import Receipt


def text(help_text: str, metavar: str = "TEXT", *names: str) -> Any:
    """Declare an option that takes a value."""
    return Option(*names, help=help_text, metavar=metavar, show_default=False)


def flag(name: str, help_text: str) -> Any:
    """Declare an option that takes none."""
    return Option(name, help=help_text)


def argument(help_text: str, metavar: str) -> Any:
    """Declare an argument."""
    return Argument(help=help_text, metavar=metavar, show_default=False)


Db = Annotated[
    str, Option(envvar="LADDER_DB", metavar="PATH", help="The club's file, or a PostgreSQL URL.")
]
LeagueName = Annotated[
    str | None, Option(envvar="LADDER_LEAGUE", metavar="NAME", help="The league, if not the first.")
]
Name = Annotated[str, argument("A player.", "NAME")]
Since = Annotated[str | None, text("Only from this day on.", "DAY")]
Until = Annotated[str | None, text("Only up to this day.", "DAY")]
SeasonName = Annotated[str | None, text("Only this season, or all.", "NAME")]
In = Annotated[str | None, text("A competition.", "NAME", "--in")]
Versus = Annotated[str | None, text("Only matches against this player.", "OTHER")]
On = Annotated[str | None, text("When it happened, if not now.", "WHEN")]
Top = Annotated[int | None, text("Only the first N.", "N")]
Add = Annotated[bool, flag("--add", "Add players who are not known yet.")]
AddAlike = Annotated[bool, flag("--add", "Add new players even if they look like known ones.")]
Timezone = Annotated[str | None, text("The league's time zone, such as Europe/London.", "ZONE")]
LowestWins = Annotated[bool, flag("--lowest-wins", "The lowest score or time wins, as in golf.")]
BestOf = Annotated[int | None, text("Also give the chances in a series of N games.", "N")]
Address = Annotated[str | None, text("Where phones reach the pages. The club keeps it.", "URL")]
HomeName = Annotated[str | None, text("Who is at home, or has White.", "NAME", "--home", "--white")]
HomeOfFile = Annotated[
    HomeChoice | None,
    Option("--home", "--white", help="Who was at home or had White, if the file does not say."),
]
FormatOption = Annotated[
    Format, Option("--format", help="How to print the rows. Markdown is for a chat or a wiki.")
]


def open_club(db: Db = "ladder.db", league: LeagueName = None) -> "ladder.Club":
    """Open a club, and say so if that upgraded it."""
    club = ladder.Club(db, league=league)
    if club.upgraded:
        say(club.upgraded)
    league_terms.set(lambda: _terms(club))
    return club


def _terms(club: "ladder.Club") -> Terms:
    try:
        return club.as_it_stands().about().league.terms
    except LadderError:
        return USUAL_TERMS  # The command has just renamed or removed the league.


def printer(
    output_format: FormatOption = "table",
    everything: Annotated[bool, flag("--all", "Show every row of a long table.")] = False,
) -> Printer:
    if output_format == "markdown":
        markdown.is_wanted.set(True)
        use_utf8()
    return Printer(output_format, everything)


Club = Annotated["ladder.Club", Shared(open_club, COMMON)]
Out = Annotated[Printer, Shared(printer, COMMON)]
Options = Annotated[ActionOptions, options_of(ActionOptions, COMMON)]


class ActionRun(NamedTuple):
    """An action's `reason` and `dry_run`, and the printer of its receipt."""

    options: ActionOptions
    out: Printer

    @property
    def dry_run(self) -> bool:
        return self.options.get("dry_run", False)

    def done(self, receipt: "Receipt") -> None:
        self.out.receipt(receipt, dry_run=self.dry_run)


def _action_run(options: Options, out: Out) -> ActionRun:
    run = ActionRun(options, out)
    if run.dry_run:
        say("Dry run. This is what would happen:")
    return run


Act = Annotated[ActionRun, Shared(_action_run, COMMON)]


def source(file: str) -> Source:
    """Return a path, or standard input for "-"."""
    return sys.stdin.buffer if file == "-" else file


def only_with(needed: str, is_given: bool, **options: object) -> None:
    """Refuse options that would be ignored without another."""
    for name, value in options.items():
        if not is_given and value is not None and value is not False:
            raise UsageError(f"--{name.replace('_', '-')} goes with {needed}.")
