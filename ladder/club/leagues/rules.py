"""A league's rules through time: showing, changing and correcting them."""

import datetime as dt
from dataclasses import asdict
from typing import Any, NamedTuple, Unpack

from sqlalchemy import select

from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import moment_for, when_text
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.files.write.reports import Fraction
from ladder.inputs import ActionOptions, When
from ladder.messages import Command, Message, Option, Words
from ladder.rating.moments import BEGINNING, Phase, day_of
from ladder.rating.rule_kinds import tier_texts
from ladder.rating.rules import (
    KINDS,
    Changes,
    Margin,
    RuleOptions,
    Rules,
    SystemName,
    applied,
    checked,
    rule_sentences,
    set_aside_words,
)
from ladder.store.models import Match, RuleChange
from ladder.text import listed


class RulesRow(NamedTuple):
    """The rules in force from a day on. The league's first rules have no day."""

    id: int
    since: dt.date | None
    k: float
    start: float
    scale: float
    k_until: str | None
    k_above: str | None
    gap_cap: float | None
    home_advantage: float
    margin: Margin
    regress: Fraction
    regress_to: float | None
    summary: str
    """The first rules, or what changed on this day, with a sentence on each line."""
    system: SystemName
    deviation: float
    volatility: float
    tau: float
    lead_spread: float | None
    decay: float
    decay_after: float


def read_periods(view: View) -> list[Any]:
    """Read the league's rule changes as they are stored, in order."""
    query = select(RuleChange).where(RuleChange.league_id == view.league.id, ~RuleChange.voided)
    return view.rows(query.order_by(RuleChange.moment, RuleChange.seq))


def rules(club: Session) -> list[RulesRow]:
    """List the rules of each period, oldest first."""
    with club.reading() as view:
        periods = read_periods(view)
    rows, current = [], Rules()
    first_start = current.changed(periods[0].changes).start
    for period in periods:
        current = current.changed(period.changes)
        said = period.changes if period.moment else _worth_saying(current)
        values = {name: _cell(getattr(current, name)) for name in KINDS if name in RulesRow._fields}
        since = day_of(period.moment) if period.moment else None
        summary = "\n".join(_sentences(said, current, first_start))
        rows.append(RulesRow(period.id, since, **values, summary=summary))
    return rows


def rules_now(club: Session) -> Rules:
    """Return the rules in force, leaving out any that are announced for later."""
    with club.reading() as view:
        return view.rules()


def _worth_saying(first: Rules) -> Changes:
    always = ["k", "start", "scale", "deviation", "volatility"]
    always += ["regress_to"] * bool(first.regress) + ["decay_after"] * bool(first.decay)
    values, defaults = {"system": first.system, **asdict(first)}, asdict(Rules())
    return {name: each for name, each in values.items() if name in always or each != defaults[name]}


def _sentences(changes: Changes, rules: Rules, first_start: float) -> list[str]:
    """Say what these changes do under the rules that they lead to."""
    used = {name: value for name, value in changes.items() if rules.uses(name)}
    is_idle = not changes.keys().isdisjoint(rules.set_aside())
    sentences = rule_sentences(used, rules.regress_target(first_start))
    return sentences + set_aside_words(rules) * is_idle


def rules_words(first: Rules) -> str:
    """Say what a whole set of rules does, leaving out the rules that are switched off."""
    return " ".join(_sentences(_worth_saying(first), first, first.start))


def _cell(value: Any) -> Any:
    return (" ".join(tier_texts(value)) or None) if isinstance(value, tuple) else value


def add_rule_change(action: Action, moment: int, changes: Changes) -> int:
    """Store a change of rules, and return its id."""
    place = {"league_id": action.league.id, "moment": moment, "seq": action.journal.take("seq")}
    return action.journal.add(RuleChange, **place, changes=dict(changes), voided=False)


def set_rules(
    club: Session,
    *,
    since: When | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[RuleOptions],
) -> Receipt:
    """Change some rules from now, or from the day `since`, and leave the past alone."""
    changes = required(options)
    with club.acting("rules set", {"reason": reason, "dry_run": dry_run}) as action:
        if since is None and not has_match(action):
            moment, old = action.present[0], action.rules()
            override_rules(action, changes, before=moment)
            summary = "Changed the rules from the league's beginning, as it has no match yet."
        else:
            check_one_system(options)
            moment = moment_for(action, since, Phase.RULES).moment
            old = action.rules((moment + 1, 0))
            new_id = add_rule_change(action, moment, changes)
            summary = f"Rule change {new_id} applies from {when_text(moment)}."
        action.notices += newly_set_aside(old, applied(options, old))
        notice_points(action, options)
        for later in read_periods(action):
            if later.moment > moment and (same := later.changes.keys() & changes.keys()):
                names = Words(listed(["{}"] * len(same)), *map(Option, sorted(same)))
                when = when_text(later.moment)
                again = Words("Rule change {} sets {} again from {}.", later.id, names, when)
                remedy = Words("{} takes that back.", Command(f"rules void {later.id}"))
                action.notices.append(Message(again, remedy))
        return action.finish(summary, *difference_words(action, old, changes))


