"""A table's layout, which is its shape and the column of each field, and proposals for one."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ladder.files.read.vocabulary import Family

Shape = Literal[
    "two sides",
    "export",
    "row per player",
    "column per place",
    "numbered players",
    "column per player",
    "cross-table",
    "wall chart",
    "player list",
]
ScoreConvention = Literal["high", "low", "running", "winner first"]
"""The highest score wins, the lowest wins, the scores are running totals, or "3-1" always has the
winner's number first."""

_LABELS = {"home": ("home", "away"), "colour": ("White", "Black"), "ranked": ("winner", "loser")}
_NUMBERED_LABELS = {
    "points": "a player's points",
    "places": "a player's places",
    "against": "an opponent",
    "round": "a round",
}
_FIELDS_IN_WORDS = {
    r"^player(\d)": r"side \1",
    r"^(?:partner|third|fourth)(\d)": r"a partner on side \1",
    r"^(score|rating|pens)(\d)": r"\1 of side \2",
    r"^(game|place)(\d)": r"\1 \2",
    r"_(\d)": r" of side \1",
    r"share\d": "result",
}
_RESULT_FIELD = re.compile(r"score\d*|game\d.*|result|winner|place|share\d")


@dataclass
class Layout:
    """What a header row says about the rows below it."""

    shape: Shape
    fields: dict[str, int]
    """The column of each field, such as `date`, `player1` or `score2`."""
    family: Family = "plain"
    side_words: tuple[str, str] = ("1", "2")
    """The words that tell two sides apart, which a result may use to name the winner."""
    own_words: tuple[str, str] | None = None
    """Likewise the club's own words for them, such as "yellow" and "green"."""
    home_side: int = 0
    """Which side is at home, if the file says that one is."""
    is_score_order_open: bool = False
    """Whether the headers leave open whose number comes first in a score."""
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
        if (stem := field.rstrip("0123456789")) != field and stem in _NUMBERED_LABELS:
            return _NUMBERED_LABELS[stem]
        for pattern, words in _FIELDS_IN_WORDS.items():
            field = re.sub(pattern, words, field)
        return field

    def numbered_fields(self, stem: str) -> list[str]:
        """Return the fields such as `place1` and `place2`, in the order of their numbers."""
        fields = [field for field in self.fields if re.fullmatch(rf"{stem}\d+", field)]
        return sorted(fields, key=lambda field: int(field.removeprefix(stem)))

    @property
    def result_columns(self) -> list[int]:
        return [n for field, n in self.fields.items() if _RESULT_FIELD.fullmatch(field)]

    @property
    def has_results(self) -> bool:
        """Whether the table is more than a list of fixtures."""
        if self.shape not in ("two sides", "row per player"):
            return True
        return self.family == "ranked" or bool(self.result_columns)

    @property
    def is_player_and_opponent(self) -> bool:
        """Whether each row is written from one side's view, with a column such as "Opponent"."""
        return self.side_words[1].startswith("opp")


class Proposal(NamedTuple):
    """A way to read a table, as the values for `--column` that would give it."""

    columns: Mapping[str, int | None]
    """For each field, its column, or None to leave the field out."""
    doubts: int = 0
    """What speaks against it, beside what the gate finds. With none it is taken unasked."""
    ignored: tuple[int, ...] = ()
    is_plain: bool = False
    """Whether its titles or its results could hardly be anything else, so names need not recur."""
    is_obeyed: bool = False
    """Whether its titles are laid out as the manual says. Then its names are not judged."""

    def then(self, other: "Proposal") -> "Proposal":
        """Return both together. Where they give one column two uses, the other's stands."""
        taken = {*other.columns.values(), *other.ignored} - {None}
        kept = {field: column for field, column in self.columns.items() if column not in taken}
        return Proposal(
            {**kept, **other.columns},
            self.doubts + other.doubts,
            self.ignored + other.ignored,
            self.is_plain or other.is_plain,
            self.is_obeyed or other.is_obeyed,
        )


def ignoring(column: int, doubts: int = 0) -> Proposal:
    """Propose that a column changes nothing."""
    return Proposal({}, doubts, (column,))


class OpenQuestionError(Exception):
    """A table has more than one possible meaning, and each of `proposals` would settle which."""

    def __init__(
        self, cause: str, proposals: Iterable[Proposal] = (), by_cells: bool = False
    ) -> None:
        """`by_cells` adds the readings that the cells propose."""
        self.cause, self.proposals, self.by_cells = cause, list(proposals), by_cells
