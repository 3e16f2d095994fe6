"""What is at stake between two ratings, and a sport's exact odds. Neither needs a database."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from itertools import starmap
from typing import Literal, NamedTuple, Unpack

from ladder.columns import Column, OnPage
from ladder.files.write.reports import Fraction, Rating
from ladder.messages import Message, Option, Words
from ladder.rating import limits
from ladder.rating.events import Start
from ladder.rating.lines import Line, side_rating
from ladder.rating.results import DRAW, LOSS, WIN, Result
from ladder.rating.rules import RuleOptions, Rules, apply_rule_options
from ladder.rating.systems import system_for
from ladder.rating.systems.interface import System
from ladder.scores.chances import SeriesScores, series_scores
from ladder.scores.formatter import totals_text
from ladder.scores.sports.catalogue import Sport, model_for
from ladder.scores.sports.interface import Scores, win_draw_loss
from ladder.scores.sports.rallies import Handicap
from ladder.text import number

_LEAST_LISTED = 0.0001
ResultName = Literal["win", "draw", "loss"]

_RESULTS: Mapping[ResultName, Result] = {"win": WIN, "draw": DRAW, "loss": LOSS}
_ANY_RATING = limits.Range(-10_000_000, 10_000_000)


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
    likely = [score for score, chance in scores.items() if chance >= _LEAST_LISTED]
    likely.sort(key=lambda score: -round(scores[score], 12))
    return {score: scores[score] for score in likely[:most]}


def score_rows(scores: Iterable[tuple[tuple[float, float], float]]) -> list[OddsRow]:
    """List scores and their chances, with a row for any chance that they leave over."""
    rows = [OddsRow(totals_text(score), chance) for score, chance in scores]
    rest = 1 - sum(row.chance for row in rows)
    return [*rows, OddsRow("other scores", rest)] if rest > 1e-9 else rows


class StakeRow(NamedTuple):
    """What one result would do, as the first side sees it."""

    result: ResultName
    expected: Fraction
    """The first side's expected score."""
    change_a: Rating
    change_b: Rating
    new_a: Rating
    new_b: Rating
    series: Fraction | None = None
    """The chance that the first side wins, draws or loses the series, if one was asked for."""
    chance: Fraction | None = None
    """The chance of this result, in a league where draws happen."""

    @staticmethod
    def columns(a: str, b: str) -> list[Column]:
        def side(name: str, short: str, change: str, new: str) -> Column:
            return Column(
                name if len(name) < 14 else short,
                lambda row: f"{getattr(row, change):+z.2f} → {getattr(row, new):z.2f}",
                "change",
                page=OnPage(name, change, places=1, style="long"),
            )

        results = {"win": f"{a} wins", "draw": "Draw", "loss": f"{b} wins"}
        return [
            Column("Result", lambda row: results[row.result], "name", page=OnPage("At stake")),
            Column("Chance", "chance", "chance", 1),
            side(a, "First", "change_a", "new_a"),
            side(b, "Second", "change_b", "new_b"),
        ]


class Scorelines(NamedTuple):
    """A match in the league's sport, at the inputs that agree with the expected score."""

    sport: Sport
    best_of: int | None
    to: int | None
    inputs: tuple[float, float]
    """What `odds` takes as `a` and `b`."""
    scores: list[OddsRow]
    handicap: Handicap | None

    def basis(self, a: str, b: str) -> str:
        """Say which inputs the chances of the scores were worked out from."""
        own, theirs = self.inputs
        if self.sport == "football":
            return f"The expected goals are {own:.2f} for {a} and {theirs:.2f} for {b}."
        if self.to:
            return f"In a best of {self.best_of} to {self.to}, {a} wins {own:.1%} of the rallies."
        if self.best_of:
            served = f"{a} wins {own:.1%} of points on serve, and {b} {theirs:.1%}"
            return f"In a best of {self.best_of}, {served}."
        return f"{a} scores {own:.1%} of the kicks, and {b} {theirs:.1%}."

    def fair_start(self, a: str, b: str) -> str | None:
        """Say which handicap to play with, in a sport that has them."""
        if not self.handicap:
            return None
        side, points, chance = self.handicap
        if not points:
            return "No handicap would make this match more even."
        weaker, favourite = (b, a) if side else (a, b)
        return Message(
            f"The fairest handicap gives {weaker} a start of {points} in each game, which leaves "
            f"{favourite} a chance of {chance:.1%}. A handicap match should move no rating.",
            Words("Record it with {}.", Option("weight", 0)),
        )


