"""All that an import will write."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ladder.club.competitions.assignment import CompetitionChoice
from ladder.club.imports.assignment import Placement
from ladder.club.imports.request import Difference
from ladder.club.imports.rows import Row
from ladder.club.imports.sheets import Sheet
from ladder.club.matches.queries import StoredMatch
from ladder.store.models import Gone
from ladder.text import counted


class Edit(NamedTuple):
    """A match, the row that it is to follow, and the version of that row which it has."""

    stored: StoredMatch
    row: Row
    old: Row | None


class Link(NamedTuple):
    """A new row that is someone else's match, and where it says that the match counts."""

    stored: StoredMatch
    row: Row
    choice: CompetitionChoice
    is_same: bool
    """Whether the rule says so. If not, the organiser must."""
    agrees: bool


@dataclass
class Plan:
    sheets: Sequence[Sheet] = ()
    is_rolling: bool = False
    new: list[Row] = field(default_factory=list)
    placements: dict[Row, Placement] = field(default_factory=dict)
    known: int = 0
    edits: list[Edit] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    voids: list[StoredMatch] = field(default_factory=list)
    returned: list[StoredMatch] = field(default_factory=list)
    """Matches that were voided with their rows, which are back."""
    moved: list[Row] = field(default_factory=list)
    """Rows whose matches are out of the sheet's order."""
    rows: dict[int, Row] = field(default_factory=dict)
    """What to remember of matches that are on file, where that has changed."""
    labels: dict[int, tuple[str | None, str | None]] = field(default_factory=dict)
    """By match, the label that the sheet last gave it and the one that it gives now."""
    replaced_players: set[int] = field(default_factory=set)
    """Those whom the sheet named before, and no longer names."""
    followed: list[Difference] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def written_rows(self) -> list[Row]:
        return self.new + [edit.row for edit in self.edits] if self.edits else self.new

    def remember(self, row: Row, match: int) -> None:
        row.match, self.rows[match] = match, row

    def relabel(self, row: Row, match: int, was: str | None) -> None:
        """Note a row's label, if that is not the one which the sheet last gave its match."""
        if row.label != was:
            self.labels[match] = was, row.label
            self.remember(row, match)

    def forget(self, olds: Collection[Row], gone: Gone) -> None:
        """Remember that these rows are no longer in the sheet."""
        self.rows |= {old.match: replace(old, gone=gone) for old in olds}

    def leave_out(self, lines: Collection[int]) -> None:
        """Drop bad rows from the plan. What is remembered of them stays as it was."""
        if lines:
            self.new = [row for row in self.new if row.line not in lines]
            self.edits = [edit for edit in self.edits if edit.row.line not in lines]
            self.links = [link for link in self.links if link.row.line not in lines]
            self.followed = [change for change in self.followed if change.line not in lines]
            self.rows = {match: row for match, row in self.rows.items() if row.line not in lines}
            self.labels = {match: own for match, own in self.labels.items() if match in self.rows}

    def summary(self, label: str) -> str:
        days = {row.played_on for row in self.new}
        span = f" ({' to '.join(map(str, sorted({min(days), max(days)})))})" if days else ""
        parts = [f"Imported {counted(len(self.new), 'match')} from {label}{span}."]
        done = {
            "Edited": len(self.edits),
            "Voided": len(self.voids),
            "Restored": len(self.returned),
        }
        parts += [f"{verb} {counted(count, 'match')}." for verb, count in done.items() if count]
        parts += [f"Put {counted(len(self.moved), 'match')} in the sheet's order."] * bool(
            self.moved
        )
        if confirmed := sum(link.agrees and link.stored.status != "counted" for link in self.links):
            parts.append(f"Confirmed {counted(confirmed, 'result')} that players had entered.")
        if known := self.known - confirmed:
            parts.append(f"{known:,} {'was' if known == 1 else 'were'} already on file.")
        return " ".join(parts)
