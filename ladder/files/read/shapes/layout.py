"""What was made of a row of headers."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple

from ladder.files.read.headers import Family
from ladder.files.read.hints import Choice, DoubtError

Shape = Literal[
    "two sides", "export", "row per player", "places", "several", "column per player", "cross-table"
]
Scoring = Literal["high", "low", "running", "winner first"]

GAMES = [f"game{number}" for number in range(1, 10)]
GAME_HEADERS = {
    f"game{n}": f"game{n} set{n} scoreset{n} scoregame{n} g{n} {n}set {n}{ending}set set{n}score"
    for n, ending in enumerate(("st", "nd", "rd", *["th"] * 6), 1)
}

_ROLES = {"home": ("home", "away"), "colour": ("White", "Black"), "ranked": ("winner", "loser")}
_TELLING = {"score", "score1", "game1", "game1_1", "result", "winner", "place", "share1", "share2"}


class Layout(NamedTuple):
    """A shape, and the column of each of its fields, such as `date`, `player1` or `score2`."""

    shape: Shape
    fields: dict[str, int]
    family: Family = "plain"
    marks: tuple[str, str] = ("1", "2")
    """The words that tell two sides apart, which a result may use to name the winner."""
    host: int = 0
    """Which side is at home, where the file says that one is."""
    doubt: DoubtError | None = None
    """Why nothing tells whose number comes first in "3-1"."""
    chosen: Collection[str] = ()
    """The fields that `--column` names or leaves out."""
    left_out: Collection[int] = ()
    """The columns that `--column` has ruled out."""
    forfeits: int | None = None
    """The column that `--column` gives for forfeits."""
    scoring: Scoring = "high"
    lowest_wins: bool = False
    """The league's setting. Unlike the scoring "low", it keeps the scores."""

    def label(self, field: str) -> str:
        """Name a field as the file's own words do."""
        if self.family != "plain" and field in ("player1", "player2"):
            return _ROLES[self.family][(field == "player2") != self.host]
        if found := re.fullmatch(r"(points|places|against)\d+", field):
            return "an opponent" if found[1] == "against" else f"a player's {found[1]}"
        field = re.sub(r"_(\d)", r" of side \1", re.sub(r"share\d", "result", field))
        return re.sub("third|fourth", "partner", field)

    def numbered(self, stem: str) -> list[str]:
        """Return the fields such as `place1` and `place2`, by their numbers."""
        found = [field for field in self.fields if re.fullmatch(rf"{stem}\d+", field)]
        return sorted(found, key=lambda field: int(field.removeprefix(stem)))

    def ignoring(self, column: str) -> Choice:
        """Return the choice which says that one more column changes nothing."""
        taken = sum(field.startswith("ignore") for field in self.chosen)
        return Choice({f"ignore{taken + 1 if taken else ''}": column})

    @property
    def has_results(self) -> bool:
        """Whether this is more than a list of fixtures."""
        if self.shape not in ("two sides", "row per player"):
            return True
        return self.family == "ranked" or not _TELLING.isdisjoint(self.fields)
