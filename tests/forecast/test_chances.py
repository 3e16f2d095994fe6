from itertools import product
from math import prod
from random import Random

import pytest

from ladder.competition.knockout import seed_order
from ladder.errors import LadderError
from ladder.forecast.draws import title_chances
from ladder.forecast.simulation import Fixture, Scoring, outcome_chances, simulate
from ladder.forecast.uncertainty import half_range
from ladder.rating.events import Match
from ladder.rating.fold import Fold, Step
from ladder.rating.results import LOSS, WIN
from ladder.rating.rules import Rules
from ladder.scores.series import series_scores


def test_each_score_of_a_series():
    assert series_scores(0.6, 3) == pytest.approx(
        {(2, 0): 0.36, (2, 1): 0.288, (1, 2): 0.192, (0, 2): 0.16}
    )
    assert sum(series_scores(0.3, 199).values()) == pytest.approx(1)
    with pytest.raises(LadderError, match="odd"):
        series_scores(0.6, 4)


def test_a_bracket_keeps_the_best_apart_and_its_chances_are_exact():
    assert seed_order(6) == [0, None, 3, 4, 1, None, 2, 5]
    chances = title_chances(seed_order(3), lambda a, b: 0.75 if a < b else 0.25)
    assert chances == {0: 0.75, 1: 0.75 * 0.25, 2: 0.25 * 0.25}


@pytest.mark.parametrize("expected", [0.02, 0.3, 0.5, 0.95])
def test_draws_keep_the_expected_score(expected):
    win, draw = outcome_chances(expected, 0.25)
    assert win + draw / 2 == pytest.approx(expected)
    assert 0 <= win <= 1 - draw


def test_a_small_simulation_matches_the_exact_answer():
    points, games = [4, 3, 1], [(0, 1, 0.6), (1, 2, 0.7), (2, 0, 0.45)]
    title, last, mean = [0.0] * 3, [0.0] * 3, [0.0] * 3
    endings = [[(e - 0.1, 3, 0), (0.2, 1, 1), (0.9 - e, 0, 3)] for _, _, e in games]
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


@pytest.mark.parametrize(
    ("matches_each", "k", "within"),
    # A low K takes so long to spread the ratings out that the range is too narrow on the way.
    [(3, 32, 0.04), (15, 32, 0.04), (50, 32, 0.04), (150, 32, 0.04), (150, 16, 0.09)],
)
def test_the_range_covers_true_strength_about_as_often_as_it_claims(matches_each, k, within):
    random, players = Random(1), 1000
    strengths = [random.gauss(1500, 200) for _ in range(players)]
    steps = []
    fold = Fold(Rules(k=k), on_step=steps.append)
    for number in range(players * matches_each // 2):
        a, b = random.sample(range(players), 2)
        won = random.random() < 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 400))
        fold.run([Match(1, number, number, ((a,), (b,)), WIN if won else LOSS)])
    played = [[] for _ in strengths]
    for step in map(Step.of, steps):
        played[step.player_id].append((step.expected, step.k, 1))
    covered = [
        abs(fold.lines[each].rating - strengths[each]) <= half_range(played[each], 400)
        for each in range(players)
    ]
    assert sum(covered) / players == pytest.approx(0.9, abs=within)


def test_the_range_narrows_with_matches():
    ranges = [half_range([(0.5, 32, 1)] * matches, 400) for matches in (0, 5, 20, 100)]
    assert ranges == sorted(ranges, reverse=True)
    assert ranges[-1] < ranges[0] / 3