class Stakes(NamedTuple):
    """The rows for a win, a draw and a loss, and the chance of each score of a series."""

    rows: list[StakeRow]
    ratings: tuple[float, float]
    series: SeriesScores
    notices: list[str]
    scorelines: Scorelines | None = None
    best_of: int | None = None
    """The most games in the series, if one was asked for."""

    @property
    def expected(self) -> float:
        return self.rows[0].expected

    @property
    def odds(self) -> str:
        """The favourite's odds, as in "1.78 to 1"."""
        low, high = sorted((self.expected, 1 - self.expected))
        if low * 1e6 < high:
            return "over 1,000,000 to 1"
        return f"{high / low:,.2f}".rstrip("0").rstrip(".") + " to 1"

    @property
    def series_rows(self) -> list[OddsRow]:
        """The scores of the series to list. In a racket sport, the scorelines are those scores."""
        if not self.series or (self.scorelines and self.scorelines.best_of):
            return []
        return score_rows((score, p) for score, p in self.series.items() if p >= _LEAST_LISTED)

    def series_summary(self, a: str, b: str) -> str:
        """Say how likely each side is to win the series."""
        win, draw, loss = self.rows
        draws = ", with half a point each for a draw" if draw.chance else " without draws"
        summary = f"In a best of {self.best_of}{draws}, {a} wins {win.series:.2%} of the time"
        if draw.series:
            return (
                f"{summary} and {b} {loss.series:.2%}. It ends level {draw.series:.2%} of the time."
            )
        return f"{summary}."


def calc(
    rating_a: float, rating_b: float, *, best_of: int | None = None, **options: Unpack[RuleOptions]
) -> Stakes:
    """Work out a match, or a series of `best_of` games, between `rating_a` and `rating_b`."""
    rules = apply_rule_options(options, Rules())
    ratings = [float(_ANY_RATING.check("A rating", rating)) for rating in (rating_a, rating_b)]
    starts = [Start(rating, games=int(limits.GAMES.high)) for rating in ratings]
    first, second = ([system_for(rules).newcomer(start)] for start in starts)
    stakes = match_stakes(rules, first, second, 0 if rules.home_advantage else None)
    stakes = with_series(stakes, best_of)
    if rules.home_advantage:
        venue = "have White" if options.get("preset") == "chess" else "be at home"
        stakes.notices.append(f"The first side is taken to {venue}.")
    if first[0].deviation:
        notice = "Both sides are taken to have a deviation of {}."
        remedy = Words("For settled ratings, give a lower {}.", Option("deviation"))
        stakes.notices.append(Message(notice.format(number(rules.deviation)), remedy))
    elif rules.k_until:
        stakes.notices.append("Both sides are taken to be past the newcomers' K.")
    return stakes


def match_stakes(
    rules: Rules, first: Sequence[Line], second: Sequence[Line], home: int | None, weight: float = 1
) -> Stakes:
    """Work out a match between two sides. A team's change is the mean of its players' changes."""
    system, rating_a, rating_b = system_for(rules), side_rating(first), side_rating(second)
    expected = system.expected(first, second, home)
    rows = []
    for name, result in _RESULTS.items():
        new_a, new_b = _ratings_after(
            system, first, second, result._replace(home=home, weight=weight)
        )
        changes = new_a - rating_a, new_b - rating_b
        rows.append(StakeRow(name, expected, *changes, new_a, new_b))
    notices = []
    if rules.in_use().margin != "none":
        notices.append("These changes are for a result without a score. A margin would alter them.")
    return Stakes(rows, (rating_a, rating_b), {}, notices)


def with_series(stakes: Stakes, best_of: int | None) -> Stakes:
    """Add any series of `best_of` games, in which each game has the chances of the one match."""
    if best_of is None:
        return stakes
    draw = stakes.rows[1].chance or 0.0
    scores = series_scores(max(0.0, stakes.expected - draw / 2), best_of, draw)
    return with_series_scores(stakes, best_of, scores)


def with_series_scores(stakes: Stakes, best_of: int, scores: SeriesScores) -> Stakes:
    """Add a series that has these scores, and the chances that it is won, drawn and lost."""
    chances = zip(stakes.rows, win_draw_loss(scores.items()), strict=True)
    rows = [row._replace(series=chance) for row, chance in chances]
    return stakes._replace(rows=rows, series=scores, best_of=best_of)


def _ratings_after(
    system: System, first: Sequence[Line], second: Sequence[Line], result: Result
) -> list[float]:
    lines = dict(enumerate(map(copy, [*first, *second])))
    sides = tuple(range(len(first))), tuple(range(len(first), len(lines)))
    system.update(sides, result, lines)
    return [side_rating([lines[player] for player in side]) for side in sides]