def override_rules(action: Action, changes: Changes, before: int | None = None) -> None:
    """Put changes in the first rules, and in each later change that sets the same rules.

    With `before`, a change from that moment on is left alone.
    """
    for period in read_periods(action):
        merged = {name: changes.get(name, value) for name, value in period.changes.items()}
        if not period.moment:
            merged |= changes  # The first rules may be older than one of these options.
        if merged != period.changes and (before is None or period.moment < before):
            action.journal.change(RuleChange, [period.id], changes=merged)


def has_match(view: View) -> bool:
    """Whether the league has a match that is not void."""
    query = select(Match.id).where(Match.league_id == view.league.id, Match.status != "void")
    return bool(view.rows(query.limit(1)))


def check_one_system(options: RuleOptions) -> None:
    """Refuse a change of system part-way through a history."""
    if "system" in options:
        whole = Command(f"replay --system {options['system']} --apply")
        raise LadderError(
            "A league has one rating system for its whole history.",
            Words("To change it, run {}.", whole),
            code="not_applicable",
            field="system",
        )


def newly_set_aside(old: Rules, new: Rules) -> list[str]:
    """Name the rules that a change leaves without a use."""
    return set_aside_words(new) if set(new.set_aside()) - set(old.set_aside()) else []


def required(options: RuleOptions) -> Changes:
    """Return the changes that the options ask for, which must be some."""
    if not options:
        raise LadderError(
            Words("Give at least one rule option, such as {}.", Option("k", 24)), code="missing"
        )
    return checked(options)


def difference_words(view: View, old: Rules, changes: Changes) -> tuple[str, str]:
    """Say what the rules were and what they become, leaving out those that stay."""
    new, first_start = old.changed(changes), view.rules(BEGINNING).start
    names = [name for name in changes if getattr(old, name) != getattr(new, name)] or list(changes)

    def in_words(rules: Rules) -> str:
        values = {name: getattr(rules, name) for name in names}
        return " ".join(rule_sentences(values, rules.regress_target(first_start)))

    return in_words(old), in_words(new)


def notice_points(action: Action, options: RuleOptions) -> None:
    """Points hold for past seasons too, so a change of rules does not touch them unasked."""
    if options.get("preset") == "chess" and action.league.sport != "chess":
        command = Command("league set --sport chess --win-points 1 --draw-points 0.5")
        remedy = Words("For chess scoring, run {}.", command)
        action.notices.append(Message("The points table is unchanged.", remedy))


def edit_rules(
    club: Session,
    change_id: int,
    *,
    since: When | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[RuleOptions],
) -> Receipt:
    """Correct the values of the rules numbered `change_id`, or their day `since`, and re-rate."""
    changes = required(options) if since is None else checked(options)
    with club.acting("rules edit", {"reason": reason, "dry_run": dry_run}) as action:
        row = _find_change(action, change_id, may_be_first=since is None)
        moment = row.moment
        if since is not None:
            moment = moment_for(action, since, Phase.RULES).moment
        if row.moment:
            check_one_system(options)
        old = action.rules((moment + 1, 0))
        action.notices += newly_set_aside(old, applied(options, old))
        changes = {**row.changes, **changes}
        action.journal.change(RuleChange, [row.id], moment=moment, changes=changes)
        before, after = _words(action, row.moment, row.changes), _words(action, moment, changes)
        return action.finish(f"Edited rules {row.id}.", before, after)


def void_rules(club: Session, change_id: int, **acting: Unpack[ActionOptions]) -> Receipt:
    """Take back the change of rules numbered `change_id`, and re-rate from there."""
    with club.acting("rules void", acting) as action:
        row = _find_change(action, change_id, may_be_first=False)
        action.journal.change(RuleChange, [row.id], voided=True)
        return action.finish(
            f"Voided rule change {row.id}.", _words(action, row.moment, row.changes), "void"
        )


def _find_change(action: Action, change_id: int, may_be_first: bool) -> Any:
    row = action.get(RuleChange, change_id, "rule change", "rules show")
    if row.voided:
        raise LadderError(f"Rule change {row.id} is void.", code="void")
    if not row.moment and not may_be_first:
        command = Command(f"rules edit {row.id}")
        raise LadderError(
            f"Rules {row.id} are the league's first, and always apply from its beginning.",
            Words("To change their values, run {} with rule options.", command),
            code="not_applicable",
        )
    return row


def _words(view: View, moment: int, changes: Changes) -> str:
    if not moment:
        return rules_words(Rules().changed(changes))
    target = view.rules((moment, 0)).changed(changes).regress_target(view.rules(BEGINNING).start)
    return f"From {when_text(moment)}: {' '.join(rule_sentences(changes, target))}"
