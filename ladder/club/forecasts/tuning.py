"""Which rules are right for this league."""

import shlex
from dataclasses import replace
from itertools import chain, takewhile
from typing import TYPE_CHECKING, NamedTuple, cast

from ladder.club.core.dates import parse_day
from ladder.club.core.session import Session
from ladder.columns import Column
from ladder.errors import LadderError
from ladder.files.rows import Progress
from ladder.files.write.reports import Fraction
from ladder.inputs import When
from ladder.messages import Option, Words
from ladder.rating.events import Match
from ladder.rating.moments import start_of
from ladder.rating.rule_kinds import one_of, pair_texts
from ladder.rating.rules import SYSTEM_NAMES, Changes, RuleOptions, SystemChoice
from ladder.store.blocks import read_blocks
from ladder.store.facts import read_facts
from ladder.text import counted, number

if TYPE_CHECKING:
    from ladder.forecast.tuning import Best, Findings, Refitted

_NO_CHANGE = "No change is advised."


class TuneRow(NamedTuple):
    """How well some rules predicted the later matches. Lower is better."""

    rules: str
    options: str | None
    matches: int
    brier: Fraction
    log_loss: Fraction
    advised: bool

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Rules", "rules", "text"),
            Column("Matches", lambda row: f"{row.matches:,}"),
            Column("Brier score", "brier", places=4),
            Column("Log loss", "log_loss", places=4),
        ]


class Tuning(NamedTuple):
    """What a search found. `advice` is options for `apply_replay`, or None if none is advised."""

    rows: list[TuneRow]
    advice: RuleOptions | None
    verdict: str
    curve: list[tuple[float, float]]
    """Each value of the rule `curve_of`, with its Brier score on the earlier matches."""
    curve_of: str = "k"


def tune(
    club: Session,
    *,
    system: SystemChoice | None = None,
    until: When | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Search for the rules that best predict the matches before `until`, telling `progress`."""
    from ladder.forecast import tuning

    if system is not None:
        one_of([*SYSTEM_NAMES, "all"], Option("system"), system)
    with club.reading() as view:
        end = None if until is None else start_of(parse_day(view, until))
        facts = read_facts(view.connection, view.league.id)
        facts = replace(facts, matches=chain(*read_blocks(view.connection, view.league.id)))
    events = list(takewhile(lambda event: end is None or event.moment < end, facts.in_order()))
    if not any(isinstance(event, Match) and event.result.weight for event in events):
        raise LadderError(
            f"There are too few matches to tune on: none. {_NO_CHANGE}", code="too_few"
        )

    systems = [name for name in SYSTEM_NAMES if system in (name, "all")]
    findings = tuning.tune(events, facts.starts, systems, progress)
    if not findings.bests:
        verdict = (
            f"With {counted(findings.later, 'match')} there are too few to tell one set of rules "
            f"from another: it takes {tuning.FEWEST_MATCHES} or more. {_NO_CHANGE}"
        )
        return Tuning(_rows(findings), None, verdict, [])

    advised = findings.advised
    shown = advised or findings.bests[0]
    verdict = Words(
        "Chosen on the first {} matches and tested on the {} after, {} {}",
        f"{findings.earlier:,}",
        f"{findings.later:,}",
        as_options(shown.changes),
        _against_current(shown.standard_errors, is_significant=advised is not None),
    )
    if len(findings.bests) > 1:
        verdict = Words("{} {}", _between_systems(findings, tuning.SIGNIFICANT), verdict)
    if findings.refitted:
        refitted = "{} Fitted again to all the matches, the advice is {}."
        verdict = Words(refitted, verdict, as_options(findings.refitted.changes))
    final = findings.refitted or advised
    advice = cast(RuleOptions, final.changes) if final else None
    return Tuning(_rows(findings), advice, verdict, shown.curve, shown.pace)


def _rows(findings: "Findings") -> list[TuneRow]:
    advised, later = findings.refitted or findings.advised, findings.later

    def row(name: str, rules: "Best | Refitted") -> TuneRow:
        options, errors = str(as_options(rules.changes)), rules.errors
        return TuneRow(name, options, later, errors.brier, errors.log_loss, rules is advised)

    current, toss = findings.current, findings.coin_toss
    rows = [TuneRow("current", None, later, current.brier, current.log_loss, not advised)]
    for best in findings.bests:
        name = SYSTEM_NAMES[best.system] if len(findings.bests) > 1 else "found"
        rows.append(row(f"best {name}", best))
        if findings.refitted and best is findings.advised:
            rows.append(row("refitted on these too", findings.refitted))
    return [*rows, TuneRow("coin toss", None, later, toss.brier, toss.log_loss, False)]


def _between_systems(findings: "Findings", significant: float) -> str:
    first, second, *_ = findings.bests
    better, worse = SYSTEM_NAMES[first.system], SYSTEM_NAMES[second.system]
    gain = first.errors.gain_over(second.errors)
    if gain >= significant:
        return f"{better} predicts this league better than {worse}, by {gain:.1f} standard errors."
    if gain > 0:
        return f"{better} predicted a little better than {worse}, but that could be chance."
    return f"{better} and {worse} predicted equally well."


def _against_current(standard_errors: float, is_significant: bool) -> str:
    if is_significant:
        return f"beat the current rules by {standard_errors:.1f} standard errors: more than chance."
    if standard_errors > 0:
        return f"did a little better than the current rules, but that could be chance. {_NO_CHANGE}"
    return f"did no better than the current rules. {_NO_CHANGE}"


def as_options(changes: Changes) -> Words:
    """Write rule changes as the options that make them."""
    options = []
    for name, value in changes.items():
        if isinstance(value, tuple):
            options += [Option(name, shlex.quote(text)) for text in pair_texts(value)]
        else:
            options.append(Option(name, number(value) if isinstance(value, int | float) else value))
    return Words(" ".join(["{}"] * len(options)), *options)
