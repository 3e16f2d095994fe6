"""Renaming and merging labels, and saying which score wins under one."""

from typing import Unpack

from sqlalchemy import func, select

from ladder.club.core.action import Action, Receipt
from ladder.club.core.labels import Labels, clean_label
from ladder.club.core.session import Session
from ladder.errors import LadderError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Option, Words
from ladder.store.models import Label, Match, RuleChange
from ladder.text import counted, name_key, quoted


def _new_name(typed: str) -> str:
    if (name := clean_label(typed)) is None:
        raise LadderError('A label needs a name, and "none" stands for no label.', code="bad_text")
    return name


def rename_label(club: Session, old: str, new: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Give a label another name. Its old one still stands for it."""
    with club.acting("label rename", acting) as action:
        labels, journal, new = Labels(action), action.journal, _new_name(new)
        label, holder = labels.find(old), labels.get(new)
        if holder and holder != label:
            raise LadderError(
                f"There is already a label {quoted(holder.name)}"
                + ("." if holder.key == name_key(new) else f", which was {quoted(new)}."),
                Words("To make the two one, run {}.", Command("label merge")),
                code="name_taken",
            )
        if new == label.name:
            return action.unchanged(f"The label is already called {new}.")
        if name_key(new) != label.key:
            former = select(Label.id).filter_by(key=name_key(new))
            journal.remove(Label, action.connection.scalars(former).all())
        journal.change(Label, [label.id], name=new, key=name_key(new))
        if name_key(new) != label.key:
            journal.add(Label, name=label.name, key=label.key, merged_into_id=label.id)
        _follow_in_rules(action, label, new)
        return action.finish(f"Renamed the label {label.name} to {new}.", label.name, new)


def merge_labels(club: Session, source: str, into: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Give one label's matches to another, whose settings and weight hold for them all."""
    with club.acting("label merge", acting) as action:
        labels, journal = Labels(action), action.journal
        merged, kept = labels.find(source), labels.find(into)
        if merged == kept:
            raise LadderError(
                f"Both names stand for {kept.name}. Name two labels.", code="repeated"
            )
        scalars = action.connection.scalars
        matches = scalars(select(Match.id).filter_by(label_id=merged.id)).all()
        # Giving the point to re-rate from saves the journal two queries for each run of ids.
        earliest = select(Match.league_id, func.min(Match.moment)).filter_by(label_id=merged.id)
        for league_id, moment in action.rows(earliest.group_by(Match.league_id)):
            journal.rate_from(league_id, (moment, 0))
        journal.change(Match, matches, rates=False, label_id=kept.id)
        former = scalars(select(Label.id).filter_by(merged_into_id=merged.id)).all()
        journal.change(Label, former, merged_into_id=kept.id)
        journal.change(Label, [merged.id], counts_as="removed", merged_into_id=kept.id)
        journal.use(Label, [kept.id])
        if _follow_in_rules(action, merged, None):
            action.notices.append(f"The weight that {merged.name} had no longer applies.")
        summary = f"Merged the label {merged.name} into {kept.name}"
        summary += f", with {counted(len(matches), 'match')}."
        return action.finish(summary, f"{merged.name} and {kept.name}", kept.name)


def _follow_in_rules(action: Action, label: Label, new: str | None) -> bool:
    """Give a label's weights its new name, or for None drop them. Return whether it had any."""
    has_weight = False
    for period in action.load(select(RuleChange)):
        weights = period.changes.get("label_weight", [])
        own = [weight for name, weight in weights if name_key(name) == label.key]
        if own:
            replaced = label.key, new and name_key(new)
            kept = [pair for pair in weights if name_key(pair[0]) not in replaced]
            changes = period.changes | {"label_weight": kept + ([[new, own[0]]] if new else [])}
            action.journal.change(RuleChange, [period.id], changes=changes)
            has_weight = True
        elif new and any(name_key(name) == name_key(new) for name, _ in weights):
            action.journal.change(RuleChange, [period.id])  # Its weight applies from now on.
    return has_weight


def set_label(
    club: Session,
    label: str,
    *,
    lowest_wins: bool = False,
    highest_wins: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Say which score wins in the matches that are entered with a label from now on."""
    if lowest_wins == highest_wins:
        problem = Words("Give one of {} and {}.", Option("lowest_wins"), Option("highest_wins"))
        raise LadderError(problem, code="conflicting_options" if lowest_wins else "missing")
    with club.acting("label set", acting) as action:
        stored = Labels(action).get(name := _new_name(label))
        words = f"Under {stored.name if stored else name}, the "
        words += f"{'lowest' if lowest_wins else 'highest'} score wins."
        if stored is None:
            action.journal.add(Label, name=name, key=name_key(name), lowest_wins=lowest_wins)
            action.notices.append(f"{quoted(name)} is a new label.")
        elif stored.lowest_wins == lowest_wins:
            return action.unchanged(words)
        else:
            action.journal.change(Label, [stored.id], lowest_wins=lowest_wins)
            action.notices.append("The matches that are on file keep their winners.")
        return action.finish(words)
