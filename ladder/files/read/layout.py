"""A table's layout: its shape, and which column holds which field."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from ladder.files.read.suggestions import AmbiguousFileError, Suggestion
from ladder.files.read.vocabulary import Family

Shape = Literal[
    "two sides",
    "export",
    "row per player",
    "column per place",
    "numbered players",
    "column per player",
    "cross-table",
    "player list",
]
ScoreConvention = Literal["high", "low", "running", "winner first"]
"""The highest score wins, the lowest wins, the scores are running totals, or "3-1" always has the
winner's number first."""

_LABELS = {"home": ("home", "away"), "colour": ("White", "Black"), "ranked": ("winner", "loser")}
_RESULTS = {"score", "score1", "game1", "game1_1", "result", "winner", "place", "share1", "share2"}


@dataclass
class Layout:
    """What a header row says about the rows below it."""

    shape: Shape
    fields: dict[str, int]
    """The column of each field, such as `date`, `player1` or `score2`."""
    family: Family = "plain"
    side_words: tuple[str, str] = ("1", "2")
    """The words that tell two sides apart, which a result may use to name the winner."""
    home_side: int = 0
    """Which side is at home, if the file says that one is."""
    score_order_error: AmbiguousFileError | None = None
    """What to raise on meeting a score, if the headers leave open whose number comes first."""
    chosen_fields: Collection[str] = ()
    """The fields that `--column` names or leaves out."""
    ignored_columns: Collection[int] = ()
    """The columns that `--column` has ruled out."""
    forfeit_column: int | None = None
    """The column that `--column` gives for forfeits."""
    convention: ScoreConvention = "high"
    lowest_wins: bool = False
    """The league's setting. Unlike the convention "low", it keeps the scores."""

    def label(self, field: str) -> str:
        """Name a field in a notice, in the file's own terms."""
        if self.shape == "player list":
            return field.replace("_", " ")
        if self.family != "plain" and field in ("player1", "player2"):
            return _LABELS[self.family][(field == "player2") != self.home_side]
        if numbered := re.fullmatch(r"(points|places|against)\d+", field):
            return "an opponent" if numbered[1] == "against" else f"a player's {numbered[1]}"
        field = re.sub(r"_(\d)", r" of side \1", re.sub(r"share\d", "result", field))
        return re.sub("third|fourth", "partner", field)

    def numbered_fields(self, stem: str) -> list[str]:
        """Return the fields such as `place1` and `place2`, in the order of their numbers."""
        fields = [field for field in self.fields if re.fullmatch(rf"{stem}\d+", field)]
        return sorted(fields, key=lambda field: int(field.removeprefix(stem)))

    def suggest_ignoring(self, column: int) -> Suggestion:
        """Return the suggestion to ignore one more column."""
        earlier = sum(field.startswith("ignore") for field in self.chosen_fields)
        return Suggestion({f"ignore{earlier + 1 if earlier else ''}": column})

    @property
    def has_results(self) -> bool:
        """Whether the table is more than a list of fixtures."""
        if self.shape not in ("two sides", "row per player"):
            return True
        return self.family == "ranked" or not _RESULTS.isdisjoint(self.fields)

    @property
    def is_player_and_opponent(self) -> bool:
        """Whether each row is written from one side's view, with a column such as "Opponent"."""
        return self.side_words[1].startswith("opp")
