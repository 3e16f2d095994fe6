"""What is at stake between two ratings. This needs no database."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple, Unpack

from ladder.club.forecasts.odds import OddsRow
from ladder.columns import Column, OnPage
from ladder.files.write.reports import Fraction, Rating
from ladder.messages import Message, Option, Words
from ladder.rating import limits
from ladder.rating.events import Start
from ladder.rating.lines import Line, side_rating
from ladder.rating.results import DRAW, LOSS, WIN, Result
from ladder.rating.rules import RuleOptions, Rules, applied
from ladder.rating.systems import system_for
from ladder.rating.systems.interface import System
from ladder.scores.series import series_scores
from ladder.scores.sports.rallies import Handicap
from ladder.text import number

_ANY_RATING = limits.Range(-10_000_000, 10_000_000)


class StakeRow(NamedTuple):
    """What one result would do, as the first side sees it."""

    result: str
    expected: Fraction
    """The first side's expected score."""
    change_a: Rating
    change_b: Rating
    new_a: Rating
    new_b: Rating
    series: Fraction | None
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

    sport: str
    best_of: int | None
    to: int | None
    inputs: tuple[float, float]
    """What `odds` takes as `a` and `b`."""
    scores: list[OddsRow]
    handicap: Handicap | None

    def basis(self, a: str, b: str) -> str:
        """Say what the scores rest on."""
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
    series: dict[tuple[int, int], float]
    notices: list[str]
    scorelines: Scorelines | None = None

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


def calc(
    rating_a: float, rating_b: float, *, best_of: int | None = None, **options: Unpack[RuleOptions]
) -> Stakes:
    """Work out a match, or a series of `best_of` games, between `rating_a` and `rating_b`.

    Both players are established, and the first is at home if that counts.
    """
    rules = applied(options, Rules())
    ratings = [float(_ANY_RATING.check("A rating", each)) for each in (rating_a, rating_b)]
    starts = [Start(rating, games=int(limits.GAMES.high)) for rating in ratings]
    first, second = ([system_for(rules).newcomer(start)] for start in starts)
    found = stakes(rules, first, second, 0 if rules.home_advantage else None, best_of)
    if rules.home_advantage:
        venue = "have White" if options.get("preset") == "chess" else "be at home"
        found.notices.append(f"The first side is taken to {venue}.")
    if first[0].deviation:
        said = "Both sides are taken to have a deviation of {}."
        remedy = Words("For settled ratings, give a lower {}.", Option("deviation"))
        found.notices.append(Message(said.format(number(rules.deviation)), remedy))
    elif rules.k_until:
        found.notices.append("Both sides are taken to be past the newcomers' K.")
    return found


def stakes(
    rules: Rules,
    first: Sequence[Line],
    second: Sequence[Line],
    home: int | None,
    best_of: int | None,
) -> Stakes:
    """Work out a match between two sides. A team's change is the mean of its players' changes."""
    system, rating_a, rating_b = system_for(rules), side_rating(first), side_rating(second)
    expected = system.expected(first, second, home)
    series = {} if best_of is None else series_scores(expected, best_of)
    rows = []
    for name, result, sign in (("win", WIN, 1), ("draw", DRAW, 0), ("loss", LOSS, -1)):
        new_a, new_b = _ratings_after(system, first, second, result._replace(home=home))
        chance = sum(p for (won, lost), p in series.items() if (won > lost) - (won < lost) == sign)
        changes = new_a - rating_a, new_b - rating_b
        rows.append(
            StakeRow(name, expected, *changes, new_a, new_b, float(chance) if series else None)
        )
    notices = []
    if rules.in_use().margin != "none":
        notices.append("These changes are for a result without a score. A margin would alter them.")
    return Stakes(rows, (rating_a, rating_b), series, notices)


def _ratings_after(
    system: System, first: Sequence[Line], second: Sequence[Line], result: Result
) -> list[float]:
    lines = dict(enumerate(map(copy, [*first, *second])))
    sides = tuple(range(len(first))), tuple(range(len(first), len(lines)))
    system.update(sides, result, lines)
    return [side_rating([lines[player] for player in side]) for side in sides]
