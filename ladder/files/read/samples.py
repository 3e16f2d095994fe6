"""All that is known of a table of results before it is read: titles, profiles and options."""

import re
from copy import copy
from dataclasses import replace

from ladder.files.read import vocabulary
from ladder.files.read.grids import Grid
from ladder.files.read.header_rows import chosen_columns, name_for
from ladder.files.read.headers import english_key, field_of, result_keys
from ladder.files.read.layout import Proposal, ScoreConvention
from ladder.files.read.profiles import Column, Kind
from ladder.files.rows import ReadOptions
from ladder.files.sides import IsPlayer

_MOST_OF_A_KIND = 16
_NOT_SIDES = vocabulary.BYSTANDERS | {*vocabulary.LABEL_HEADERS, "surname", "last", "forename"}
_NOT_RESULTS = vocabulary.NOT_PLAYERS - {"rank", "won", "lost"}
_NOT_RESULTS |= {"id", "index", "seed", "price", "qty", "amount", "pitch", "odds"}
_NOT_RESULTS |= vocabulary.ENDINGS.keys() | vocabulary.RATED | vocabulary.UNRATED
_STATUSES = {word for word in vocabulary.PLAYED_STATUSES if word[4:]}
_DETAILS = {
    *vocabulary.COMMON_HEADERS,
    "neutral",
    "match",
    "round",
    "table",
    "draw",
    "ending",
    "colour",
}


class Sample:
    """A grid under some options, with the profile and the key of each of its columns."""

    def __init__(self, grid: Grid, options: ReadOptions, is_player: IsPlayer) -> None:
        self.grid, self.options, self.is_player = grid, options, is_player
        self.titles, self.columns = grid.header, grid.profiles
        self.convention: ScoreConvention = "high"
        fields = {
            self._plain_field(field, name): name
            for field, name in options.columns.items()
            if ":" not in field  # Those belong to further matches in the row.
        }
        self.chosen = chosen_columns(self.titles, replace(options, columns=fields))
        self.keys = result_keys(self.titles, self.chosen)

    def _plain_field(self, field: str, column: str) -> str:
        """Turn a field such as `low1` into `score1`, and note the convention that it names."""
        if column and field == "winner-first":
            self.convention = "winner first"
            return "score"
        if column and (parts := re.fullmatch(r"(low|running)(\d*|-from)", field)):
            self.convention = "low" if parts[1] == "low" else "running"
            return "points-from" if parts[2] == "-from" else f"score{parts[2]}"
        return field

    def without_inherited(self) -> "Sample":
        """Rule out the columns that nested JSON gives only to the players of a match."""
        own, width = copy(self), self.grid.sheet.own_width or len(self.keys)
        own.keys = [
            key if n < width or self.is_chosen(n) else "" for n, key in enumerate(self.keys)
        ]
        return own

    def is_chosen(self, column: int) -> bool:
        """Whether `--column` names this column."""
        return column in self.chosen.values()

    def is_ignored(self, column: int) -> bool:
        """Whether `--column` rules this column out, or gives its field to another."""
        key = self.keys[column]
        # "Game" may lose the numbering of matches to another column, and still label them.
        is_displaced = not key and english_key(self.titles[column]) not in ("", "game")
        return key.rstrip("0123456789") == "ignore" or is_displaced

    def free(self, *kinds: Kind) -> list[Column]:
        """Return the columns of these kinds that could be sides or results, going by titles."""
        columns = [
            column
            for column in self.columns
            if column.kind in kinds
            and not self.is_ignored(column.index)
            and (self.is_chosen(column.index) or not self._has_other_use(column))
        ]
        kept = sorted(columns, key=lambda column: len(column.values) < 3)[:_MOST_OF_A_KIND]
        return [column for column in columns if column in kept]

    def _has_other_use(self, column: Column) -> bool:
        field = field_of(self.keys[column.index])
        if column.values and column.values <= _STATUSES:
            return True
        if field or not vocabulary.SCORE_WORDS.isdisjoint(column.words):
            return field in _DETAILS
        # "W" is for wins, but "W1" may be anything.
        words = [word for word in column.words if word[2:] or word == "id"] or [
            "".join(column.words)
        ]
        return not (_NOT_SIDES if column.kind == "name" else _NOT_RESULTS).isdisjoint(words)

    def allows(self, proposal: Proposal) -> bool:
        """Whether a proposal agrees with `--column`."""
        has_scores = any(field.startswith(("score", "game", "low")) for field in proposal.columns)
        if has_scores and self.chosen.get("score", 0) is None:
            return False
        return not any(map(self.is_chosen, proposal.ignored)) and all(
            self.chosen[field] == column if field in self.chosen else not self.is_chosen(column)
            for field, column in proposal.columns.items()
            if column is not None
        )

    def values_for(self, proposal: Proposal) -> dict[str, str]:
        """Return what to add to `--column` to follow a proposal."""
        earlier = sum(field.startswith("ignore") for field in (*self.chosen, *proposal.columns))
        ignored = enumerate(dict.fromkeys(proposal.ignored), earlier + 1)
        columns = {**proposal.columns, **{f"ignore{n if n > 1 else ''}": c for n, c in ignored}}
        return {
            field: "" if column is None else name_for(column, self.titles)
            for field, column in columns.items()
        }

    def options_for(self, proposal: Proposal) -> ReadOptions:
        return replace(self.options, columns={**self.options.columns, **self.values_for(proposal)})
