"""A tournament's rules, and the points that they give for a result."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Literal, NamedTuple

from ladder.formats.facts import Kind
from ladder.formats.points import Scheme
from ladder.rating.results import Result
from ladder.scores.games import complete_games, games_in

TieBreak = Literal["head-to-head", "difference", "for", "wins", "buchholz", "sonneborn-berger"]
Pair = tuple[float, float]


class TournamentRules(NamedTuple):
    """The rules in force. Each kind of tournament uses some of them."""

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
    group_size: int = 5
    groups: int = 1
    meetings: int = 1
    every: int | None = None
    ends: date | None = None
    up: int = 0
    down: int = 0
    third_place: bool = False
    rounds: int | None = None

    @property
    def for_a_win(self) -> float:
        """The points for a win in straight games."""
        scores = (self.best_of // 2 + 1, 0)
        return self.points(Result((1, 2), scores[::-1] if self.lowest_wins else scores))[0]

    @property
    def for_a_walkover(self) -> float:
        return self.for_a_win if self.walkover_points is None else self.walkover_points

    @property
    def for_a_bye(self) -> float:
        return self.for_a_win if self.bye_points is None else self.bye_points

    def points(self, result: Result) -> list[float]:
        """Return the points of each side."""
        sides = range(len(result.places))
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
        """Return the games that each side won. A score that cannot be games is that of one."""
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
        is_whole = all(each >= 0 and not each % 1 for each in scores)
        fits = max(scores) <= self.best_of // 2 + 1 and sum(scores) <= self.best_of
        is_game_by_game = (result.detail or "").count("-") >= sum(scores)
        return is_whole and (fits or is_game_by_game)

    def takes_as_one_game(self, result: Result) -> bool:
        """Whether games earn points, and this score does not fit `best_of`."""
        scores = result.scores or ()
        if len(scores) != 2 or result.lowest_won or self.place_points or self._for_score(result):
            return False
        return bool(self.game_points) and not self._is_in_games(scores, result)


class LeagueWays(NamedTuple):
    """What a tournament takes from its league, until it closes."""

    scheme: Scheme
    is_chess: bool = False
    lowest_wins: bool = False


def rules_for(kind: Kind, options: Mapping[str, Any], league: LeagueWays) -> TournamentRules:
    """Return the rules that stored options give, with the kind's defaults for the rest."""
    values: dict[str, Any] = {**league.scheme._asdict(), "lowest_wins": league.lowest_wins}
    if kind == "boxes":
        values |= {"win_points": 2, "draw_points": 1, "loss_points": 1, "game_points": 1}
        values["tiebreaks"] = ["head-to-head", "wins", "difference"]
    elif league.is_chess and kind == "swiss":
        values["tiebreaks"] = ["buchholz", "sonneborn-berger"]
    elif league.is_chess:
        values["tiebreaks"] = ["sonneborn-berger", "wins"]
    if kind == "boxes" or options.get("groups", 1) > 1:
        values |= {"up": 2, "down": 2}
    values = {name: _frozen(value) for name, value in {**values, **options}.items()}
    ends = values.pop("ends", None)
    return TournamentRules(**values, ends=ends and date.fromisoformat(ends))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
