"""From the labels that people type to those that the club has."""

import difflib
from collections.abc import Iterator

from sqlalchemy import ColumnElement, select

from ladder.club.core.view import View
from ladder.errors import NotFoundError
from ladder.messages import Command, Message, Words
from ladder.rating.rules import Changes, Rules
from ladder.store.models import Label, Match
from ladder.text import LONGEST_NAME, clean_note, listed, name_key, quoted

_LIST_THEM = Words("{} shows them all.", Command("label list"))


def clean_label(typed: str | None) -> str | None:
    """Return a label as it will be shown. An empty text, a dash or "none" is no label."""
    name = clean_note(typed, "label", LONGEST_NAME)
    return name if name and name_key(name).strip("-–—") not in ("", "none") else None


class Labels:
    """The club's labels, by every name that they have had."""

    def __init__(self, view: View) -> None:
        rows = {row.id: row for row in view.load(select(Label))}
        self._by_key = {row.key: rows[row.merged_into_id or row.id] for row in rows.values()}
        self._new: dict[str, str] = {}

    def get(self, typed: str) -> Label | None:
        return self._by_key.get(name_key(typed))

    def name_for(self, typed: str | None) -> str | None:
        """Return the label that a match gets. A new one is spelt as it was first given."""
        if (name := clean_label(typed)) is None:
            return None
        return (
            label.name if (label := self.get(name)) else self._new.setdefault(name_key(name), name)
        )

    def find(self, typed: str) -> Label:
        """Return a label that must be there."""
        if label := self.get(typed):
            return label
        problem = f"There is no label {quoted(typed)}.{self.guess(typed)}"
        raise NotFoundError(problem, _LIST_THEM, field="label")

    def guess(self, typed: str) -> str:
        """Return a question that names the labels which look like this, if any do."""
        nearest = difflib.get_close_matches(name_key(typed), self._by_key)
        names = dict.fromkeys(quoted(self._by_key[key].name) for key in nearest)
        return f" Did you mean {listed(names, 'or')}?" if names else ""

    def own_directions(self) -> dict[str, bool]:
        """Return whether the lowest score wins, by the key of each name whose label says."""
        labels = self._by_key.items()
        return {key: own.lowest_wins for key, own in labels if own.lowest_wins is not None}


def label_for(view: View, typed: str | None) -> str | None:
    """Return the label that one match gets."""
    return Labels(view).name_for(typed) if typed else None


def new_label_notices(view: View, label: str | None) -> Iterator[str]:
    """Yield a notice if a match's label is new, and looks like one that is there."""
    if label and not (labels := Labels(view)).get(label) and (guess := labels.guess(label)):
        yield f"{quoted(label)} is a new label.{guess}"


def find_label(view: View, typed: str | None) -> Label | None:
    """Return the label that a report is narrowed to, if one is given."""
    return None if typed is None else Labels(view).find(typed)


def labelled(label: Label | None) -> list[ColumnElement[bool]]:
    """Return the conditions that keep one label's matches, or for None all matches."""
    return [Match.label_id == label.id] if label else []


def lowest_wins_for(view: View, label: str | None) -> bool:
    """Whether the lowest score wins in a match that is entered with this label."""
    directions = Labels(view).own_directions() if label else {}
    return directions.get(name_key(label or ""), view.league.lowest_wins)


def label_weight_notices(view: View, old: Rules, changes: Changes) -> Iterator[str]:
    """Yield a notice for each weight that goes, or is given to a name which no label has now."""
    if not (weights := changes.get("label_weight")):
        return
    labels, given = Labels(view), {name_key(name) for name, _ in weights}
    for name, _ in weights:
        if not (label := labels.get(name)):
            yield Message(f"No match has the label {quoted(name)} yet.", _LIST_THEM)
        elif label.key != name_key(name):
            yield f"{quoted(name)} is now {quoted(label.name)}, so give the weight to that."
    if gone := [quoted(name) for name, _ in old.label_weight if name_key(name) not in given]:
        yield f"This ends the weight of {listed(gone)}. To keep a weight, give it again."
