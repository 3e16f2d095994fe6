"""Playing the rest of a season many times."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ladder.scores.chances import draw_chance

_CELLS_A_BATCH = 2_000_000


class Fixture(NamedTuple):
    """Two sides, as indexes into the table, and the first side's expected score."""

    first: list[int]
    second: list[int]
    expected: float
    goals: tuple[float, float] | None = None
    """Each side's expected goals, where the match is played by drawing its goals."""


class Chances(NamedTuple):
    """One value for each line of the table."""

    title: NDArray[np.float64]
    top: NDArray[np.float64]
    bottom: NDArray[np.float64]
    mean_points: NDArray[np.float64]


class Scoring(NamedTuple):
    win_points: float
    draw_points: float
    draws_between_equals: float


def outcome_chances(expected: float, draws_between_equals: float) -> tuple[float, float]:
    """Return the chances of a win and of a draw, which together keep the expected score."""
    draw = draw_chance(expected, draws_between_equals)
    return max(0.0, expected - draw / 2), draw


def simulate(
    points: Sequence[float],
    ranks: Sequence[int],
    fixtures: Sequence[Fixture],
    scoring: Scoring,
    *,
    runs: int,
    seed: int,
    top: int,
    bottom: int,
    goals: Sequence[tuple[float, float]] = (),
) -> Chances:
    """Play the fixtures from the table's points and ranks, with ratings held as they are.

    `goals` has everyone's goal difference and goals so far. If given, they break ties on points.
    """
    generator = np.random.default_rng(seed)
    size = len(points)
    playing = {index for fixture in fixtures for index in (*fixture.first, *fixture.second)}
    finished = [index for index in range(size) if index not in playing]
    totals = np.zeros((4, size))
    batch = max(1, _CELLS_A_BATCH // size)
    for done in range(0, runs, batch):
        final, tiebreaks = _play(
            points, goals, fixtures, scoring, generator, min(batch, runs - done)
        )
        # The remaining ties go by lot, except that those who have no match left share a lot and
        # keep their order in the table.
        lots, last_lots = generator.random((2, *final.shape))
        lots[finished] = lots[finished[:1]]
        current_ranks = np.broadcast_to(np.array(ranks)[:, None], final.shape)
        keys = last_lots, current_ranks, lots, *-tiebreaks[::-1], -final.round(9)
        places = np.lexsort(keys, axis=0).argsort(axis=0)
        totals += [
            counts.sum(axis=1)
            for counts in (places == 0, places < top, places >= size - bottom, final)
        ]
    return Chances(*totals / runs)


def _play(
    points: Sequence[float],
    goals: Sequence[tuple[float, float]],
    fixtures: Sequence[Fixture],
    scoring: Scoring,
    generator: np.random.Generator,
    runs: int,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return everyone's points in each run, and their difference and goals if those count."""
    tiebreaks = np.repeat(np.array(goals, float).T.reshape(-1, len(points), 1), runs, axis=2)
    final = np.repeat(np.array(points, dtype=float)[:, None], runs, axis=1)
    for fixture in fixtures:
        if fixture.goals:
            own, theirs = (generator.poisson(mean, runs) for mean in fixture.goals)
            won, lost = own > theirs, own < theirs
            tiebreaks[:, fixture.first] += np.array([own - theirs, own])[:, None]
            tiebreaks[:, fixture.second] += np.array([theirs - own, theirs])[:, None]
        else:
            win, draw = outcome_chances(fixture.expected, scoring.draws_between_equals)
            roll = generator.random(runs)
            won, lost = roll < win, roll >= win + draw
        drawn = scoring.draw_points * ~(won | lost)
        final[fixture.first] += scoring.win_points * won + drawn
        final[fixture.second] += scoring.win_points * lost + drawn
    return final, tiebreaks
