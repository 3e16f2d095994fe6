from collections import Counter
from itertools import product
from math import prod

import pytest

from ladder.forecast.cups import title_chances
from ladder.forecast.simulation import Fixture, Scoring, outcome_chances, simulate
from ladder.formats.knockout import seed_order
from ladder.scores.chances import series_scores
from tests.refusals import refused


def test_each_score_of_a_series():
    assert series_scores(0.6, 3) == pytest.approx(
        {(2, 0): 0.36, (2, 1): 0.288, (1, 2): 0.192, (0, 2): 0.16}
    )
    assert sum(series_scores(0.3, 199).values()) == pytest.approx(1)
    with refused("out_of_range", "best_of"):
        series_scores(0.6, 200)


@pytest.mark.parametrize("best_of", range(1, 7))
@pytest.mark.parametrize(("win", "draw"), [(0.125, 0.75), (0.5, 0.2), (0.6, 0)])
def test_a_series_matches_a_count_of_every_order_of_games(win, draw, best_of):
    games, exact = {1: win, 0.5: draw, 0: 1 - win - draw}, Counter()
    for order in product([points for points in games if games[points]], repeat=best_of):
        own = theirs = 0
        for points in order:
            if max(own, theirs) <= best_of / 2:
                own, theirs = own + points, theirs + 1 - points
        exact[own, theirs] += prod(games[points] for points in order)
    assert series_scores(win, best_of, draw) == pytest.approx(dict(exact))


def test_a_bracket_keeps_the_best_apart_and_its_chances_are_exact():
    assert seed_order(6) == [0, None, 3, 4, 1, None, 2, 5]
    chances = title_chances(seed_order(3), lambda a, b: 0.75 if a < b else 0.25)
    assert chances == {0: 0.75, 1: 0.75 * 0.25, 2: 0.25 * 0.25}


@pytest.mark.parametrize("expected", [0.02, 0.3, 0.5, 0.95])
def test_draws_keep_the_expected_score(expected):
    win, draw = outcome_chances(expected, 0.25)
    assert win + draw / 2 == pytest.approx(expected)
    assert 0 < win < 1 - draw


def test_a_small_simulation_matches_the_exact_answer():
    points, games = [4, 3, 1], [(0, 1, 0.6), (1, 2, 0.7), (2, 0, 0.45)]
    title, last, mean = [0.0] * 3, [0.0] * 3, [0.0] * 3
    chances = [outcome_chances(expected, 0.2) for _, _, expected in games]
    endings = [[(win, 3, 0), (draw, 1, 1), (1 - win - draw, 0, 3)] for win, draw in chances]
    for season in product(*endings):
        chance, final = prod(ending[0] for ending in season), list(points)
        for (a, b, _), (_, own, theirs) in zip(games, season, strict=True):
            final[a], final[b] = final[a] + own, final[b] + theirs
        for team, total in enumerate(final):
            title[team] += chance * (total == max(final)) / final.count(max(final))
            last[team] += chance * (total == min(final)) / final.count(min(final))
            mean[team] += chance * total

    fixtures = [Fixture([a], [b], expected) for a, b, expected in games]
    found = simulate(
        points, [1, 2, 3], fixtures, Scoring(3, 1, 0.2), runs=200_000, seed=1, top=2, bottom=1
    )
    assert list(found.title) == pytest.approx(title, abs=0.004)
    assert list(found.bottom) == pytest.approx(last, abs=0.004)
    assert list(1 - found.top) == pytest.approx(last, abs=0.004)
    assert list(found.mean_points) == pytest.approx(mean, abs=0.02)


def test_teams_that_have_finished_level_keep_their_order_in_the_table():
    found = simulate(
        [9, 9, 0, 0],
        [2, 1, 3, 3],
        [Fixture([2], [3], 0.5)],
        Scoring(3, 1, 0),
        runs=100,
        seed=0,
        top=1,
        bottom=1,
    )
    assert list(found.title) == [0, 1, 0, 0]
