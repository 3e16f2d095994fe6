"""The options that several commands take, each declared once."""

from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Option

import ladder
from ladder.cli.help import UsageError
from ladder.cli.output import markdown
from ladder.cli.output.printer import Format, Printer, use_utf8
from ladder.cli.output.tables import league_terms
from ladder.cli.output.terminal import print_notice
from ladder.cli.registration import COMMON, Shared, options_of
from ladder.errors import LadderError
from ladder.inputs import ActionOptions, Described
from ladder.terms import DEFAULT_TERMS, Terms

if TYPE_CHECKING:
    from ladder.club.core.action import Receipt


Db = Annotated[
    str, Option(envvar="LADDER_DB", metavar="PATH", help="The club's file, or a PostgreSQL URL.")
]
LeagueChoice = Annotated[
    str | None, Option(envvar="LADDER_LEAGUE", metavar="NAME", help="The league, if not the first.")
]
Address = Annotated[
    str | None, Described("Where phones reach the pages. The club keeps it.", "URL")
]
FormatOption = Annotated[
    Format, Option("--format", help="How to print the rows. Markdown is for a chat or a wiki.")
]


def open_club(db: Db = "ladder.db", league: LeagueChoice = None) -> "ladder.Club":
    """Open a club, and say so if that upgraded it."""
    club = ladder.Club(db, league=league)
    if club.upgraded:
        print_notice(club.upgraded)
    league_terms.set(lambda: _league_terms(club))
    return club


def _league_terms(club: "ladder.Club") -> Terms:
    try:
        return club.as_it_stands().about().league.terms
    except LadderError:
        return DEFAULT_TERMS  # The command has just renamed or removed the league.


def printer(
    output_format: FormatOption = "table",
    everything: Annotated[bool, Described("Show every row of a long table.", option="all")] = False,
) -> Printer:
    """Return the printer that these options ask for."""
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
        print_notice("Dry run. This is what would happen:")
    return run


Act = Annotated[ActionRun, Shared(_action_run, COMMON)]


def only_with(needed: str, is_given: bool, **options: object) -> None:
    """Refuse options that would be ignored without another."""
    for name, value in options.items():
        if not is_given and value is not None and value is not False:
            raise UsageError(f"--{name.replace('_', '-')} goes with {needed}.")
