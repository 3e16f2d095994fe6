"""The methods of `Club` for labels."""

from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.labels import KeptLabel, LabelName, LabelSettings, NewLabelName
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import ActionOptions


class LabelMethods(ClubBase):
    @club_method
    def labels(self) -> "list[ladder.LabelRow]":
        """List the labels that have a match in the league, or a setting of their own."""
        from ladder.club.labels.lists import labels

        return labels(self._session)

    @club_method
    def label_names(self) -> list[str]:
        """Name the labels that `labels` lists. This is quick at any size."""
        from ladder.club.labels.lists import label_names

        return label_names(self._session)

    @club_method
    def rename_label(
        self, old: LabelName, new: NewLabelName, **acting: Unpack[ActionOptions]
    ) -> Receipt:
        """Give the label `old` a `new` name. The old one still stands for it."""
        from ladder.club.labels.changes import rename_label

        return rename_label(self._session, old, new, **acting)

    @club_method
    def merge_labels(
        self, source: LabelName, into: KeptLabel, **acting: Unpack[ActionOptions]
    ) -> Receipt:
        """Merge the label `source` `into` another, whose setting and weight hold for both."""
        from ladder.club.labels.changes import merge_labels

        return merge_labels(self._session, source, into, **acting)

    @club_method
    def set_label(self, label: LabelName, **settings: Unpack[LabelSettings]) -> Receipt:
        """Say that under a `label` the `lowest_wins`, or the `highest_wins`.

        That holds for the scores that are entered from now on. The label may be a new one.
        """
        from ladder.club.labels.changes import set_label

        return set_label(self._session, label, **settings)
