"""The exact chances in a match of some sport. This needs no database."""

from collections.abc import Iterable
from itertools import starmap
from typing import NamedTuple

from ladder.columns import Column
from ladder.files.write.reports import Fraction
from ladder.scores.formatter import totals_text
from ladder.scores.sports.catalogue import model_for
from ladder.scores.sports.interface import Scores

LEAST_LISTED = 0.0001


class OddsRow(NamedTuple):
    """A result, a score or a part of a match, as the first side sees it."""

    outcome: str
    chance: Fraction

    @staticmethod
    def columns(heading: str = "Outcome", places: int = 2) -> list[Column]:
        return [Column(heading, "outcome", "name"), Column("Chance", "chance", "chance", places)]


def odds(
    sport: str, a: float, b: float, *, best_of: int | None = None, to: int | None = None
) -> list[OddsRow]:
    """Give the exact chances of a win, a draw, a loss and each score in a `sport`."""
    model = model_for(sport, best_of, to)
    own, theirs = (
        float(model.allowed.check(f"{side}'s {model.measure}", value))
        for side, value in (("A", a), ("B", b))
    )
    chances = model.odds((own, theirs))
    results = {"win": chances.win, "draw": chances.draw, "loss": chances.loss}
    scores = score_rows((chances.scores if model.best_of else likeliest(chances.scores)).items())
    return [*starmap(OddsRow, results.items()), *scores, *starmap(OddsRow, chances.parts.items())]


def likeliest(scores: Scores, most: int | None = None) -> Scores:
    """Return the scores that are worth listing, the likeliest first."""
    likely = [score for score, chance in scores.items() if chance >= LEAST_LISTED]
    likely.sort(key=lambda score: -round(scores[score], 12))
    return {score: scores[score] for score in likely[:most]}


def score_rows(scores: Iterable[tuple[tuple[float, float], float]]) -> list[OddsRow]:
    """List scores and their chances, with a row for any chance that they leave over."""
    rows = [OddsRow(totals_text(score), chance) for score, chance in scores]
    rest = 1 - sum(row.chance for row in rows)
    return [*rows, OddsRow("other scores", rest)] if rest > 1e-9 else rows
