from math import isfinite
from random import Random

import pytest

from ladder.forecast.uncertainty import half_range
from ladder.rating.events import Match
from ladder.rating.fold import Fold
from ladder.rating.results import LOSS, WIN
from ladder.rating.rules import Rules
from tests.effort import long_only

CLOSE, FAR_APART = [(14, 0, 16), (16, 0, 14)] * 10, [(5, 0, 25), (25, 0, 5)] * 10


def coverage(rules, spread, leagues=100, players=20, matches_each=30, box=None):
    """How often Elo's range, or one deviation, holds the strength of an invented player.

    Opponents are drawn at random, or from a `box` of those who are nearest in strength.
    """
    covered = 0
    for seed in range(leagues):
        random, fold = Random(seed), Fold(rules)
        strengths = [random.gauss(1500, spread) for _ in range(players)]
        order = sorted(range(players), key=strengths.__getitem__)
        boxes = [order[at : at + box] for at in range(0, players, box)] if box else []
        for number in range(players * matches_each // 2):
            a, b = random.sample(random.choice(boxes) if box else range(players), 2)
            won = random.random() < 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 400))
            fold.run([Match(202601010000003, number, number, ((a,), (b,)), WIN if won else LOSS)])
        lines = [fold.lines[each] for each in range(players)]
        league = [(line.wins, line.draws, line.losses) for line in lines]
        for line, strength in zip(lines, strengths, strict=True):
            width = line.deviation or half_range(
                [(rules.k, 1)] * line.games, line.rating - 1500, league, 400
            )
            covered += abs(line.rating - strength) <= width
    return covered / leagues / players


@pytest.mark.parametrize("k", [16, 32])
@pytest.mark.parametrize("spread", [100, 200, 300, 400])
@long_only
def test_against_random_opponents_the_range_holds_nine_times_in_ten(spread, k):
    assert 0.85 <= coverage(Rules(k=k), spread) <= 0.95


def test_so_it_does_in_an_old_league():
    assert 0.85 <= coverage(Rules(), 200, 2, players=200, matches_each=150) <= 0.95


def test_after_a_few_matches_it_errs_on_the_wide_side():
    assert 0.9 <= coverage(Rules(), 200, matches_each=3) <= 0.98


def test_in_boxes_it_holds_far_less_often_as_the_manual_says():
    assert 0.3 <= coverage(Rules(), 200, leagues=20, box=5) <= 0.45


def test_one_deviation_of_glicko2_holds_about_two_times_in_three_at_a_usual_spread():
    assert 0.58 <= coverage(Rules(system="glicko2"), 200, leagues=30) <= 0.72


def test_the_range_narrows_with_matches():
    ranges = [half_range([(32, 1)] * matches, 0, FAR_APART, 400) for matches in (0, 5, 20, 100)]
    assert ranges == sorted(ranges, reverse=True)
    assert ranges[-1] < ranges[0] / 3


def test_the_range_is_wider_where_records_are_far_apart_and_for_one_who_is_still_climbing():
    matches = [(32, 1)] * 30
    cases = (0, CLOSE), (0, FAR_APART), (150, FAR_APART)
    close, apart, climbing = (half_range(matches, *case, 400) for case in cases)
    assert close < apart < climbing


@pytest.mark.parametrize(
    "league",
    [[], [(0, 0, 0)] * 2, [(0, 9, 0)] * 2, [(10_000, 0, 0), (0, 0, 10_000)], [(0, 0, 3)] * 2],
)
@pytest.mark.parametrize(("k", "scale"), [(1000, 1), (1e-9, 100_000), (32, 400)])
def test_the_range_is_finite_in_any_league(league, k, scale):
    width = half_range([(k, 1), (k, 5)] * 100, k, league, scale)
    assert isfinite(width)
    assert width > 0


@pytest.mark.parametrize(("wins", "moved"), [(5, 67), (10, 110), (20, 165)])
def test_a_one_sided_pair_has_a_range_of_hundreds_and_not_thousands(wins, moved):
    assert half_range([(32, 1)] * wins, moved, [(wins, 0, 0), (0, 0, wins)], 400) < 1000
