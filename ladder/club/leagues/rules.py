"""A league's rules through time: showing, changing and correcting them."""

import datetime as dt
from dataclasses import asdict
from typing import NamedTuple, Unpack

from sqlalchemy import select

from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import moment_for, when_text
from ladder.club.core.labels import label_weight_notices
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.files.write.reports import Fraction
from ladder.inputs import ActionOptions, When
from ladder.messages import Command, Message, Option, Words
from ladder.rating.moments import BEGINNING, Phase, day_of
from ladder.rating.rule_kinds import pair_texts
from ladder.rating.rules import (
    Changes,
    Margin,
    RuleOptions,
    Rules,
    SystemName,
    apply_rule_options,
    check_rule_options,
    rule_sentences,
    unused_rules_notices,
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
    label_weight: str | None = None
    """Each label with its weight, a line to each."""


def read_periods(view: View) -> list[RuleChange]:
    """Read the league's first rules and its rule changes, in order. Each begins a period."""
    query = select(RuleChange).where(RuleChange.league_id == view.league.id, ~RuleChange.voided)
    return view.load(query.order_by(RuleChange.moment, RuleChange.seq))


def rules(club: Session) -> list[RulesRow]:
    """List the rules of each period, oldest first."""
    with club.reading() as view:
        periods = read_periods(view)
    rows, current = [], Rules()
    first_start = current.changed(periods[0].changes).start
    for period in periods:
        current = current.changed(period.changes)
        changes = period.changes if period.moment else _main_rules(current)
        values = {
            name: value for name, value in asdict(current).items() if name in RulesRow._fields
        }
        for name in ("k_until", "k_above"):
            values[name] = " ".join(pair_texts(values[name])) or None
        values["label_weight"] = "\n".join(pair_texts(current.label_weight)) or None
        since = day_of(period.moment) if period.moment else None
        summary = "\n".join(_sentences(changes, current, first_start))
        rows.append(RulesRow(period.id, since, **values, summary=summary))
    return rows


def rules_now(club: Session) -> Rules:
    """Return the rules in force, leaving out any that are announced for later."""
    with club.reading() as view:
        return view.rules()


def _main_rules(rules: Rules) -> Changes:
    """Return the rules that a summary always gives, and any others that differ from the default."""
    always = ["k", "start", "scale", "deviation", "volatility"]
    always += ["regress_to"] * bool(rules.regress) + ["decay_after"] * bool(rules.decay)
    values, defaults = {"system": rules.system, **asdict(rules)}, asdict(Rules())
    return {
        name: value for name, value in values.items() if name in always or value != defaults[name]
    }


def _sentences(changes: Changes, rules: Rules, first_start: float) -> list[str]:
    """Say what these changes do under the rules that they lead to."""
    used = {name: value for name, value in changes.items() if rules.uses(name)}
    has_unused = not changes.keys().isdisjoint(rules.unused())
    sentences = rule_sentences(used, rules.regress_target(first_start))
    return sentences + unused_rules_notices(rules) * has_unused


def rules_words(rules: Rules) -> str:
    """Say what a whole set of rules does, leaving out the rules that are switched off."""
    return " ".join(_sentences(_main_rules(rules), rules, rules.start))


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
    changes = required_changes(options)
    with club.acting("rules set", {"reason": reason, "dry_run": dry_run}) as action:
        if since is None and not _has_match(action):
            moment, old = action.present[0], action.rules()
            override_rules(action, changes, before=moment)
            summary = "Changed the rules from the league's beginning, as it has no match yet."
        else:
            _check_same_system(options)
            moment = moment_for(action, since, Phase.RULES).moment
            old = action.rules((moment + 1, 0))
            new_id = add_rule_change(action, moment, changes)
            summary = f"Rule change {new_id} applies from {when_text(moment)}."
        action.notices += unused_rule_notices(old, options)
        action.notices += label_weight_notices(action, old, changes)
        notice_chess_points(action, options)
        _notice_later_changes(action, moment, changes)
        return action.finish(summary, *difference_words(action, old, changes))


def _notice_later_changes(action: Action, moment: int, changes: Changes) -> None:
    """Name each later rule change that sets one of the same rules."""
    for later in read_periods(action):
        if later.moment > moment and (same := later.changes.keys() & changes.keys()):
            names = Words(listed(["{}"] * len(same)), *map(Option, sorted(same)))
            when = when_text(later.moment)
            problem = Words("Rule change {} sets {} again from {}.", later.id, names, when)
            remedy = Words("{} takes that back.", Command(f"rules void {later.id}"))
            action.notices.append(Message(problem, remedy))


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


def _has_match(view: View) -> bool:
    """Whether the league has a match that is not void."""
    query = select(Match.id).where(Match.league_id == view.league.id, Match.status != "void")
    return bool(view.rows(query.limit(1)))


def _check_same_system(options: RuleOptions) -> None:
    """Refuse a change of system part-way through a history."""
    if "system" in options:
        command = Command(f"replay --system {options['system']} --apply")
        raise LadderError(
            "A league has one rating system for its whole history.",
            Words("To change it, run {}.", command),
            code="not_applicable",
            field="system",
        )


def unused_rule_notices(old: Rules, options: RuleOptions) -> list[str]:
    """Return a notice of the rules that these options leave without effect, if there are any."""
    new = apply_rule_options(options, old)
    return unused_rules_notices(new) if set(new.unused()) - set(old.unused()) else []


def required_changes(options: RuleOptions) -> Changes:
    """Return the changes that the options ask for, and refuse if there are none."""
    if not options:
        raise LadderError(
            Words("Give at least one rule option, such as {}.", Option("k", 24)), code="missing"
        )
    return check_rule_options(options)


def difference_words(view: View, old: Rules, changes: Changes) -> tuple[str, str]:
    """Say what the rules were and what they become, leaving out those that stay."""
    new, first_start = old.changed(changes), view.rules(BEGINNING).start
    names = [name for name in changes if getattr(old, name) != getattr(new, name)] or list(changes)

    def in_words(rules: Rules) -> str:
        values = {name: getattr(rules, name) for name in names}
        return " ".join(rule_sentences(values, rules.regress_target(first_start)))

    return in_words(old), in_words(new)


def notice_chess_points(action: Action, options: RuleOptions) -> None:
    """Say that the chess preset leaves the points alone, as they hold for past seasons too."""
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
    changes = required_changes(options) if since is None else check_rule_options(options)
    with club.acting("rules edit", {"reason": reason, "dry_run": dry_run}) as action:
        change = _find_change(action, change_id, may_be_first=since is None)
        moment = change.moment
        if since is not None:
            moment = moment_for(action, since, Phase.RULES).moment
        if change.moment:
            _check_same_system(options)
        old = action.rules((moment + 1, 0))
        action.notices += unused_rule_notices(old, options)
        action.notices += label_weight_notices(action, old, changes)
        changes = {**change.changes, **changes}
        action.journal.change(RuleChange, [change.id], moment=moment, changes=changes)
        before = _change_words(action, change.moment, change.changes)
        after = _change_words(action, moment, changes)
        return action.finish(f"Edited rules {change.id}.", before, after)


def void_rules(club: Session, change_id: int, **acting: Unpack[ActionOptions]) -> Receipt:
    """Take back the change of rules numbered `change_id`, and re-rate from there."""
    with club.acting("rules void", acting) as action:
        change = _find_change(action, change_id, may_be_first=False)
        action.journal.change(RuleChange, [change.id], voided=True)
        before = _change_words(action, change.moment, change.changes)
        return action.finish(f"Voided rule change {change.id}.", before, "void")


def _find_change(action: Action, change_id: int, may_be_first: bool) -> RuleChange:
    change = action.get(RuleChange, change_id, "rule change", "rules show")
    if change.voided:
        raise LadderError(f"Rule change {change.id} is void.", code="void")
    if not change.moment and not may_be_first:
        command = Command(f"rules edit {change.id}")
        raise LadderError(
            f"Rules {change.id} are the league's first, and always apply from its beginning.",
            Words("To change their values, run {} with rule options.", command),
            code="not_applicable",
        )
    return change


def _change_words(view: View, moment: int, changes: Changes) -> str:
    if not moment:
        return rules_words(Rules().changed(changes))
    target = view.rules((moment, 0)).changed(changes).regress_target(view.rules(BEGINNING).start)
    return f"From {when_text(moment)}: {' '.join(rule_sentences(changes, target))}"
