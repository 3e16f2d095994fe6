"""A league's points table: points, then difference, then goals for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ladder.rating.events import Match
from ladder.rating.results import Result

# Rounding keeps 0.1 + 0.2 level with 0.3.
DECIMALS = 9


class PointsScheme(NamedTuple):
    """The points for a win and for a draw."""

    win_points: float
    draw_points: float


@dataclass
class PointsLine:
    """A player's line. `points` includes `adjustment`, and there is no rank without a match."""

    rank: int | None = None
    games: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    goals_for: float = 0.0
    goals_against: float = 0.0
    """With several opponents, the best of their scores."""
    difference: float = 0.0
    points: float = 0.0
    adjustment: float = 0.0
    unfinished: int = 0


def rank_by_points(
    matches: Iterable[Match],
    scheme: PointsScheme,
    players: Iterable[int],
    adjustments: Mapping[int, float] | None = None,
    lowest_wins: bool = False,
    counted: Mapping[int, PointsLine] | None = None,
) -> dict[int, PointsLine]:
    """Return the lines of these players, best first. Those who are level keep their order.

    A match against someone who is not among them counts all the same. `counted` has the
    totals of further matches.
    """
    totals = defaultdict(PointsLine, counted or {})
    _add(totals, matches, lowest_wins)
    lines = {player: totals[player] for player in players}
    for player, line in lines.items():
        given = float((adjustments or {}).get(player, 0))
        earned = line.wins * scheme.win_points + line.draws * scheme.draw_points
        line.points, line.adjustment = round(earned + given, DECIMALS), round(given, DECIMALS)
        line.difference = round(line.goals_for - line.goals_against, DECIMALS)
        line.goals_for = round(line.goals_for, DECIMALS)
        line.goals_against = round(line.goals_against, DECIMALS)
    keys = {player: _sort_key(line, lowest_wins) for player, line in lines.items()}
    table = {player: lines[player] for player in sorted(lines, key=keys.__getitem__)}
    for line, rank in zip(table.values(), ranks(map(keys.__getitem__, table)), strict=True):
        line.rank = rank if line.games else None
    return table


def has_played_enough(played: int, most: int) -> bool:
    """Whether someone gets a rank in a table of averages: they need half the `most` played."""
    return 2 * played >= most


def ranks(ordered: Iterable[object]) -> Iterator[int]:
    """Yield the rank of each value of a sorted series. Equal values share one: 1, 1, 3."""
    rank, previous = 0, None
    for count, value in enumerate(ordered, 1):
        if value != previous:
            rank, previous = count, value
        yield rank


def _sort_key(line: PointsLine, lowest_wins: bool) -> tuple[float, ...]:
    # A DNF adds nothing to the difference, so giving up would otherwise beat finishing last.
    sign = 1 if lowest_wins else -1
    return (
        not line.games,
        -line.points,
        line.unfinished,
        sign * line.difference,
        sign * line.goals_for,
    )


def _add(totals: defaultdict[int, PointsLine], matches: Iterable[Match], lowest_wins: bool) -> None:
    for match in matches:
        for side, players in enumerate(match.sides):
            outcome = match.result.outcome(side)
            own, against = for_and_against(match.result, side, lowest_wins)
            for player in players:
                line = totals[player]
                line.games += 1
                line.wins += outcome == "W"
                line.draws += outcome == "D"
                line.losses += outcome == "L"
                line.unfinished += not match.result.finished(side)
                line.goals_for += own
                line.goals_against += against


def for_and_against(result: Result, side: int, lowest_wins: bool) -> tuple[float, float]:
    """Return a side's score and the best of its opponents', or zeros if either is missing."""
    scores = result.scores
    if not scores or not result.finished(side):
        return 0.0, 0.0
    others = scores[:side] + scores[side + 1 :]
    if result.has_dnf:
        others = tuple(
            score for at, score in enumerate(scores) if at != side and result.finished(at)
        )
    return (scores[side], min(others) if lowest_wins else max(others)) if others else (0.0, 0.0)
