"""A table without fixtures, in which every result that is entered counts."""

from collections.abc import Iterator
from dataclasses import dataclass

from ladder.formats.interface import TournamentFormat, Wording
from ladder.formats.scoring import SCORING_OPTIONS, Scoring


@dataclass(frozen=True)
class OpenTable(TournamentFormat):
    """Anyone may play anyone, in matches of any number of sides."""

    wording = Wording(
        "table", "Table", "A table without fixtures", "For game nights, races and past seasons"
    )
    options = ("place_points", "up", "down", *SCORING_OPTIONS)
    has_fixtures = False
    is_open_to_all = True

    scoring: Scoring
    up: int = 0
    down: int = 0

    def play_sentences(self, groups: int) -> Iterator[str]:
        yield "There are no fixtures. Every result that is entered in it counts."
