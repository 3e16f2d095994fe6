"""The options that several commands take, each declared once."""

import sys
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import typer

import ladder
from ladder.cli.help import UsageError
from ladder.cli.output import markdown
from ladder.cli.output.printer import Format, Printer, use_utf8
from ladder.cli.output.tables import league_terms
from ladder.cli.output.terminal import print_notice
from ladder.cli.registration import COMMON, Shared, options_of
from ladder.club.imports.options import FileOptions
from ladder.errors import LadderError
from ladder.files.rows import Source
from ladder.inputs import ActionOptions, Described
from ladder.messages import Option, terminal_text
from ladder.rating.rule_kinds import Choice, KTiers, LabelWeights, Number
from ladder.rating.rules import KINDS, Preset, RuleOptions
from ladder.terms import DEFAULT_TERMS, Terms
from ladder.text import quoted

if TYPE_CHECKING:
    from ladder.club.core.action import Receipt

Db = Annotated[
    str,
    typer.Option(envvar="LADDER_DB", metavar="PATH", help="The club's file, or a PostgreSQL URL."),
]
LeagueChoice = Annotated[
    str | None,
    typer.Option(envvar="LADDER_LEAGUE", metavar="NAME", help="The league, if not the first."),
]
Address = Annotated[
    str | None, Described("Where phones reach the pages. The club keeps it.", "URL")
]
FormatOption = Annotated[
    Format,
    typer.Option("--format", help="How to print the rows. Markdown is for a chat or a wiki."),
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


def _file_options(
    column: Annotated[
        list[str] | None,
        Described("Which column holds a field, by header or number. Repeatable.", "FIELD=HEADER"),
    ] = None,
    no_header: Annotated[bool, Described("The first row is data.")] = False,
    *,
    others: FileOptions,
) -> FileOptions:
    columns = {}
    for typed in column or []:
        name, equals, header = typed.partition("=")
        if not equals or name.strip() in columns:
            raise UsageError(f"Give each field once, as in --column winner=2, not {quoted(typed)}.")
        columns[name.strip()] = header.strip()
    return {"columns": columns, "header": not no_header, **others}


Reading = Annotated[FileOptions, Shared(_file_options, "How the file is read")]


def file_or_stdin(file: str) -> Source:
    """Return a path, or standard input for "-"."""
    return sys.stdin.buffer if file == "-" else file


def _rule_option(
    name: str, kind: object, help_text: str, placeholder: str | None = None
) -> Parameter:
    option = typer.Option(terminal_text(Option(name)), help=help_text, metavar=placeholder)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option])


def _rule_parameter(name: str) -> Parameter:
    rule = KINDS[name]
    if isinstance(rule, Choice):
        return _rule_option(name, Literal[tuple(rule.says)] | None, rule.help)
    if isinstance(rule, KTiers | LabelWeights):
        return _rule_option(name, list[str] | None, rule.help, rule.placeholder)
    kind = str | None if rule.typed_as else float | None
    return _rule_option(name, kind, rule.help, rule.placeholder)


def _given_rules(**values: object) -> dict[str, object]:
    """Return the rule options that were given. Its signature, set below, has each of them."""
    return {name: _parsed(name, value) for name, value in values.items() if value is not None}


def _parsed(name: str, value: object) -> object:
    rule = KINDS.get(name)
    if isinstance(rule, Number) and isinstance(value, str):
        return rule.parse(Option(name), value)
    if isinstance(rule, KTiers | LabelWeights) and isinstance(value, list):
        return rule.parse(Option(name), value)
    return value


_PRESET = _rule_option("preset", Preset | None, "A set of rules. Other options override it.")
vars(_given_rules)["__signature__"] = Signature([_PRESET, *map(_rule_parameter, KINDS)])
Rules = Annotated[RuleOptions, Shared(_given_rules, "Rating rules")]
