"""How a tournament scores its results: the points for each, and the tie-breaks."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ladder.formats.points import PointsScheme
from ladder.rating.results import Result
from ladder.scores.games import complete_games, games_in
from ladder.text import counted, listed, number

TieBreak = Literal[
    "head-to-head",
    "difference",
    "for",
    "wins",
    "buchholz",
    "buchholz-cut-1",
    "median-buchholz",
    "sonneborn-berger",
    "progressive",
    "average-rating",
    "blacks",
    "koya",
]
TIEBREAK_WORDS: dict[TieBreak, str] = {
    "head-to-head": "head-to-head",
    "difference": "difference",
    "for": "total scored",
    "wins": "wins",
    "buchholz": "Buchholz",
    "buchholz-cut-1": "Buchholz Cut-1",
    "median-buchholz": "median Buchholz",
    "sonneborn-berger": "Sonneborn-Berger",
    "progressive": "progressive score",
    "average-rating": "opponents' average rating",
    "blacks": "games with Black",
    "koya": "Koya",
}
ScoresAre = Literal["games", "points"]
SCORING_OPTIONS = (
    *("win_points", "draw_points", "loss_points", "game_points", "scores_are", "best_of"),
    *("walkover_points", "score_points", "tiebreaks"),
)
"""The options of every format that has a table of points."""


class Scoring(NamedTuple):
    """The points for a result, and the tie-breaks between those who are level."""

    win_points: float
    draw_points: float
    loss_points: float = 0
    game_points: float = 0
    best_of: int = 5
    walkover_points: float | None = None
    bye_points: float | None = None
    score_points: tuple[tuple[float, float, float, float], ...] = ()
    """A score, higher first, and the points of its two sides."""
    place_points: tuple[float, ...] = ()
    tiebreaks: tuple[TieBreak, ...] = ("difference", "for")
    lowest_wins: bool = False
    scores_are: ScoresAre | Literal["guessed"] = "games"
    """What a lone pair of numbers counts. Results from before format 0014 were guessed at."""
    rubbers: int | None = None
    """Between squads, how many a card has, or 0 for any. Its score is then the games won."""
    earns_scores: bool = False
    """Whether a side's points are simply its score."""
    total: int | None = None
    """What the scores of a match must add up to."""

    @property
    def for_a_win(self) -> float:
        """The points for a win in straight games."""
        scores = (self.best_of // 2 + 1 if self.rubbers is None else self.rubbers, 0)
        result = Result((1, 2), scores[::-1] if self.lowest_wins else scores)
        return self._replace(scores_are="games").points(result)[0]

    @property
    def for_a_walkover(self) -> float:
        return self.for_a_win if self.walkover_points is None else self.walkover_points

    @property
    def for_a_bye(self) -> float:
        return self.for_a_win if self.bye_points is None else self.bye_points

    def points(self, result: Result) -> list[float]:
        """Return the points of each side."""
        sides = range(len(result.places))
        if self.earns_scores:
            return list(result.scores or (0 for _ in sides))
        if result.ending == "w/o":
            return [self.for_a_walkover if place == 1 else 0 for place in result.places]
        if self.place_points:
            return [self._for_place(result, side) for side in sides]
        if by_score := self._for_score(result):
            return by_score
        earned = {"W": self.win_points, "D": self.draw_points, "L": self.loss_points}
        games = self._games(result)
        return [earned[result.outcome(side)] + self.game_points * games[side] for side in sides]

    def _for_place(self, result: Result, side: int) -> float:
        place = result.places[side]
        tied = result.places.count(place)
        shared = sum(self.place_points[place - 1 : place - 1 + tied]) / tied
        return shared if result.finished(side) else 0

    def _for_score(self, result: Result) -> list[float] | None:
        if not result.scores or len(result.scores) != 2 or result.ending or result.has_dnf:
            return None
        for *score, first, second in self.score_points:
            if list(result.scores) in (score, score[::-1]):
                return [first, second] if list(result.scores) == score else [second, first]
        return None

    def _games(self, result: Result) -> tuple[float, ...]:
        """Return the games that each side won. A score that is not in games is one game."""
        scores = result.scores
        if not scores or len(scores) != 2:
            return (0,) * len(result.places)
        is_in_games = self._is_in_games(scores, result)
        if result.ending == "ret" and not result.lowest_won:
            one_game = [] if is_in_games else [((scores[0], scores[1]), False)]
            if games := games_in(result.detail, bracketed=False) or one_game:
                return complete_games(games)
        if is_in_games and not (result.lowest_won or result.has_dnf):
            return scores
        return result.outcome(0) == "W", result.outcome(1) == "W"

    def _is_in_games(self, scores: tuple[float, ...], result: Result) -> bool:
        if self.rubbers is not None:
            return True
        is_whole = all(score >= 0 and not score % 1 for score in scores)
        fits = min(scores) >= 0 and sum(scores) <= self.best_of
        if self.scores_are == "guessed":
            fits = fits and is_whole and max(scores) <= self.best_of // 2 + 1
        is_game_by_game = is_whole and (result.detail or "").count("-") >= sum(scores)
        return is_game_by_game or (fits and self.scores_are != "points")

    def has_too_many_games(self, result: Result) -> bool:
        """Whether games earn points, and a score that is to be in games does not fit `best_of`."""
        scores = result.scores or ()
        if len(scores) != 2 or result.lowest_won or result.has_dnf or result.ending == "w/o":
            return False
        goes_by_games = self.game_points and not (self.place_points or self._for_score(result))
        is_said = self.scores_are == "games" and not self._is_in_games(scores, result)
        return bool(goes_by_games and is_said)

    def lacks_its_points(self, result: Result) -> bool:
        """Whether scores are the points, and a result has none, or misses the total."""
        if not (self.earns_scores and result.scores):
            return self.earns_scores
        is_short = bool(self.total and sum(result.scores) != self.total and not result.ending)
        return is_short or min(result.scores) < 0

    def settings(self) -> dict[str, object]:
        """Return these rules in the form that `competition set` takes."""
        return self._asdict() | {
            "score_points": ["{}-{}={}-{}".format(*map(number, row)) for row in self.score_points],
            "place_points": ",".join(map(number, self.place_points)),
            "tiebreaks": ",".join(self.tiebreaks),
        }

    def describe_result(self, result: Result, names: Sequence[str]) -> str:
        """Say what points a result earns the sides of these names."""
        points = self.points(result)
        first, *rest = result.finishing_order
        shares = [f"{names[first]} gets {counted(points[first], 'point')}"]
        shares += [f"{names[side]} {number(points[side])}" for side in rest]
        earned = listed(shares, most=6)
        if (self.game_points or self.score_points) and not (result.scores or result.ending):
            return f"{earned}, with none for games, as it has no score."
        return f"{earned}."

    def points_sentences(self) -> Iterator[str]:
        """Say what earns points."""
        if self.place_points:
            yield f"Places earn {listed(map(number, self.place_points))}, which tied sides share."
            return
        if self.score_points:
            scores = (
                f"{number(high)}-{number(low)} earns {number(first)} and {number(second)}"
                for high, low, first, second in self.score_points
            )
            yield f"A score of {'; '.join(scores)}."
        game = "game" if self.rubbers is None else "rubber"
        games = f", and each {game} won {number(self.game_points)} more" if self.game_points else ""
        yield (
            f"{'Otherwise a' if self.score_points else 'A'} win earns "
            f"{counted(self.win_points, 'point')}, a draw {number(self.draw_points)} and a loss "
            f"{number(self.loss_points)}{games}."
        )
        if self.game_points and self.rubbers is None:
            yield f"A match is the best of {counted(self.best_of, 'game')}."
            is_one_game = self.scores_are == "points"
            yield (
                "A score such as 11-7 is one game." if is_one_game else "A score is the games won."
            )
        yield f"A walkover earns the winner {number(self.for_a_walkover)}, and the loser nothing."

    def tiebreak_sentence(self) -> str:
        """Say what separates those who are level on points."""
        if not self.tiebreaks:
            return "Those level on points share a rank."
        tiebreaks = ", then ".join(TIEBREAK_WORDS[tiebreak] for tiebreak in self.tiebreaks)
        return f"Those level on points are parted by {tiebreaks}."


class LeagueDefaults(NamedTuple):
    """The settings that a tournament takes from its league, until it closes."""

    scheme: PointsScheme
    is_chess: bool = False
    lowest_wins: bool = False

    def scoring_options(self) -> dict[str, object]:
        """Return the options that a tournament has unless its format or its organiser sets them."""
        options = self.scheme._asdict() | {"lowest_wins": self.lowest_wins}
        return options | {"tiebreaks": ("sonneborn-berger", "wins")} if self.is_chess else options
